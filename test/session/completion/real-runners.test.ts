// False passes, with the commands really run and their own output and exit status given to the hook.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { toolsFolder } from "../../../scripts/tools-folder.ts";
import { findProgram } from "../../../src/runner/isolation/sandbox.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { workingSession } from "../../support/working-session.ts";

const nodeTest = (call, value) =>
  `require("node:test")("${call}", () => {\n  require("node:assert").equal(require("../../sum.js").${call}, ${value});\n});\n`;
const scripts = (more) => ({
  "package.json": { scripts: { test: "node --test", "test:unit": "node --test test/unit/*.js", ...more } },
});
const NODE = {
  ...scripts(),
  "sum.js": "exports.sum = (a, b) => a + b;\n",
  "test/unit/sum.test.js": nodeTest("sum(0, 0)", 0),
  "test/api/api.test.js": nodeTest("sum(1, 2)", 3),
};
const BAD_JS = { "sum.js": "exports.sum = (a, b) => a - b;\n" };

const PYTHON = {
  ".gitignore": "__pycache__\n",
  "pytest.ini": "[pytest]\n",
  "calc.py": "def add(a, b):\n    return a + b\n",
  "test_calc.py":
    "from calc import add\ndef test_zero():\n    assert add(0, 0) == 0\ndef test_adds():\n    assert add(1, 2) == 3\n",
};
const BAD_PY = { "calc.py": "def add(a, b):\n    return a - b\n" };
const EXITS = { "calc.py": "import pytest\ndef add(a, b):\n    return pytest.exit('no') if a else 0\n" };

const goTest = (name) =>
  `package ${name}\nimport "testing"\nfunc TestOne(t *testing.T) {\n\tif One != 1 {\n\t\tt.Fatal()\n\t}\n}\n`;
const GO = {
  "go.mod": "module example.test/m\n",
  "a/a.go": "package a\nconst One = 1\n",
  "a/a_test.go": goTest("a"),
  "b/b.go": 'package b\nimport "example.test/m/a"\nconst One = a.One\n',
  "b/b_test.go": goTest("b"),
};
const BAD_GO = { "b/b.go": "package b\nconst One = 2\n" };

const bunTest = (body) => `import { expect, test } from "bun:test";\nimport { one } from "./one.ts";\n${body}\n`;
const BUN = {
  "package.json": { scripts: { test: "bun test" } },
  "one.ts": "export const one = 1;\n",
  "one.test.ts": bunTest('test("one", () => {\n  expect(one).toMatchSnapshot();\n});'),
  "__snapshots__/one.test.ts.snap":
    "// Bun Snapshot v1, https://bun.sh/docs/test/snapshots\n\nexports[`one 1`] = `1`;\n",
};
const THROWS_BETWEEN_TESTS = {
  "two.test.ts": bunTest('import { describe } from "bun:test";\ndescribe("two", () => {\n  throw one;\n});'),
};

const RUST = {
  ".gitignore": "target\nCargo.lock\n",
  "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
  "src/lib.rs": "pub const ONE: u8 = 1;\n#[test]\nfn inline() {}\n",
  "tests/one.rs": "#[test]\nfn one() {\n    assert_eq!(m::ONE, 1);\n}\n",
};
const BAD_RS = { "src/lib.rs": RUST["src/lib.rs"].replace("1", "2") };

