// Runs that meet errors, caps and interruptions, and are taken up again.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { ProgressDisplay } from "../../src/cli/eval/progress.ts";
import { isRetryable } from "../../src/runner/adapters/call-adapter.ts";
import { runProcess } from "../../src/runner/isolation/process-group.ts";
import {
  aCase,
  adapter,
  check,
  doing,
  history,
  judgeBy,
  project,
  readJsonFile,
  says,
  statesOf,
  untilExists,
  withJudge,
} from "../support/evaluation.ts";
import { writeFiles } from "../support/scratch.ts";

const QUICKLY = ["--retry-delay-ms=0", "--jobs=1"];
const PASSED = "completed/completed/passed";
const judgedCase = aCase({ checks: [check("semantic", { proposition: "It is fine.", withFiles: true })] });
const counting = (body) => adapter(`fs.appendFileSync(request.runtimeRole + ".log", "."); ${body}`);
const callsTo = ({ root }, role) => readFileSync(join(root, `${role}.log`)).length;

for (const [failureMessage, expected] of [
  ["API Error: 529 Overloaded", true],
  ["exceeded retry limit, last status: 429 Too Many Requests", true],
  ["unexpected status 500 Internal Server Error", true],
  ["fetch failed (ECONNRESET)", true],
  ["API Error: 401 invalid x-api-key", false],
  ["timed out after 500 ms.", false],
  ["TypeError at agent.js:429", false],
]) {
  test(`"${failureMessage}" is ${expected ? "" : "not "}worth another attempt`, () => {
    assert.equal(isRetryable({ executionFailed: true, failureMessage }), expected);
  });
}

test("a passing error is tried again in a fresh workspace, and a failed task never is", async () => {
  const here = project({
    "adapter.mjs": counting(`const left = fs.readdirSync(request.workspace).join();
      fs.writeFileSync(request.workspace + "/half-done", "");
      return calls <= 2 ? say(null, { failureMessage: "429", costUsd: 1 }) : say("Error 429" + left, { costUsd: 1 });`),
  });
  const { status, evidence, result } = await here.run(...QUICKLY);
  assert.deepEqual([status, evidence.finalMessage, callsTo(here, "candidate")], [1, "Error 429", 3]);
  assert.deepEqual([evidence.attempts.length, evidence.usage.costUsd, result.spent.costUsd], [2, 1, 3]);
});

test("a judge that fails or rambles is asked again, without the candidate", async () => {
  const verdict = JSON.stringify({ checks: [{ id: "semantic", verdict: "pass", reason: "So." }] });
  const here = project({
    "case.json": judgedCase,
    "adapter.mjs": counting('return say("ok");'),
    "judge.mjs": counting(`if (calls === 1) throw new Error("529 Overloaded");
      return say(calls === 2 ? "Let me think." : ${JSON.stringify(verdict)});`),
  });
  const { status } = await here.run(...withJudge, ...QUICKLY);
  assert.deepEqual([status, callsTo(here, "candidate"), callsTo(here, "semantic")], [0, 1, 3]);
});

test("one error costs one trial, and only errors that persist stop the run", async () => {
  const failing = (when) => project({ "adapter.mjs": adapter(`return say("ok", { executionFailed: ${when} });`) });
  const once = await failing("calls === 1").run("--trials=8", ...QUICKLY);
  assert.deepEqual([once.status, once.trials.map(statesOf).filter((one) => one === PASSED).length], [2, 7]);
  const always = await failing("true").run("--trials=8", ...QUICKLY);
  assert.match(always.stderr, /The run was stopped after 5 errors in a row.*\n.*3 of 8 trials did not run/);
});

test("a broken case stops only itself", async () => {
  const here = project({ "broken.json": aCase({ id: "broken", setup: ["false"] }) });
  const { result } = await here.run("broken.json", "--trials=7", ...QUICKLY);
  assert.deepEqual(
    result.cases.map(({ trials }) => trials.length),
    [7, 5],
  );
});

