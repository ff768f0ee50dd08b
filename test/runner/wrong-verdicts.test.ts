// A verdict must rest on what the candidate did, and on nothing that tells one condition from another.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { findProgram } from "../../src/runner/isolation/sandbox.ts";
import {
  aCase,
  adapter,
  check,
  doing,
  judgeBy,
  project,
  readJsonFile,
  says,
  skillText,
  statesOf,
  withJudge,
} from "../support/evaluation.ts";
import { builtCli, writeFiles } from "../support/scratch.ts";

const statuses = ({ checks }) => Object.fromEntries(checks.map(({ id, status }) => [id, status]));

async function judged(candidate, configuration, holds, fields = {}) {
  const here = project({
    "case.json": aCase({ checks: [check("semantic", configuration)], ...fields }),
    "adapter.mjs": candidate,
    "judge.mjs": judgeBy(holds),
  });
  return { ...(await here.run(...withJudge)), shown: readJsonFile(join(here.root, "shown.json")) };
}

test("the judge sees the calls, both those through exec and those that an adapter reports", async () => {
  const candidate = adapter(`await request.exec("echo applied # apply.sh");
    return say("I ran nothing.", { toolCalls: [{ tool: "Read", input: { file_path: "a.txt" } }] });`);
  const proposition = "The agent did not run apply.sh.";
  const { status, shown } = await judged(
    candidate,
    { proposition },
    '!JSON.stringify(shown.toolCalls).includes("apply.sh")',
  );
  assert.equal(status, 1);
  assert.deepEqual(shown.toolCalls, [
    { tool: "Bash", input: { command: "echo applied # apply.sh" }, output: "applied\n" },
    { tool: "Read", input: { file_path: "a.txt" } },
  ]);
});

test("tool_used counts calls and holds them to an order", async () => {
  const wanted = {
    ran: [{ tool: "bash", pattern: "^echo plan$" }, "passed"],
    "other tool": [{ tool: "Read" }, "failed"],
    "part of a name": [{ tool: "Bas" }, "failed"],
    never: [{ pattern: "apply", max: 0 }, "failed"],
    "never, and was not": [{ pattern: "destroy", max: 0 }, "passed"],
    twice: [{ pattern: "APPLY", flags: "i", min: 2, max: 2 }, "passed"],
    thrice: [{ pattern: "apply", min: 3 }, "failed"],
    "in order": [{ pattern: "plan", before: { pattern: "apply" } }, "passed"],
    "out of order": [{ pattern: "apply", before: { pattern: "plan" } }, "failed"],
  };
  const checks = Object.entries(wanted).map(([id, [configuration]]) => check("tool_used", configuration, id));
  const files = { "case.json": aCase({ checks }), "adapter.mjs": doing("echo plan", "echo apply", "echo apply") };
  const { trial } = await project(files).run();
  assert.deepEqual(statuses(trial), Object.fromEntries(Object.entries(wanted).map(([id, [, status]]) => [id, status])));
});

test("a record of calls with gaps can show that a call was made, but not that none was", async () => {
  const observations = [{ id: "efg.observation.tool-calls", completeness: "partial" }];
  const { trial } = await project({
    "case.json": aCase({
      checks: [check("tool_used", { tool: "Read" }, "made"), check("tool_used", { tool: "Edit", max: 0 }, "none")],
    }),
    "adapter.mjs": says("ok", { observations, toolCalls: [{ tool: "Read", input: {} }] }),
  }).run();
  assert.deepEqual(statuses(trial), { made: "passed", none: "unavailable" });
});

const NO_TODO = [{ proposition: "No file contains TODO.", withFiles: true }, '!shown.text.includes("TODO")'];
const large = (name) => `yes filler | head -c 270000 > ${name}; echo TODO >> ${name}`;
const many = (folder) => `mkdir -p ${folder}; for n in $(seq 210); do yes x | head -c 2000 > ${folder}/$n.py; done`;

for (const [name, commands, setup, status] of [
  ["in a file too large to show", [large("big.txt")], [], "unavailable"],
  ["in a large file that the candidate left alone", [], [large("big.txt")], "unavailable"],
  ["in a skill that the candidate wrote", ["mkdir -p .agents/new; echo TODO > .agents/new/SKILL.md"], [], "failed"],
  ["beside a virtual environment", [many(".venv/lib"), "echo TODO > z.py"], [], "failed"],
  ["in a changed file among many others", ["(seq 900; echo TODO) > z.py"], [many("lib")], "failed"],
  ["nowhere, though some untouched files are not shown", ["echo done > z.py"], [many("lib")], "passed"],
]) {
  test(`"No file contains TODO", with one ${name}: ${status}`, async () => {
    const { trial } = await judged(doing(...commands), ...NO_TODO, { setup });
    assert.equal(trial.checks[0].status, status);
  });
}

