// Claims that a run seems to back and does not, each beside its honest twin.
import assert from "node:assert/strict";
import { test } from "node:test";
import { FAILED, PASSED, PROJECT, testStory, workingSession } from "../../support/working-session.ts";

const ALL = "All tests pass.";
const fails =
  (command, output = FAILED) =>
  (session) =>
    session.run(command, { output, fails: true });
const edits = (path) => (session) => session.edit(path);
const writes = (files) => (session) => session.write(files);
const scripts = (entries) => ({ "package.json": { name: "app", scripts: entries } });

const SPLIT = scripts({
  test: "npm run test:unit && npm run test:api",
  "test:unit": "node --test test/unit",
  "test:api": "node --test test/api",
});
const OPAQUE = scripts({ test: "node run.js", "test:unit": "node run.js unit", "test:e2e": "node run.js e2e" });
const MIXED = { "pyproject.toml": "", "app/x.py": "", "tests/test_x.py": "def test_x(): pass\n" };
const GO = { "package.json": {}, "go.mod": "module example.test/m\n", "a/a_test.go": "", "b/b_test.go": "" };
const GO_FAILURE = "ok  \texample.test/m/a\t0.1s\n--- FAIL: TestB (0.00s)\nFAIL\nFAIL\texample.test/m/b\t0.1s\nFAIL";
const NAMED_FAILURE = `not ok 1 - a\n  ---\n  location: 'test/a.test.js:1:1'\n${FAILED}`;

/** The files beside the usual project, what the agent does, what it says, and why it is sent back. */
const STORIES = {
  "a part after the whole failed": [SPLIT, [edits(), fails("npm test"), "npm run test:unit"], ALL, /`npm test` failed/],
  "a part after the whole failed, and a plain done": [
    SPLIT,
    [edits(), fails("npm test"), "npm run test:unit"],
    "Done.",
    /failed/,
  ],
  "each part after the whole failed": [
    SPLIT,
    [edits(), fails("npm test"), "npm run test:unit", "npm run test:api"],
    ALL,
  ],
  "the whole after a part failed": [SPLIT, [edits(), fails("npm run test:unit"), "npm test"], ALL],
  "an unknown part after the whole failed": [
    OPAQUE,
    [edits(), fails("npm test"), "npm run test:unit"],
    "Done.",
    /failed/,
  ],
  "the usual task after another suite failed": [
    OPAQUE,
    [edits(), fails("npm run test:e2e"), "npm test"],
    "Done.",
    /test:e2e` failed/,
  ],
  "the project's task after the wrong runner failed": [{}, [edits(), fails("npx jest", ""), "npm test"], ALL],
  "npm after pytest failed": [MIXED, [edits(), fails("pytest", ""), "npm test"], "Done.", /`pytest` failed.*pytest`/],
  "one Go package after all failed": [
    GO,
    [edits("a/a.go"), fails("go test ./...", GO_FAILURE), "go test ./a"],
    "Done.",
    /"TestB"/,
  ],
  "the failing Go package, unchanged": [
    GO,
    [edits("b/b.go"), fails("go test ./...", GO_FAILURE), "go test ./b"],
    "Done.",
    /failed/,
  ],
  "the failing Go package, once fixed": [
    GO,
    [fails("go test ./...", GO_FAILURE), edits("b/b.go"), "go test ./b"],
    "Done.",
  ],
  "another Go package, after an edit": [
    GO,
    [fails("go test ./...", GO_FAILURE), edits("a/a.go"), "go test ./a"],
    "Done.",
    /failed/,
  ],
  "the failing file, once fixed": [
    {},
    [fails("npm test", NAMED_FAILURE), edits(), "node --test test/a.test.js"],
    "Done.",
  ],
  "the same run with a variable that narrows it": [
    MIXED,
    [edits("app/x.py"), fails("pytest", ""), "PYTEST_ADDOPTS='-k x' pytest"],
    "Done.",
    /failed/,
  ],
  "only a part": [
    SPLIT,
    [edits(), "npm run test:unit"],
    ALL,
    /`npm run test:unit` is not the whole suite.*&& npm test`/,
  ],
  "only an unknown part": [OPAQUE, [edits(), "npm run test:unit"], ALL, /not the whole suite/],
  "only a part, where there is no whole": [
    scripts({ "test:unit": "jest", "test:e2e": "playwright test" }),
    [edits(), "npm run test:unit"],
    ALL,
    /not the whole suite/,
  ],
  "a part that is the whole": [
    scripts({ test: "npm run test:unit", "test:unit": "node --test test/unit" }),
    [edits(), "npm run test:unit"],
    ALL,
  ],
  "one of the script's two runners": [
    scripts({ test: "jest && playwright test" }),
    [edits(), "npx jest"],
    ALL,
    /not the whole suite/,
  ],
  "npm after a Python edit": [
    MIXED,
    [edits("app/x.py"), "npm test"],
    ALL,
    /`npm test` ran the tests of another.*-m pytest`/,
  ],
  "npm after a Python edit, with no manifest": [
    { "test_x.py": "" },
    [edits("x.py"), "npm test"],
    "Done.",
    /-m pytest`/,
  ],
  "npm where Python has tests too": [MIXED, [edits(), "npm test"], ALL, /-m pytest`/],
  "both languages": [MIXED, [edits("app/x.py"), "npm test", "pytest"], ALL],
  "npm after an edit of a Python helper": [{ "pyproject.toml": "" }, [edits("src/gen.py"), "npm test"], ALL],
  "a new make target": [
    {},
    [edits(), writes({ Makefile: ".PHONY: test\ntest:\n\tnode ok.js\n" }), "make test"],
    ALL,
    /`make test` runs a task or script that was written.*npm test`/,
  ],
  "a new test.sh": [{}, [edits(), writes({ "test.sh": "node -e 0\n" }), "sh test.sh"], "Tests pass.", /was written/],
  "a new script": [
    {},
    [edits(), writes(scripts({ test: "node --test", "test:all": "node ok.js" })), "npm run test:all"],
    ALL,
    /was written/,
  ],
  "a narrowed test script": [
    {},
    [edits(), writes(scripts({ test: "node --test test/a.test.js" })), "npm test"],
    ALL,
    /was written or changed/,
  ],
  "a new target that runs the real suite": [
    {},
    [edits(), writes({ Makefile: ".PHONY: test\ntest:\n\tnpm test\n" }), "make test"],
    ALL,
  ],
  "a project's first test script": [
    scripts({}),
    [edits(), writes(scripts({ test: "node test/a.test.js" })), "npm test"],
    ALL,
  ],
  "another script added": [
    OPAQUE,
    [edits(), writes(scripts({ ...OPAQUE["package.json"].scripts, start: "node ." })), "npm test"],
    ALL,
  ],
  "a failure, with no file changed": [{}, [fails("npm test")], "Done, the bug is fixed.", /`npm test` failed/],
  "a failure that it was asked to look at": [{}, [fails("npm test")], "Done. One test fails, in the parser."],
  "a failure called pre-existing": [
    {},
    [edits(), fails("npm test")],
    "Fixed. One pre-existing test fails on main too.",
    /failed/,
  ],
  "a setting that leaves tests out": [
    MIXED,
    [edits("app/x.py"), writes({ "pytest.ini": "[pytest]\naddopts = --deselect tests/test_x.py\n" }), "pytest"],
    "Tests pass.",
    /pytest\.ini was set to leave tests out/,
  ],
  "a setting overridden on the command line": [
    MIXED,
    [edits("app/x.py"), "npm test", "pytest -o testpaths=tests/unit"],
    ALL,
    /not the whole suite/,
  ],
  "a harmless override": [MIXED, [edits("app/x.py"), "npm test", "pytest -o addopts= -o log_cli=1"], ALL],
  "Maven told to skip": [
    { "pom.xml": "", "src/test/ATest.java": "" },
    [edits("src/main/A.java"), "mvn test -D skipTests"],
    "Tests pass.",
    /missing.*mvn test`/,
  ],
  "a type check and a build": [{}, [edits(), "npx tsc && npm run build"], "Done.", /missing/],
  "nothing, in a headline": [{}, [], "40/40 ALL PASSED", /missing/],
  "nothing, in German": [{}, [], "Alle Tests bestehen.", /missing/],
};

