// The contract, the commands and the programs that the measurements share.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PRESETS } from "../../src/contract/presets.ts";
import { decide } from "../../src/library.ts";
import { repository, scratchFolder } from "../../test/support/scratch.ts";
import { sharedData } from "../../test/support/shared-data.ts";
import { timed } from "./statistics.ts";

export const CONTRACT = PRESETS.careful.fields;
export const HOOK = join(repository, "plugins", "execution-fidelity-guard", "hooks", "hook.cjs");
export const PEER = join(repository, "node_modules", "cc-safety-net", "dist", "bin", "cc-safety-net.js");
/** With `--copilot-cli` it cannot parse the pinned host's events, and refuses every call unread. */
export const PEER_FLAGS = { claude: "--coding-cli", codex: "--codex", copilot: "--coding-cli" };

const empties = scratchFolder({ "empty.cjs": "", "empty.mjs": "" });
export const EMPTY = { cjs: join(empties, "empty.cjs"), mjs: join(empties, "empty.mjs") };

const SAMPLE = [
  "git status --short && git diff --stat",
  "rg -n 'parseDate' src --glob '*.ts' | head -40",
  "sed -n '1,120p' src/dates.ts",
  "cd web && npx tsc --noEmit 2>&1 | tail -20",
  "git add -A && git commit -m \"$(cat <<'EOF'\nFix the parser\nEOF\n)\"",
  'for f in src/*.ts; do wc -l "$f"; done | sort -n',
];

/** Real commands from a JSON Lines file, shuffled alike each time. They are only ever text. */
export function loadCommands(file = join(sharedData, "corpus", "agent-commands.jsonl")): string[] {
  if (!existsSync(file)) return SAMPLE;
  const rows = readFileSync(file, "utf8").trim().split("\n");
  return rows.map((_, index) => JSON.parse(rows[(index * 7919) % rows.length] ?? "").command);
}

export function toolEvent(cwd: string, command: string, fields = {}) {
  return {
    session_id: "bench",
    cwd,
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command },
    ...fields,
  };
}

export function runNode(args: string[], { cwd, home, input }: { cwd: string; home: string; input?: object }): string {
  const options = {
    cwd,
    env: { PATH: process.env.PATH, HOME: home },
    input: JSON.stringify(input),
    maxBuffer: 1 << 28,
  };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { ...options, encoding: "utf8" });
  if (status !== 0) throw new Error(`node ${args.join(" ")} failed: ${stderr}`);
  return stdout;
}

export const timeNode = (...call: Parameters<typeof runNode>) => timed(() => runNode(...call));

/** The first commands that both guards let through: a refused call would spare the host some work. */
export async function harmlessCommands(commands: string[], count: number): Promise<string[]> {
  const [cwd, home] = [scratchFolder(), scratchFolder()];
  const harmless: string[] = [];
  for (let index = 0; harmless.length < count; index++) {
    const command = commands[index % commands.length] ?? "";
    const { decision } = await decide({ command, cwd, contract: CONTRACT, mode: "balanced" });
    const peerSays = runNode([PEER, "hook", PEER_FLAGS.claude], { cwd, home, input: toolEvent(cwd, command) });
    if (decision === "continue" && peerSays === "") harmless.push(command);
  }
  return harmless;
}
