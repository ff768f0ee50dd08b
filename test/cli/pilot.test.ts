// `efg pilot`, as a user runs it.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratchStore, shadowDraft } from "../support/receipts.ts";
import { efg, scratchFolder } from "../support/scratch.ts";

function pilot() {
  const cwd = scratchFolder();
  const { record, stateDir } = scratchStore();
  record("s", [shadowDraft("block"), shadowDraft("ask"), shadowDraft(), shadowDraft("block"), shadowDraft("ask")], cwd);
  const run = (args, input) => efg(args, { cwd, input, env: { EFG_STATE_DIR: stateDir } });
  const json = (...args) => JSON.parse(run(["pilot", ...args]).stdout);
  return { cwd, run, json };
}

test("answers are kept, give a precision, and hold for the session's export", () => {
  const { run, json } = pilot();
  assert.equal(json("summary").review.precision, null);
  assert.match(
    run(["pilot", "review"], "r\r\nwhat?\n W \ns\n").stdout,
    /Precision: 50\.0% \(95% interval 9\.5% to 90\.5%\)/,
  );
  assert.match(run(["pilot", "review"], "right\nq\n").stdout, /\(1 of 2\)/);
  run(["receipts", "export", "--output", "exports/s.json"]);
  const { right, wrong, unmarked, precision } = json("summary", "--input", "exports").review;
  assert.deepEqual([right, wrong, unmarked, precision.estimate], [2, 1, 1, 2 / 3]);
});

test("marks can be given by id and changed, and one bad id refuses them all", () => {
  const { cwd, run, json } = pilot();
  const review = (...args) => run(["pilot", "review", "--marks", "marks.jsonl", ...args]);
  const listed = () => json("review", "--marks", "marks.jsonl", "--json").candidates;
  const [first, second, third] = listed().map(({ id }) => id);
  review("--right", first, second);
  const file = join(cwd, "marks.jsonl");
  writeFileSync(file, `\ufeff${readFileSync(file, "utf8").trimEnd().replaceAll("\n", "\r\n\r\n")}`);
  review("--wrong", second);
  assert.match(review("--right", third, "zz").stderr, /"zz" is not the id/);
  assert.match(review("--right", third, "--wrong", third).stderr, /both right and wrong/);
  assert.deepEqual(
    listed().map(({ mark }) => mark),
    ["right", "wrong", null, null],
  );
});

test("--output never overwrites, and --target and --marks are checked", () => {
  const { cwd, run } = pilot();
  assert.equal(run(["pilot", "summary", "--target", "1", "--output", "summary.json"]).status, 0);
  assert.match(run(["pilot", "summary", "--output", "summary.json"]).stderr, /already exists/);
  assert.equal(JSON.parse(readFileSync(join(cwd, "summary.json"), "utf8")).sample_gate.reached, true);
  assert.match(run(["pilot", "summary", "--marks", "mistyped.jsonl"]).stderr, /does not exist/);
  for (const target of ["0", "1.5", "many"])
    assert.match(run(["pilot", "summary", "--target", target]).stderr, /whole number/);
});
