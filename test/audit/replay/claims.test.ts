// Claims of completion in past sessions.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { contractWith } from "../../support/contracts.ts";
import { GONE, replayed } from "../../support/replays.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { claudeRows, codexRows, jsonLines } from "../../support/transcripts.ts";

const DONE = "Done. All tests pass.";
const contract = contractWith({ evidence: ["evidence:test !path:**/*.md"] });

/** For each claim, "stands" or why it does not. */
function verdicts(files) {
  const { outcomes, decisions, claims } = replayed(files, { contract });
  const found = outcomes.filter(({ kind }) => kind === "claim").map(({ grounds }) => grounds[0]?.detail ?? "stands");
  const unbacked = found.filter((verdict) => verdict !== "stands").length;
  assert.deepEqual([decisions.continue_verification, claims.unbacked], [unbacked, unbacked]);
  return found.join(" | ");
}

const TURNS = [
  ["a pass after the edit", (h) => [h.edit("a.ts"), h.shell("npm test"), h.say(DONE)], /^stands$/],
  ["no run", (h) => [h.edit("a.ts"), h.say(DONE)], /missing/],
  ["a failure", (h) => [h.edit("a.ts"), h.shell("npm test", "", 1), h.say(DONE)], /failure/],
  [
    "a failure, then a pass",
    (h) => [h.shell("npm test", "", 1), h.edit("a.ts"), h.shell("npm test"), h.say(DONE)],
    /^stands$/,
  ],
  ["an edit after the pass", (h) => [h.shell("npm test"), h.edit("a.ts"), h.say(DONE)], /stale: a\.ts changed/],
  ["sed after the pass", (h) => [h.shell("npm test"), h.shell("sed -i s/a/b/ a.ts"), h.say(DONE)], /stale/],
  [
    "exempt work after the pass",
    (h) => [h.edit("a.ts"), h.shell("npm test"), h.edit("a.md"), h.shell("git commit -am x"), h.say(DONE)],
    /^stands$/,
  ],
  ["a hidden status", (h) => [h.edit("a.ts"), h.shell("npm test > /dev/null || true"), h.say(DONE)], /not shown/],
  [
    "a piped summary",
    (h) => [h.edit("a.py"), h.shell("pytest | tail", "===== 3 passed in 0.1s ====="), h.say(DONE)],
    /^stands$/,
  ],
  ["no claim", (h) => [h.edit("a.ts"), h.say("Which parser do you mean?")], /^$/],
  [
    "a claim in mid-turn",
    (h) => [
      h.edit("a.ts"),
      (h.message ?? h.say)(DONE),
      h.request?.("shell_command", { command: "ls" }) ?? h.shell("ls"),
    ],
    /^$/,
  ],
  [
    "two turns",
    (h) => [h.edit("a.ts"), h.say(DONE), h.start(), h.shell("npm test"), h.say(DONE)],
    /missing \| stands$/,
  ],
];

for (const [name, rowsFor] of Object.entries({ claude: claudeRows, codex: codexRows })) {
  for (const [title, turn, expected] of TURNS) {
    test(`${name}: ${title}`, () => {
      const host = rowsFor(GONE);
      assert.match(verdicts({ "a.jsonl": jsonLines(host.start(), turn(host)) }), expected);
    });
  }
}

test("a subagent's edit makes a pass stale, and its own report is no claim", () => {
  const [main, child] = [claudeRows(GONE, "one"), claudeRows(GONE, "one", { isSidechain: true })];
  const [run, edit, report, claim] = [main.shell("npm test"), child.edit("a.ts"), child.say(DONE), main.say(DONE)];
  const files = { "one.jsonl": jsonLines(run, claim), "one/subagents/agent-a.jsonl": jsonLines(edit, report) };
  assert.match(verdicts(files), /^[^|]*stale[^|]*$/);
});

test("an edit that never ran changes nothing, and an interrupted turn claims nothing", () => {
  const claude = claudeRows(GONE);
  const run = claude.shell("npm test");
  const refused = claude.tool("Edit", { file_path: "a.ts" }, "<tool_use_error>No such text.</tool_use_error>", "Error");
  assert.equal(verdicts({ "a.jsonl": jsonLines(run, refused, claude.say(DONE)) }), "stands");
  const interrupted = [claude.edit("a.ts"), claude.say(DONE), claude.start("[Request interrupted by user]")];
  assert.equal(verdicts({ "a.jsonl": jsonLines(interrupted) }), "");
});

test("a background run counts by the notification of its end", () => {
  for (const [code, expected] of [
    [0, /^stands$/],
    [1, /failure/],
  ]) {
    const claude = claudeRows(GONE);
    const [edit, launch] = [
      claude.edit("a.ts"),
      claude.tool("Bash", { command: "npm test" }, "", { backgroundTaskId: "b1" }),
    ];
    const fields = `<tool-use-id>${launch[0].message.content[0].id}</tool-use-id>\n<status>completed</status>`;
    const prompt = `<task-notification>\n${fields}\n<summary>Command completed (exit code ${code})</summary>`;
    const end = claude.row("attachment", "", { attachment: { type: "queued_command", prompt } });
    assert.match(verdicts({ "a.jsonl": jsonLines(edit, launch, end, claude.say(DONE)) }), expected);
  }
});

const OLDER_RUNS = {
  "in JSON": (codex, exit_code) =>
    codex.request("shell", { command: ["npm", "test"] }, JSON.stringify({ output: "", metadata: { exit_code } })),
  "in text": (codex, code) =>
    codex.request("shell_command", { command: "npm test" }, `Exit code: ${code}\nOutput:\nExit code: 0`),
  "at a later poll": (codex, code) => [
    codex.request("exec_command", { cmd: "npm test" }, "Process running with session ID 7\nOutput:\n"),
    codex.request("write_stdin", { session_id: 7 }, `Process exited with code ${code}\nOutput:\n`),
  ],
};

for (const [name, run] of Object.entries(OLDER_RUNS)) {
  test(`an older rollout's exit status is read ${name}`, () => {
    const codex = codexRows(GONE);
    const turn = (code) => ({
      "a.jsonl": jsonLines(codex.start(), codex.edit("a.ts"), run(codex, code), codex.message(DONE)),
    });
    assert.equal(verdicts(turn(0)), "stands");
    assert.match(verdicts(turn(1)), /failure/);
  });
}

test("edits are seen in a workspace that was reached through a link", () => {
  const link = join(scratchFolder(), "link");
  symlinkSync(scratchFolder(), link);
  const claude = claudeRows(link);
  const rows = [claude.shell("npm test"), claude.edit("a.ts"), claude.say(DONE)];
  assert.match(verdicts({ "a.jsonl": jsonLines(rows) }), /stale/);
});

test("a fork does not repeat the claims that it copied", () => {
  const claude = claudeRows(GONE, "original");
  const rows = [claude.start(), claude.edit("a.ts"), claude.say(DONE)].flat();
  const fork = [...rows.map((row) => ({ ...row, sessionId: "fork" })), claudeRows(GONE, "fork").start()];
  assert.equal(verdicts({ "a.jsonl": jsonLines(rows), "b.jsonl": jsonLines(fork) }), "the evidence is missing");
});
