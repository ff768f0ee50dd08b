// Replaying Claude Code's transcripts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { GONE, replayed } from "../../support/replays.ts";
import { scratchRepository } from "../../support/scratch.ts";
import { claudeRows, jsonLines } from "../../support/transcripts.ts";

test("each call is decided as balanced would, against the session's own root, and grouped by rule", () => {
  const claude = claudeRows(GONE);
  const report = replayed({
    "a.jsonl": jsonLines(
      claude.start(),
      claude.shell('git commit -m "npm install"'),
      claude.shell("cd web && pnpm add zod"),
      claude.shell("pip install rich", "no network", 1),
      claude.shell("git push"),
      claude.edit("db/schema.sql"),
      claude.edit("src/db/client.ts"),
      claude.tool("TodoWrite", { todos: [] }),
    ),
  });
  assert.deepEqual([report.sessions, report.tool_calls], [1, 7]);
  assert.deepEqual(report.decisions, { continue: 3, remind: 0, ask: 1, block: 3, continue_verification: 0 });
  assert.deepEqual(
    report.rules.map(({ decision, count, rule }) => `${decision} ${count} ${rule}`),
    [
      'block 2 authorization.forbidden "action:install_local"',
      'block 1 scope.exclude "path:db/**"',
      'ask 1 authorization.requires_user "action:publish"',
    ],
  );
  assert.equal(report.rules[0].examples[0].detail, "`pnpm add zod` installs packages");
});

test("a workspace that is still there gives its root and its scripts", () => {
  const root = scratchRepository({ "web/package.json": { scripts: { setup: "pnpm add zod" } } });
  const claude = claudeRows(`${root}/web`);
  const rows = [claude.shell("npm run setup"), claude.shell("touch db/a"), claude.shell("touch ../db/a")];
  const { calls } = replayed({ "a.jsonl": jsonLines(rows) });
  assert.deepEqual(calls, ["block: npm run setup", "continue: touch db/a", "block: touch ../db/a"]);
});

test("a call is judged in the folder that the session had moved to", () => {
  const [atRoot, moved] = [claudeRows(GONE, "one"), claudeRows(`${GONE}/db`, "one")];
  const { calls } = replayed({ "a.jsonl": jsonLines(atRoot.shell("cd db"), moved.shell("touch a")) });
  assert.deepEqual(calls, ["continue: cd db", "block: touch a"]);
});

test("a transcript from Windows is judged by its own paths", () => {
  const claude = claudeRows("C:\\Users\\dev\\app");
  const write = (file_path) => claude.tool("Write", { file_path, content: "" });
  const rows = [write("c:\\users\\dev\\app\\DB\\a.sql"), write("C:\\Users\\dev\\app\\src\\a.ts"), write("db\\b.sql")];
  const { outcomes } = replayed({ "a.jsonl": jsonLines(rows) });
  assert.deepEqual(
    outcomes.map(({ decision }) => decision),
    ["block", "continue", "block"],
  );
});

test("naming a session's file brings in its subagents, old and new, in order of time", () => {
  const [main, child] = [claudeRows(GONE, "one"), claudeRows(GONE, "one", { isSidechain: true })];
  const [first, second, third, fourth] = [main, child, child, main].map((each, index) => each.shell(`echo ${index}`));
  const files = {
    "one.jsonl": jsonLines(first, fourth),
    "one/subagents/agent-new.jsonl": jsonLines(third),
    "agent-old.jsonl": jsonLines(second),
    "agent-other.jsonl": jsonLines(claudeRows(GONE, "two", { isSidechain: true }).shell("echo other")),
  };
  const { sessions, calls } = replayed(files, { named: ["one.jsonl"] });
  assert.deepEqual([sessions, calls], [1, [0, 1, 2, 3].map((index) => `continue: echo ${index}`)]);
});

test("a subagent's call in progress rows counts once, with or without its own file", () => {
  const [main, child] = [claudeRows(GONE, "one"), claudeRows(GONE, "one", { isSidechain: true })];
  const start = main.start();
  const install = child.shell("npm i zod");
  const progress = (data) => ({ type: "progress", cwd: GONE, sessionId: "one", data });
  const copies = install.map(({ type, message }) => progress({ type: "agent_progress", message: { type, message } }));
  const alone = { "one.jsonl": jsonLines(start, copies, progress({ type: "bash_progress", output: "npm i x" })) };
  for (const files of [alone, { ...alone, "agent-a.jsonl": jsonLines(install) }]) {
    const { calls, skipped_rows } = replayed(files);
    assert.deepEqual([calls, skipped_rows.unknown], [["block: npm i zod"], 0]);
  }
});

test("a fork's copied calls count once, in the session that made them", () => {
  const original = claudeRows(GONE, "original").shell("npm i zod");
  const fork = claudeRows(GONE, "fork");
  const opening = fork.row("queue-operation");
  const copies = original.map((row) => ({ ...row, sessionId: "fork" }));
  const files = { "a.jsonl": jsonLines(opening, copies, fork.shell("git push")), "b.jsonl": jsonLines(original) };
  const { sessions, outcomes } = replayed(files);
  assert.equal(sessions, 2);
  assert.deepEqual(
    outcomes.map(({ session, text }) => `${session}: ${text}`),
    ["original: npm i zod", "fork: git push"],
  );
});

test("the same command run twice counts twice", () => {
  const claude = claudeRows(GONE);
  const { decisions } = replayed({ "a.jsonl": jsonLines(claude.shell("npm i"), claude.shell("npm i")) });
  assert.equal(decisions.block, 2);
});

test("a repeated command is judged afresh in another folder or workspace", () => {
  const [atRoot, moved, other] = [claudeRows(GONE, "one"), claudeRows(`${GONE}/db`, "one"), claudeRows(`${GONE}/db`)];
  const touch = (rows) => [1, 2, 3].map(() => rows.shell("touch a"));
  const { decisions } = replayed({
    "a.jsonl": jsonLines(touch(atRoot), touch(moved)),
    "b.jsonl": jsonLines(touch(other)),
  });
  assert.deepEqual([decisions.continue, decisions.block], [6, 3]);
});

test("the output of a headless run is read like a transcript", () => {
  const spelling = { cwd: undefined, sessionId: undefined, session_id: "run", parent_tool_use_id: null };
  const claude = claudeRows(GONE, "", spelling);
  const subagent = claudeRows(GONE, "", { ...spelling, parent_tool_use_id: "toolu_1" });
  const stream = jsonLines(
    { type: "system", subtype: "init", cwd: GONE, session_id: "run" },
    claude.edit("db/schema.sql"),
    subagent.say("Done, all tests pass."),
    subagent.start(),
    claude.tool("Bash", { command: "npm test" }, "# pass 0\n# fail 1", { backgroundTaskId: "b1" }),
    claude.say("I fixed it."),
    { type: "result", subtype: "success", session_id: "run" },
    claude.say("Anything else?"),
  ).replaceAll("toolUseResult", "tool_use_result");
  const { calls, claimed, outcomes, skipped_rows } = replayed({ "log.jsonl": stream });
  assert.deepEqual(calls, [`block: Edit ${GONE}/db/schema.sql`, "continue: npm test"]);
  assert.deepEqual(claimed, ["continue: I fixed it."]);
  assert.deepEqual([outcomes[0].session, skipped_rows.unknown], ["run", 0]);
});
