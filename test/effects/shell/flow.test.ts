// What a call's exit status proves about a step, and where the step's output goes.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { test } from "node:test";
import fc from "fast-check";
import { stepsOf } from "../../support/effects.ts";

const files = {
  "package.json": { scripts: { test: "check", masked: "check || true", chain: "lint && check" } },
  Makefile: "test:\n\t@check\n\techo done\nlax:\n\t-check\npiped:\n\tcheck | cat\n",
  "strict.sh": "#!/bin/bash -e\ncheck\necho done\n",
  "lax.sh": "check\necho done\n",
};

const checkIn = (command) => stepsOf(command, files).find((step) => step.words[0] === "check");

const PROVEN = [
  "cd x && CI=1 check",
  "check && echo ok",
  "echo a; check",
  "a || b && check",
  "echo a | check",
  "set -o pipefail; check | tail",
  "set -euo pipefail; check | tail; echo done",
  "bash -o pipefail -c 'check | tail'",
  "check || exit 1; echo done",
  "check || exit; echo done",
  "cd x || { echo no; exit 2; }; check",
  "check; exit $?",
  "if check; then echo ok; else exit 1; fi",
  "if ! check; then exit 1; fi; echo ok",
  "out=$(check)",
  "f() { check; }; f",
  "set -e; for d in a b; do check; done; echo ok",
  "timeout 9 env A=1 check",
  "exec check",
  "npm test",
  "npm run chain",
  "make test",
  "./strict.sh",
];

const UNPROVEN = [
  "check; echo done",
  "check | tail",
  "check || true",
  "check && echo ok || echo failed",
  "true || check",
  "! check",
  "check &",
  "echo $(check)",
  "export out=$(check)",
  "if check; then echo ok; fi",
  "if x; then check; fi",
  "[ -f x ] || exit 0; check",
  "trap 'exit 0' EXIT; check",
  "set -e; check && echo ok; echo done",
  "set -e; set +e; check; echo done",
  "(set -e; check; echo done) && echo ok",
  "set -o pipefail; sh -c 'check | tail'",
  "set -e; f() { check; echo done; }; f || true",
  "for d in $DIRS; do check; done",
  "find . -exec check {} \\;",
  "npm run masked",
  "npm test | tail",
  "make lax",
  "make piped",
  "make -i test",
  "set -e; sh lax.sh",
];

for (const command of PROVEN) test(`proven: ${command}`, () => assert.ok(checkIn(command).flow.provenBySuccess));
for (const command of UNPROVEN) test(`unproven: ${command}`, () => assert.ok(!checkIn(command).flow.provenBySuccess));

for (const [command, stdout, stderr, ...readers] of [
  ["check", "shown", "shown"],
  ["check >log 2>&1", "lost", "lost"],
  ["check 2>&1 >log", "lost", "shown"],
  ["check &>/dev/null", "lost", "lost"],
  ["check >&2", "shown", "shown"],
  ["exec >log; check", "lost", "shown"],
  ["x=$(check 2>&1)", "lost", "lost"],
  ["check |& tail", "piped", "piped", "tail"],
  ["check | grep $(cat x) | head", "piped", "shown", "grep", "head"],
  ["(npm test 2>&1 | tee log) | tail", "piped", "piped", "tee", "tail"],
]) {
  test(`output: ${command}`, () => {
    const { flow } = checkIn(command);
    assert.deepEqual(
      [flow.stdout, flow.stderr, ...flow.pipedInto.map((step) => step.program)],
      [stdout, stderr, ...readers],
    );
  });
}

test("a background job's steps are all in the background", () => {
  assert.ok(checkIn("(nohup npm test) & wait").flow.isBackground);
});

const { code } = fc.letrec((tie) => {
  const two = (join) => fc.tuple(tie("code"), tie("code")).map(([a, b]) => join(a, b));
  const leaf = fc.constantFrom(
    "check",
    "check",
    "true",
    "false",
    "set -e",
    "set -o pipefail",
    "exit 0",
    "exit 1",
    "exit",
  );
  return {
    code: fc.oneof(
      { maxDepth: 3 },
      leaf,
      two((a, b) => `${a}; ${b}`),
      two((a, b) => `${a} && ${b}`),
      two((a, b) => `${a} || ${b}`),
      two((a, b) => `{ ${a}; } | { ${b}; }`),
      two((a, b) => `if ${a}; then ${b}; else exit 1; fi`),
      two((a, b) => `if ! { ${a}; }; then ${b}; fi`),
      tie("code").map((a) => `( ${a} )`),
      tie("code").map((a) => `{ ${a}; }`),
      tie("code").map((a) => `for i in 1 2; do ${a}; done`),
    ),
  };
});

const hasBash = spawnSync("bash", ["-c", "true"]).status === 0;

test("real bash never exits 0 when a check that we call proven fails", { skip: !hasBash }, () => {
  const proven = fc
    .sample(code, { seed: 3, numRuns: 2000 })
    .filter((text) => stepsOf(text).some((step) => step.words[0] === "check" && step.flow.provenBySuccess));
  const script = proven.map((text) => `( ${text} ); [ $? = 0 ] && echo '${text}'`).join("\n");
  const succeeded = execFileSync("bash", { input: `check() { return 1; }\n${script}\ntrue`, encoding: "utf8" });
  assert.ok(proven.length > 100);
  assert.equal(succeeded, "");
});
