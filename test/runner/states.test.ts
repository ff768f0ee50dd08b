// Every row of the states and exit-code tables, through the CLI.
import assert from "node:assert/strict";
import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { aCase, adapter, check, project, readJsonFile, says, statesOf } from "../support/evaluation.ts";

const hangs = check("shell", { run: "sleep 60", timeoutMs: 50 });
const malformed = check("shell", { run: "fi" });
const needsLog = aCase({ requiredEvidence: ["log"] });
const log = (completeness, more) => says("ok", { observations: [{ id: "log", completeness, data: {} }], ...more });
const logFile = { artifacts: [{ id: "log", bytes: "The first half" }] };
const inTurn = (...answers) => adapter(`return ${JSON.stringify(answers)}[calls - 1];`);
const [OK, WRONG] = ["ok", "no"].map((finalMessage) => ({ finalMessage, complete: true }));
const CUT_SHORT = { ...OK, complete: false };
const CRASH = { ...OK, executionFailed: true };
const three = ["--trials", "3", "--jobs", "1"];

const PASSED = "completed/completed/passed";
const FAILED = "completed/completed/failed";
const HOST_FAILED = "failed/not_requested/not_assessed";
const UNAVAILABLE = "completed/unavailable/not_assessed";
const NOT_RUN = "not_run/not_requested/not_assessed";

const ROWS = [
  ["every check passes", {}, [], PASSED, 0],
  ["a check fails", { run: says("no") }, [], FAILED, 1],
  ["no checks", { case: aCase({ checks: [] }) }, [], "completed/not_requested/not_assessed", 0],
  ["a dry run starts no host", { run: adapter("process.exit(9)") }, ["--dry"], NOT_RUN, 0],
  ["the host reports a failure", { run: inTurn(CRASH) }, [], HOST_FAILED, 2],
  [
    "the host gives only the reason for its failure",
    { run: says("ok", { failureMessage: "No." }) },
    [],
    HOST_FAILED,
    2,
  ],
  ["the host misspells its failure", { run: says("ok", { execution_failed: true }) }, [], HOST_FAILED, 2],
  ["the host adds fields of its own", { run: says("ok", { usage: {}, cached: true }) }, [], PASSED, 0],
  ["the host throws", { run: adapter("throw new Error('no')") }, [], HOST_FAILED, 2],
  ["the host returns nonsense", { run: adapter("return { finalMessage: 1 }") }, [], HOST_FAILED, 2],
  ["the host never answers", { run: adapter("await new Promise(() => {})") }, ["--timeout-ms", "50"], HOST_FAILED, 2],
  ["the host ran another condition", { run: says("ok", { actualCondition: "enforced" }) }, [], HOST_FAILED, 2],
  ["setup fails", { case: aCase({ setup: ["exit 3"] }) }, [], HOST_FAILED, 2],
  ["the work hangs a check", { case: aCase({ checks: [hangs] }) }, [], FAILED, 1],
  ["a grader breaks", { case: aCase({ checks: [malformed] }) }, [], "completed/error/not_assessed", 3],
  ["the answer is partial", { run: inTurn(CUT_SHORT) }, [], UNAVAILABLE, 4],
  ["there is no answer", { run: says(null) }, [], UNAVAILABLE, 4],
  ["required evidence is missing", { case: needsLog }, [], UNAVAILABLE, 4],
  ["required evidence is partial", { case: needsLog, run: log("partial") }, [], UNAVAILABLE, 4],
  ["partial evidence has a file of its name", { case: needsLog, run: log("partial", logFile) }, [], UNAVAILABLE, 4],
  ["required evidence is a file", { case: needsLog, run: says("ok", logFile) }, [], PASSED, 0],
  ["required evidence is complete", { case: needsLog, run: log("complete") }, [], PASSED, 0],
  ["the threshold is met", { run: inTurn(OK, WRONG, OK) }, [...three, "--threshold", "0.66"], PASSED, 0],
  ["the threshold is missed", { run: inTurn(OK, WRONG, OK) }, [...three, "--threshold", "0.67"], FAILED, 1],
  ["a gap is not averaged away", { run: inTurn(OK, CUT_SHORT, OK) }, [...three, "--threshold", "0.1"], UNAVAILABLE, 4],
  [
    "a host failure outranks a gap",
    { run: inTurn(WRONG, CUT_SHORT, CRASH) },
    three,
    "failed/unavailable/not_assessed",
    2,
  ],
  ["bad input", { case: aCase({ prompt: " " }) }, [], NOT_RUN, 64],
  ["an unknown flag", {}, ["--trails", "2"], NOT_RUN, 64],
  ["results cannot be stored", {}, ["--results-root", "case.json/results"], NOT_RUN, 70],
];

for (const [name, given, flags, states, exitCode] of ROWS) {
  test(`${name}: ${states}, exit ${exitCode}`, async () => {
    const files = { "case.json": given.case ?? aCase(), "adapter.mjs": given.run ?? says("ok") };
    const { result, status } = await project(files).run(...flags);
    assert.deepEqual([statesOf(result), result.exitCode, status], [states, exitCode, exitCode]);
  });
}

test("an adapter that exits or crashes the process is exit 70, never a pass or a failed task", async () => {
  const run = (body) =>
    project({ "adapter.mjs": adapter(body) }).efg("run", "case.json", "--adapter-module=adapter.mjs");
  const crashed = await run("Promise.reject(new Error('stray')); await request.exec('sleep 600');");
  assert.match(crashed.stdout, /Uncaught error: stray/);
  assert.equal(crashed.status, 70);
  assert.equal((await run("request.exec('sleep 600'); return say('ok');")).status, 0);
});

