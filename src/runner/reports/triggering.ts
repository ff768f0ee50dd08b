// How well a skill is picked up: precision and recall over the cases that say whether it should be.
import * as z from "zod/mini";
import { type CaseHeading, Figure, type TrialResult } from "../results/formats.ts";
import { percent } from "./wording.ts";

export const Triggering = z.object({
  /** Trials, by whether the skill should have fired and whether it did. */
  rightlyFired: z.int(),
  wronglyFired: z.int(),
  missed: z.int(),
  rightlyQuiet: z.int(),
  precision: Figure,
  recall: Figure,
});
export type Triggering = z.infer<typeof Triggering>;

type Asked = Pick<CaseHeading, "shouldTrigger"> & { trials: TrialResult[] };

/** Undefined if no trial answered that question. */
export function triggeringOf(cases: Asked[]): Triggering | undefined {
  const count = (should: boolean, status: string) =>
    cases
      .filter(({ shouldTrigger }) => shouldTrigger === should)
      .flatMap(({ trials }) => trials)
      .filter(({ checks }) => checks.find(({ grader }) => grader === "skill")?.status === status).length;
  const [rightlyFired, missed] = [count(true, "passed"), count(true, "failed")];
  const [rightlyQuiet, wronglyFired] = [count(false, "passed"), count(false, "failed")];
  if (rightlyFired + missed + rightlyQuiet + wronglyFired === 0) return undefined;
  const share = (others: number) => (rightlyFired + others === 0 ? null : rightlyFired / (rightlyFired + others));
  return { rightlyFired, wronglyFired, missed, rightlyQuiet, precision: share(wronglyFired), recall: share(missed) };
}

export function describeTriggering({ rightlyFired, wronglyFired, missed, precision, recall }: Triggering): string {
  return (
    `Triggering: precision ${percent(precision)} ` +
    `(${rightlyFired} of ${rightlyFired + wronglyFired} firings were wanted), ` +
    `recall ${percent(recall)} (fired in ${rightlyFired} of ${rightlyFired + missed} trials that wanted it).`
  );
}
