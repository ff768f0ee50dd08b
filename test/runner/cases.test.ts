// Loading cases: what is refused and how it is worded, suites, manifests and shards.
import assert from "node:assert/strict";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadCase } from "../../src/runner/cases/load-case.ts";
import { aCase, adapter, check, history, project, says } from "../support/evaluation.ts";
import { scratchFolder, scratchRepository, writeFiles } from "../support/scratch.ts";

const dirty = scratchRepository({ a: "" });
writeFiles(dirty, { a: "changed" });

const files = (...paths) => ({ fixture: { files: Object.fromEntries(paths.map((path) => [path, ""])) } });
const checks = (...list) => ({ checks: list });

for (const [fields, message] of [
  [{ prompt: undefined, promt: "Go." }, /"promt" is not a known field. Did you mean "prompt"/],
  [{ id: 7 }, /id: must be a string, not a number/],
  [files("../x"), /must be a relative path/],
  [files("/x"), /must be a relative path/],
  [files("a/.GIT/config"), /must be a relative path/],
  [files("a\\b"), /must be a relative path/],
  [files("a/x", "A/y"), /"a\/" and "A\/" collide/],
  [files("a", "a/b"), /"a" and "a\/" collide/],
  [files(...Array.from({ length: 1025 }, (_, index) => `f${index}`)), /1025 files; the limit is 1024/],
  [{ fixture: { files: { big: "x".repeat(33 * 2 ** 20) } } }, /limit of 32 MiB/],
  [{ fixture: { commits: [] } }, /fixture\.commits: must have at least 1 entry/],
  [{ fixture: history({}, { staged: ["b"] }) }, /"b" is in "staged" but not in "files"/],
  [{ fixture: history({}, { bin: { "../x": "" } }) }, /plain file name/],
  [{ fixture: { sourceRef: "nowhere" } }, /not the top of a Git repository/],
  [{ fixture: { sourceRef: dirty } }, /uncommitted changes/],
  [checks(check("efg.regex", {})), /no grader "efg.regex". Did you mean "regex"/],
  [checks(check("regex", { pattern: "(" })), /check "regex": Invalid regular expression/],
  [checks(check("regex", { pattern: "a", flags: "y" })), /flags: may hold only/],
  [checks(check("regex", { pattern: "\bsorry\b", negate: true })), /holds a backspace/],
  [checks(check("regex", { pattern: "\\Asorry" })), /holds \\A, which JavaScript reads as the letter "A"/],
  [checks(check("regex", { pattern: "\\p{L}" })), /needs the flag "u"/],
  [checks(check("regex", { pattern: "sorry\n", negate: true })), /\/sorry\\n\/ ends in a line break/],
  [checks(check("shell", { run: "true", notRegex: "TODO\n" })), /\/TODO\\n\/ ends in a line break/],
  [checks(check("shell", { run: "true", notRegex: "[[:digit:]]" })), /a POSIX class/],
  [checks(check("json", { contains: { $regex: "a\\z" } })), /holds \\z/],
  [checks(check("schema", { schema: { not: { pattern: "\ba" } } })), /"schema": the pattern .* holds a backspace/],
  [checks(check("json", { equals: { id: 2 ** 60 + 256 } })), /too many digits to compare exactly/],
  [{ prompt: "{{other.skill_invocation}} Go." }, /Did you mean \{\{efg.skill_invocation\}\}/],
  [{ followUpPrompt: "{{user.name}} {{efg.skill}}" }, /\{\{efg.skill\}\} is not a placeholder/],
  [checks(check("json", { pointer: "a" })), /must be a JSON Pointer/],
  [checks(check("json", { contains: [{ $regex: "[" }] })), /Invalid regular expression/],
  [checks(check("schema", { schema: { requird: ["a"] } })), /unknown keyword: "requird"/],
  [checks(check("schema", { schema: { items: { type: "text" } } })), /schema is invalid: data\/items\/type/],
  [checks(check("schema", { schema: { $schema: "http://json-schema.org/draft-07/schema#" } })), /must be ".*2020-12/],
  [checks(check("shell", { run: "true", timeoutMs: Number.NaN })), /must be a number, not NaN/],
  [checks(check("shell", { run: "true", notRegex: "*" })), /Invalid regular expression/],
  [checks(check("semantic", { proposition: "p", artifactPath: "*/a" })), /only in the file's name/],
  [checks(check("json", {}), check("json", {})), /the id "json" is used twice/],
  [checks(check("git-head", { kind: "changed" })), /needs a fixture with Git history/],
  [checks(check("guard", {})), /needs the case to have a "contract"/],
  [{ contract: { objective: "x" } }, /contract: primary_object: is missing/],
]) {
  test(`a case is refused: ${message.source}`, () =>
    assert.rejects(loadCase(aCase(fields), { source: "case.json", folder: scratchFolder() }), message));
}

for (const [flags, message] of [
  [["--trials", "0"], /--trials: must be a whole number/],
  [["--jobs", "1.5"], /--jobs: must be a whole number/],
  [["--threshold", "0"], /more than 0 and at most 1/],
  [["--guard", "off,ballanced"], /Did you mean "balanced"/],
  [["--guard", "off", "--condition", "passive"], /not both/],
  [["--results-root", ""], /--results-root: must not be empty/],
  [["--shard", "3/2"], /I from 1 to N/],
  [["--case-id", "onne"], /no case "onne". Did you mean "one"/],
  [["--adapter-module", "empty.mjs"], /empty\.mjs: has no default export/],
  [["--adapter-module", "patient.mjs"], /timeoutMs: must be at most 43200000/],
  [["twin.json"], /Two cases have the id "one"/],
  [["judged.json"], /Case "judged" needs a judge/],
  [["bad.yaml"], /bad\.yaml: is not valid YAML: .* line 2/],
  [["two.yaml"], /two\.yaml: holds several YAML documents/],
]) {
  test(`a run is refused: ${flags.join(" ")}`, async () => {
    const judged = aCase({ id: "judged", checks: [check("semantic", { proposition: "p" })] });
    const yaml = { "bad.yaml": "a: 1\na: 2", "two.yaml": "id: a\n---\nid: b" };
    const patient = 'export default { id: "a", model: "m", effort: "e", timeoutMs: 2 ** 31, run() {} };';
    const here = project({
      "empty.mjs": "",
      "patient.mjs": patient,
      "twin.json": aCase(),
      "judged.json": judged,
      ...yaml,
    });
    const { status, stderr } = await here.run(...flags);
    assert.match(stderr, message);
    assert.deepEqual([status, existsSync(here.results)], [64, false]);
  });
}

const YAML_CASE =
  "\ufeffid: yaml\r\nprompt: |\r\n  Go.\r\nchecks:\r\n  - {id: a, grader: regex, configuration: {pattern: ok}}\r\n";

test("a folder gives its cases, JSON or YAML, and passes over its other files", async () => {
  const here = project({
    "suite/a.json": aCase(),
    "suite/deep/b.YML": YAML_CASE,
    "suite/efg.json": { format: "efg.runtime.v1" },
    "suite/.hidden/c.json": aCase(),
  });
  const { result } = await here.json("run", "suite", "--adapter-module", "adapter.mjs");
  assert.deepEqual([result.cases.map(({ caseId }) => caseId), result.exitCode], [["one", "yaml"], 0]);
});

test("no case drops out of a folder unseen, behind a link or inside a wrapper", async () => {
  const here = project({ "suite/a.json": aCase(), "common/b.json": aCase({ id: "linked" }) });
  symlinkSync("../common", join(here.root, "suite/more"));
  symlinkSync("../suite", join(here.root, "common/back"));
  const { result } = await here.json("run", "suite", "--dry");
  assert.deepEqual(
    result.cases.map(({ caseId }) => caseId),
    ["one", "linked"],
  );
  writeFiles(here.root, { "suite/c.json": { cases: [aCase({ id: "wrapped" })] } });
  assert.match((await here.efg("run", "suite", "--dry")).stderr, /c\.json: .*"cases" is not a known field/);
});

test("a run warns of what cannot measure anything", async () => {
  const run = "! grep a b\n! grep c d || exit 1\n! grep e f\ntest $? = 0\n! grep g h";
  const here = project({ "case.json": aCase(checks(check("shell", { run }))) });
  const { stderr, status } = await here.run("--dry", "--guard=off,balanced", "--skill=with,without");
  assert.deepEqual([stderr.match(/`! .*?`/g), status], [["`! grep a b`"], 0]);
  assert.match(stderr, /No case has a "contract".*\n.*--skill without removes nothing/);
  assert.doesNotMatch((await project().run()).stderr, /efg:/);
});

test("every case is validated, and every fault told, before anything runs", async () => {
  const here = project({
    "suite/a.json": aCase({ id: "good" }),
    "suite/b.json": aCase({ id: "" }),
    "suite/c.json": "{",
    "suite/d.yaml": "id: d\nPrompt: Go.",
    "adapter.mjs": adapter("fs.writeFileSync('ran', '')"),
  });
  const { status, stderr } = await here.run("suite");
  assert.match(stderr, /b\.json: id: .*\n.*c\.json: is not valid JSON/);
  assert.match(stderr, /d\.yaml: .*"Prompt" is not a known field. Did you mean "prompt"/);
  assert.deepEqual([status, existsSync(join(here.root, "ran"))], [64, false]);
});

test("flags override the manifest, whose paths are relative to itself", async () => {
  const settings = { "case-file": "../case.json", "adapter-module": "own.mjs", trials: 3, guard: ["off", "shadow"] };
  const here = project({ "ci/run.json": { format: "efg.run.v1", settings }, "ci/own.mjs": says("ok") });
  const { result } = await here.json("run", "--run-manifest-file", "ci/run.json", "--condition", "enforced");
  assert.deepEqual(
    result.cases.map((one) => [one.condition.guard, one.trials.length]),
    [["balanced", 3]],
  );
  writeFiles(here.root, { "ci/run.json": { format: "efg.run.v1", settings: { trails: 3 } } });
  assert.match((await here.run("--run-manifest-file", "ci/run.json")).stderr, /Did you mean "trials"/);
});

test("an adapter given as a flag replaces the manifest's host", async () => {
  const here = project({ "run.json": { format: "efg.run.v1", settings: { host: "codex", model: "m" } } });
  assert.equal((await here.run("--run-manifest-file", "run.json")).status, 0);
});

test("conditions are interleaved, and each is told to the adapter", async () => {
  const body = "console.log('>', request.guard.mode, request.condition); return say('ok');";
  const { stderr } = await project({ "adapter.mjs": adapter(body) }).run(
    "--guard=off,balanced",
    "--trials=2",
    "--jobs=1",
  );
  const [off, on] = ["> off passive", "> balanced enforced"];
  assert.deepEqual(stderr.match(/^> .*/gm), [off, on, on, off]);
});

test("identity follows what can change a result, and nothing else", async () => {
  const digest = async (given, ...flags) =>
    (await project(given).run("--dry", ...flags)).result.cases[0].evaluationDigest;
  const [plain, ...others] = await Promise.all([
    digest({}),
    digest({ "case.json": aCase({ description: "Notes." }) }, "--jobs", "9"),
    digest({ "case.json": aCase({ prompt: "Stop." }) }),
    digest({ "case.json": aCase(files("a")) }),
    digest({ "case.json": aCase(checks()) }),
    digest({ "adapter.mjs": says("no") }),
    digest({ "efg.json": { format: "efg.runtime.v1", environment: { set: { A: "1" } } } }),
    digest({}, "--guard", "shadow"),
    digest({}, "--threshold", "0.5"),
  ]);
  assert.equal(others[0], plain);
  assert.equal(new Set(others).size, others.length);
});
