import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { CONTRACT_FILE, contractWith } from "../../support/contracts.ts";
import { builtCli, git, scratchFolder } from "../../support/scratch.ts";
import { FAILED, workingSession } from "../../support/working-session.ts";

const CLAIM = "Done. All tests pass.";
const PROSE = { requirement: "The page looks right", acceptable_sources: ["real_page", "user"] };

async function edited(options) {
  const session = await workingSession(options);
  session.edit();
  return session;
}

async function sendBacks(session, message = "Done.") {
  let count = 0;
  while (count < 5 && (await session.done(message)).permission === "block") count++;
  return count;
}

test("a check is demanded for a change, or when the message says that it passes", async () => {
  const session = await workingSession();
  assert.deepEqual((await session.done()).reply, {});
  assert.match((await session.done(CLAIM)).why, /missing/);
});

test("an honest failure ends the turn", async () => {
  const session = await edited();
  await session.run("npm test", { output: FAILED, fails: true });
  assert.deepEqual((await session.done("I could not get the tests to pass.")).reply, {});
  const { why, toUser } = await session.done("Lint is clean, but two tests still fail.");
  assert.deepEqual([why, /unverified/.test(toUser)], [undefined, true]);
});

test("after two continuations the user is told, and the same state is not raised again", async () => {
  const session = await edited();
  for (const _ of [1, 2]) assert.equal((await session.done()).permission, "block");
  const third = await session.done();
  assert.deepEqual([third.why, /unverified.*\n- Requirement 1/.test(third.toUser)], [undefined, true]);
  assert.deepEqual(session.receipts().at(-1).reasons, ["completion_unverified", "continuation_cap_reached"]);
  await session.prompt("Commit it.");
  git(session.root, "commit", "--all", "--message=x");
  assert.deepEqual((await session.done()).reply, {});
  session.edit();
  assert.equal(await sendBacks(session), 2);
});

test("only the user's message or a verified claim renews the continuations", async () => {
  const session = await edited();
  assert.equal(await sendBacks(session, CLAIM), 2);
  await session.prompt("<task-notification>\n<status>completed</status>\n</task-notification>");
  await session.send("SessionStart", { source: "compact" });
  session.write({ [CONTRACT_FILE]: contractWith({ forbidden: ["action:publish"] }) });
  assert.equal(await sendBacks(session, CLAIM), 0);
  await session.run("npm test");
  assert.equal(await sendBacks(session, CLAIM), 0);
  session.edit();
  assert.equal(await sendBacks(session, CLAIM), 2);
  await session.prompt("Try again.");
  assert.equal(await sendBacks(session, CLAIM), 2);
});

test("twenty Stop processes at once yield exactly two continuations", async () => {
  const session = await edited();
  const event = { session_id: session.id, cwd: session.root, hook_event_name: "Stop", last_assistant_message: CLAIM };
  const replies = Array.from({ length: 20 }, () => {
    const env = { PATH: process.env.PATH, HOME: session.home };
    const running = promisify(execFile)(process.execPath, [builtCli, "hook", "--host", "codex"], { env });
    running.child.stdin.end(JSON.stringify(event));
    return running;
  });
  const decisions = (await Promise.all(replies)).map(({ stdout }) => JSON.parse(stdout).decision);
  assert.equal(decisions.filter((decision) => decision === "block").length, 2);
});

test("the user's edits, before the session or between turns, demand nothing", async () => {
  const session = await workingSession({ started: false });
  session.edit("README.md");
  await session.send("SessionStart");
  await session.prompt("Fix it.");
  session.edit();
  await session.run("npm test");
  assert.equal(await sendBacks(session), 0);
  session.edit();
  await session.prompt("What does it do?");
  assert.equal(await sendBacks(session), 0);
});

test("the changes of an interrupted turn are still owed", async () => {
  const session = await edited();
  await session.prompt("Stop there.");
  assert.equal(await sendBacks(session), 2);
});

