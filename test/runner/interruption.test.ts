// Runs that are cancelled, killed or timed out.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { runProcess } from "../../src/runner/isolation/process-group.ts";
import { adapter, project, statesOf, untilExists } from "../support/evaluation.ts";
import { scratchFolder } from "../support/scratch.ts";

const HANGS_SECOND = adapter(`if (calls === 1) return say("ok");
  const command = request.exec("sleep 600 & sleep 600");
  fs.writeFileSync("hanging", "");
  await command;`);

async function stoppedBy(signal) {
  const here = project({ "adapter.mjs": HANGS_SECOND });
  const flags = ["--adapter-module", "adapter.mjs", "--trials", "3", "--jobs", "1", "--json"];
  const { child, ended } = here.start("run", "case.json", ...flags);
  await untilExists(join(here.root, "hanging"));
  child.kill(signal);
  return { here, ...(await ended) };
}

for (const [signal, exitCode] of [
  ["SIGINT", 130],
  ["SIGTERM", 143],
]) {
  test(`${signal} cancels the running trial, keeps the finished one and exits ${exitCode}`, async () => {
    const { stdout, status } = await stoppedBy(signal);
    const result = JSON.parse(stdout);
    assert.deepEqual([status, result.exitCode, result.execution.status], [exitCode, exitCode, "cancelled"]);
    const expected = ["completed/completed/passed", "cancelled/not_requested/not_assessed"];
    assert.deepEqual(result.cases[0].trials.map(statesOf), expected);
  });
}

test("a killed run leaves its finished trials readable, and can be pruned", async () => {
  const { here } = await stoppedBy("SIGKILL");
  const { result: report } = await here.json("report", "--latest");
  const [{ finishedTrials, taskPassRate, candidateDurationMs, execution, exitCode }] = report.rows;
  assert.deepEqual([finishedTrials, taskPassRate, candidateDurationMs], [1, null, null]);
  assert.deepEqual([execution.status, exitCode], ["cancelled", 130]);
  assert.equal(report.task.verdict, "not_assessed");
  assert.match(report.notes[0], /killed or is still going/);
  assert.equal((await here.json("prune", "--older-than", "0s")).result.removed.length, 1);
});

test("a program's whole process group ends with it, and at its time limit", async () => {
  const cwd = scratchFolder();
  const options = { cwd, env: { PATH: process.env.PATH }, timeoutMs: 30_000 };
  // Reading the pipe ends only when its writer, the child left behind, has died.
  await runProcess(["mkfifo", "pipe"], options);
  const withChild = (rest) => ["sh", "-c", `exec 3> pipe; sleep 600 & ${rest}`];
  const reader = () => runProcess(["cat", "pipe"], options);
  await Promise.all([reader(), runProcess(withChild("true"), options)]);
  const timedOut = runProcess(withChild("wait"), { ...options, timeoutMs: 1500 });
  await Promise.all([reader(), assert.rejects(timedOut, /timed out after 1500 ms/)]);
});
