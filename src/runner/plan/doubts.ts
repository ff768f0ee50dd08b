// What is valid in a plan, but cannot measure what its author most likely wants.
import { excerpt } from "../../formats/printable.ts";
import { agentSkills } from "../../hosts/headless/headless-host.ts";
import { SKILL_PLACEHOLDER } from "../cases/bundles.ts";
import type { Case } from "../cases/case-format.ts";
import { ignoredNegations } from "../checks/shell.ts";
import type { Plan } from "./plan.ts";

export function doubtsAbout({ arms, participants, warnings, leftOut }: Plan): string[] {
  const cases = arms.map((arm) => arm.case);
  const { hidesSkills } = participants.candidate?.adapter.skills ?? agentSkills;
  const doubts = [
    ...leftOut.map((fault) => `Left out: ${fault}`),
    ...warnings,
    ...cases.flatMap(idleAssertions),
    ...(hidesSkills ? cases.flatMap(hiddenSkills) : []),
    ...cases
      .filter(({ checks }) => checks.length === 0)
      .map(({ id }) => `Case "${id}" has no checks, so it cannot be assessed.`),
  ];
  if (arms.some(({ condition }) => condition.guard !== "off") && !cases.some((one) => one.hasContract)) {
    doubts.push('No case has a "contract", so nothing shows that the guard ran.');
  }
  if (arms.some(({ condition }) => condition.skill === "without") && !cases.some((one) => one.bundles.length > 0)) {
    doubts.push('No case has "skills" or "plugins", so --skill without removes nothing.');
  }
  return [...new Set(doubts)];
}

function idleAssertions({ id: caseId, checks }: Case): string[] {
  return checks.flatMap(({ id, grader, configuration }) =>
    (grader === "shell" ? ignoredNegations(configuration.run) : []).map(
      (line) =>
        `Case "${caseId}", check "${id}": \`${excerpt(line)}\` cannot fail the check, since \`sh -e\` ignores ` +
        'a command that starts with "!" unless it is the last. Add `|| exit 1` to it.',
    ),
  );
}

/** A skill that the model is never offered makes "with" and "without" the same condition. */
function hiddenSkills({ prompt, followUpPrompt, bundles }: Case): string[] {
  const prompts = `${prompt}\n${followUpPrompt}`;
  return bundles
    .flatMap(({ skills }) => skills)
    .filter(
      ({ name }, index) => !prompts.startsWith(`/${name}`) && !(index === 0 && prompts.includes(SKILL_PLACEHOLDER)),
    )
    .flatMap(({ name, paths, isManual }) => {
      if (isManual)
        return (
          `The skill "${name}" has disable-model-invocation, so it is never offered. ` +
          `Call it with ${SKILL_PLACEHOLDER}.`
        );
      if (paths === undefined) return [];
      const advice = "In an empty workspace it is never offered: give its cases such a file.";
      return (
        `The skill "${name}" has \`paths:\`, ` +
        `so it is offered only once the model touches a file that fits ${excerpt(paths)}. ${advice}`
      );
    });
}