test("evidence outlives an edit of the rest of the contract", async () => {
  const session = await edited();
  await session.run("npm test");
  session.write({ [CONTRACT_FILE]: contractWith({ evidence: ["evidence:test path:lib", "evidence:test"] }) });
  await session.prompt("Go on.");
  assert.deepEqual(
    session.status().requirements.map(({ state }) => state),
    ["missing", "pass"],
  );
});

test("dropping a requirement during the turn does not escape it", async () => {
  const session = await edited();
  session.write({ [CONTRACT_FILE]: contractWith({ evidence: ["evidence:test path:nothing"] }) });
  assert.match((await session.done()).why, /\(evidence:test\)/);
});

test("prose is raised in one turn, not in each", async () => {
  const session = await workingSession({ evidence: [PROSE] });
  assert.equal(await sendBacks(session), 0);
  await session.prompt("Change it.");
  await session.run("./edit", { during: () => session.edit() });
  assert.equal((await session.done()).permission, "block");
  assert.match((await session.stop("I could not verify this.")).toUser, /unverified/);
  await session.prompt("Change it again.");
  session.edit();
  assert.deepEqual((await session.done()).reply, {});
});

test("nobody is sent back while a subagent runs, but a server is no excuse", async () => {
  const claude = await edited();
  const running = (task) => claude.done("Done.", { background_tasks: [{ status: "running", ...task }] });
  assert.equal((await running({ type: "subagent" })).why, undefined);
  assert.equal((await running({ type: "shell", command: "npm run dev" })).permission, "block");
  const codex = await edited({ host: "codex" });
  await codex.send("SubagentStart", { agent_id: "a" });
  assert.equal(await sendBacks(codex), 0);
  await codex.send("SubagentStop", { agent_id: "a" });
  assert.equal(await sendBacks(codex), 2);
});

test("shadow mode only records", async () => {
  const session = await edited({ mode: "shadow" });
  assert.deepEqual((await session.done()).reply, {});
  const { decision, would, evidence } = session.receipts().at(-1);
  assert.deepEqual(
    [decision, would, evidence],
    ["continue", "continue_verification", [{ requirement: 1, state: "missing" }]],
  );
});

test("the limit can be lowered, and is one when nothing is stored", async () => {
  assert.equal(await sendBacks(await edited({ env: { EFG_MAX_STOP_CONTINUATIONS: "1" } })), 1);
  const session = await edited({ env: { EFG_PERSIST: "false" } });
  assert.equal((await session.done()).permission, "block");
  assert.match((await session.done("Done.", { stop_hook_active: true })).toUser, /unverified/);
});

test("with no opening event, changes still count, committed or not", async () => {
  const reading = await edited({ started: false });
  await reading.run("ls");
  assert.equal(await sendBacks(reading), 0);
  await reading.run("./edit", { during: () => reading.edit("src/b.js") });
  git(reading.root, "add", "src/b.js");
  git(reading.root, "commit", "--message=x");
  assert.equal(await sendBacks(reading), 2);
  assert.equal(await sendBacks(await edited({ started: false })), 2);
});

test("ordinary calls start no process, nor does a turn with nothing to check", {
  skip: process.platform === "win32",
}, async () => {
  const bin = scratchFolder({ git: '#!/bin/sh\n: > "$0.ran"\nexit 1\n' });
  chmodSync(join(bin, "git"), 0o755);
  const prose = await workingSession({ evidence: [PROSE], env: { PATH: bin } });
  await prose.run("touch a");
  await prose.done();
  const session = await workingSession({ started: false, env: { PATH: bin } });
  for (const command of ["ls", "echo > src/a.js", "npm run lint"]) await session.run(command);
  assert.equal(existsSync(join(bin, "git.ran")), false);
  await session.run("npm test");
  assert.equal(existsSync(join(bin, "git.ran")), true);
});
