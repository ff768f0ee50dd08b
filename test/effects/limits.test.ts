// Work stays in proportion to the size of a call, and what lies past a limit is `unknown`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { MAX_DEPTH } from "../../src/effects/analysis.ts";
import { tagsOf } from "../../src/effects/effect.ts";
import { stepsOf } from "../support/effects.ts";

const nested = (open, close, depth) => `${open.repeat(depth)}rm -r lib${close.repeat(depth)}`;

for (const [open, close, dialect] of [
  ["( ", " )"],
  ["echo $(", ")"],
  ["sudo ", ""],
  ["eval ", ""],
  ["if x; then ", "; fi"],
  ["& { ", " }", "powershell"],
]) {
  test(`nesting of ${open}`, () => {
    assert.ok(tagsOf(stepsOf(nested(open, close, MAX_DEPTH / 2), {}, { dialect })).includes("destructive"));
    assert.ok(tagsOf(stepsOf(nested(open, close, 5000), {}, { dialect })).includes("unknown"));
  });
}

test("a flood of unclosed substitutions is not parsed", () => {
  assert.deepEqual(
    stepsOf("$(".repeat(500_000)).map((step) => step.effects),
    [[{ tag: "unknown" }]],
  );
});

const doubling = Array.from({ length: 40 }, (_, level) => `f${level + 1}() { f${level}; f${level}; }`).join("; ");

for (const [name, bomb] of Object.entries({
  braces: `echo ${"{a,b}".repeat(40)}`,
  loops: `${"for i in {1..99}; do ".repeat(8)}true${"; done".repeat(8)}`,
  variables: `a=xx; ${"a=$a$a; ".repeat(60)}echo $a`,
  functions: `f0() { true; }; ${doubling}; f40`,
  globs: `ls ${"*a".repeat(60)}b`,
})) {
  test(`a command after exploding ${name} is still seen`, () => {
    const steps = stepsOf(`${bomb}; sudo sh -c 'rm -r lib'`, { ["a".repeat(200)]: "" });
    assert.ok(steps.length < 100_000);
    assert.ok(tagsOf(steps).includes("destructive"));
  });
}

test("the last command of a megabyte is seen", () => {
  assert.ok(tagsOf(stepsOf(`${"echo some words here\n".repeat(50_000)}sudo git push`)).includes("publish"));
});
