// `efg eval demo` and `efg eval init`.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "shell-quote";
import { TEMPLATE_NAMES } from "../../src/runner/starter.ts";
import { project } from "../support/evaluation.ts";

test("the demo passes with no program on PATH, and can be reported on", async () => {
  const here = project({}, { PATH: "" });
  const { result, status } = await here.json("demo");
  assert.deepEqual([result.task.verdict, status], ["passed", 0]);
  assert.match((await here.efg("report", "--latest")).stdout, /1 passed, 0 failed/);
});

for (const template of TEMPLATE_NAMES) {
  test(`the ${template} template passes with the command that init prints`, async () => {
    const here = project();
    const { stdout } = await here.efg("init", "--template", template, "--directory", "new/my case");
    const { result } = await here.json(...parse(/Run it with: efg eval (.*)/.exec(stdout)[1]));
    assert.equal(result.task.verdict, "passed", result.diagnostic?.message);
  });
}

test("init leaves a folder that exists alone", async () => {
  const here = project({ "mine/notes": "" });
  assert.equal((await here.efg("init", "--directory", "mine")).status, 64);
  assert.deepEqual(readdirSync(join(here.root, "mine")), ["notes"]);
});
