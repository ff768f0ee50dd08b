import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { efg, scratchFolder } from "../../support/scratch.ts";

const SKILL = "---\nname: tidy\ndescription: Use it when: things are messy.\n---\nTidy up.\n";
const CALL = "{{efg.skill_invocation}}";
const files = { "tidy/SKILL.md": SKILL, "script.json": { steps: [] } };
const dryRun = (cwd, ...args) => efg(["eval", "run", "--dry", "--host=codex", ...args], { cwd });

const REFUSED = [
  [{ skills: ["missing"] }, {}, /skills: .*missing has no SKILL\.md/],
  [{ plugins: ["tidy"] }, {}, /plugins: .*has no \.claude-plugin\/plugin\.json/],
  [{ skills: ["tidy", "tidy/"] }, {}, /two skills are named "tidy"/],
  [{ skills: ["tidy"] }, { "tidy/SKILL.md": "---\nname: ../out\n---\n" }, /name: may hold only letters/],
  [{ skills: ["tidy"] }, { "tidy/SKILL.md": "---\r\nhooks:\r\n  Stop: []\r\n---\r\n" }, /declares hooks/],
  [{ skills: ["tidy"] }, { "tidy/SKILL.md": `\ufeff${SKILL}` }, /byte order mark, so Codex ignores it/],
  [{ skills: ["tidy"] }, { "tidy/SKILL.md": "Tidy up." }, /no front matter with a description/],
  [{ prompt: `${CALL} Go.` }, {}, /needs the case to have a skill/],
  [{ prompt: `${CALL} ${CALL}`, skills: ["tidy"] }, {}, /only once/],
  [{ prompt: "/goal It is tidy." }, {}, /nativeGoal/],
  [{ skills: ["tidy"], checks: [{ id: "a", grader: "skill", configuration: { name: "tidi" } }] }, {}, /mean "tidy"/],
  [{}, { "script.json": { steps: [{ shell: "ls", workdri: "a" }] } }, /steps\[0\].*"workdri" is not a known field/],
];

for (const [fields, more, message] of REFUSED) {
  test(`refused before any trial: ${message.source}`, () => {
    const cwd = scratchFolder({ ...files, ...more, "case.json": { id: "a", prompt: "Go.", ...fields } });
    const { status, stderr } = dryRun(cwd, "case.json", "--model-script=script.json");
    assert.equal(status, 64);
    assert.match(stderr, message);
  });
}

test("a skill cannot bring in a file from outside its folder", () => {
  const cwd = scratchFolder({ ...files, "case.json": { id: "a", prompt: "Go.", skills: ["tidy"] } });
  symlinkSync("../case.json", join(cwd, "tidy", "unseen.json"));
  assert.equal(dryRun(cwd, "case.json").status, 0);
  symlinkSync("../script.json", join(cwd, "tidy", "notes.json"));
  assert.match(dryRun(cwd, "case.json").stderr, /notes\.json links out of/);
});

test("a skill's content is part of a run's identity", () => {
  const digestWith = (text) => {
    const cwd = scratchFolder({ "tidy/SKILL.md": text, "case.json": { id: "a", prompt: "Go.", skills: ["tidy"] } });
    const { evidencePath } = JSON.parse(dryRun(cwd, "case.json", "--json").stdout);
    return JSON.parse(readFileSync(evidencePath, "utf8")).cases[0].evaluationDigest;
  };
  assert.equal(digestWith(SKILL), digestWith(SKILL));
  assert.notEqual(digestWith(SKILL), digestWith(`${SKILL}Twice.`));
});

test("a skill's evals.json gives the candidate its files, and the judge its assertions", () => {
  const evals = [
    { id: 1, prompt: "Sort it.", files: ["evals/files/list.txt"], assertions: ["It is sorted.", "It is short."] },
    { id: "b", prompt: "Sort nothing.", expected_output: "A refusal.", extra: true },
  ];
  const cwd = scratchFolder({
    "tidy/SKILL.md": `\ufeff${SKILL.replaceAll("\n", "\r\n")}`,
    "tidy/evals/evals.json": `\ufeff${JSON.stringify({ skill_name: "tidy", evals })}`,
    "tidy/evals/files/list.txt": "pear\napple\n",
    "candidate.mjs": `import { readdirSync } from "node:fs";
      export default { id: "a", model: "a", effort: "a", run: ({ prompt, workspace }) =>
        ({ complete: true, finalMessage: prompt + " " + readdirSync(workspace + "/.agents/skills/tidy") }) };`,
    "judge.mjs": `export default { id: "a", model: "a", effort: "a", run({ prompt }) {
        const { propositions, text } = JSON.parse(prompt.split("\\n").at(-1));
        const checks = propositions.map(({ id, proposition }) => ({ id, verdict: "pass", reason: proposition + text }));
        return { complete: true, finalMessage: JSON.stringify({ checks }) } } };`,
  });
  const args = ["tidy", "--json", "--adapter-module=candidate.mjs", "--semantic-adapter-module=judge.mjs"];
  const { cases } = JSON.parse(efg(["eval", "run", ...args], { cwd }).stdout);
  const [first, second] = cases.map(({ trials }) => trials[0].checks);
  assert.deepEqual(
    cases.map(({ caseId }) => caseId),
    ["tidy-1", "tidy-b"],
  );
  assert.deepEqual(
    [...first, ...second].map(({ id }) => id),
    ["assertion-1", "assertion-2", "expected-output"],
  );
  assert.match(first[0].detail, /It is sorted\..*Input files: evals\/files\/list\.txt SKILL\.md\s+--- File .*pear/s);
  assert.match(second[0].detail, /A refusal\.Sort nothing\. SKILL\.md$/);
});

test("evals.json cannot name a file outside the skill", () => {
  const evals = [{ id: 1, prompt: "Go.", files: ["../script.json"] }];
  const cwd = scratchFolder({ ...files, "tidy/evals/evals.json": { skill_name: "tidy", evals } });
  assert.match(dryRun(cwd, "tidy").stderr, /evals\[0\]: files: .*out of/);
});