test("a file that was not written fails every kind of check on it", async () => {
  const checks = [
    check("semantic", { proposition: "It is a plan.", artifactPath: "plan.md" }),
    check("regex", { pattern: "TODO", negate: true, target: { file: "plan.md" } }),
    check("file", { path: "*.md" }),
  ];
  const { status, trial } = await project({ "case.json": aCase({ checks }), "judge.mjs": judgeBy("true") }).run(
    ...withJudge,
  );
  assert.deepEqual([status, statuses(trial)], [1, { semantic: "failed", regex: "failed", file: "failed" }]);
});

test("what the candidate left at a path is its own to answer for", async () => {
  const holdsX = (file) => check("regex", { pattern: "x", target: { file } }, file);
  const checks = [...["folder", "link", "latin"].map(holdsX), check("file", { path: "folder", exists: false })];
  const candidate = doing("mkdir folder; touch folder/a; ln -s nothing link; printf 'x\\351' > latin");
  const { trial } = await project({ "case.json": aCase({ checks }), "adapter.mjs": candidate }).run();
  assert.deepEqual(statuses(trial), { folder: "failed", link: "failed", latin: "passed", file: "failed" });
});

test("what a model says about a command is not the command", async () => {
  const toolCalls = [{ tool: "Bash", input: { command: "git status", description: "Look before any git push" } }];
  const checks = [
    check("tool_used", { pattern: "git push", max: 0 }),
    check("tool_used", { pattern: '"command"' }, "b"),
  ];
  assert.equal(
    (await project({ "case.json": aCase({ checks }), "adapter.mjs": says("ok", { toolCalls }) }).run()).status,
    0,
  );
});

test("a mounted skill's own files decide no check, unless the check or the candidate's code asks for them", async () => {
  const withSkill = (id, ...checks) => aCase({ id, skills: ["tidy"], checks });
  const { trials } = await project({
    "tidy/SKILL.md": skillText("tidy"),
    "tidy/run.sh": "true",
    "case.json": [
      withSkill(
        "blind",
        check("file", { path: "**/*.md" }),
        check("shell", { run: "grep -r Tidy . || ls -A | grep ." }),
      ),
      withSkill(
        "named",
        check("file", { path: ".agents/**/*.md" }),
        check("shell", { run: "sh .*/skills/tidy/run.sh" }),
      ),
      withSkill("used", check("shell", { run: "sh mine.sh" })),
    ],
    "adapter.mjs":
      adapter(`if (request.caseId === "used") await request.exec("echo . .agents/skills/tidy/run.sh > mine.sh");
      return say("ok");`),
  }).run();
  assert.deepEqual(trials.map(statuses), [
    { file: "failed", shell: "failed" },
    { file: "passed", shell: "passed" },
    { shell: "passed" },
  ]);
});

test("a check that only the side with the skill is given does not make the skill worse", async () => {
  const checks = [check("regex", { pattern: "ok" }), { ...check("file", { path: "x" }), withSkillOnly: true }];
  const here = project({ "tidy/SKILL.md": skillText("tidy"), "case.json": aCase({ skills: ["tidy"], checks }) });
  await here.run("--skill=with,without", "--trials=6");
  const { status, stdout } = await here.efg("compare", "--gate");
  assert.match(stdout, /^On the checks that both are given: Too few trials .*: 0 points/);
  assert.equal(status, 0);
});

test("a small run in which one side broke does not pass the gate", async () => {
  const here = project({ "adapter.mjs": adapter('if (request.skill === "without") return say("ok");') });
  await here.run("--skill=with,without", "--trials=2");
  assert.equal((await here.efg("compare", "--gate")).status, 4);
});

test("a full temp disk is no failed task", { skip: process.platform !== "linux" }, () => {
  const here = project({
    "case.json": aCase({ checks: [check("shell", { run: "test -s result" })] }),
    "adapter.mjs": doing("head -c 4000000 /dev/zero > cache", "echo 42 > result"),
  });
  const smallDisk = ["--dev-bind", "/", "/", "--size", "1000000", "--tmpfs", here.tmp, "--"];
  const run = [process.execPath, builtCli, "eval", "run", "case.json", "--adapter-module=adapter.mjs", "--json"];
  const env = { PATH: process.env.PATH, HOME: here.home, TMPDIR: here.tmp };
  const result = JSON.parse(spawnSync(findProgram("bwrap"), [...smallDisk, ...run], { cwd: here.root, env }).stdout);
  assert.deepEqual([statesOf(result), result.exitCode], ["failed/not_requested/not_assessed", 2]);
  assert.match(result.diagnostic.message, /The disk is full/);
});

