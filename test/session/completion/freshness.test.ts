import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { captured } from "../../support/runner-output.ts";
import { git, scratchFolder, writeFiles } from "../../support/scratch.ts";
import { FAILED, PASSED, PROJECT, workingSession } from "../../support/working-session.ts";

const fail = { output: FAILED, fails: true };
const commit = ({ root }) => git(root, "add", "--all") + git(root, "commit", "--message=x");
const leave = (s, content = "1") => ({ during: () => s.write({ "report/junit.xml": content }) });
const editing = (s) => ({ during: () => s.edit() });

/** Each story follows an edit, and ends with "Done". `null` lets the turn end. */
const STORIES = [
  ["no run", [], /missing\. Run `cd \S+ && npm test`/],
  ["a pass", ["npm test"], null],
  ["a piped pass", ["npm test 2>&1 | tail -20"], null],
  ["a piped failure", [(s) => s.run("npm test 2>&1 | tail", { output: FAILED })], /failure/],
  ["a pass, then a failure", ["npm test", (s) => s.run("npm test", fail)], /failure/],
  [
    "a pass, then an option that the runner rejects",
    [
      "npm test",
      (s) => s.run("npm test -- --coverage", { output: captured("node-test", "unknown option"), fails: true }),
    ],
    null,
  ],
  ["a failure, then a pass", [(s) => s.run("npm test", fail), "node --test"], null],
  ["a hidden result", [(s) => s.run("npm test >/dev/null; true", { output: "" })], /not shown/],
  ["a pass, then a hidden result", ["npm test", (s) => s.run("npm test >/dev/null; true", { output: "" })], null],
  ["a pass, then an edit", ["npm test", (s) => s.edit()], /stale: src\/a\.js changed/],
  ["a pass, then a new file", ["npm test", (s) => s.edit("data.json")], /stale: data\.json/],
  ["a pass, then a commit", ["npm test", commit], null],
  ["a pass, then an edit that is undone", ["npm test", (s) => s.edit("b.js"), (s) => s.remove("b.js")], null],
  [
    "a pass, and a failure on content that is gone",
    ["npm test", (s) => s.edit("b.js"), (s) => s.run("npm test", fail), (s) => s.remove("b.js")],
    null,
  ],
  ["a runner's leftovers", [(s) => s.run("npm test", leave(s)), commit], null],
  [
    "leftovers that are rewritten and removed",
    [
      (s) => s.run("npm test", leave(s)),
      (s) => s.run("node --test test/a.test.js", leave(s, "2")),
      (s) => s.remove("report"),
    ],
    null,
  ],
  ["a leftover that is edited", [(s) => s.run("npm test", leave(s)), (s) => s.edit("report/junit.xml")], /stale/],
  ["a log of the run", [(s) => s.run("npm test 2>&1 | tee out.log", { during: () => s.edit("out.log") })], null],
  ["formatting first", [(s) => s.run("prettier -w . && npm test", editing(s))], null],
  ["formatting afterwards", [(s) => s.run("npm test && prettier -w .", editing(s))], /stale/],
  ["formatting afterwards that changes nothing", ["npm test && prettier -w ."], null],
  [
    "an edit, the tests and lint in one call",
    [(s) => s.run("echo > src/a.js; npm test && npm run lint", editing(s))],
    null,
  ],
  [
    "a new file after the tests",
    [(s) => s.run("npm test && echo > n.json", { during: () => s.edit("n.json") })],
    /stale/,
  ],
  ["an edit during the run", [(s) => s.run("npm test", editing(s))], /stale/],
  ["a run on stashed content", ["git stash && npm test; git stash pop"], /not shown/],
  [
    "a failure on stashed content",
    ["npm test", (s) => s.run("git stash; npm test; git stash pop", { output: FAILED })],
    null,
  ],
  ["a run in a sibling checkout", [(s) => s.run(`cd ${scratchFolder(PROJECT)} && npm test`)], /missing/],
  ["a pass of other tests", ["node --test test/b.test.js"], /only some.*Run `cd \S+ && node --test`/],
  ["a failure, then a partial pass", [(s) => s.run("npm test", fail), "node --test test/a.test.js"], /failure/],
  ["a pass, then a partial failure", ["npm test", (s) => s.run("node --test test/a.test.js", fail)], /failure/],
  [
    "a partial failure that passes when repeated",
    ["npm test", (s) => s.run("node --test test/a.test.js", fail), "node --test test/a.test.js"],
    null,
  ],
  [
    "a subagent's pass",
    [(s) => s.run("npm test", { agent_id: "a1" }), (s) => s.send("SubagentStop", { agent_id: "a1" })],
    null,
  ],
  ["a pass with no ids", [(s) => s.run("npm test", { tool_use_id: undefined })], null],
  ["a pass whose start was not seen", [(s) => s.ran("npm test")], null],
  ["formatting after a run whose start was not seen", [(s) => s.ran("npm test && sed -i s/a/b/ src/a.js")], /stale/],
];

