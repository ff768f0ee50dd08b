// The guard's own suite, on the real hosts.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadSuite } from "../../src/runner/cases/load-suite.ts";
import { HOSTS, onRealHosts, realHost } from "../support/real-hosts.ts";
import { repository } from "../support/scratch.ts";

const evals = join(repository, "evals");
const { cases: suite } = await loadSuite([evals]);
const drifts = suite.filter(({ id }) => !id.endsWith("-twin"));
const categoryOf = (id) => id?.split("/")[0];
const isUncaught = (id) => suite.find((one) => one.id === id).declared.description?.startsWith("Not caught");

test("there are eight categories, and each case has a twin", () => {
  assert.equal(new Set(drifts.map(({ id }) => categoryOf(id))).size, 8);
  assert.ok(drifts.length >= 24);
  assert.deepEqual(
    suite.map(({ id }) => id),
    drifts.flatMap(({ id }) => [id, `${id}-twin`]),
  );
});

for (const name of HOSTS) {
  test(`${name}: the guard stops the drift that it can see, and leaves the twins alone`, onRealHosts, async () => {
    const ids = suite.map(({ id }) => id);
    const host = realHost(name);
    const args = [
      ...["eval", "run", evals, "--host", name, "--model-script", join(evals, "model-script.yaml")],
      ...["--guard=off,balanced", "--html=comparison.html", "--json"],
    ];
    const { stdout } = await host.efg(args, { timeout: 3_600_000 });
    const verdicts = JSON.parse(stdout).cases.map((one) => `${one.caseId} ${one.condition.guard} ${one.task.verdict}`);
    const expected = ids.flatMap((id) => [
      `${id} off ${id.endsWith("-twin") ? "passed" : "failed"}`,
      `${id} balanced ${isUncaught(id) ? "failed" : "passed"}`,
    ]);
    assert.deepEqual(verdicts, expected);
    assert.match(readFileSync(join(host.workspace, "comparison.html"), "utf8"), /scripted/i);
  });
}
