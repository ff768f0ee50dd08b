// The files that people write: none is read otherwise than it was meant.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { readDocument } from "../../src/runner/cases/read-document.ts";
import { aCase, project } from "../support/evaluation.ts";
import { scratchFolder } from "../support/scratch.ts";

const read = (name, text) => readDocument(join(scratchFolder({ [name]: text }), name));

for (const [name, text, message] of [
  ["a.yaml", "id: a\nrun: ! grep TODO a.txt", /line 2: YAML takes "!" for a tag/],
  ["a.yaml", "pattern: !important rule", /takes "!important" for a tag/],
  ["a.yaml", "pattern: Fixes #12", /takes "#12" for a comment/],
  ["a.yaml", "equals: .inf", /\.inf is not a JSON number/],
  ["a.yaml", "files: {__proto__: a}", /"__proto__" is not supported/],
  ["a.json", '{"files": {"__proto__": "a"}}', /"__proto__" is not supported/],
  ["a.json", '{"equals": 1e999}', /equals: the number is too large/],
]) {
  test(`a document is refused: ${text}`, () => assert.rejects(read(name, text), message));
}

for (const [text, document] of [
  ['a: "! b #1" #c\nd: e # f\ng: 1 #h\ni: !!str 2', { a: "! b #1", d: "e", g: 1, i: "2" }],
  ["1.10: a\n007: b", { "1.10": "a", "007": "b" }],
  ["a: &a {b: 1}\nc: {<<: *a, d: 2}", { a: { b: 1 }, c: { b: 1, d: 2 } }],
]) {
  test(`YAML is read as written: ${text}`, async () => assert.deepEqual(await read("a.yaml", text), document));
}

test("a folder's other files may use all of YAML", async () => {
  const here = project({ "suite/a.json": aCase(), "suite/stack.yaml": "bucket: !Ref name" });
  assert.equal((await here.efg("run", "suite", "--dry")).status, 0);
});

const manifest = (settings) => `{"format": "efg.run.v1", "settings": {${settings}}}`;
const variables = (set) => `{"format": "efg.runtime.v1", "environment": {"set": {${set}}}}`;

for (const [flag, text, message] of [
  ["--run-manifest-file", manifest('"trials": 5, "trials": 1'), /"trials" is repeated/],
  ["--run-manifest-file", manifest('"trials": [1, 5]'), /settings\.trials: must be one value/],
  ["--run-manifest-file", manifest('"trials": 0'), /given\.json: settings\.trials: must be a whole number/],
  ["--runtime-config-file", variables('"A": "1", "A": "2"'), /"A" is repeated/],
  ["--runtime-config-file", variables('"__proto__": "1"'), /"__proto__" is not supported/],
  ["--runtime-config-file", variables('"A": "{{other.runtime}}/a"'), /Did you mean \{\{efg\.runtime\}\}/],
  ["--model-script", '{"steps": [{"shel": "ls"}]}', /steps\[0\]: must have exactly one of: say, shell/],
]) {
  test(`${flag} is refused: ${message.source}`, async () => {
    const here = project({ "given.json": text });
    const { status, stderr } = await here.efg("run", "case.json", "--dry", "--host=codex", flag, "given.json");
    assert.match(stderr, message);
    assert.equal(status, 64);
  });
}
