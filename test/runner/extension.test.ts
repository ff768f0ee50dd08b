// The extension protocol, and every way of breaking it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { sha256 } from "../../src/formats/sha256.ts";
import { aCase, adapter, check, project, says } from "../support/evaluation.ts";

const ANSWER = "efg.observation.final-message";
const file = { id: "data", relativePath: "data.txt", sha256: sha256("ok"), contentBase64: btoa("ok") };
const graded = (status, ...evidenceRefs) => ({ checks: [{ id: "own", status, evidenceRefs }] });

const RESULTS = {
  describe: { extension: { id: "x", version: "1" }, protocols: ["efg.extension.v1"], graders: ["own"] },
  resolve: { cases: [aCase({ checks: [check("regex", { pattern: "ok" }), check("own", {})] })] },
  prepare: { artifacts: [file], extensionData: { secret: 1 } },
  evaluate: graded("passed", ANSWER),
};

/** `twist` is code that may change `reply` before it is sent. */
async function extended({ twist = "", run = says("ok"), flags = [], ...results } = {}) {
  const merged = Object.entries(RESULTS).map(([method, result]) => [method, { ...result, ...results[method] }]);
  const here = project({
    "adapter.mjs": run,
    "command.json": [process.execPath, "extension.mjs"],
    "extension.mjs": `import * as fs from "node:fs";
      const { params, ...heading } = JSON.parse(fs.readFileSync(0, "utf8"));
      fs.appendFileSync("calls", JSON.stringify({ ...heading, params, pid: process.pid }) + "\\n");
      const reply = { ...heading, result: ${JSON.stringify(Object.fromEntries(merged))}[heading.method] };
      ${twist};
      console.log(JSON.stringify(reply));`,
  });
  const ran = await here.json("run", "--extension-command-file=command.json", "--adapter-module=adapter.mjs", ...flags);
  const calls = readFileSync(join(here.root, "calls"), "utf8").trim().split("\n");
  return { ...ran, calls: calls.map((line) => JSON.parse(line)) };
}

test("the four methods are called in order, each in a process of its own", async () => {
  const { calls, result } = await extended({
    run: adapter("return say(fs.readFileSync(request.workspace + '/moved.txt', 'utf8'));"),
    prepare: { fixtureSetup: ["mv", "data.txt", "moved.txt"] },
    evaluate: { metrics: [{ id: "m", value: 2, unit: "ms" }], domainOutcomes: [{ id: "d", status: "failed" }] },
  });
  assert.deepEqual(
    calls.map(({ protocol, method }) => `${protocol} ${method}`),
    ["efg.discovery.v1 describe", ...["resolve", "prepare", "evaluate"].map((name) => `efg.extension.v1 ${name}`)],
  );
  assert.equal(new Set(calls.map(({ pid }) => pid)).size, 4);
  const { extensionData, builtinChecks, observations } = calls[3].params;
  assert.deepEqual(
    [extensionData, builtinChecks[0].status, observations[0].data],
    [{ secret: 1 }, "passed", { text: "ok" }],
  );
  const [trial] = result.cases[0].trials;
  assert.deepEqual([result.exitCode, trial.metrics[0].value, trial.domainOutcomes[0].status], [0, 2, "failed"]);
});

const partial = says("ok", { observations: [{ id: "log", completeness: "partial" }] });
const traced = { prepare: { requestedInstrumentation: [{ id: "trace" }] } };
const tracer = (applied) =>
  adapter(`return say("ok", { appliedInstrumentation: ${applied} });`, {
    instrumentation: [{ id: "trace", executionChanging: true }],
  });
const enforced = ["--condition", "enforced"];

for (const [name, given, exitCode, message] of [
  ["a failed check", { evaluate: { ...graded("failed"), taskVerdictRecommendation: "passed" } }, 1],
  ["a long trace", { twist: "console.error('at\\n'.repeat(999), 'The cause'); process.exit(1)" }, 3, /The cause/],
  ["two artifacts at one path", { prepare: { artifacts: [file, { ...file, id: "b" }] } }, 3, /two artifacts/],
  ["a pass that cites nothing", { evaluate: graded("passed") }, 3, /without citing evidence/],
  ["a pass that cites what is missing", { evaluate: graded("passed", ANSWER, "log") }, 4, /check "own"/],
  ["a pass that cites what is partial", { evaluate: graded("passed", "log"), run: partial }, 4, /check "own"/],
  ["a check left ungraded", { evaluate: { checks: [] } }, 4, /check "own"/],
  ["grading a built-in check", { evaluate: { checks: [{ id: "regex", status: "failed" }] } }, 3, /without being asked/],
  ["a wrong id", { twist: "reply.id = 'other'" }, 3, /must echo/],
  ["an error", { twist: "delete reply.result; reply.error = { code: 'x', message: 'No.' }" }, 3, /No\. \(x\)/],
  ["chatter on stdout", { twist: "console.log('hello')" }, 3, /not valid JSON/],
  ["a crash", { twist: "if (heading.method === 'evaluate') process.exit(5)" }, 3, /evaluate: it exited with 5/],
  ["a flood on stderr", { twist: "console.error('x'.repeat(70000))" }, 3, /limit of 64 KiB/],
  ["changing its own source", { twist: "fs.appendFileSync('extension.mjs', ' ')" }, 3, /source files changed/],
  ["another protocol", { describe: { protocols: ["efg.extension.v9"] } }, 3, /lacks efg.extension.v1/],
  ["a missing capability", { describe: { requiredCapabilities: ["flight"] } }, 3, /needs flight/],
  ["an undeclared grader", { describe: { graders: [] } }, 3, /no grader "own"/],
  ["a wrong hash", { prepare: { artifacts: [{ ...file, sha256: sha256("") }] } }, 3, /does not match its sha256/],
  ["a file outside the workspace", { prepare: { artifacts: [{ ...file, relativePath: "../x" }] } }, 3, /relative path/],
  ["instrumentation that is not offered", traced, 3, /does not offer/],
  ["instrumentation that changes a passive run", { ...traced, run: tracer("[]") }, 3, /passive run/],
  ["instrumentation not applied", { ...traced, run: tracer("[]"), flags: enforced }, 2, /not what was requested/],
  ["instrumentation applied", { ...traced, run: tracer("request.instrumentation"), flags: enforced }, 0],
]) {
  test(`${name}: exit ${exitCode}`, async () => {
    const { status, result } = await extended(given);
    assert.match(result.diagnostic?.message ?? "", message ?? /^$/);
    assert.equal(status, exitCode);
  });
}

test("evaluate is skipped after the host fails", async () => {
  const { calls, status } = await extended({ run: adapter("throw new Error('down')") });
  assert.deepEqual([calls.at(-1).method, status], ["prepare", 2]);
});

test("an extension's check that is `withSkillOnly` is left out without the skill, graded or not", async () => {
  const checks = [check("regex", { pattern: "ok" }), { ...check("own", {}), withSkillOnly: true }];
  for (const evaluate of [graded("failed"), { checks: [] }]) {
    const flags = ["--skill", "without"];
    const { status, result } = await extended({ resolve: { cases: [aCase({ checks })] }, evaluate, flags });
    assert.deepEqual([result.cases[0].trials[0].checks.map(({ id }) => id), status], [["regex"], 0]);
  }
});