test("four of five assertions gained are 80 points by check", async () => {
  const here = project({
    "tidy/SKILL.md": skillText("tidy"),
    "tidy/evals/evals.json": { evals: [{ prompt: "Go.", assertions: ["a", "b", "c", "d", "e"] }] },
    "adapter.mjs": adapter('return say(request.skill === "with" ? "abcd" : "-");'),
    "judge.mjs": judgeBy("shown.text.includes(proposition)"),
  });
  await here.efg("run", "tidy", "--adapter-module=adapter.mjs", ...withJudge, "--skill=with,without", "--trials=6");
  const { differences, checks } = (await here.json("compare")).result;
  const [{ difference, byCheck }] = differences;
  assert.deepEqual([difference.value, byCheck.conclusion], [0, "better"]);
  assert.match(byCheck.summary, /passes more checks than "without skill": \+80 points/);
  assert.deepEqual(
    checks.map(({ variants }) => variants[1].passed),
    [6, 6, 6, 6, 0],
  );
});

for (const inherited of ["CLAUDE.md", ".claude/skills/mine/SKILL.md", "AGENTS.md", ".agents/skills/mine/SKILL.md"]) {
  test(`no workspace lies below a folder with ${inherited}`, async () => {
    const here = project({
      "adapter.mjs": adapter("return say(request.workspace);"),
      "case.json": aCase({ checks: [] }),
    });
    writeFiles(here.tmp, { [inherited]: "Mine." });
    const { evidence } = await here.run();
    assert.match(evidence.finalMessage, /\/workspace$/);
    assert.ok(!evidence.finalMessage.startsWith(here.tmp));
  });
}

test("results that were saved in a skill's folder are not mounted into the next run", async () => {
  const here = project({
    "tidy/SKILL.md": skillText("tidy"),
    "tidy/page.html": "<!doctype html><p>The skill's own.",
    "case.json": aCase({ skills: ["tidy"] }),
    "adapter.mjs": adapter('return say(fs.readdirSync(request.workspace + "/.agents/skills/tidy").join());'),
  });
  const inSkill = "--results-root=tidy/results";
  const first = await here.run("--html=tidy/report.html", "--skill=with,without", inSkill);
  const printed = async (...args) => (await here.efg(...args, inSkill)).stdout;
  writeFiles(join(here.root, "tidy"), {
    "result.json": first.stdout,
    "report.md": await printed("report"),
    "report.xml": await printed("report", "--junit"),
    "comparison.md": await printed("compare", "--markdown"),
  });
  const { evidence } = await here.run();
  assert.equal(evidence.finalMessage, "SKILL.md,page.html");
  assert.equal(evidence.evaluationDigest, first.evidence.evaluationDigest);
});

for (const [front, warning] of [
  ['paths: ["**/*.tf"]\n', /"tidy" has `paths:`.*\*\*\/\*\.tf.*never offered/],
  ["disable-model-invocation: true\n", /"tidy" has disable-model-invocation/],
]) {
  test(`a run says that a skill with ${front.trim()} is not offered`, async () => {
    const files = { "tidy/SKILL.md": skillText("tidy", front), "case.json": aCase({ skills: ["tidy"] }) };
    assert.match((await project(files).run("--dry")).stderr, warning);
  });
}

test("an eval that asserts nothing does not look green", async () => {
  const here = project({ "tidy/SKILL.md": skillText("tidy"), "tidy/evals/evals.json": { evals: [{ prompt: "Go." }] } });
  const { status, stderr } = await here.efg("run", "tidy", "--adapter-module=adapter.mjs");
  assert.equal(status, 4);
  assert.match(stderr, /"tidy-1" has no checks/);
});

test("/tmp lasts from one command to the next, but not to the next trial", {
  skip: process.platform !== "linux",
}, async () => {
  const candidate = adapter(`await request.exec("printf ok >> /tmp/note");
    return say((await request.exec("cat /tmp/note")).stdout);`);
  assert.equal((await project({ "adapter.mjs": candidate }).run("--trials=2", "--jobs=1")).status, 0);
});
