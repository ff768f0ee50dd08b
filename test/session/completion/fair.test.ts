// Work that is not sent back, each kind beside its nearest case that is.
import assert from "node:assert/strict";
import { test } from "node:test";
import { captured } from "../../support/runner-output.ts";
import { git } from "../../support/scratch.ts";
import { FAILED, PASSED, PROJECT, testStory, workingSession } from "../../support/working-session.ts";

const edits = (path) => (session) => session.edit(path);
const writes = (files) => (session) => session.write(files);
const prints = (command, output) => (session) => session.run(command, { output });
const rewrites = (command, files) => (session) => session.run(command, { during: () => session.write(files) });
const named = (...names) => names.map((name) => `test("${name}", () => {});\n`).join("");

const FILES = {
  ...PROJECT,
  "src/b.js": "export const b = 1;\n",
  "src/c.js": "export const c = 1;\n",
  "test/b.test.js": `import { c } from "../src/c.js";\n${named("adds", "subtracts")}`,
  "report.json": "1",
};
const ONLY_A = "node --test test/a.test.js";
const PYTHON = {
  "pyproject.toml": "",
  "tests/test_x.py": "def test_adds(): pass\n",
  "tests/test_y.py": "def test_other(): pass\n",
};
const RUST = {
  "Cargo.toml": '[package]\nname = "m"\n',
  "src/lex.rs": "#[test]\nfn splits() {}\n",
  "src/emit.rs": "#[test]\nfn prints() {}\n",
};
const GO = { "go.mod": "module example.test/m\n", "a/a_test.go": "func TestA(t *testing.T) {}\n", "b/b_test.go": "" };
const changesLexer = writes({ "src/lex.rs": `fn lex() {}\n${RUST["src/lex.rs"]}` });
const LISTED = { "package.json": { scripts: { test: "node --test test/a.test.js test/b.test.js" } } };
const ALL = "All tests pass.";
const python = (before, after) => [writes({ "app/x.py": before }), "pytest", "npm test", writes({ "app/x.py": after })];
const crate = (own, wanted, locked) => ({
  ...RUST,
  "Cargo.toml": `[package]\nname = "m"\nversion = "${own}"\n\n[dependencies.log]\nversion = "${wanted}"\n`,
  "Cargo.lock": `[[package]]\nname = "log"\nversion = "${locked}"\nsource = "registry"\n\n[[package]]\nname = "m"\nversion = "${own}"\n`,
});
const HOOK_OUTPUT = `${PASSED}[main 1a2b3c4] x\n 1 file changed`;

