#!/usr/bin/env node
// The `efg` executable: picks the bundle that holds the command.
import "./old-node.ts";
import { loadGuard, loadTools, SAVE_CACHE } from "../bundles.ts";
import { TOOL_COMMANDS } from "./tool-commands.ts";

const args = process.argv.slice(2);
const command = (args[0] === "help" ? args[1] : args[0]) ?? "";

// A hook runs at every tool call, so in its usual spelling it skips the command-line parser.
if (/^hook --host \w+$/.test(args.join(" "))) await loadGuard().answerOneEvent(args[2]);
else if (TOOL_COMMANDS.includes(command)) await loadTools().main(args);
else if (command === SAVE_CACHE) {
  const tools = loadTools({ savesCache: true });
  for (const name of TOOL_COMMANDS) await tools.main([name, "--help"]);
} else await loadGuard().main(args);
