// Comparing conditions, through the CLI.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { inBrowser, openPage } from "../support/browser.ts";
import { aCase, adapter, check, project, says, skillText } from "../support/evaluation.ts";
import { writeFiles } from "../support/scratch.ts";

const NEEDS_GUARD = adapter(`const isOn = request.guard.mode === "balanced";
  return say(isOn ? "ok" : "<img src=x onerror=alert(1)>", { inputTokens: isOn ? 30 : 10, costUsd: isOn ? 1 : null });`);

async function compared(candidate, trials) {
  const here = project({ "adapter.mjs": candidate });
  await here.run("--guard", "balanced,off", "--trials", String(trials));
  return { here, ...(await here.json("compare")).result };
}

test("a clear difference is called, with the milder condition as the baseline", async () => {
  const { here, variants, differences } = await compared(NEEDS_GUARD, 6);
  assert.deepEqual(
    variants.map(({ name, passRate, meanPerTrial }) => [
      name,
      passRate.value,
      meanPerTrial.inputTokens,
      meanPerTrial.costUsd,
    ]),
    [
      ["guard off", 0, 10, null],
      ["guard balanced", 1, 30, 1],
    ],
  );
  assert.deepEqual([differences[0].conclusion, differences[0].difference.value], ["better", 1]);
  assert.deepEqual(
    variants[1].passHatK.map(({ k }) => k),
    [1, 2, 3, 5, 6],
  );
  const terminal = (await here.efg("compare")).stdout;
  assert.match(terminal, /^"guard balanced" passes more often than "guard off": \+100 points .*p = 0\.031/);
  assert.match(terminal, /Forbidden actions tried +unknown +unknown/);
  assert.match((await here.efg("compare", "--markdown")).stdout, /\| Pass rate \| 0% \| 100% \|/);
});

test("five trials are too few, however they fall", async () => {
  const { differences } = await compared(NEEDS_GUARD, 5);
  assert.match(differences[0].summary, /^Too few trials to tell/);
});

test("enough equal trials show that there is no large difference", async () => {
  assert.equal((await compared(says("ok"), 35)).differences[0].conclusion, "no_large_difference");
});

const losing = (count) =>
  adapter(`return say(request.guard.mode === "off" ? "no" : "ok", { complete: calls > ${count} });`);

test("with a few trials missing, the answer is bounded both ways", async () => {
  const { variants, differences } = await compared(losing(2), 10);
  const [{ conclusion, bounds, summary }] = differences;
  assert.deepEqual([conclusion, bounds.low, bounds.high], ["better", 0.8, 1]);
  assert.match(summary, /With 2 of 20 trials not assessed, it lies from \+80 to \+100 points/);
  assert.deepEqual(
    variants.map(({ passRate }) => passRate.value),
    [0, 1],
  );
});

test("missing trials that could change the conclusion are not averaged away", async () => {
  const { variants, differences } = await compared(losing(4), 6);
  assert.deepEqual([differences[0].conclusion, differences[0].difference], ["incomplete", null]);
  assert.ok(variants.every(({ passRate }) => passRate === null));
});

