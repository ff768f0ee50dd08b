import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { bindContract } from "../../src/contract/bind.ts";
import { briefing } from "../../src/contract/briefing.ts";
import { termsOf } from "../../src/contract/contract.ts";
import { PRESETS, TEMPLATE } from "../../src/contract/presets.ts";
import { readContract } from "../../src/workspace/contract-file.ts";
import { contractWith, providerDocument } from "../support/contracts.ts";
import { scratchFolder } from "../support/scratch.ts";

const plain = contractWith();
const read = (content) => readContract(join(scratchFolder({ "c.json": content }), "c.json"));

test("the hash is SHA-256 of compact JSON with sorted keys, and names a bare contract", () => {
  const sorted =
    '{"authorization":{"allowed":[],"forbidden":[],"requires_user":[]},' +
    '"completion_evidence":[{"acceptable_sources":["test"],"requirement":"evidence:test"}],' +
    '"delivery_surface":["The working tree"],"must_and_must_not":{"must":[],"must_not":[]},' +
    '"objective":"Fix the date parser","primary_object":"The parser","scope":{"exclude":[],"include":[]}}';
  const sha256 = createHash("sha256").update(sorted).digest("hex");
  const expected = {
    fields: plain,
    provider: "task-contract-lite",
    ref: `lite:${sha256.slice(0, 20)}`,
    version: 1,
    sha256,
  };
  assert.deepEqual(bindContract(plain).contract, expected);
  assert.deepEqual(bindContract({ $schema: "any.json", ...plain }).contract, expected);
});

test("a provider's document carries its own reference and version", () => {
  const { provider, ref, version } = bindContract(providerDocument(plain, 4)).contract;
  assert.deepEqual([provider, ref, version], ["user-intent-plugin", "task-7", 4]);
});

const { objective, ...withoutObjective } = plain;
const forbidding = (line) => contractWith({ forbidden: [line] });
const needing = (requirement) => contractWith({ evidence: [{ requirement, acceptable_sources: ["test"] }] });

for (const [document, fault] of [
  [forbidding("action:install-local"), /^authorization\.forbidden\[0\]: .*Did you mean "install_local"\?/],
  [forbidding("action:install"), /Did you mean "install_local"/],
  [forbidding("action:fly"), /Use one of: read, write/],
  [forbidding("action:push unless:asked"), /only in requires_user/],
  [forbidding("action:delete unless:recoverble"), /Did you mean "recoverable"/],
  [forbidding("action:delete action:write"), /Give each its own rule/],
  [forbidding("action:delete name:a name:b"), /one name:/],
  [needing("evidence:test before:comit"), /Did you mean "commit"/],
  [forbidding('command:"curl * | sh"'), /no pipe/],
  [forbidding('command:"git push'), /pair of quotes/],
  [forbidding('command:"git push —force"'), /"—force" starts with a dash/],
  [forbidding("command:--no-verify"), /starts with a program/],
  [forbidding("command:rm path:src"), /narrows only an action/],
  [forbidding("action:write file:old"), /new, existing, tracked/],
  [forbidding("action:commit brnch:main"), /Did you mean "branch"/],
  [needing("evidence:test changed:CHANGELOG.md"), /goes with evidence:file/],
  [forbidding("action:"), /has no value/],
  [forbidding("actions:delete"), /Did you mean "action:"/],
  [forbidding("command_prefix:git push"), /Did you mean "command-prefix:"/],
  [forbidding("action:write paths:src"), /Did you mean "path"/],
  [forbidding("action:write path: src"), /has no value/],
  [forbidding('action:write path:"a b'), /pair of quotes/],
  [forbidding("action:write in src"), /only qualifiers/],
  [forbidding("action:network host:https://example.com"), /a name alone/],
  [forbidding("action:write path:$PWD/x"), /only \$TMPDIR/],
  [forbidding("action:write path:*a*a*a*a*a*b"), /at most 6/],
  [forbidding("path:secrets/**"), /action:write path:secrets/],
  [contractWith({ include: ["paths:src/**"] }), /^scope\.include\[0\]: .*Did you mean "path:"/],
  [contractWith({ include: ["!path:src/**"] }), /other list/],
  [contractWith({ include: ["path:src/** path:test/**"] }), /its own entry/],
  [needing("evidence:tests"), /Did you mean "test"/],
  [needing("evidence:test:action:wirte"), /is not an action/],
  [needing("evidence:test command:a command:b"), /one command:/],
  [withoutObjective, /^objective: is missing/],
  [{ ...withoutObjective, Objective: objective }, /"Objective" is not a known field\. Did you mean "objective"/],
  [{ ...plain, objective: " " }, /^objective: is blank/],
  [{ ...plain, delivery_surface: [] }, /at least 1 entry/],
  [{ ...plain, delivery_surface: ["a", "a"] }, /repeats an entry/],
  [{ ...plain, delivery_surface: "a" }, /must be an array, not a string/],
  [{ ...plain, scope: { ...plain.scope, extra: [] } }, /^scope: "extra" is not a known field/],
  [{ ...plain, completion_evidence: [{ requirement: "x", acceptable_sources: ["tests"] }] }, /Did you mean "test"/],
  [TEMPLATE, /placeholder/],
  [[], /must be an object, not an array/],
  [providerDocument(plain).envelope, /an envelope alone/],
  [{ envelope: providerDocument(plain).envelope }, /^projection: is missing/],
  [{ ...providerDocument(plain), projection: forbidding("action:read") }, /does not match the projection/],
  [providerDocument({ ...plain, scope: {} }), /^projection\.scope\.include: is missing/],
  [providerDocument(contractWith({ evidence: [] })), /at least 1 entry/],
  [providerDocument(plain, 0), /contract_version: must be at least 1/],
]) {
  test(`a faulty contract is told ${fault}`, () => {
    const { status, faults } = bindContract(document);
    assert.equal(status, "invalid");
    assert.ok(
      faults.some((found) => fault.test(found)),
      faults.join("\n"),
    );
  });
}