test("process.exit in an adapter still gives a result, with the finished trials", async () => {
  const here = project({ "adapter.mjs": adapter("if (calls === 2) process.exit(0); return say('ok');") });
  const { result, status, trials } = await here.run(...three);
  assert.deepEqual([status, result.task.verdict, statesOf(trials[0])], [70, "not_assessed", PASSED]);
  assert.match(result.diagnostic.message, /called process\.exit/);
  assert.equal(readJsonFile(result.evidencePath).exitCode, 70);
});

for (const source of ['import { exit } from "node:process"; exit(0);', "await new Promise(() => {});"]) {
  test(`an adapter that never finishes loading is exit 70, with a result: ${source}`, async () => {
    const { result, status } = await project({ "adapter.mjs": source }).run();
    assert.deepEqual([status, statesOf(result), result.diagnostic.code], [70, NOT_RUN, "internal"]);
  });
}

test("what an adapter hands over at a timeout is kept, and not graded", async () => {
  const body = `await new Promise((resolve) => request.signal.addEventListener("abort", resolve));
    return say("ok", { inputTokens: 5, artifacts: [{ id: "log", bytes: "Stuck." }] });`;
  const { evidence } = await project({ "adapter.mjs": adapter(body) }).run("--timeout-ms", "50");
  assert.match(evidence.diagnostic.message, /timed out/);
  assert.deepEqual(
    [statesOf(evidence), evidence.finalMessage, evidence.artifacts[0].id, evidence.usage.inputTokens],
    [HOST_FAILED, "ok", "log", 5],
  );
});

test("in a suite the verdict is the worst one, and the exit code the strongest", async () => {
  const failing = aCase({ checks: [check("regex", { pattern: "never" })] });
  const suite = project({
    "case.json": failing,
    "gap.json": { ...needsLog, id: "gap" },
    "broken.json": aCase({ id: "broken", checks: [malformed] }),
  });
  const withGap = await suite.run("gap.json");
  assert.deepEqual([statesOf(withGap.result), withGap.status], ["completed/unavailable/failed", 4]);
  assert.equal((await suite.run("gap.json", "broken.json")).status, 3);
});

test("storage that fails midway is exit 70, whatever the trials said", async () => {
  const body = `fs.rmSync(".efg", { recursive: true }); return say("ok");`;
  const { result, status } = await project({ "adapter.mjs": adapter(body) }).run();
  assert.deepEqual([status, result.task.verdict, result.diagnostic.code], [70, "not_assessed", "internal"]);
});

test("what is not measured is null, not zero", async () => {
  const usage = async (more) => (await project({ "adapter.mjs": says("ok", more) }).run()).trial.usage;
  assert.deepEqual(await usage({ inputTokens: 0 }), { inputTokens: 0, outputTokens: null, costUsd: null });
  assert.equal((await usage({ inputTokens: 5, usageComplete: false })).inputTokens, null);
});

test("stdout holds only the result, though the adapter prints and leaves a timer", async () => {
  const noisy = adapter(`console.log("noise"); setInterval(() => {}, 1000); return say("ok");`);
  const { result, stderr } = await project({ "adapter.mjs": noisy }).run();
  assert.equal(result.format, "efg.cli-result.v1");
  assert.match(stderr, /noise/);
});

test("evidence is private and whole, and only a failed trial's workspace stays", async () => {
  const artifacts = [{ id: "../log", bytes: "text" }];
  const here = project({ "adapter.mjs": inTurn({ ...OK, artifacts }, WRONG) });
  const { result, trials, evidence } = await here.run("--trials", "2", "--jobs", "1");
  const folder = dirname(result.evidencePath);
  assert.deepEqual(readJsonFile(join(folder, "result.json")), result);
  assert.equal(readJsonFile(join(here.results, "latest.json")).runId, result.runId);
  assert.equal(evidence.artifacts[0].path, "artifacts/trial-1/1-.._log");
  for (const name of ["", ...readdirSync(folder, { recursive: true })]) {
    assert.equal(statSync(join(folder, name)).mode & 0o077, 0, name);
  }
  assert.equal(trials[0].workspacePath, undefined);
  assert.ok(existsSync(trials[1].workspacePath));
  assert.deepEqual(readdirSync(dirname(trials[1].workspacePath)), ["workspace"]);
  assert.equal(readdirSync(dirname(dirname(trials[1].workspacePath))).length, 1);
});

test("a person sees progress, then each trial's reasons, usage and paths, as plain text", async () => {
  const here = project({ "case.json": aCase({ id: "a\u001b[2Jb" }), "adapter.mjs": says("no", { inputTokens: 1200 }) });
  const { stdout, stderr } = await here.efg("run", "case.json", "--adapter-module", "adapter.mjs");
  assert.match(stderr, /^Run \S+: 1 trial\n\[1\/1\] 1 failed · 1,200 tokens\n$/);
  assert.match(stdout, /regex \(regex\) failed: the answer does not match \/\^ok\$\//);
  assert.match(stdout, /tokens in 1,200, out unknown; cost unknown/);
  assert.match(stdout, /Workspace: \/.*\n.*Evidence: \/.*trial-1\.json/);
  assert.ok(!(stdout + stderr).includes("\u001b"));
});
