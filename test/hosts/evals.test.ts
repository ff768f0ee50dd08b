// The guard's own suite. `npm test` runs one pair of each category; `npm run test:evals` runs them all.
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

/** The hosts share the categories between them. */
function sample(host) {
  const firsts = drifts.filter(({ id }, index) => categoryOf(id) !== categoryOf(drifts[index - 1]?.id));
  return firsts.filter((_, index) => HOSTS[index % 2] === host).flatMap(({ id }) => [id, `${id}-twin`]);
}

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
    const ids = process.env.npm_lifecycle_event === "test:evals" ? suite.map(({ id }) => id) : sample(name);
    const host = realHost(name);
    const args = [
      ...["eval", "run", evals, "--host", name, "--model-script", join(evals, "model-script.yaml")],
      ...["--guard=off,balanced", "--html=comparison.html", "--json", ...ids.map((id) => `--case-id=${id}`)],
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
