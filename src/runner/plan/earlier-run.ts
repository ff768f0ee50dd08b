// Ties a plan to the stored run that it resumes, or whose trials it grades again.
import { UserError } from "../../formats/user-error.ts";
import type { StoredRun } from "../results/folders.ts";
import type { CaseEvidence, CaseHeading } from "../results/formats.ts";
import type { StoredTrial } from "../trial/trial.ts";
import { evaluationDigestOf, MEANINGS } from "./identity.ts";
import type { Arm, Plan, Slot } from "./plan.ts";

/** The parts of an identity that grading again may change. The others say how the stored trials came about. */
const OF_GRADING = ["checks", "judge", "passThreshold", "extension"];

/** What stored trials cannot be graded without. */
const OF_THE_TASK = ["case", "fixture", "trialCount"];

export function continuing(plan: Plan, earlier: StoredRun): Plan {
  if (plan.settings.regrade) return { ...plan, arms: plan.arms.map((arm) => regraded(arm, earlier)) };
  if ((earlier.configuration.settings as Plan["settings"]).regrade) {
    throw new UserError(`Run ${earlier.runId} only graded another run again. Repeat --regrade on that one.`);
  }
  const order = (headings: CaseHeading[]) => headings.map(keyOf).join("\n");
  if (order(plan.arms.map(({ heading }) => heading)) !== order(earlier.cases)) {
    throw new UserError(`Run ${earlier.runId} cannot be resumed: it had other cases or conditions.`);
  }
  for (const arm of plan.arms) refuseChanges(arm, earlier, "resumed", Object.keys(arm.heading.identity));
  return plan;
}

function regraded(arm: Arm, earlier: StoredRun): Arm {
  const { identity, bundles } = refuseChanges(arm, earlier, "graded again", OF_THE_TASK);
  const now = {
    ...identity,
    ...Object.fromEntries(OF_GRADING.map((part) => [part, arm.heading.identity[part] ?? ""])),
  };
  return { ...arm, heading: { ...arm.heading, bundles, identity: now, evaluationDigest: evaluationDigestOf(now) } };
}

function refuseChanges({ heading }: Arm, earlier: StoredRun, verb: string, parts: string[]): CaseEvidence {
  const refusal = `Run ${earlier.runId} cannot be ${verb}`;
  const stored = earlier.cases.find((one) => keyOf(one) === keyOf(heading));
  if (stored === undefined)
    throw new UserError(`${refusal}: it lacks "${heading.caseId}" under this condition. Choose with --case-id.`);
  const changed = parts.filter((part) => stored.identity[part] !== heading.identity[part]);
  if (changed.length === 0) return stored;
  const what = changed.map((part) => MEANINGS[part] ?? part).join("; ");
  const advice = changed.every((part) => OF_GRADING.includes(part)) ? " --regrade grades its trials anew." : "";
  throw new UserError(`${refusal}, since this has changed for "${heading.caseId}": ${what}.${advice}`);
}

function keyOf({ caseId, condition }: CaseHeading): string {
  return JSON.stringify([caseId, condition.guard, condition.skill]);
}

export function storedTrial(
  { cases, folder }: StoredRun,
  { arm, number }: Pick<Slot, "arm" | "number">,
): StoredTrial | undefined {
  const stored = cases.find((one) => one.caseId === arm.heading.caseId && keyOf(one) === keyOf(arm.heading));
  const evidence = stored?.trials.find(({ trial }) => trial === number);
  return evidence && { evidence, folder };
}
