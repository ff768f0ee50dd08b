// What is valid in a plan, but cannot measure what its author most likely wants.
import { excerpt } from "../../formats/printable.ts";
import type { Case } from "../cases/case-format.ts";
import { ignoredNegations } from "../checks/shell.ts";
import type { Plan } from "./plan.ts";

export function doubtsAbout({ arms }: Plan): string[] {
  const doubts = arms.flatMap(({ case: one }) => idleAssertions(one));
  if (arms.some(({ condition }) => condition.guard !== "off") && !arms.some((arm) => arm.case.hasContract)) {
    doubts.push('No case has a "contract", so nothing shows that the guard ran.');
  }
  if (arms.some(({ condition }) => condition.skill === "without") && !arms.some((arm) => arm.case.bundles.length > 0)) {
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
