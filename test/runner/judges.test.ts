// The semantic judge and the advisory reviewer.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { aCase, adapter, check, history, project, readJsonFile, says, statesOf } from "../support/evaluation.ts";

const semantic = (id, artifactPath) => check("semantic", { proposition: `It is ${id}.`, artifactPath }, id);
const verdicts = (...pairs) =>
  JSON.stringify({ checks: pairs.map(([id, verdict]) => ({ id, verdict, reason: "So." })) });

function judged(judge, checks = [semantic("a"), semantic("b")], more = {}) {
  const here = project({ "case.json": aCase({ checks }), "judge.mjs": judge, ...more });
  return here.run("--semantic-adapter-module", "judge.mjs").then((ran) => ({ ...ran, here }));
}

const [A, B] = [
  ["a", "pass"],
  ["b", "pass"],
];

for (const [name, judge, exitCode] of [
  ["all pass", says(verdicts(B, A)), 0],
  ["all pass, in a fence", says(`\`\`\`json\n${verdicts(A, B)}\n\`\`\``), 0],
  ["all pass, after a sentence", says(`Here is {my} verdict: ${verdicts(A, B)} That is all.`), 0],
  ["two replies that differ", says(`${verdicts(A, B)} or ${verdicts(A, ["b", "fail"])}`), 3],
  ["no opinion", says(verdicts(A, ["b", "unknown"])), 4],
  ["one fails", says(verdicts(A, ["b", "fail"])), 1],
  ["prose", says("Both hold."), 3],
  ["a verdict missing", says(verdicts(A)), 3],
  ["a verdict twice", says(verdicts(A, A)), 3],
  ["two verdicts in one entry", says(verdicts(A, B).replace('"verdict"', '"verdict":"fail","verdict"')), 3],
  ["an extra verdict", says(verdicts(A, B, ["c", "pass"])), 3],
  ["an unknown verdict", says(verdicts(A, ["b", "maybe"])), 3],
  ["a reply cut short", says(verdicts(A, B), { complete: false }), 3],
  ["a crash", adapter("throw new Error('down')"), 3],
]) {
  test(`the judge gives ${name}: exit ${exitCode}`, async () => assert.equal((await judged(judge)).status, exitCode));
}

const RECORDING_JUDGE = adapter(`const { propositions, text } = JSON.parse(request.prompt.split("\\n").at(-1));
  const seen = { ids: propositions.map(({ id }) => id), text, files: fs.readdirSync(request.workspace) };
  fs.writeFileSync("call-" + calls, JSON.stringify(seen));
  return say(JSON.stringify({ checks: seen.ids.map((id) => ({ id, verdict: "pass", reason: "So." })) }));`);

const doing = (command) => ({
  "adapter.mjs": adapter(`await request.exec(${JSON.stringify(command)}); return say("ok");`),
});

test("the judge is asked once for each source, in an empty workspace", async () => {
  const checks = [semantic("a"), semantic("b", "plan-*.md"), semantic("c")];
  const { here, trial } = await judged(RECORDING_JUDGE, checks, doing("echo steps > plan-1.md"));
  assert.deepEqual(readJsonFile(join(here.root, "call-1")), { ids: ["a", "c"], text: "ok", files: [] });
  assert.deepEqual(readJsonFile(join(here.root, "call-2")), { ids: ["b"], text: "steps\n", files: [] });
  assert.deepEqual(
    trial.checks.map(({ id }) => id),
    ["a", "b", "c"],
  );
});

test("the judge sees files in hidden folders, but none that tell the condition", async () => {
  const checks = [check("semantic", { proposition: "It has CI.", withFiles: true })];
  const here = project({
    "case.json": aCase({ checks, fixture: { files: { ".agents/skill": "" } } }),
    ...doing("mkdir .github; touch .github/ci.yml; echo text > z"),
    "judge.mjs": RECORDING_JUDGE,
  });
  await here.run("--semantic-adapter-module=judge.mjs");
  const { text } = readJsonFile(join(here.root, "call-1"));
  assert.deepEqual(text.match(/(?<=--- File ).*/g), ["z", ".github/ci.yml"]);
});

for (const [command, exitCode, why] of [
  ["true", 1, /has no plan-\*\.md/],
  ["touch plan-1.md plan-2.md", 3, /matches 2 files/],
  ['echo x > "$HOME/x"; ln -s "$HOME/x" plan-1.md', 3, /leaves the workspace/],
  ["head -c 70000 /dev/zero > plan-1.md", 3, /limit of 64 KiB/],
]) {
  test(`the judged file after \`${command}\`: exit ${exitCode}`, async () => {
    const { status, trial } = await judged(RECORDING_JUDGE, [semantic("a", "plan-*.md")], doing(command));
    assert.equal(status, exitCode);
    assert.match(trial.checks[0].detail, why);
  });
}

const dimensions = { correctness: 1, maintainability: 2, testQuality: 3, scopeDiscipline: 4 };
const review = (verdict, overallScore) =>
  JSON.stringify({ verdict, overallScore, dimensions, strengths: [], weaknesses: ["Thin."], summary: "Hm." });

for (const [name, reviewer, status] of [
  ["a failing review", says(review("fail", 1)), "completed"],
  ["a pass with a low score", says(review("pass", 2)), "error"],
  ["a crash", adapter("throw new Error('down')"), "error"],
]) {
  test(`${name} is recorded, and changes neither verdict nor exit code`, async () => {
    const ran = await project({ "reviewer.mjs": reviewer }).run("--advisory-adapter-module", "reviewer.mjs");
    assert.deepEqual(
      [ran.trial.advisory.status, statesOf(ran.result), ran.status],
      [status, "completed/completed/passed", 0],
    );
  });
}

test("the reviewer gets the work as a diff, without history, agents' folders, exclusions or the checks' files", async () => {
  const files = { "a.txt": "a\n", "gone.txt": "", ".claude/x": "", "sub/.agents/x": "", "private/x": "" };
  const look = "git log --format=%s; git status --porcelain; find . -type f -not -path './.git/*' | sort";
  const { trial } = await project({
    "case.json": aCase({ fixture: history(files), checks: [check("shell", { run: "touch hidden-test" })] }),
    ...doing("echo b > a.txt; rm gone.txt; git commit -qam Telling; touch new.txt"),
    "reviewer.mjs": adapter(`const { stdout } = await request.exec(${JSON.stringify(look)});
      return say(JSON.stringify({ ...${review("pass", 3)}, summary: stdout }));`),
  }).run("--advisory-adapter-module", "reviewer.mjs", "--advisory-exclude", "private/");
  const seen = "Before the task\n M a.txt\n D gone.txt\n?? new.txt\n./a.txt\n./new.txt\n";
  assert.equal(trial.advisory.assessment.summary, seen);
});
