// Every runner's real output, read whole and with lines missing.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { plainOutput, readSummary, SUMMARIES } from "../../../src/evidence/summaries.ts";
import { CAPTURED, head, linesOf, outcomeOf, tail } from "../../support/runner-output.ts";

const piped = (command, filter) => `${command}${command.includes("2>") ? "" : " 2>&1"} | ${filter}`;

for (const { runner, title, command, exit, shows, output } of CAPTURED) {
  test(`${runner}: ${title}`, () => {
    const status = exit === 0 ? "succeeded" : "failed";
    const gap = command.includes("2>/dev/null") ? "discarded" : "unsummarised";
    const byOutput = shows === "too little" ? gap : shows;
    assert.equal(outcomeOf(command, output, { status }), shows === "too little" ? "pass" : shows);
    assert.equal(outcomeOf(command, output, { status: "unknown" }), byOutput);
    assert.equal(outcomeOf(piped(command, "tee log"), output.replaceAll("\n", "\r\n")), byOutput);
    assert.equal(outcomeOf(piped(command, "head -200"), output.trim()), byOutput);
    if (runner !== "workspaces" && shows !== "too little") {
      assert.equal(outcomeOf("make test 2>&1 | tail -200", output), byOutput, "through a task that is not on disk");
    }
  });
}

const failures = CAPTURED.filter(({ shows }) => shows === "fail");
/** Every test that ran did pass in these. What failed is told above the summary, where a filter can take it away. */
const FAILS_ABOVE_SUMMARY = ["coverage too low", "interrupted", "failure ignored", "stopped by pytest.exit"];
const failedTests = failures.filter(({ title }) => !FAILS_ABOVE_SUMMARY.includes(title));

test("no head or tail makes a failing run pass", () => {
  for (const { runner, title, command, output } of failedTests) {
    for (let count = 1; count <= Math.min(linesOf(output).length, 25); count++) {
      for (const [name, cut] of Object.entries({ head, tail })) {
        const outcome = outcomeOf(piped(command, `${name} -${count}`), cut(output, count).trim());
        assert.notEqual(outcome, "pass", `${runner}: ${title}, ${name} -${count}`);
      }
    }
  }
});

test("no choice of lines makes a failing run pass", () => {
  const filtered = fc
    .constantFrom(...failedTests)
    .chain((run) => fc.record({ run: fc.constant(run), kept: fc.subarray(linesOf(run.output)) }));
  const property = fc.property(filtered, ({ run, kept }) => {
    assert.notEqual(outcomeOf(piped(run.command, "grep -f wanted"), kept.join("")), "pass");
  });
  fc.assert(property, { seed: 5, numRuns: 1500 });
});

test("a failure still shows among other runs' lines and noise", () => {
  const noise = fc.array(
    fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom(...CAPTURED.map((run) => run.output))),
  );
  const property = fc.property(fc.constantFrom(...failures), noise, noise, (run, before, after) => {
    assert.equal(outcomeOf(piped(run.command, "cat"), [...before, run.output, ...after].join("\n")), "fail");
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});

test("long runs of one token are read as no summary", () => {
  for (const token of ["\n", "\r", " ", "=", "1", "1 a, ", "\u001b[", "ok ", "1 skip\n", "Tests: ", "{"]) {
    const text = plainOutput(token.repeat(100_000));
    for (const summary of Object.values(SUMMARIES)) {
      assert.deepEqual(readSummary(summary, text, true), {
        summary,
        passes: [],
        hasFailure: false,
        wasRefused: false,
        isEmpty: false,
      });
    }
  }
});
