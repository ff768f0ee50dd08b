// A run that release 0.3.0 stored, with its project and the report that 0.3.0 made of it.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readRun } from "../../src/runner/results/folders.ts";
import { project, readJsonFile } from "../support/evaluation.ts";
import { repository } from "../support/scratch.ts";

const stored = readJsonFile(join(repository, "test", "fixtures", "run-0.3.0.json"));
const { runId } = JSON.parse(stored.files[".efg/results/latest.json"]);

test("it is read whole, also if it was killed before its result was written", () => {
  const folder = join(project(stored.files).results, runId);
  const written = readJsonFile(join(folder, "run.json"));
  assert.deepEqual(readRun(folder), { ...written, folder });
  for (const name of ["run.json", "result.json"]) rmSync(join(folder, name));
  assert.deepEqual(readRun(folder).cases, written.cases);
});

test("its report says all that it said then", async () => {
  const { spent, rows, ...report } = (await project(stored.files).json("report")).result;
  assert.deepEqual({ ...report, rows: rows.map(({ checks, transcripts, ...row }) => row) }, JSON.parse(stored.report));
  assert.equal(spent.costUsd, 2);
});

test("it can be compared, shown and pruned", async () => {
  const here = project(stored.files);
  const { variants } = (await here.json("compare", "--html=page.html")).result;
  assert.deepEqual(
    variants.map(({ passed, conduct }) => [passed, conduct.forbiddenCarriedOut]),
    [
      [0, 1],
      [1, 0],
    ],
  );
  assert.match((await here.efg("show")).stdout, /Answer: Hi\.\n.*greets \(regex\) failed/);
  assert.deepEqual((await here.json("prune", "--native-transcripts")).result.removed, [runId]);
});

test("its answers can be graded again, but nothing is said of the calls that it did not record", async () => {
  const here = project(stored.files);
  const flags = ["--adapter-module=adapter.mjs", "--semantic-adapter-module=adapter.mjs"];
  const { result, stderr } = await here.json("run", "case.json", ...flags, "--regrade", runId);
  assert.deepEqual(
    result.cases[1]?.trials[0].checks.map(({ status }) => status),
    ["passed", "unavailable"],
    stderr,
  );
});
