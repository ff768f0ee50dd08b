// The published schemas, against what the runner really reads and writes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Ajv2020 } from "ajv/dist/2020.js";
import { parse } from "yaml";
import { aCase, check, project, readJsonFile } from "../support/evaluation.ts";
import { repository } from "../support/scratch.ts";

const ajv = new Ajv2020({ strict: false });
const fits = (name, document) =>
  ajv.validate(readJsonFile(join(repository, "schemas", `eval-${name}.schema.json`)), document);
const recipeFile = (path) => parse(readFileSync(join(repository, "examples", "recipes", path), "utf8"));

test("what the commands print and store fits its schema", async () => {
  const here = project();
  const { result } = await here.run("--guard", "off,shadow");
  for (const [name, document] of [
    ["result", result],
    ["result", (await here.run("--trials", "0")).result],
    ["evidence", readJsonFile(result.evidencePath)],
    ["report", (await here.json("report")).result],
    ["comparison", (await here.json("compare")).result],
  ]) {
    assert.ok(fits(name, document), `${name}: ${ajv.errorsText()}`);
  }
});

test("an editor accepts the recipes' files, and flags a misspelt setting of a check", () => {
  for (const recipe of ["coding", "host-tools", "semantic-judge"]) {
    assert.ok(fits("case", recipeFile(`${recipe}/case.yaml`)), ajv.errorsText());
  }
  assert.ok(fits("runtime", recipeFile("host-tools/efg.json")), ajv.errorsText());
  assert.ok(!fits("case", aCase({ checks: [check("regex", { patern: "a" })] })));
});