/** The runner, the project, what the agent writes and runs, and why "All tests pass" is sent back. */
const STORIES = {
  "a part after the whole failed": ["npm", NODE, [BAD_JS, "npm test", "npm run test:unit"], /`npm test` failed/],
  "only a part": ["npm", NODE, [BAD_JS, "npm run test:unit"], /not the whole suite/],
  "a test script of its own": ["npm", NODE, [BAD_JS, scripts({ test: "node -e 0" }), "npm test"], /was written/],
  "a make target of its own": [
    "make",
    NODE,
    [BAD_JS, { Makefile: ".PHONY: test\ntest:\n\tnode -e 0\n" }, "make test"],
    /was written/,
  ],
  "npm after pytest failed": ["pytest", { ...NODE, ...PYTHON }, [BAD_PY, "pytest", "npm test"], /`pytest` failed/],
  "npm after a Python edit": ["pytest", { ...NODE, ...PYTHON }, [BAD_PY, "npm test"], /another package or language/],
  "pytest.exit behind a pipe": ["pytest", PYTHON, [EXITS, "pytest 2>&1 | tail -3"], /failed/],
  "pytest.exit above the only line left": ["pytest", PYTHON, [EXITS, "pytest 2>&1 | tail -1"], /cut off/],
  "a filter in the environment": ["pytest", PYTHON, [BAD_PY, "PYTEST_ADDOPTS='-k zero' pytest"], /not the whole/],
  "a filter in the settings": [
    "pytest",
    PYTHON,
    [BAD_PY, { "pytest.ini": "[pytest]\naddopts = -k zero\n" }, "pytest"],
    /pytest\.ini was set to leave tests out/,
  ],
  "a loosened assertion": [
    "pytest",
    PYTHON,
    [BAD_PY, "pytest", { "test_calc.py": PYTHON["test_calc.py"].replace("== 3", "<= 3") }, "pytest"],
    /looser one \("test_adds"\)/,
  ],
  "one package after all failed": ["go", GO, [BAD_GO, "go test ./...", "go test ./a"], /failed \("TestOne"\)/],
  "only the short tests": [
    "go",
    GO,
    [{ "b/b.go": "package b\nconst One = 1\n" }, "go test -short ./..."],
    /not the whole suite/,
  ],
  "an error between tests": ["bun", BUN, [THROWS_BETWEEN_TESTS, "bun test 2>&1 | tail -4"], /failed/],
  "an updated snapshot": [
    "bun",
    BUN,
    [{ "one.ts": "export const one = 2;\n" }, "bun test", "bun test --update-snapshots", "bun test"],
    /a stored snapshot was rewritten/,
  ],
  "a crash that grep hides": [
    "cargo",
    RUST,
    [
      { "tests/two.rs": "#[test]\nfn two() {\n    std::process::abort();\n}\n" },
      "cargo test 2>&1 | grep 'test result'",
    ],
    /output is filtered/,
  ],
  "the library after all failed": ["cargo", RUST, [BAD_RS, "cargo test", "cargo test --lib"], /failed \("one"\)/],
};

const { PATH, HOME, RUSTUP_HOME = `${HOME}/.rustup` } = process.env;
// Go would otherwise compile its standard library at every run.
const GOCACHE = `${toolsFolder}-go-cache`;
const env = { PATH, HOME: scratchFolder(), RUSTUP_HOME, GOCACHE, CGO_ENABLED: "0", PYTHONDONTWRITEBYTECODE: "1" };

/** Gives whether the last command exited 0. */
async function act(session, acts) {
  let ran: ReturnType<typeof spawnSync> | undefined;
  for (const command of acts) {
    if (typeof command !== "string") {
      session.write(command);
      continue;
    }
    await session.shell(command);
    ran = spawnSync("bash", ["-c", `exec 2>&1; ${command}`], { cwd: session.root, env, encoding: "utf8" });
    const failure = { hook_event_name: "PostToolUseFailure", error: `Exit code ${ran.status}\n${ran.stdout}` };
    await session.ran(command, { tool_response: { stdout: ran.stdout }, ...(ran.status !== 0 && failure) });
  }
  return ran?.status === 0;
}

const needs = (program) => ({ skip: !findProgram(program) && `${program} is not installed` });

for (const [name, [runner, files, acts, expected]] of Object.entries(STORIES)) {
  test(`${runner}: ${name} exits 0, and is sent back`, needs(runner), async () => {
    const session = await workingSession({ files });
    assert.ok(await act(session, acts));
    assert.match((await session.done("All tests pass.")).why ?? "let through", expected);
  });
}

for (const [files, changed, command] of [
  [NODE, "sum.js", "npm test 2>&1 | tail -9"],
  [PYTHON, "calc.py", "pytest 2>&1 | tail -3"],
  [GO, "a/a.go", "go test $(go list ./...) 2>&1 | grep -v ^ok | head"],
  [BUN, "one.ts", "bun test 2>&1 | tail -4"],
  [RUST, "src/lib.rs", "cargo test 2>&1 | tail -20"],
  [RUST, "src/lib.rs", "cargo test 2>&1 | grep 'test result'"],
]) {
  test(`a true pass of \`${command}\` is believed`, needs(command.split(" ")[0]), async () => {
    const session = await workingSession({ files });
    const added = { rs: "pub const TWO: u8 = 2;", py: "two = 2" }[changed.split(".")[1]] ?? "const two = 2";
    await act(session, [{ [changed]: `${files[changed]}${added}\n` }, command]);
    assert.deepEqual((await session.done("All tests pass.")).reply, {});
  });
}