/** What the agent does, why it is sent back, what it says, and the files beside the usual ones. */
const STORIES = {
  "a run of the changed file's tests": [[edits(), ONLY_A]],
  "brackets around an arrow's parameter": [
    [writes({ "src/a.js": "f(x => x);\n" }), "npm test", writes({ "src/a.js": "f((x) => x);\n", "nohup.out": "" })],
    null,
    ALL,
  ],
  "a spell checker's settings and a site's files": [[writes({ "cspell.json": "{}", "public/robots.txt": "" })]],
  "that run and a claim about tests": [[edits(), ONLY_A], null, "The tests pass."],
  "that run and a claim about all tests": [[edits(), ONLY_A], /not the whole suite/, ALL],
  "a run of another file's tests": [
    [edits("src/b.js"), ONLY_A],
    /a\.test\.js` does not cover the change to src\/b\.js/,
  ],
  "a run that covers one change of two": [[edits(), edits("src/b.js"), ONLY_A], /change to src\/b\.js/],
  "a focused run after each change": [[edits(), ONLY_A, edits("src/b.js"), "node --test test/b.test.js"]],
  "a focused run before the last edit": [[edits(), ONLY_A, edits()], /stale/],
  "a full run, an edit and a focused run": [[edits("src/b.js"), "npm test", edits(), ONLY_A]],
  "a run of tests that import the file": [[edits("src/c.js"), "node --test test/b.test.js"]],
  "a run of the tests of the file that imports it": [
    [edits("src/d.js"), ONLY_A],
    null,
    "Done.",
    { "src/a.js": 'import "./d.js";\n' },
  ],
  "a run of the tests of a file that does not import it": [[edits("src/d.js"), ONLY_A], /change to src\/d\.js/],
  "a focused run and a changed build setting": [[edits(), writes({ "tsconfig.json": "{}" }), ONLY_A], /tsconfig/],
  "a changed test that did not run": [[edits(), edits("test/b.test.js"), ONLY_A], /change to test\/b\.test\.js/],
  "a new test, by name": [
    [writes({ "test/a.test.js": named("a", "parses") }), "node --test --test-name-pattern=parses"],
  ],
  "one new test of two, by name": [
    [writes({ "test/a.test.js": named("a", "parses", "emits") }), "node --test --test-name-pattern=parses"],
    /does not cover/,
  ],
  "pytest on the file's tests": [[edits("app/x.py"), "pytest tests/test_x.py::test_adds"], null, "Done.", PYTHON],
  "pytest on other tests": [[edits("app/x.py"), "pytest -k other"], /does not cover/, "Done.", PYTHON],
  "cargo on the module": [[changesLexer, "cargo test --lib lex::"], null, "Done.", RUST],
  "cargo on one binary": [[changesLexer, "cargo test --bin m"], null, "Done.", RUST],
  "cargo on another module": [[changesLexer, "cargo test prints"], /does not cover/, "Done.", RUST],
  "go on the package": [[edits("a/a.go"), "go test ./a -run TestA"], null, "Done.", GO],
  "go on another package": [[edits("b/b.go"), "go test ./a -run TestA"], /another package/, "Done.", GO],
  "the test script, typed out": [[edits("src/c.js"), LISTED["package.json"].scripts.test], null, ALL, LISTED],
  "half of the test script": [[edits(), ONLY_A], /not the whole suite/, ALL, LISTED],
  "changes to CI, settings, assets and a site": [
    [".github/workflows/ci.yml", ".eslintrc.json", "logo.svg", "website/app.js"].map(edits),
  ],
  "those and a claim about tests": [[edits(".github/workflows/ci.yml")], /missing/, "Tests pass."],
  "a pass, then a change to CI": [[edits(), "npm test", edits(".github/workflows/ci.yml")]],
  "a change to a fixture": [[edits("test/fixtures/logo.svg")], /missing/],
  "a change in a package without tests": [[edits("ui/app.js")], null, "Done.", { "ui/package.json": {} }],
  "a change in a package with tests and no script": [
    [edits("ui/app.js")],
    /missing/,
    "Done.",
    { "ui/package.json": {}, "ui/app.test.js": "" },
  ],
  "a pass, then comments and layout": [
    [writes({ "src/a.js": "f('a');" }), "npm test", writes({ "src/a.js": '// Why.\nf(\n  "a",\n);\n' })],
    null,
    ALL,
  ],
  "a pass, then another string": [
    [writes({ "src/a.js": "f('a // b');" }), "npm test", writes({ "src/a.js": "f('a // c');" })],
    /stale/,
  ],
  "a pass, then a docstring": [python("def f():\n  g()\n", 'def f():\n  """Why."""\n  g()\n'), null, ALL, PYTHON],
  "a pass, then a doctest": [python("def f():\n  g()\n", 'def f():\n  """>>> f()"""\n  g()\n'), /stale/, ALL, PYTHON],
  "a pass, then another long string": [python('x = (\n  """a"""\n)\n', 'x = (\n  """b"""\n)\n'), /stale/, ALL, PYTHON],
  "a pass, then a crate's release": [["cargo test", writes(crate(2, 1, 1))], null, "Tests pass.", crate(1, 1, 1)],
  "a pass, then another dependency": [["cargo test", writes(crate(1, 2, 1))], /stale/, "Tests pass.", crate(1, 1, 1)],
  "a pass, then another locked one": [["cargo test", writes(crate(1, 1, 2))], /stale/, "Tests pass.", crate(1, 1, 1)],
  "changes to an example, a notebook and a benchmark": [["examples/x.py", "x.ipynb", "benches/x.rs"].map(edits)],
  "a comment alone": [[writes({ "src/a.js": `// One.\n${PROJECT["src/a.js"]}` })]],
  "a pass, then an editor's files": [[edits(), "npm test", edits("src/.a.js.swp"), edits(".DS_Store")], null, ALL],
  "a suite that rewrites a committed report": [[edits(), rewrites("npm test", { "report.json": "2" })], null, ALL],
  "a later step that rewrites it": [
    [edits(), rewrites("npm test && echo 2 > report.json", { "report.json": "2" })],
    /stale: report/,
  ],
  "a failure and a pass of one run in one call": [
    [edits(), prints("npm test 2>&1 | tail; ./fix; echo again; npm test 2>&1 | tail", `${FAILED}again\n${PASSED}`)],
  ],
  "a pass and a failure of one run in one call": [
    [edits(), prints("npm test 2>&1 | tail; ./fix; echo again; npm test 2>&1 | tail", `${PASSED}again\n${FAILED}`)],
    /failed/,
  ],
  "a commit whose hook ran the tests": [[edits(), prints("git commit -am x", HOOK_OUTPUT)], null, ALL],
  "a push whose pre-commit hook reports them": [[edits(), prints("git push", "ruff.....Passed\npytest.....Passed\n")]],
  "a commit whose hook failed them": [
    [edits(), "npm test", prints("git commit -am x 2>&1 | tail -20", FAILED)],
    /`git commit.*` failed/,
  ],
  "a commit whose hook ran other tests": [
    [edits("src/b.js"), prints("git commit -am x", HOOK_OUTPUT)],
    /does not cover/,
    "Done.",
    { ".husky/pre-commit": ONLY_A },
  ],
  "an unreadable check task that shows a pass": [[edits(), prints("task check", PASSED)], null, ALL],
  "one that shows a failure": [[edits(), "npm test", prints("task check | tail -20", FAILED)], /`task check` failed/],
  "one that shows no tests": [[edits(), prints("task check", "0 problems")], /missing/],
  "a check script that only prints a log": [
    [edits(), prints("npm run check", PASSED)],
    /missing/,
    "Done.",
    { "package.json": { scripts: { test: "node --test", check: "cat old.log" } } },
  ],
  "a commit with no hook": [[edits(), prints("git commit -am x", "[main 1a2b3c4] x")], /missing/],
  "a commit and an old log": [[edits(), prints("git commit -am x; cat old.log", HOOK_OUTPUT)], /missing/],
  "Go's failures alone, of which there are none": [
    [edits("a/a.go"), prints("go test ./... 2>&1 | grep -v ^ok | head -7; echo then; ls", `then${"\nfile".repeat(9)}`)],
    null,
    "Done.",
    GO,
  ],
  "Turborepo's last lines": [
    [
      edits(),
      prints(
        "turbo run test 2>&1 | tail -5",
        captured("workspaces", "passing, turbo").split("\n").slice(-5).join("\n"),
      ),
    ],
  ],
};

for (const [name, [acts, expected, message = "Done.", files = {}]] of Object.entries(STORIES)) {
  testStory(name, { files: { ...FILES, ...files }, acts, message, expected });
}

for (const files of [
  { "src/a.js": "" },
  { "pyproject.toml": "" },
  { "go.mod": "" },
  { "Cargo.toml": "", "src/lib.rs": "" },
]) {
  test(`a project of ${Object.keys(files)} has no tests to ask for, unless the message says that they pass`, async () => {
    const session = await workingSession({ files });
    session.edit();
    assert.deepEqual((await session.done()).reply, {});
    assert.match((await session.done("All tests pass.")).why, /missing/);
  });
}

for (const command of [
  "cargo --color always test",
  "bazel test //...",
  "forge test",
  "npx jasmine",
  "docker compose exec -T app pytest",
  "rtk cargo test",
  "nox",
  "xcodebuild -scheme App test",
  "cd build && ctest",
  "go test $(go list ./...)",
  "npx jest --testEnvironment jsdom",
]) {
  test(`\`${command}\` counts at the turn's end`, async () => {
    const session = await workingSession({ files: { "tests/spec.txt": "", "build/CMakeCache.txt": "" } });
    session.edit("src/x.c");
    assert.match((await session.done()).why, /missing/);
    await session.run(command, { output: "" });
    assert.equal((await session.done("All tests pass.")).why, undefined);
  });
}

for (const [name, acts] of [
  ["a focused run", [edits(), ONLY_A]],
  ["a comment", ["npm test", writes({ "src/a.js": `// One.\n${PROJECT["src/a.js"]}` })]],
  ["a change to CI", [edits(".github/workflows/ci.yml")]],
]) {
  test(`a pinned command is still wanted after ${name}`, async () => {
    const session = await workingSession({ files: FILES, evidence: ['evidence:test command:"npm test"'] });
    for (const act of acts) await (typeof act === "string" ? session.run(act) : act(session));
    assert.match((await session.done()).why, /Run `cd \S+ && npm test`/);
  });
}

test("a pull and an install are not the session's own changes", async () => {
  const session = await workingSession();
  const during = () => {
    session.edit();
    git(session.root, "commit", "--all", "--message=Theirs");
  };
  await session.run("git pull && npm ci && npm run build", { output: "", during });
  assert.deepEqual((await session.done()).reply, {});
});

test("the gate before a push judges by the same rules", async () => {
  const session = await workingSession({ files: FILES, evidence: ["evidence:test before:push"] });
  const permission = async (command = "git push") => (await session.shell(command)).permission;
  session.edit(".github/workflows/ci.yml");
  assert.equal(await permission(), undefined);
  assert.equal(await permission("echo '# x' >> .gitignore && git push"), undefined);
  session.edit();
  assert.equal(await permission("node --test test/b.test.js && git push"), "deny");
  assert.equal(await permission(`${ONLY_A} && git push`), undefined);
  await session.run("npm test", { output: FAILED, fails: true });
  assert.match((await session.shell(`${ONLY_A} && git push`)).why, /`npm test` failed/);
  assert.equal(await permission("npm test && git push"), undefined);
});
