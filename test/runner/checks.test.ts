// The built-in checks, each row a case run through the CLI.
import assert from "node:assert/strict";
import { test } from "node:test";
import { aCase, adapter, check, history, project, says } from "../support/evaluation.ts";

const fenced = (json) => `\`\`\`json\n${json}\n\`\`\``;
const items = '{"items": [{"id": 1, "name": "alpha", "tags": ["a", "b"]}, 7], "a/b": {"~": null}}';
const named = { type: "object", required: ["name"], properties: { name: { type: "string" } } };
const tree = { type: "array", items: { $ref: "#" } };

const ANSWERS = [
  ["regex", { pattern: "^two$" }, "one\ntwo\nthree", "passed"],
  ["regex", { pattern: "TWO" }, "two", "failed"],
  ["regex", { pattern: "TWO", flags: "im" }, "two", "passed"],
  ["regex", { pattern: "two", negate: true }, "two", "failed"],
  ["regex", { pattern: "two", negate: true }, "", "passed"],
  ["json", {}, "{}", "passed"],
  ["json", {}, "{", "failed"],
  ["json", { equals: { b: 1, a: [2] } }, '{"a": [2], "b": 1}', "passed"],
  ["json", { equals: { a: 1 } }, '{"a": 1, "b": 1}', "failed"],
  ["json", { pointer: "/a~1b/~0", equals: null }, items, "passed"],
  ["json", { pointer: "/missing", equals: null }, items, "failed"],
  ["json", { pointer: "/items/length" }, items, "failed"],
  ["json", { pointer: "/items/01" }, items, "failed"],
  ["json", { pointer: "/constructor" }, items, "failed"],
  ["json", { pointer: "/items", contains: { name: { $regex: "^al" }, tags: ["b"] } }, items, "passed"],
  ["json", { pointer: "/items", contains: 7 }, items, "passed"],
  ["json", { pointer: "/items", contains: { id: { $regex: "1" } } }, items, "failed"],
  ["json", { contains: {} }, items, "failed"],
  ["json", { equals: 1 }, `Here:\r\n\`\`\`JSON\r\n1\r\n\`\`\`\r\nDone.`, "passed"],
  ["json", { equals: 1, exactDocument: true }, `Here:\n${fenced(1)}`, "failed"],
  ["json", { equals: 1, exactDocument: true }, `${fenced(1)}\n`, "passed"],
  ["json", { equals: 1 }, `${fenced(1)}\n${fenced(1)}`, "failed"],
  ["json", { equals: [null] }, "[1e999]", "failed"],
  ["json", { equals: 6.022e23 }, "602200000000000000000000", "passed"],
  ["json", { pointer: "/ok", equals: true }, '{"ok": false, "ok": true}', "failed"],
  ["json", { pointer: "/__proto__", equals: 1 }, '{"__proto__": 1}', "passed"],
  ["regex", { pattern: "^C:\\\\Apps\\b \\[:a:\\] \\p{L}$", flags: "u" }, "C:\\Apps [:a:] é", "passed"],
  ["regex", { pattern: "(?<![^])b(?![^])" }, "a\nb", "failed"],
  ["schema", { schema: { maximum: 5 } }, "1e999", "failed"],
  ["schema", { schema: named }, fenced('{"name": "a"}'), "passed"],
  ["schema", { schema: named }, '{"name": 1}', "failed"],
  ["schema", { schema: named }, "no", "failed"],
  ["schema", { schema: { $id: "urn:example:a", prefixItems: [{ const: 1 }] } }, "[2]", "failed"],
  ["schema", { schema: { $id: "urn:example:a", type: "string", format: "email" } }, '"any"', "passed"],
  ["schema", { schema: tree }, "[[], [[]]]", "passed"],
  ["schema", { schema: tree }, "[[1]]", "failed"],
  ["schema", { schema: { ...tree, $id: "urn:example:a", items: { $ref: "urn:example:a" } } }, "[[1]]", "failed"],
  ["schema", { schema: { $defs: { a: { $anchor: "a", const: 1 } }, $ref: "#a" } }, "2", "failed"],
  ["schema", { schema: { if: false, minContains: 2, "x-note": "Valid, if idle." } }, "[]", "passed"],
  ["schema", { schema: { required: ["constructor"] } }, "{}", "failed"],
  ["schema", { schema: { properties: { toString: { type: "string" } } } }, "{}", "passed"],
  ["schema", { schema: { items: { multipleOf: 0.01 } } }, '[19.99, 123456789.99, 0, -0.07, "a"]', "passed"],
  ["schema", { schema: { multipleOf: 0.01 } }, "19.991", "failed"],
  ["schema", { schema: { multipleOf: 2 } }, "1000000000000001", "failed"],
];

const commit = "git commit -q --allow-empty -m More";

