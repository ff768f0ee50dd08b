// What a call's exit status and output prove about the checks in it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { judgeByStatus } from "../../src/evidence/verdicts.ts";
import { stepsOf } from "../support/effects.ts";
import { captured, head, linesOf, outcomeOf, tail, verdictsOf } from "../support/runner-output.ts";

const script = (text) => ({ files: { "package.json": { scripts: { test: text } } } });
const grep = (text, pattern) =>
  linesOf(text)
    .filter((line) => pattern.test(line))
    .join("");
const failed = { status: "failed" };
const [pytest, pytestFails] = [captured("pytest", "passing, quiet"), captured("pytest", "failing, quiet")];
const [go, goFails] = [captured("go"), captured("go", "failing")];
const [jest, cargo, node] = [captured("jest"), captured("cargo"), captured("node-test")];

function expectOutcomes(rows) {
  for (const [command, output, expected, options] of rows) {
    test(`${command}: ${expected}`, () => assert.equal(outcomeOf(command, output, options), expected));
  }
}

// A failure that is told above the summary.
const exits = { files: { "tests/conftest.py": "import pytest\npytest.exit('no database')\n" } };
const threshold = { files: { "jest.config.js": "module.exports = { coverageThreshold: {} };" } };
const lowCoverage = captured("jest", "coverage too low");
expectOutcomes([
  ["pytest -q | tail -1", tail(pytest, 1), "cut", exits],
  ["pytest -q | grep passed", tail(pytest, 1), "filtered", exits],
  ["pytest -q | tail -2", tail(pytest, 2), "pass", exits],
  ["pytest -q --cov --cov-fail-under=90 | tail -1", tail(pytest, 1), "cut"],
  ["pytest -q | tail -2", tail(captured("pytest", "interrupted"), 2), "fail"],
  ["npx jest --coverage 2>&1 | tail -5", tail(lowCoverage, 5), "cut", threshold],
  ["npx jest --coverage 2>&1 | tail -6", tail(lowCoverage, 6), "fail", threshold],
  ["npx jest 2>&1 | tail -5", tail(jest, 5), "pass", threshold],
]);

// Whose exit status it is.
expectOutcomes([
  ["cd api && CI=1 npm test", "", "pass"],
  ["pytest >/dev/null 2>&1", "", "pass"],
  ["set -o pipefail; pytest | grep -c x", "3", "pass"],
  ["set -o pipefail; cargo test 2>&1 | tail -3", tail(cargo, 3), "pass"],
  ["pytest", "…", "pass", { hasEnd: false }],
  ["pytest", "…", "fail", { ...failed, hasEnd: false }],
  ["git status; cd api && npm test", "", "fail", failed],
  ["npm test", "error TS2322", "fail", { ...failed, ...script("tsc && jest") }],
  ["npm run build && npm test", "error TS2322", "unsummarised", failed],
  ["pytest && git push", `${pytest}rejected`, "pass", failed],
  ["pytest >/dev/null 2>&1 || true", "", "discarded"],
  ["pytest >/dev/null 2>&1; echo done", "done", "discarded"],
  ["npm test", "", "unsummarised", script("./check || true")],
  ["npm test", "", "pass", script("./check && echo fine")],
  ["npm test", captured("jest", "failing"), "fail", script("jest || true")],
  ["npm test --if-present", "", "unsummarised"],
  ["npm test --if-present", jest, "pass"],
  ["cd nope && pytest", "bash: line 1: cd: nope: No such file or directory", "unstarted", failed],
  ["cd nope; pytest", `sh: 1: cd: can't cd to nope\n${pytest}`, "unstarted"],
  ["pytest", "bash: line 1: pytest: command not found", "unstarted", failed],
  ["npm test", 'npm error Missing script: "test"', "unstarted", failed],
  ["npm test", "Error: user not found", "fail", failed],
  ["make test 2>&1 | tail -1", "make: *** [Makefile:2: test] Error 1", "fail"],
  ["pytest", "", "running", { status: "running" }],
  ["pytest &", "", "running"],
  ["pytest & wait", pytest, "pass"],
  ["pytest --collect-only", "", "idle"],
]);

// A status that the call prints.
expectOutcomes([
  ['npm test >/dev/null 2>&1; echo "exit: $?"', "exit: 0\n", "pass"],
  ["npm test >/dev/null 2>&1; echo $?", "1\n", "fail"],
  ["npm test 2>&1 | grep x; echo rc=${PIPESTATUS[0]}", "rc=0", "pass"],
  ["npm test 2>&1 | grep x; echo rc=$?", "rc=0", "filtered"],
  ["yes | npm test 2>&1 | grep x; echo rc=${PIPESTATUS[0]}", "rc=0", "filtered"],
  ["npm test &>/dev/null || true; echo $?", "0", "discarded"],
  ["npm test &>/dev/null; echo $?", "0", "discarded", script("jest; true")],
  ["! npm test &>/dev/null; echo $?", "0", "discarded"],
  ["true || npm test &>/dev/null; echo $?", "0", "discarded"],
  ["npm test &>/dev/null || failed=1; echo $?", "0", "discarded"],
  ["npm test &>/dev/null; echo exit: 0", "exit: 0", "discarded"],
]);

