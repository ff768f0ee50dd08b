import assert from "node:assert/strict";
import { test } from "node:test";
import { gradeSkill, skillObservation } from "../../../src/runner/checks/skill.ts";

const FIRST = 'Begin every answer with the word "Behold".';
const SECOND = "End every answer with a question mark.";
const SAMPLE = "from pathlib import Path";
const BODY = `# Style\n\n${FIRST}\n~~~py\n${SAMPLE}\n~~~\n${SECOND}\n`;
const skill = (name, body) => ({ kind: "skill", name, skills: [{ name, body, folderName: name }] });

// What was seen, the exposure, and what the checks "fired" and "did not fire" then say.
const ROWS = [
  ["the host gave it", { dispatchedSkills: ["/w/.claude/skills/style"] }, "full", "passed failed"],
  ["a plugin's skill of that name", { dispatchedSkills: ["/p/kit/skills/style"] }, "none", "failed passed"],
  ["it was read", { toolOutput: BODY }, "full", "passed failed"],
  ["it was read with line numbers", { toolOutput: BODY.replace(/^/gm, "7\t") }, "full", "passed failed"],
  ["it was read from code", { toolOutput: JSON.stringify({ output: BODY }) }, "full", "passed failed"],
  ["it was read, and there are gaps", { toolOutput: BODY, isComplete: false }, "full", "passed failed"],
  ["one line", { toolOutput: FIRST }, "partial", "failed failed"],
  ["one line, and there are gaps", { toolOutput: FIRST, isComplete: false }, "partial", "unavailable failed"],
  ["only a common heading", { toolOutput: "# Style" }, "none", "failed passed"],
  ["only a line of a code sample", { toolOutput: SAMPLE }, "none", "failed passed"],
  ["the line after a code sample", { toolOutput: SECOND }, "partial", "failed failed"],
  ["nothing", {}, "none", "failed passed"],
  ["nothing, and there are gaps", { isComplete: false }, "unknown", "unavailable unavailable"],
  ["its text, which another has too", { toolOutput: BODY, other: BODY }, "ambiguous", "unavailable unavailable"],
  [
    "another skill, which shares a line",
    { toolOutput: `${FIRST}\nNo more.`, other: `${FIRST}\nNo more.` },
    "none",
    "failed passed",
  ],
];

for (const [title, { other = "Unrelated.", ...seen }, exposure, statuses] of ROWS) {
  test(`${title}: ${exposure}`, () => {
    const record = { isComplete: true, dispatchedSkills: [], toolOutput: "", transcripts: [{}], ...seen };
    const observation = skillObservation({ bundles: [skill("style", BODY), skill("other", other)] }, record);
    assert.equal(observation.data.skills[0].exposure, exposure);
    const graded = [true, false].map((fired) => gradeSkill({ name: "style", fired }, [observation]).status);
    assert.equal(graded.join(" "), statuses);
  });
}

test("an adapter that says nothing of skills proves nothing", () => {
  assert.equal(gradeSkill({ name: "style", fired: false }, []).status, "unavailable");
});
