// `efg mode`: shows or sets the workspace's mode.
import { existsSync } from "node:fs";
import type { Command } from "commander";
import { modeFile, parseMode, readMode, writeMode } from "../world/mode-file.ts";
import { print, printJson } from "./output.ts";
import { withOwnName } from "./own-name.ts";
import { resolveOptions, type SharedOptions, withSharedOptions } from "./shared-options.ts";

export function define(command: Command): void {
  command
    .description("Show the mode, or set it: shadow only reports, balanced enforces, off is silent.")
    .argument("[mode]", "shadow, balanced or off")
    .option("--json", "print JSON");
  withSharedOptions(command).action(mode);
}

async function mode(wanted: string | undefined, options: SharedOptions & { json?: boolean }): Promise<void> {
  const { settings, workspace } = resolveOptions(options);
  const chosen = wanted === undefined ? undefined : parseMode(wanted, "mode");
  if (chosen !== undefined) await writeMode(modeFile(workspace.root), chosen);
  const inForce = readMode(workspace.root, settings);
  if (options.json) return printJson(inForce);
  if (chosen === undefined) return print(`${inForce.mode} (set by ${inForce.source})`);
  print(`The mode is set to ${chosen} in ${modeFile(workspace.root)}.`);
  if (chosen === "balanced" && !existsSync(workspace.contractFile)) {
    print(withOwnName("There is no contract here yet, so nothing is enforced. Make one with `efg init`."));
  }
  if (inForce.mode !== chosen) print(`While ${inForce.source} is set, it makes the mode ${inForce.mode} instead.`);
}