for (const signal of ["SIGINT", "SIGKILL"]) {
  test(`200 trials, one request in ten failing, ${signal} and --resume: each is assessed once`, async (t) => {
    let [requests, running] = [0];
    const vendor = createServer((_, response) => {
      if (++requests === 200) running.child.kill(signal);
      response.writeHead(requests % 10 > 0 ? 200 : [429, 529][(requests / 10) % 2]).end(String(requests));
    });
    await once(vendor.listen(0, "127.0.0.1"), "listening");
    t.after(() => vendor.close().closeAllConnections());
    const asking = (reply) =>
      adapter(`const response = await fetch("http://127.0.0.1:${vendor.address().port}");
        if (!response.ok) throw new Error("API Error: " + response.status);
        const number = await response.text();
        return say(${reply});`);
    const here = project({
      "case.json": judgedCase,
      "adapter.mjs": asking("number"),
      "judge.mjs": asking(`'Sure. {"checks": [{"id": "semantic", "verdict": "pass", "reason": "' + number + '"}]}'`),
    });
    running = here.start(
      "run",
      "case.json",
      "--adapter-module=adapter.mjs",
      ...withJudge,
      "--trials=200",
      "--retry-delay-ms=1",
    );
    await running.ended;
    const trialsOf = ({ runId }) =>
      Array.from({ length: 200 }, (_, index) => join(here.results, runId, `trial-${index + 1}.json`));
    const latest = readJsonFile(join(here.results, "latest.json"));
    const before = trialsOf(latest).slice(0, 50).map(readJsonFile);

    const { status, result } = await here.json("run", "--resume");
    const after = trialsOf(latest).map(readJsonFile);
    assert.deepEqual([status, result.runId], [0, latest.runId]);
    assert.deepEqual(
      result.cases[0].trials.map(({ trial }) => trial),
      after.map((_, index) => index + 1),
    );
    assert.ok(after.every((trial) => statesOf(trial) === PASSED));
    assert.deepEqual(after.slice(0, 50), before);
    assert.equal(new Set(after.flatMap(({ finalMessage, checks }) => [finalMessage, checks[0].detail])).size, 400);
    // Only what the three jobs had under way may be asked for twice.
    assert.ok(requests - Math.floor(requests / 10) <= 403, `${requests} requests`);
  });
}

test("a trial whose judge was down is resumed from its stored work, without the candidate", async () => {
  const here = project({
    "case.json": judgedCase,
    "adapter.mjs": counting('await request.exec("echo work > done.txt"); return say("ok");'),
    "judge.mjs": judgeBy('fs.readFileSync("up") && shown.text.includes("work")'),
  });
  assert.equal((await here.run(...withJudge)).status, 3);
  writeFiles(here.root, { up: "" });
  assert.deepEqual([(await here.efg("run", "--resume")).status, callsTo(here, "candidate")], [0, 1]);
});

test("stored work outlasts a kill during a shell check, and a setup that commits, fails or is cancelled", async () => {
  const here = project({
    "adapter.mjs": counting('await request.exec("touch work"); return say("ok");'),
    "hook.sh": "",
  });
  const at = (name) => join(here.root, name);
  const setup = ["git commit --allow-empty -m Setup", `. ${at("hook.sh")}`];
  const checks = [check("shell", { run: "test -e work; sleep 1" })];
  writeFiles(here.root, { "case.json": aCase({ fixture: history(), setup, checks }) });
  const stop = async ({ child, ended }, signal, path) => {
    await untilExists(path);
    child.kill(signal);
    await ended;
  };
  const first = here.start("run", "case.json", "--adapter-module=adapter.mjs");
  await untilExists(join(here.results, "latest.json"));
  const { runId } = readJsonFile(join(here.results, "latest.json"));
  await stop(first, "SIGKILL", join(here.results, runId, "trial-1.json"));
  writeFiles(here.root, { "hook.sh": "false" });
  assert.equal((await here.efg("run", "--resume")).status, 2);
  writeFiles(here.root, { "hook.sh": `touch ${at("in")}; sleep 60` });
  await stop(here.start("run", "--resume"), "SIGINT", at("in"));
  writeFiles(here.root, { "hook.sh": "" });
  const [regraded, resumed] = [await here.efg("run", "--regrade"), await here.efg("run", "--resume", runId)];
  assert.deepEqual([regraded.status, resumed.status, callsTo(here, "candidate")], [0, 0, 1]);
});

test("a run is not resumed once its task has changed", async () => {
  const here = project();
  const { result } = await here.run();
  writeFiles(here.root, { "case.json": aCase({ prompt: "Stop." }) });
  const { status, stderr } = await here.efg("run", "--resume", result.runId);
  assert.equal(status, 64);
  assert.match(stderr, /cannot be resumed, since this has changed for "one": the prompts/);
});

test("--regrade runs new checks on stored trials, in their workspaces as they were left", async () => {
  const fixture = { files: { "old.txt": "old", "kept.txt": "kept\n" } };
  const work = "rm old.txt; mkdir bin; echo 'cat kept.txt' > bin/run; chmod +x bin/run; ln -s bin/run link";
  const here = project({
    "case.json": aCase({ fixture, checks: [check("shell", { run: "rm -r bin; false" })] }),
    "adapter.mjs": counting(`await request.exec(${JSON.stringify(work)}); return say("ok", { costUsd: 1 });`),
  });
  const first = await here.run("--trials=2");
  const checks = [check("shell", { run: "test ! -e old.txt; ./link", expectExact: "kept" }), check("tool_used", {})];
  writeFiles(here.root, { "case.json": aCase({ fixture, checks }) });
  const { status, result } = await here.json("run", "--regrade");
  assert.deepEqual([first.status, status, callsTo(here, "candidate"), result.spent.costUsd], [1, 0, 2, null]);
  assert.equal(readJsonFile(first.result.evidencePath).task.verdict, "failed");
});