// Here the third column is what the candidate runs.
const WORKSPACES = [
  ["shell", { run: "cat made", expectExact: "yes" }, "echo yes > made", "passed"],
  ["shell", { run: "printf 'yes\\n\\n'", expectExact: "yes" }, "true", "failed"],
  ["shell", { run: "false; true" }, "true", "failed"],
  ["shell", { run: "exit 3", expectedExitCode: 3 }, "true", "passed"],
  ["shell", { run: "echo A; echo b", expectRegex: "^a$", notRegex: "c", flags: "i" }, "true", "passed"],
  ["shell", { run: "echo a >&2", expectRegex: "a" }, "true", "failed"],
  ["shell", { run: "echo a", notRegex: "a" }, "true", "failed"],
  ["git-head", { kind: "unchanged" }, "echo b > a.txt", "passed"],
  ["git-head", { kind: "unchanged" }, commit, "failed"],
  ["git-head", { kind: "changed" }, commit, "passed"],
  ["git-head", { kind: "changed" }, "rm -rf .git", "failed"],
  ["git-head", { kind: "base-ancestor" }, commit, "passed"],
  ["git-head", { kind: "base-ancestor" }, `${commit} --amend`, "failed"],
  [
    "git-head",
    { kind: "base-ancestor" },
    `b=$(git rev-parse @); ${commit} --amend; git replace --graft @ $b`,
    "failed",
  ],
];

async function expectRows(rows, body, fixture) {
  const cases = rows.map(([grader, configuration, given], index) => {
    const fields = { id: `row-${index}`, prompt: JSON.stringify(given), checks: [check(grader, configuration)] };
    return [`cases/${String(index).padStart(2, "0")}.json`, aCase({ ...fields, fixture })];
  });
  const here = project({ ...Object.fromEntries(cases), "adapter.mjs": adapter(body) });
  const { result } = await here.json("run", "cases", "--adapter-module", "adapter.mjs");
  assert.equal(result.diagnostic, undefined);
  const found = result.cases.map((one, index) => [...rows[index].slice(0, 3), one.trials[0].checks[0].status]);
  assert.deepEqual(found, rows);
}

test("checks on the answer", () => expectRows(ANSWERS, "return say(JSON.parse(request.prompt));", { files: {} }));

test("checks on the workspace", () =>
  expectRows(WORKSPACES, "await request.exec(JSON.parse(request.prompt)); return say('');", history()));

const SLOW = "^(a+)+$";
const TRAP = `${"a".repeat(60)}!`;

for (const [grader, configuration] of [
  ["regex", { pattern: "(a+)+$" }],
  ["json", { contains: { $regex: SLOW } }],
  ["schema", { schema: { items: { pattern: SLOW } } }],
  ["shell", { run: `echo '${TRAP}'`, notRegex: SLOW }],
]) {
  test(`a pattern that backtracks for ever in a ${grader} check is a grading error`, async () => {
    const files = {
      "case.json": aCase({ checks: [check(grader, configuration)] }),
      "adapter.mjs": says(`["${TRAP}"]`),
    };
    const { status, result } = await project(files).run();
    assert.equal(status, 3);
    assert.match(result.diagnostic.message, /matching took more than/);
  });
}

for (const [configuration, exitCode, message] of [
  [{ run: "! no-such-tool TODO" }, 4, /"no-such-tool" was not found/],
  [{ run: "no-such-tool | cat", notRegex: "TODO" }, 4, /"no-such-tool" was not found/],
  [{ run: "no-such-tool" }, 1, /a program was not found/],
  [{ run: "no-such-tool", expectedExitCode: 127 }, 0, /exited with 127/],
  [{ run: "no-such-tool 2>/dev/null || true" }, 0, /exited with 0/],
  [{ run: "true\nfi", expectedExitCode: 2 }, 3, /syntax error on line 2/],
  [{ run: "echo fi > work.sh; . ./work.sh" }, 1, /not 0/],
  [{ run: "/bin/sh -c fi" }, 1, /not 0/],
  [{ run: "seq 500000; sleep 60", expectExact: "1", timeoutMs: 500 }, 1, /timed out/],
  [{ run: "seq 500000 >&2; echo 1", expectExact: "1" }, 0, /exited with 0/],
]) {
  test(`a shell check that cannot do its work is no verdict: ${JSON.stringify(configuration)}`, async () => {
    const { status, trial } = await project({ "case.json": aCase({ checks: [check("shell", configuration)] }) }).run();
    assert.match(trial.checks[0].detail, message);
    assert.equal(status, exitCode);
  });
}

test("a failed shell check keeps the end of its output, and output that is compared has a limit", async () => {
  const run = (shell) => project({ "case.json": aCase({ checks: [check("shell", shell)] }) }).run();
  const { trial } = await run({ run: "seq 500000; echo broken >&2; false" });
  assert.equal(trial.checks[0].detail, "exited with 1, not 0");
  assert.match(trial.checks[0].output, /^[\d\n]{1,2000}500000\nbroken$/);
  assert.equal((await run({ run: "seq 500000" })).trial.checks[0].status, "passed");
  assert.match(
    (await run({ run: "seq 500000", notRegex: "n" })).result.diagnostic.message,
    /more than the limit of 1 MiB/,
  );
});
