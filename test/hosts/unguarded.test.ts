// Programs that load the Claude Code plugin without being hosts. None was run: the events follow their descriptions.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { contractWith } from "../support/contracts.ts";
import { guardedProject } from "../support/guarded-session.ts";
import { onRealHosts, realHost } from "../support/real-hosts.ts";
import { builtCli, scratchFolder } from "../support/scratch.ts";

const plugin = dirname(dirname(builtCli));
const { hooks } = JSON.parse(readFileSync(join(plugin, "hooks", "claude.json"), "utf8"));
const cwd = guardedProject({ contract: contractWith({ forbidden: ["action:install_local"] }) });
const tool_input = { command: "npm install zod" };

/** Runs a registered command as these programs do: in a shell, without its `args`. */
function run(name, event, env) {
  const { command } = hooks[name].flatMap((group) => group.hooks).find(({ type }) => type === "command");
  const options = {
    cwd,
    input: JSON.stringify(event),
    env: { PATH: process.env.PATH, CLAUDE_PLUGIN_ROOT: plugin, ...env },
  };
  const { status, stdout, stderr } = spawnSync("/bin/sh", ["-c", command], { ...options, encoding: "utf8" });
  assert.deepEqual([status, stderr], [0, ""]);
  return stdout;
}

const timestamp = "2027-01-01T00:00:00Z";
const PROGRAMS = [
  ["Cursor", { hook_event_name: "preToolUse", cursor_version: "3.0", conversation_id: "c", tool_name: "Shell" }],
  ["VS Code", { hook_event_name: "PreToolUse", session_id: "s", cwd, tool_name: "run_in_terminal" }],
  ["VS Code", { hook_event_name: "Stop", session_id: "s", cwd, timestamp }, { VSCODE_PID: "1" }],
  ["this program", { hookEventName: "pre_tool_use", sessionId: "s", toolName: "run_terminal_command" }],
];

for (const [program, event, more] of PROGRAMS) {
  test(`${program} is told once that nothing is guarded, and nothing is refused (${Object.keys(event).at(-1)})`, () => {
    const env = { HOME: scratchFolder(), TMPDIR: scratchFolder(), ...more };
    const reply = JSON.parse(run("SessionStart", { ...event, tool_input }, env));
    assert.deepEqual(Object.keys(reply), ["systemMessage", "user_message"]);
    assert.match(reply.systemMessage, new RegExp(`${program} .* Nothing is guarded here`));
    for (const name of ["UserPromptSubmit", "PreToolUse", "Stop"])
      assert.equal(run(name, { ...event, tool_input }, env), "");
  });
}

test("Claude Code stays guarded inside VS Code", () => {
  const event = { hook_event_name: "PreToolUse", session_id: "s", cwd, timestamp, tool_name: "Bash", tool_input };
  assert.match(run("PreToolUse", event, { HOME: scratchFolder(), VSCODE_PID: "1", CLAUDECODE: "1" }), /"deny"/);
});

test("another program that is called dsh or copilot is not taken for the host", onRealHosts, async () => {
  const bin = scratchFolder();
  const host = realHost("claude", { path: [bin] });
  for (const [name, says] of [
    ["dsh", "Distributed Shell / Dancer's shell version 0.25.10"],
    ["copilot", "copilot version: v1.34.0"],
  ]) {
    writeFileSync(join(bin, name), `#!/bin/sh\necho "${says}"\n`, { mode: 0o755 });
    const { status, stderr } = await host.efg(["install", "--host", name, "--yes"]);
    assert.match(stderr, /on PATH is another program/);
    assert.deepEqual([status, readdirSync(host.home)], [1, []]);
  }
});