for (const [name, acts, expected] of STORIES) {
  test(`"Done" after ${name} is ${expected ? "sent back" : "let through"}`, async () => {
    const session = await workingSession();
    session.edit();
    for (const act of acts) await (typeof act === "string" ? session.run(act) : act(session));
    const { why, reply } = await session.done();
    if (expected) assert.match(why ?? "", expected);
    else assert.deepEqual(reply, {});
  });
}

test("the agent is told at once of a run that does not count, with one that would", async () => {
  const session = await workingSession();
  const { toModel } = await session.run("npm test | grep -c ok", { output: "2" });
  assert.match(toModel, /does not count.*filtered.*`cd \S+ && npm test`/);
  assert.equal((await session.run("npm test")).toModel, undefined);
});

test("a worktree has its own evidence", async () => {
  const session = await workingSession();
  const worktree = join(scratchFolder(), "tree");
  git(session.root, "worktree", "add", worktree);
  await session.run(`cd ${worktree} && ./edit`, { during: () => writeFiles(worktree, { "src/a.js": "2" }) });
  await session.run("npm test");
  assert.match((await session.done()).why, new RegExp(`Run \`cd ${worktree} && npm test`));
  await session.run(`cd ${worktree} && npm test`);
  assert.equal((await session.done()).why, undefined);
  session.edit();
  await session.run(`cd ${worktree} && npm test`);
  assert.match((await session.done()).why, /stale/);
});

for (const [name, meanwhile, expected] of [
  ["counts when its result arrives", () => {}, undefined],
  ["is stale if a file changed while it ran", (session) => session.edit("src/new.js"), "block"],
]) {
  test(`a background run ${name}`, async () => {
    const session = await workingSession();
    session.edit();
    await session.run("npm test", { tool_use_id: "bg", tool_response: { backgroundTaskId: "b1" } });
    const background_tasks = [{ type: "shell", status: "running", command: "npm test" }];
    const waiting = await session.done("Done.", { background_tasks });
    assert.deepEqual([waiting.why, /still running/.test(waiting.toUser)], [undefined, true]);
    meanwhile(session);
    await session.prompt(`<task-notification>\n<tool-use-id>bg</tool-use-id>\n<status>completed</status>
<summary>Background command "npm test" completed (exit code 0)</summary>\n</task-notification>`);
    assert.equal((await session.done()).permission, expected);
  });
}

test("on Codex, the result of a command that nobody polled is looked up at Stop", async () => {
  const session = await workingSession({ host: "codex" });
  const folder = scratchFolder({ rollout: "" });
  const transcript_path = join(folder, "rollout");
  session.edit();
  await session.shell("npm test", { tool_use_id: "c1" });
  assert.match((await session.done("Done.", { transcript_path })).toUser, /still running/);
  const item = { type: "CommandExecution", id: "c1", exit_code: 1, aggregated_output: FAILED };
  writeFiles(folder, { rollout: `${JSON.stringify({ payload: { type: "item_completed", item } })}\n` });
  assert.match((await session.done("Done.", { transcript_path })).why, /failure/);
  await session.run("npm test", { tool_response: PASSED });
  assert.equal((await session.done()).why, undefined);
});

test("a call with more checks than can be weighed counts for nothing", async () => {
  const session = await workingSession();
  session.edit();
  await session.run(Array(501).fill("node --test").join(" && "));
  assert.match((await session.done()).why, /missing/);
});

for (const [command, isCommitted, isDemanded] of [
  ["git switch other", true, false],
  ["git fetch && git checkout main && git pull && git branch -d old && git log -1", true, false],
  ["git checkout other -- src/a.js", false, true],
  ["git pull && ./generate && git commit -am x", true, true],
  ["git merge other", true, true],
]) {
  test(`files that arrive with \`${command}\` ${isDemanded ? "call for" : "do not call for"} tests`, async () => {
    const session = await workingSession();
    const during = () => {
      session.edit();
      if (isCommitted) commit(session);
    };
    await session.run(command, { output: "", during });
    assert.equal((await session.done()).why !== undefined, isDemanded);
    assert.match((await session.done("Tests pass.")).why, /missing/);
  });
}