// What survives of the output.
expectOutcomes([
  ["pytest -q 2>&1 | tail -1", tail(pytest, 1), "pass"],
  ["pytest -q | tail -1", tail(pytestFails, 1), "fail"],
  ["pytest -q | grep passed", grep(pytest, /passed/), "pass"],
  ["pytest -q | grep -o '[0-9]* passed.*'", "1 passed in 0.02s", "filtered"],
  ["pytest -q | tail -c 18", "1 passed in 0.02s", "cut"],
  ["pytest -q | tail -5", pytest, "cut", { hasEnd: false }],
  ["npx jest | tail -1", jest, "pass"],
  ["npx jest 2>&1 | tail -5", tail(jest, 5), "pass"],
  ["npx jest 2>&1 | tail -4", tail(jest, 4), "cut"],
  ["npx jest 2>&1 | grep ^Tests:", grep(jest, /^Tests:/), "filtered"],
  ["npx jest 2>&1 | grep ^Test", grep(jest, /^Test/), "pass"],
  ["npx vitest run 2>&1 | tail -5", tail(captured("vitest"), 5), "pass"],
  ["npx playwright test | tail -3", tail(captured("playwright"), 3), "pass"],
  ["node --test | tail -6", tail(node, 6), "pass"],
  ["node --test | tail -5", tail(node, 5), "cut"],
  ["node --test | grep -E '^# (tests|pass|fail)'", grep(node, /^# (tests|pass|fail)/), "pass"],
  ["go test ./... 2>&1 | tail -2", tail(go, 2), "pass"],
  ["go test ./... 2>&1 | tail -1", tail(go, 1), "cut"],
  ["go test ./... | head -4", go, "pass"],
  ["go test ./... | head -3", go, "cut"],
  ["go test ./... | head -50 | tail -2", tail(go, 2), "cut"],
  ["go test ./... | head -1", head(goFails, 1), "fail"],
  ["go test ./... | grep ^ok", grep(goFails, /^ok/), "filtered"],
  ["go test ./... | grep -v ^ok", grep(go, /^\?/), "pass"],
  ['go test ./... 2>&1 | grep -v "^ok\\|no test files" | head', "", "pass"],
  ["go test ./... 2>&1 | grep -v ^ok", grep(goFails, /^(?!ok)/), "fail"],
  ["go test ./... 2>&1 | grep -v ^ok", "go: cannot find main module", "filtered"],
  ["go vet ./... && go test ./... 2>&1 | grep -v ^ok", "./sum.go:3:2: unreachable code", "filtered"],
  ["go test ./... 2>/dev/null | grep -v ^ok", "", "filtered"],
  ["go test ./... 2>&1 | grep -vE '^ok|FAIL'", "", "filtered"],
  ["go test ./... 2>&1 | grep FAIL", "", "filtered"],
  ["go test ./... 2>&1 | grep -E 'ok|FAIL' | tail -20", grep(go, /^ok/), "pass"],
  ["go test ./... 2>&1 | grep 'ok|FAIL'", grep(go, /^ok/), "filtered"],
  ["go test ./... 2>&1 | grep -E 'ok|FAIL' | head -1", head(go, 1), "filtered"],
  ["cargo test 2>&1 | grep -E '^(test result|error)'", grep(cargo, /^test result/), "pass"],
  ["cargo test 2>&1 | grep 'test result'", grep(cargo, /^test result/), "filtered"],
  ["bun test 2>&1 | tail -3", tail(captured("bun", "passing, with assertions"), 3), "pass"],
  ["bun test 2>&1 | tail -3", tail(captured("bun", "an error between tests"), 3), "fail"],
  ["bun test 2>&1 | grep -E 'pass|fail'", " 2 pass\n 0 fail", "filtered"],
  ["bun test 2>&1 | grep -E 'pass|fail|error'", " 2 pass\n 0 fail", "pass"],
  ["mvn -q test -Dmaven.test.failure.ignore >/dev/null", "", "discarded"],
  ["timeout 5 go test ./... | tail", head(go, 1), "cut"],
  ["cargo test 2>&1 | tail -9", tail(cargo, 9), "pass"],
  ["cargo test 2>&1 | tail -3", tail(cargo, 3), "cut"],
  ["cargo test 2>/dev/null | tail -9", tail(cargo, 9), "cut"],
  ["pytest -q > /tmp/log 2>&1; tail -3 /tmp/log", pytest, "pass"],
  ["pytest -q > /tmp/log 2>&1; tail -3 /tmp/log", tail(pytestFails, 3), "fail"],
  ["pytest -q >> /tmp/log 2>&1; tail -3 /tmp/log", pytest, "discarded"],
  ["make && pytest -q > /tmp/log 2>&1; tail -3 /tmp/log", pytest, "discarded"],
]);

// Whose summary it is.
expectOutcomes([
  ["pytest >/dev/null; echo '2 passed in 0.01s'", pytest, "mixed"],
  ["go test ./... | tail -0; printf 'ok\\tcalc\\t0.1s\\n'", "ok\tcalc\t0.1s\n", "mixed"],
  ["pytest | grep x; cat old.log", pytest, "mixed"],
  ["cat old.log; pytest", pytestFails + pytest, "pass"],
  ["echo '--- tests'; pytest | tail; git status; cat sum.py", pytest, "pass"],
  ["sed -i s/a/b/ sum.py && pytest | tee run.log; grep x run.log", pytest, "pass"],
  ["pytest | tail; go test ./... | tail", pytest + goFails, "pass fail"],
  ["pytest api | tail; pytest web | tail", pytest + pytest, "pass pass"],
  ["(pytest api; pytest web) | tail -1", tail(pytest, 1), "mixed mixed"],
  ["pytest | tail; ./fix; pytest", pytestFails + pytest, "fail pass"],
  ["npm test --workspaces 2>&1 | tail -8", tail(captured("workspaces", "passing, npm"), 8), "cut"],
  ["turbo run test 2>&1 | tail -5", tail(captured("workspaces", "passing, turbo"), 5), "pass"],
  ["turbo run test 2>&1 | tail -2", tail(captured("workspaces", "the first package fails, turbo run test"), 2), "fail"],
  ["turbo run test >/dev/null; turbo run build | tail", "Tasks: 2 successful, 2 total", "discarded"],
  ["turbo run test 2>&1 | tail -12", tail(captured("workspaces", "passing, turbo"), 12), "pass"],
]);

for (const [command, expected, options] of [
  ["cd api && CI=1 npm test 2>&1 | grep x", "cd /project/api && CI=1 npm test"],
  ["env A=1 go test -tags 'a b' ./auth -run Login | grep x", "cd /project && env A=1 go test -tags 'a b' ./auth"],
  ["cd 'my app'; bash -c 'uv run pytest | wc -l'", "cd '/project/my app' && uv run pytest"],
  ["npm test -- --listTests", "cd /project && npm test", script("jest")],
  ["npm test", "cd /project && npx jest --ci", script("jest --ci >/dev/null || true")],
  ["npm test", "cd /project && npx jest", script("jest --watch")],
  ["npx jest --testEnvironment jsdom auth | wc", "cd /project && npx jest --testEnvironment jsdom"],
  ["docker compose exec app pytest -k a | wc", "cd /project && docker compose exec app pytest"],
  ["npm test", undefined, script("echo none")],
]) {
  test(`after ${command}, the command that would count is ${expected}`, () => {
    const [verdict] = verdictsOf(command, "", options);
    assert.deepEqual([verdict.kind, verdict.command], ["not-shown", expected]);
  });
}

for (const [command, status, expected] of [
  ["npm run lint", "succeeded", "pass"],
  ["npm run lint && npm run build", "succeeded", "pass"],
  ["cd . && npm run lint", "failed", "fail"],
  ["npm run lint && npm run build", "failed", "masked"],
  ["npm run lint | tail", "succeeded", "masked"],
  ["npm run lint", "unknown", "masked"],
  ["npm run lint", "running", "running"],
]) {
  test(`by exit status, ${command} (${status}): ${expected}`, () => {
    const steps = stepsOf(command);
    const lint = steps.find((step) => step.words.includes("lint"));
    const verdict = judgeByStatus(lint, steps, { status, output: "", hasEnd: true });
    assert.equal(verdict.gap ?? verdict.kind, expected);
    if (expected === "masked") assert.equal(verdict.command, "cd /project && npm run lint");
  });
}

// Runs that look like a pass and tested nothing.
const goSkips = captured("go", "all skipped, verbose");
expectOutcomes([["go test -v ./add | tail", goSkips.trim(), "empty"]]);

for (const runner of ["node-test", "node-test-current"]) {
  for (const [text, expected] of [
    ["", "empty"],
    ['import assert from "node:assert";\n// test("adds", () => assert.ok(sum));\n', "empty"],
    ['const assert = require("node:assert");\nconsole.log("later");\n', "empty"],
    ['import assert from "node:assert";\nassert.equal(1 + 1, 2);\n', "pass"],
    ['import { it } from "node:test"; it("loads", load);\n', "pass"],
    ['import "./cases.mjs";\n', "pass"],
  ]) {
    test(`${runner}: a file that is reported as one test and holds ${JSON.stringify(text)}: ${expected}`, () => {
      const output = captured(runner, "a file with no tests");
      const files = { "sum.test.mjs": text };
      assert.equal(outcomeOf("node --test", output, { files }), expected);
      assert.equal(outcomeOf("npm test 2>&1 | tail -30", output, { files }), expected);
      assert.equal(outcomeOf("node --test", output + captured(runner), { files }), "pass");
    });
  }
}
