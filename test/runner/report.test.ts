// Reports on stored runs, and joining shards.
import assert from "node:assert/strict";
import { cpSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { aCase, adapter, check, project, says } from "../support/evaluation.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";

test("a total needs every trial measured", async () => {
  const body = `return say(calls === 1 ? "ok" : "no", { inputTokens: 10, outputTokens: calls === 1 ? 5 : null });`;
  const here = project({ "adapter.mjs": adapter(body) });
  await here.run("--trials", "2");
  const { result, status } = await here.json("report", "--latest");
  const { taskPassRate, inputTokens, outputTokens, costUsd, exitCode, routes } = result.rows[0];
  assert.deepEqual([taskPassRate, inputTokens, outputTokens, costUsd, exitCode], [0.5, 20, null, null, 1]);
  assert.deepEqual(
    [routes.candidate.host, result.totals, status],
    ["test", { passed: 0, failed: 1, not_assessed: 0 }, 0],
  );
});

test("a case's text stays text in Markdown and JUnit", async () => {
  const id = 'a|b <i>"x"</i> & $1+x$ [y](z)\u001b';
  const here = project({ "case.json": aCase({ id }), "adapter.mjs": says("no") });
  await here.run();
  const markdown = (await here.efg("report")).stdout;
  assert.ok(
    markdown.includes('| a\\|b \\<i\\>"x"\\</i\\> \\& $1+x\\$ \\[y\\](z)\\u001b | guard off | completed |'),
    markdown,
  );
  const junit = (await here.efg("report", "--junit")).stdout;
  assert.ok(junit.includes('name="a|b &#60;i&#62;&#34;x&#34;&#60;/i&#62; &#38; $1+x$ [y](z)\\u001b"'), junit);
  assert.match(junit, /tests="1" failures="1" errors="0".*<failure message="failed">Trial 1: regex/s);
});

test("JUnit tells an error from a failure, and from a case that was not assessed", async () => {
  const here = project({
    "case.json": aCase({ checks: [] }),
    "gap.json": aCase({ id: "gap", requiredEvidence: ["log"] }),
  });
  await here.run("gap.json");
  assert.match((await here.efg("report", "--junit")).stdout, /tests="2" failures="0" errors="1" skipped="1"/);
});

test("a saved copy of the result leads to its evidence, and missing evidence is exit 64", async () => {
  const here = project();
  assert.equal((await here.efg("report", "--latest")).status, 64);
  const { result, stdout } = await here.run();
  writeFiles(here.root, { "saved.json": stdout });
  assert.equal((await here.json("report", "--result-file", "saved.json")).result.rows[0].runId, result.runId);
  rmSync(result.evidencePath);
  assert.equal((await here.efg("report", "--result-file", "saved.json")).status, 64);
  assert.equal((await here.efg("report", "--latest")).status, 64);
});

test("shards split a suite and are joined on another machine; a missing one is never a pass", async () => {
  const here = project({
    "case.json": aCase({ id: "c" }),
    "s/1.json": aCase({ id: "b" }),
    "s/2.json": aCase({ id: "a" }),
  });
  const downloads = scratchFolder();
  const folders = [];
  for (const shard of ["1/2", "2/2"]) {
    const { result } = await here.run("s", "--shard", shard);
    folders.push(join(downloads, result.runId));
    cpSync(dirname(result.evidencePath), folders.at(-1), { recursive: true });
  }
  rmSync(here.results, { recursive: true });
  const joined = await here.json("report", "--exit-code", join(folders[0], "result.json"), ...folders);
  assert.deepEqual([joined.result.rows.map(({ caseId }) => caseId), joined.status], [["a", "c", "b"], 0]);
  const part = await here.json("report", "--exit-code", folders[0]);
  assert.deepEqual([part.result.task.verdict, part.status], ["not_assessed", 4]);
  assert.match(part.result.notes[0], /Shard 2\/2 is missing/);
  assert.match((await here.efg("report", "--junit", folders[0])).stdout, /tests="3" failures="0" errors="1"/);
  assert.equal((await here.run("--shard", "2/2")).status, 0);
});

test("a shard with another candidate or condition does not stand in for a missing one", async () => {
  const here = project({ "b.json": aCase({ id: "b" }), "other.mjs": adapter("return say('ok');", { model: "b" }) });
  const shard = async (...flags) => (await here.run("b.json", ...flags)).result.evidencePath;
  const first = await shard("--shard=1/2");
  for (const flag of ["--adapter-module=other.mjs", "--guard=shadow"]) {
    assert.equal((await here.efg("report", "--exit-code", first, await shard("--shard=2/2", flag))).status, 4);
  }
});

test("checks read the transcripts only if the runtime file keeps them", async () => {
  const reads = check("shell", { run: 'cat "$EFG_CANDIDATE_TRANSCRIPTS"/*', expectExact: "said" });
  const files = {
    "case.json": aCase({ checks: [reads] }),
    "adapter.mjs": says("ok", { transcripts: [{ id: "main.jsonl", bytes: "said" }] }),
  };
  const without = await project(files).run();
  assert.deepEqual([without.status, without.evidence.transcripts], [1, []]);
  const kept = await project({ ...files, "efg.json": { format: "efg.runtime.v1", nativeTranscripts: true } }).run();
  assert.deepEqual([kept.status, kept.evidence.transcripts.length], [0, 1]);
});