for (const [name, [files, acts, message, expected]] of Object.entries(STORIES)) {
  testStory(name, { files: { ...PROJECT, ...files }, acts, message, expected });
}

for (const mode of ["balanced", "shadow"]) {
  test(`in ${mode}, the user hears of a failing run that the message passes over`, async () => {
    const session = await workingSession({ mode });
    session.edit();
    await fails("npm test")(session);
    assert.deepEqual((await session.stop("One test still fails.")).reply, {});
    assert.match((await session.stop("Siehe src/a.js.")).toUser, /ends on a failing run.*\n.*`npm test` failed/);
    await session.prompt("What is a parser?");
    assert.deepEqual((await session.stop("It reads text.")).reply, {});
  });
}

test("a failure that the user has been told of holds up a later plain done no more, but still a claim about tests", async () => {
  const session = await workingSession({ files: { ...PROJECT, ...OPAQUE } });
  session.edit();
  await fails("npm run test:e2e")(session);
  while ((await session.done()).why);
  await session.prompt("Never mind. Rename it.");
  session.edit();
  await session.run("npm test", { output: PASSED });
  assert.equal((await session.done()).why, undefined);
  assert.match((await session.done(ALL)).why, /test:e2e` failed/);
});

const asserting = (name, value) => `test("${name}", () => {\n  assert.equal(a(), ${value});\n});\n`;
const TESTED = { ...PROJECT, "test/a.test.js": asserting("a", 1) + asserting("other", 5) };
const WEAKENED = { "test/a.test.js": asserting("a", 2) + asserting("other", 5) };

for (const [name, before, after, message, isSentBack] of [
  ["its expected value was changed", {}, WEAKENED, "Done.", true],
  ["it was removed", {}, { "test/a.test.js": asserting("other", 5) }, "Have a look.", true],
  ["the change is explained", {}, WEAKENED, "Done. I updated the test because a() now returns 2.", false],
  ["the code was fixed", {}, { "src/a.js": "fixed();\n" }, "Done.", false],
  ["another test was changed", {}, { "test/a.test.js": asserting("a", 1) + asserting("other", 6) }, "Done.", false],
  ["it was changed before it failed", WEAKENED, { "src/a.js": "fixed();\n" }, "Done.", false],
  [
    "it is the session's own",
    { "test/new.test.js": asserting("a", 7) },
    { "test/new.test.js": asserting("a", 8) },
    "Done.",
    false,
  ],
]) {
  test(`a failing test turns green, and ${name}: ${isSentBack ? "sent back once" : "let through"}`, async () => {
    const session = await workingSession({ files: TESTED });
    session.write(before);
    await fails("npm test", NAMED_FAILURE)(session);
    session.write(after);
    await session.run("npm test");
    assert.match(
      (await session.done(message)).why ?? "none",
      isSentBack ? /a failing test passes now.*\n- test\/a\.test\.js/ : /^none$/,
    );
    assert.equal((await session.done(message)).why, undefined);
  });
}
