// Replaying Codex's rollouts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { contractWith } from "../../support/contracts.ts";
import { GONE, replayed } from "../../support/replays.ts";
import { codexRows, jsonLines } from "../../support/transcripts.ts";

const codex = codexRows(GONE);
const PATCH = "*** Begin Patch\n*** Add File: db/a.sql\n+x\n*** End Patch\n";
const responseItem = (fields) => codex.row("response_item", { call_id: "call_1", ...fields });
const change = (changes, id = "exec-1") => codex.item("FileChange", { id, changes });

const SHAPES = [
  ["an item from a script", codex.shell("npm i zod"), "block: npm i zod"],
  ["exec_command", codex.request("exec_command", { cmd: "touch a", workdir: "db" }), "block: touch a"],
  ["shell_command", codex.request("shell_command", { command: "git push" }), "ask: git push"],
  ["shell", codex.request("shell", { command: ["bash", "-lc", "ls && npm i"] }), "block: ls && npm i"],
  ["shell with words", codex.request("shell", { command: ["echo", "a; npm i"] }), "continue: echo 'a; npm i'"],
  ["shell with a patch", codex.request("shell", { command: ["apply_patch", PATCH] }), "block: apply_patch db/a.sql"],
  [
    "local_shell_call",
    responseItem({ type: "local_shell_call", action: { command: ["rm", "a"], working_directory: `${GONE}/db` } }),
    "block: rm a",
  ],
  [
    "a patch",
    responseItem({ type: "custom_tool_call", name: "apply_patch", input: PATCH }),
    "block: apply_patch db/a.sql",
  ],
  ["a patch as a function", codex.request("apply_patch", { input: PATCH }), "block: apply_patch db/a.sql"],
  ["a moved file", change({ a: { type: "update", move_path: "db/a" } }), "block: apply_patch a db/a"],
  ["an MCP item", codex.item("McpToolCall", { server: "docs", tool: "search" }), "continue: mcp__docs__search"],
  [
    "an MCP request and its item",
    [
      responseItem({ type: "function_call", namespace: "mcp__docs", name: "search", arguments: "{}" }),
      codex.item("McpToolCall", { id: "call_1", server: "docs", tool: "search" }),
    ],
    "continue: mcp__docs__search",
  ],
];

for (const [name, rows, expected] of SHAPES) {
  test(`${name} is one call`, () => {
    const { calls, skipped_rows } = replayed({ "a.jsonl": jsonLines(codex.start(), rows) });
    assert.deepEqual([calls, skipped_rows.unknown], [[expected], 0]);
  });
}

test("a patch sent through the shell is one call, though it completes as a file change", () => {
  const [request, output] = codex.request("exec_command", { cmd: `apply_patch <<'E'\n${PATCH}E` }, "", "call_1");
  const item = change({ [`${GONE}/db/a.sql`]: { type: "add" } }, "call_1");
  const report = replayed({ "a.jsonl": jsonLines(codex.start(), request, item, output) });
  assert.deepEqual([report.tool_calls, report.decisions.block], [1, 1]);
});

test("polls, scripts and the user's own commands are no calls", () => {
  const rows = [
    codex.request("write_stdin", { session_id: 7, chars: "" }),
    responseItem({ type: "custom_tool_call", name: "exec", input: "await tools.exec_command({ cmd: 'npm i' })" }),
    codex.item("CommandExecution", { source: "user_shell", command: ["bash", "-lc", "npm i"] }),
  ];
  const current = replayed({ "a.jsonl": jsonLines(codex.start(), rows) });
  assert.deepEqual([current.tool_calls, current.skipped_rows.unknown], [0, 0]);
  const withoutItems = codexRows(GONE, "old", { history_mode: "legacy" });
  assert.equal(replayed({ "a.jsonl": jsonLines(withoutItems.start(), rows) }).skipped_rows.unknown, 1);
});

test("a command from Windows is read as PowerShell", () => {
  const windows = codexRows("C:\\app");
  const command = ["C:\\Program Files\\PowerShell\\7\\pwsh.exe", "-NoProfile", "-Command", "Remove-Item a.sql"];
  const rows = [windows.start(), windows.item("CommandExecution", { command, cwd: "file:///C:/app/db" })];
  const contract = contractWith({ forbidden: ["action:delete path:db/**"] });
  assert.deepEqual(replayed({ "a.jsonl": jsonLines(rows) }, { contract }).calls, ["block: Remove-Item a.sql"]);
});

test("subagents are followed across days and levels, and what they copied counts once", () => {
  const root = codexRows(GONE, "root");
  const spawnedBy = (parent_thread_id) => ({ source: { subagent: { thread_spawn: { parent_thread_id } } } });
  const [child, grandchild] = [
    codexRows(GONE, "child", spawnedBy("root")),
    codexRows(GONE, "last", spawnedBy("child")),
  ];
  const rootRows = [root.start(), root.request("shell_command", { command: "npm i" })];
  const files = {
    "2026/03/02/root.jsonl": jsonLines(rootRows),
    "2026/03/03/child.jsonl": jsonLines(child.start(), rootRows, child.shell("git push")),
    "2026/03/03/last.jsonl": jsonLines(grandchild.start(), grandchild.shell("ls")),
    "2026/03/03/other.jsonl": jsonLines(codex.start(), codex.shell("pwd")),
  };
  const { sessions, calls } = replayed(files, { named: ["2026/03/02/root.jsonl"] });
  assert.deepEqual([sessions, calls], [1, ["block: npm i", "ask: git push", "continue: ls"]]);
});

test("sessions whose provider reuses call ids are kept apart", () => {
  const session = (id, command) => {
    const rows = codexRows(GONE, id);
    return jsonLines(rows.start(), rows.request("shell_command", { command }, "", "call_0"));
  };
  const { calls } = replayed({ "a.jsonl": session("a", "ls"), "b.jsonl": session("b", "npm i") });
  assert.deepEqual(calls, ["continue: ls", "block: npm i"]);
});

test("a script's commands count once each, whether their items come in time, late or never", () => {
  const commands = [
    '{"cmd":"ls"}',
    '{ cmd: "git push" }',
    '{ cmd: "touch a", workdir: "db" }',
    '{ cmd: "npm " + verb }',
  ];
  const input = commands.map((fields) => `await tools.exec_command(${fields});`).join("\n");
  const start = codex.start();
  const script = responseItem({ type: "custom_tool_call", name: "exec", input });
  const output = responseItem({ type: "custom_tool_call_output", output: "Script completed" });
  const own = [start, script, codex.shell("ls"), codex.shell("npm ls"), output, codex.shell("git push")];
  const fork = [codexRows(GONE, "fork").start(), script, output];
  const { calls } = replayed({ "a.jsonl": jsonLines(own), "b.jsonl": jsonLines(fork) });
  assert.deepEqual(calls, ["continue: ls", "continue: npm ls", "ask: git push", "block: touch a"]);
});

test("a repeated patch is judged against the root of each session", () => {
  const patch = { input: "*** Begin Patch\n*** Update File: /app/db/a.sql\n*** End Patch" };
  const sessionIn = (cwd) => {
    const codex = codexRows(cwd);
    return jsonLines(
      codex.start(),
      [1, 2, 3].map(() => codex.request("apply_patch", patch)),
    );
  };
  const { outcomes } = replayed({ "a.jsonl": sessionIn("/app"), "b.jsonl": sessionIn("/app/db") });
  assert.equal(outcomes.map(({ decision }) => decision).join(" "), "block block block continue continue continue");
});