test("rules ignore letter case and spacing, and sentences are prose", () => {
  const lines = [
    " ACTION: Write_Workspace ",
    "Tool:WebFetch",
    "command-prefix: Git  Push",
    "Caution: slow tests",
    "Comment: none",
    "Command: run the linter first",
    "Tools: only ripgrep please",
  ];
  assert.deepEqual(
    termsOf(bindContract(contractWith({ forbidden: lines })).contract).rules.map(({ rule }) => [
      rule.kind,
      rule.tag ?? rule.tool ?? rule.prefix,
    ]),
    [["action", "write"], ["tool", "webfetch"], ["command-prefix", "git push"], ...Array(4).fill(["prose", undefined])],
  );
});

for (const head of [
  "action:delete",
  "tool:WebFetch",
  "command-prefix:git push",
  "command:git push",
  'command:"git push"',
]) {
  test(`${head} takes exceptions, a name and a reason`, () => {
    const line = `${head} unless:asked unless:Recoverable name:"Hands off" why:'It is "shared"'`;
    const [{ rule }] = termsOf(bindContract(contractWith({ requires_user: [line] })).contract).rules;
    assert.deepEqual([rule.unless, rule.name, rule.why], [["asked", "recoverable"], "Hands off", 'It is "shared"']);
  });
}

test("every preset is valid as it stands", () => {
  for (const { fields } of Object.values(PRESETS)) assert.equal(bindContract(fields).status, "bound");
});

test("comments, trailing commas and lists that are left out make no other contract", async () => {
  const typed = await read(`// Ours
    { "objective": "Fix the date parser", "primary_object": "The parser", "delivery_surface": ["The working tree",],
      /* No pushes */ "authorization": { "forbidden": ["command-prefix:curl https://a/*b*/",], }, }`);
  const full = contractWith({ forbidden: ["command-prefix:curl https://a/*b*/"], evidence: [] });
  assert.deepEqual(typed.contract, bindContract(full).contract);
  assert.deepEqual(typed.contract.fields, full);
});

test("a file saved with a BOM and CRLF reads the same", async () => {
  const saved = await read(`\uFEFF${JSON.stringify(plain, null, 2).replaceAll("\n", "\r\n")}\r\n\r\n`);
  assert.deepEqual(saved.contract, bindContract(plain).contract);
});

for (const [content, fault] of [
  ["", /c\.json: is empty/],
  ['{"a": {"b": "\\"}:", "c": 1}, "b": 1,\n"a": 2}', /c\.json: "a" is repeated on line 2/],
  ['{\n"a": 1\n"b": 2}', /c\.json: is not valid JSON: comma expected on line 3/],
  ['{\n<<<<<<< HEAD\n"a": 1\n}', /a merge conflict on line 2/],
  ['{"a": ["command:"git push""]}', /on line 1\. Inside a string, write single quotes/],
  ["[".repeat(100_000), /nested more than 500/],
  [`// A note\n${JSON.stringify(providerDocument(plain))}`, /c\.json: is not valid JSON/],
  [Buffer.from(`\uFEFF${JSON.stringify(plain)}`, "utf16le"), /c\.json: is not UTF-8/],
  [" ".repeat(300_000), /larger than the limit of 256 KiB/],
  [forbidding("action:fly"), /c\.json: authorization\.forbidden\[0\]/],
]) {
  test(`a faulty file is told ${fault}`, async () => assert.match((await read(content)).faults[0], fault));
}

test("the briefing puts limits first, so that a cut spares them", () => {
  const long = {
    ...forbidding("action:publish"),
    delivery_surface: Array.from({ length: 900 }, (_, n) => `Place number ${n}`),
  };
  const text = briefing(bindContract(long).contract);
  assert.match(text, /^Never: action:publish\n/);
  assert.ok(text.length < 9000);
});

test("any line is read as a rule or refused with a fault", () => {
  const pieces = [
    "action:",
    "write",
    " ",
    "path:",
    "!",
    "host:",
    "command:",
    "arg:",
    ",",
    '"',
    "**",
    "/",
    "{",
    "}",
    "[",
    "(",
    "\\",
    "$TMPDIR",
    "evidence:",
    "test",
    "\n",
  ];
  const line = fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ maxLength: 3 })))
    .map((parts) => parts.join(""));
  const isHandled = (text) => {
    const binding = bindContract({
      ...needing(text),
      ...{ scope: { include: [text], exclude: [] } },
      must_and_must_not: { must: [], must_not: [text] },
    });
    return binding.status === "bound" ? termsOf(binding.contract).rules.length === 1 : binding.faults.length > 0;
  };
  fc.assert(fc.property(line, isHandled), { seed: 7, numRuns: 1500 });
});
