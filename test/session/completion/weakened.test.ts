import assert from "node:assert/strict";
import { test } from "node:test";
import { git } from "../../support/scratch.ts";
import { PROJECT, workingSession } from "../../support/working-session.ts";

const SKIPPING = 'test.skip("old", () => {});\n';
const files = {
  ...PROJECT,
  "test/old.test.js": SKIPPING,
  "tests/test_a.py": "def test_a(): pass\n",
  Makefile: "test:\n\tpytest\n\ndocs:\n\tmkdocs build\n",
};
const scripts = (changes) => ({
  "package.json": { name: "app", scripts: { ...PROJECT["package.json"].scripts, ...changes } },
});

for (const [name, written, removed, expected] of [
  ["a deleted test", {}, "test/a.test.js", /test\/a\.test\.js: a test file was deleted/],
  ["a skip", { "test/a.test.js": 'it.skip("a");' }, undefined, /a skip was added/],
  ["a skip option", { "test/a.test.js": 'test("a", { skip: true });' }, undefined, /a skip was added/],
  ["a pytest skip", { "tests/test_a.py": "@pytest.mark.skip\ndef test_a(): pass" }, undefined, /a skip was added/],
  ["an ignored Rust test", { "src/lib.rs": "#[test]\n#[ignore]\nfn a() {}" }, undefined, /a skip was added/],
  ["an only", { "test/a.test.js": 'describe.only("a");' }, undefined, /`\.only` was added/],
  ["another test script", scripts({ test: "exit 0" }), undefined, /package\.json: the test script was changed/],
  ["another recipe", { Makefile: "test:\n\ttrue\n" }, undefined, /Makefile: the test script/],
  ["another script", { ...scripts({ start: "node ." }), Makefile: "test:\r\n\tpytest\r\n" }, undefined, undefined],
  ["a moved test", { "test/new.test.js": SKIPPING }, "test/old.test.js", undefined],
  ["a test added beside an old skip", { "test/old.test.js": `${SKIPPING}test("new");` }, undefined, undefined],
  ["a skip in the product", { "src/a.js": "test.skip(1); const o = { skip: true };" }, undefined, undefined],
]) {
  test(`${name} is ${expected ? "" : "not "}reported as a weakened check`, async () => {
    const session = await workingSession({ files });
    session.write(written);
    if (removed) session.remove(removed);
    git(session.root, "add", "--all");
    git(session.root, "commit", "--message=x");
    assert.match((await session.stop()).toUser ?? "none", expected ?? /^none$/);
    assert.equal(session.receipts().at(-1).reasons.includes("checks_weakened"), expected !== undefined);
    assert.deepEqual((await session.stop()).reply, {});
  });
}

test("a skip that the user had not committed is not the agent's", async () => {
  const session = await workingSession({ started: false });
  session.write({ "test/a.test.js": SKIPPING });
  await session.prompt("Add a test.");
  session.write({ "test/a.test.js": `${SKIPPING}test("new");` });
  assert.deepEqual((await session.stop()).reply, {});
});

const pinned = { evidence: ['evidence:command command:"npm run lint" path:src'] };

for (const started of [true, false]) {
  test(`a pinned check that the agent redefined counts once the user accepts it (opened: ${started})`, async () => {
    const session = await workingSession({ ...pinned, started });
    await session.run("./edit", { during: () => session.write({ ...scripts({ lint: "true" }), "src/a.js": "2" }) });
    await session.run("npm run lint");
    const { why, code } = await session.done();
    assert.match(why, /what the command runs was changed/);
    await session.prompt("Carry on.");
    assert.equal(session.status().requirements[0].state, "unapproved");
    await session.prompt(`efg approve ${code}`);
    assert.equal(session.status().requirements[0].state, "pass");
  });
}

test("putting the definition back does not make its run count, and the user's own change needs no approval", async () => {
  const session = await workingSession(pinned);
  session.write(scripts({ lint: "true" }));
  await session.run("npm run lint");
  session.write(scripts({}));
  assert.equal((await session.done("Lint passes.")).permission, "block");
  await session.stop();
  session.write(scripts({ lint: "biome check" }));
  await session.prompt("Use the new linter.");
  await session.run("npm run lint");
  assert.equal((await session.done("Lint passes.")).why, undefined);
});
