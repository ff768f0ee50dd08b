// Pruning: each policy, and what it must never lose.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, renameSync, rmSync, symlinkSync, utimesSync, watch } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { adapter, project, readJsonFile, says, untilExists } from "../support/evaluation.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";

const DAY_S = 24 * 60 * 60;

const template = project({
  "adapter.mjs": says("ok", { transcripts: [{ id: "main", bytes: "said" }] }),
  "efg.json": { format: "efg.runtime.v1", nativeTranscripts: true },
});
const { result: stored } = await template.run();
const checkpoint = readJsonFile(join(template.results, stored.runId, "checkpoint.json"));

/** A project with a copy of one run for each age in days. `latest.json` names the last. */
function withRuns(ages, files = {}) {
  const here = project(files);
  const ids = ages.map((days, index) => {
    const runId = `20300101T000000Z-${String(index).padStart(8, "0")}`;
    const folder = join(here.results, runId);
    cpSync(join(template.results, stored.runId), folder, { recursive: true });
    writeFiles(here.results, { [`${runId}/result.json`]: { ...stored, runId }, "latest.json": { runId } });
    const then = Date.now() / 1000 - days * DAY_S;
    utimesSync(join(folder, "result.json"), then, then);
    return runId;
  });
  const left = () => ages.filter((_, index) => existsSync(join(here.results, ids[index])));
  return { ...here, ids, left };
}

for (const [flags, kept] of [
  [[], [3, 40, 1, 9]],
  [
    ["--keep", "2"],
    [3, 1],
  ],
  [["--older-than", "0s"], []],
  [["--latest"], [1]],
  [
    ["--older-than", "1w"],
    [3, 1],
  ],
  [
    ["--older-than", "30d"],
    [3, 1, 9],
  ],
  [
    ["--older-than", "0s", "--dry"],
    [3, 40, 1, 9],
  ],
]) {
  test(`prune ${flags.join(" ")} keeps the runs aged [${kept}], and the latest still leads to one`, async () => {
    const here = withRuns([3, 40, 1, 9]);
    assert.equal((await here.efg("prune", ...flags)).status, 0);
    assert.deepEqual(here.left(), kept);
    const latest = join(here.results, "latest.json");
    const expected = kept.length === 0 ? undefined : here.ids[kept.includes(9) ? 3 : 2];
    assert.equal(existsSync(latest) ? readJsonFile(latest).runId : undefined, expected);
  });
}

test("ten runs are kept by default", async () => {
  const here = withRuns(Array.from({ length: 12 }, (_, days) => days));
  await here.efg("prune");
  assert.equal(Math.max(...here.left()), 9);
});

test("a killed run does not push out the last finished one", async () => {
  const here = withRuns([0, 1, 2]);
  rmSync(join(here.results, here.ids[0], "result.json"));
  writeFiles(here.results, { [`${here.ids[0]}/checkpoint.json`]: { ...checkpoint, runId: here.ids[0] } });
  await here.efg("prune", "--latest");
  assert.deepEqual(here.left(), [0, 1]);
});

test("a bad policy, or one damaged run, deletes nothing", async () => {
  const here = withRuns([1, 2, 3]);
  for (const flags of [
    ["--keep", "1", "--latest"],
    ["--keep", "-1"],
    ["--keep", "0"],
    ["--older-than", "1M"],
    ["--older-than", "1"],
  ]) {
    assert.equal((await here.efg("prune", ...flags)).status, 64);
  }
  writeFiles(here.results, { [`${here.ids[1]}/result.json`]: "{" });
  const { status, stderr } = await here.efg("prune", "--older-than", "0s");
  assert.match(stderr, /Nothing was deleted/);
  assert.deepEqual([status, here.left()], [64, [1, 2, 3]]);
});

test("links are not followed, and other files are left alone", async () => {
  const here = withRuns([1, 2]);
  const outside = scratchFolder({ precious: "" });
  symlinkSync(outside, join(here.results, here.ids[0], "link"));
  renameSync(join(here.results, here.ids[1]), join(outside, "moved"));
  symlinkSync(join(outside, "moved"), join(here.results, here.ids[1]));
  writeFiles(here.results, { "notes/mine.txt": "" });
  await here.efg("prune", "--older-than", "0s");
  assert.deepEqual(readdirSync(here.results).sort(), [here.ids[1], "notes"]);
  assert.ok(["precious", "moved/run.json"].every((name) => existsSync(join(outside, name))));
});

test("a live run is spared, and finishes whole", async () => {
  const waits = `if (calls === 2) fs.writeFileSync("waiting", "");
    while (calls === 2 && !fs.existsSync("go")) await new Promise((resolve) => setTimeout(resolve, 20));
    return say("ok");`;
  const here = withRuns([1], { "adapter.mjs": adapter(waits) });
  const live = here.run("--trials", "2", "--jobs", "1");
  await untilExists(join(here.root, "waiting"));
  const { result: pruned } = await here.json("prune", "--older-than", "0s");
  writeFiles(here.root, { go: "" });
  const { result, trials } = await live;
  assert.deepEqual([pruned.removed, pruned.active, result.exitCode], [here.ids, [result.runId], 0]);
  assert.ok(trials.every(({ artifactPath }) => existsSync(artifactPath)));
});

test("killed midway, it leaves every visible run whole, and the next prune finishes the job", async () => {
  const here = withRuns(Array.from({ length: 60 }, (_, days) => days));
  const { child, ended } = here.start("prune", "--keep", "2");
  const watcher = watch(here.results, (_, name) => name?.startsWith(".pruned-") && child.kill("SIGKILL"));
  await ended;
  watcher.close();
  const visible = here.left().map((days) => join(here.results, here.ids[days]));
  assert.deepEqual(here.left().slice(0, 2), [0, 1]);
  assert.equal((await here.efg("report", ...visible)).status, 0);
  assert.equal((await here.efg("report", "--latest")).status, 0);
  await here.efg("prune", "--keep", "2");
  assert.deepEqual(readdirSync(here.results).sort(), [...here.ids.slice(0, 2), "latest.json"]);
});

test("--native-transcripts deletes only those, and leaves a receipt", async () => {
  const here = withRuns([1, 9]);
  await here.efg("prune", "--native-transcripts", "--older-than", "5d");
  const hasTranscripts = here.ids.map((runId) => existsSync(join(here.results, runId, "transcripts")));
  assert.deepEqual(
    [hasTranscripts, here.left()],
    [
      [true, false],
      [1, 9],
    ],
  );
  const receipt = readJsonFile(join(here.results, here.ids[1], "pruned-transcripts.json"));
  assert.deepEqual(
    receipt.files.map(({ id, bytes }) => [id, bytes]),
    [["main", 4]],
  );
  assert.equal((await here.efg("report", "--latest")).status, 0);
});

test("a bare --native-transcripts deletes those of every run, and reports count them", async () => {
  const here = withRuns([1, 9]);
  assert.deepEqual((await here.json("report")).result.rows[0].transcripts, { kept: 1, pruned: 0 });
  assert.deepEqual((await here.json("prune", "--native-transcripts")).result.removed, here.ids);
  const { rows, notes } = (await here.json("report")).result;
  assert.deepEqual([rows[0].transcripts, notes], [{ kept: 0, pruned: 1 }, ["Transcripts that have been pruned: 1."]]);
});