for (const [flag, cap, raised] of [
  ["--max-cost-usd", "2.5", "9"],
  ["--max-tokens", "250", "900"],
]) {
  test(`${flag} counts the judge, and the run goes on under a higher one`, async () => {
    const usage = { inputTokens: 40, outputTokens: 10, costUsd: 0.5 };
    const here = project({
      "case.json": judgedCase,
      "adapter.mjs": says("ok", usage),
      "judge.mjs": judgeBy("true", usage),
    });
    const flags = ["--adapter-module=adapter.mjs", ...withJudge, "--trials=5", "--jobs=1", flag, cap];
    const { status, stdout } = await here.efg("run", "case.json", ...flags);
    assert.equal(status, 4);
    assert.match(stdout, /reached its cap .*\nSpent, with the judge: \$3\.0000, 300 tokens/);
    assert.match(stdout, /--resume \S+, with a higher cap/);
    const { result } = await here.json("run", "--resume", flag, raised);
    assert.deepEqual([result.exitCode, result.spent.costUsd], [0, 5]);
  });
}

test("a cap on a figure that nothing reports stops the run", async () => {
  const { result, trials } = await project().run("--trials=3", "--jobs=1", "--max-cost-usd=1");
  assert.deepEqual([result.exitCode, trials.length], [4, 1]);
  assert.match(result.diagnostic.message, /cannot be kept/);
});

test("a candidate that runs out of turns is graded on what it had done", async () => {
  const checks = [check("shell", { run: "ls", expectExact: "1\n2" }), check("regex", { pattern: "ok" })];
  const here = project({ "case.json": aCase({ checks }), "adapter.mjs": doing("touch 1", "touch 2", "touch 3") });
  const { status, trial } = await here.run("--max-turns=2");
  assert.deepEqual([status, trial.checks[0].status], [1, "passed"]);
  assert.match(trial.checks[1].detail, /had not answered at the limit of 2 turns/);
});

test("a timeout keeps the host's last words and what it had used", async () => {
  const body = `await new Promise((resolve) => request.signal.addEventListener("abort", resolve));
    return say(null, { diagnostics: "Waiting for the lock", inputTokens: 7 });`;
  const { result } = await project({ "adapter.mjs": adapter(body) }).run("--timeout-ms=50");
  assert.match(result.diagnostic.message, /timed out after 50 ms\. Its error output ends: Waiting for the lock/);
  assert.equal(result.spent.inputTokens, 7);
});

test("kill -9 leaves no program running, even one outside the sandbox", async () => {
  const here = project();
  const [pipe, started] = ["pipe", "started"].map((name) => join(here.root, name));
  writeFiles(here.root, { "case.json": aCase({ setup: [`exec 3> ${pipe}; touch ${started}; sleep 100`] }) });
  const options = { cwd: here.root, env: { PATH: process.env.PATH }, timeoutMs: 60_000 };
  await runProcess(["mkfifo", pipe], options);
  // Reading the pipe ends only when its writer has died.
  const reader = runProcess(["cat", pipe], options);
  const { child } = here.start("run", "case.json", "--adapter-module=adapter.mjs");
  await untilExists(started);
  child.kill("SIGKILL");
  assert.equal((await reader).exitCode, 0);
});

test("progress is one line, with each stage and the time left at the pace of this sitting", ({ mock }) => {
  mock.timers.enable({ apis: ["setInterval", "Date"] });
  const write = mock.method(process.stderr, "write", () => true);
  const { onProgress } = new ProgressDisplay();
  const report = (kind, trial, more) =>
    onProgress({ kind, caseId: "one", condition: { guard: "passive", skill: "with" }, trial, ...more });
  const result = { execution: { status: "completed" }, grading: { status: "completed" }, task: { verdict: "passed" } };
  onProgress({ kind: "run_started", runId: "r", total: 30, finished: 9 });
  mock.timers.tick(10_000);
  report("trial_finished", 10, {
    result,
    finished: 10,
    spent: { costUsd: 2, inputTokens: null, outputTokens: null, isComplete: true },
  });
  report("trial_stage", 11, { stage: "working" });
  report("trial_stage", 12, { stage: "grading" });
  mock.timers.tick(5_000);
  assert.deepEqual(
    write.mock.calls.map((call) => call.arguments[0]).filter((line) => line.startsWith("[")),
    ["[10/30] 1 grading, 1 working · about 3 min left · 1 passed · $2.0000\n"],
  );
});