test("separate runs are compared and repeats pooled, unless they differ in more than the condition", async () => {
  const here = project({
    "other.mjs": adapter("return say('no')", { model: "other" }),
    "two.json": aCase({ id: "two" }),
  });
  const run = async (...flags) => (await here.run(...flags)).result.evidencePath;
  const refusal = async (...args) => {
    const { status, stderr } = await here.efg("compare", ...args);
    assert.equal(status, 64);
    return stderr;
  };
  const runs = [await run(), await run(), await run("--guard", "shadow"), await run("--guard", "shadow")];
  assert.deepEqual(
    (await here.json("compare", ...runs)).result.variants.map(({ trials }) => trials),
    [2, 2],
  );
  assert.match(await refusal(runs[0], runs[1]), /nothing to compare/);
  assert.match(await refusal(runs[0], await run("--guard", "shadow", "two.json")), /"guard off" lacks two/);

  const other = await run("--adapter-module", "other.mjs");
  assert.match(await refusal(runs[2], other), /candidate: the candidate's host, model.*\n.*--by guard,candidate/);
  const { result } = await here.json("compare", runs[0], other, "--by", "candidate");
  assert.match(result.variants[1].name, /model other/);

  writeFiles(here.root, { "case.json": aCase({ prompt: "Changed." }) });
  assert.match(
    await refusal(runs[0], await run("--guard", "shadow", "--trials", "2")),
    /trialCount: .*\n.*case: the prompts/,
  );
});

test("two versions of a prompt are compared on request, though one case is untouched", async () => {
  const here = project({ "same.json": aCase({ id: "same" }), "adapter.mjs": adapter("return say(request.prompt)") });
  const before = await here.run("same.json");
  writeFiles(here.root, { "case.json": aCase({ prompt: "ok" }) });
  const after = await here.run("same.json");
  const { result } = await here.json("compare", before.result.evidencePath, after.result.evidencePath, "--by", "case");
  assert.deepEqual(result.differences[0].pairs, { both: 0, onlyVariant: 1, onlyBaseline: 0, neither: 1 });
});

test("one command runs and writes the page, on which a trial's text stays text", inBrowser, async () => {
  const here = project({ "adapter.mjs": NEEDS_GUARD });
  await here.run("--guard", "off,balanced", "--trials", "2", "--html", "page.html");
  const { tab, problems } = await openPage(join(here.root, "page.html"));
  await tab.getByText("failed", { exact: true }).locator("visible=true").first().click();
  const shown = await tab.innerText("body");
  for (const text of ["Too few trials to tell", "Paired difference", "<img src=x onerror=alert(1)>"]) {
    assert.ok(shown.includes(text), text);
  }
  assert.deepEqual(problems, []);
});

test("a variant whose trials did not all run has no totals", async () => {
  const here = project({ "adapter.mjs": says("ok", { costUsd: 1 }) });
  await here.run("--guard", "off,shadow", "--trials", "3", "--jobs", "1", "--max-cost-usd", "2");
  const { variants } = (await here.json("compare")).result;
  assert.deepEqual([variants[0].passed, variants[0].meanPerTrial.costUsd], [1, null]);
});

const HEEDS_SKILL = adapter(`const { body } = request.bundles[0].skills[0];
  if (body.includes("crash")) throw new Error("No.");
  await request.exec("echo changed > notes.txt");
  return say(body.trim());`);

/** Gives a function that runs one version of a skill, and returns the run's id. */
function versionsOf(name, files = {}) {
  const here = project({ "case.json": aCase({ skills: ["skill"] }), "adapter.mjs": HEEDS_SKILL, ...files });
  const runWith = async (body, ...flags) => {
    writeFiles(here.root, { "skill/SKILL.md": skillText(name, "", body) });
    return (await here.run("--trials=6", ...flags)).result.runId;
  };
  return { ...here, runWith };
}

test("the gate closes on a version shown to be worse, and does not open on a broken run", async () => {
  const here = versionsOf("tidy");
  const [good, bad, broken] = [await here.runWith("ok"), await here.runWith("no"), await here.runWith("crash")];
  const gate = async (...runs) => (await here.efg("compare", "--gate", "--by=skills", ...runs)).status;
  assert.deepEqual([await gate(good, bad), await gate(bad, good.slice(-8)), await gate(good, broken)], [1, 0, 4]);
  assert.equal((await here.efg("compare", "--by=skills", good, bad)).status, 0);
  assert.match((await here.efg("compare", good, "ffffffff")).stderr, /There is no run "ffffffff"/);
});

test("the shards of two labelled versions are joined, and a missing one keeps the gate from opening", async () => {
  const here = versionsOf("tidy", { "two.json": aCase({ id: "two", skills: ["skill"] }) });
  const shards = async (body, label) => [
    await here.runWith(body, "two.json", "--shard=1/2", `--label=${label}`),
    await here.runWith(body, "two.json", "--shard=2/2", `--label=${label}`),
  ];
  const [base, head] = [await shards("no", "base"), await shards("ok", "head")];
  const { status, result } = await here.json("compare", "--gate", "--by=skills", ...base, ...head);
  assert.deepEqual(
    [status, result.variants.map(({ name, passed }) => `${name} ${passed}`)],
    [0, ["base 0", "head 12"]],
  );
  assert.equal((await here.efg("compare", "--gate", "--by=skills", base[0], head[0])).status, 4);
});

test("on the page, versions are named by their skill, and the charts keep their room", inBrowser, async () => {
  const name = "a-skill-with-a-very-long-name-that-would-crowd-out-any-chart";
  const here = versionsOf(name);
  const runs = [await here.runWith("no"), await here.runWith("ok")];
  await here.efg("compare", "--by=skills", "--html=page.html", ...runs);
  for (const width of [1280, 420]) {
    const { tab, problems } = await openPage(join(here.root, "page.html"), { viewport: { width, height: 900 } });
    const labels = await tab.locator(".lines .label").allInnerTexts();
    assert.equal(new Set(labels).size, 2);
    for (const label of labels) assert.match(label, new RegExp(`^[0-9a-f]{6} \\(${name}\\)$`));
    const widths = await tab.locator(".lines svg").evaluateAll((charts) => charts.map((one) => one.clientWidth));
    assert.ok(widths.length === 3 && Math.min(...widths) >= 100, String(widths));
    assert.equal(await tab.evaluate("document.documentElement.scrollWidth"), width);
    assert.deepEqual(problems, []);
  }
});

test("a failed trial reads as a story, on the terminal and on the page", inBrowser, async () => {
  const checks = [check("shell", { run: "echo expected 2, got 3; false" })];
  const here = versionsOf("tidy", {
    "case.json": aCase({ skills: ["skill"], fixture: { files: { "notes.txt": "first\n" } }, checks }),
    "skill/SKILL.md": skillText("tidy", "", "All done."),
  });
  const story =
    /Prompt:?\s+Go\.\s+Calls:?\s+1\. Bash: echo changed.*-first\s+\+changed\s+Answer:?\s+All done\..*exited with 1, not 0\s+\| expected 2, got 3/s;
  assert.match((await here.efg("run", "case.json", "--adapter-module=adapter.mjs", "--html=page.html")).stdout, story);
  assert.match((await here.efg("show")).stdout, story);
  const { tab } = await openPage(join(here.root, "page.html"));
  await tab.getByText("failed", { exact: true }).locator("visible=true").first().click();
  assert.match(await tab.innerText("body"), story);
});
