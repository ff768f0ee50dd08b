// How figures are added up and written. What was not measured stays unknown.
import type { CaseEvidence } from "../results/run-format.ts";
import type { TrialEvidence } from "../results/trial-format.ts";

type Figure = number | null;

export type Measure = (trial: TrialEvidence) => Figure;

/** A total needs every planned trial: one that skipped the unknown or unfinished would look better than the truth. */
export function total({ trials, trialCount }: Pick<CaseEvidence, "trials" | "trialCount">, measure: Measure): Figure {
  if (trials.length < trialCount) return null;
  return trials.map(measure).reduce((sum, figure) => (sum === null || figure === null ? null : sum + figure), 0);
}

function unlessUnknown(write: (figure: number) => string): (figure: Figure) => string {
  return (figure) => (figure === null ? "unknown" : write(figure));
}

export const duration = unlessUnknown((ms) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`));
export const amount = unlessUnknown((count) => count.toLocaleString("en-US", { maximumFractionDigits: 2 }));
export const dollars = unlessUnknown((usd) => `$${usd.toFixed(4)}`);
export const percent = unlessUnknown((rate) => `${Number((rate * 100).toFixed(1))}%`);

/** A difference between two rates, in percentage points and with its sign. */
export function points(difference: number): string {
  return (difference * 100).toLocaleString("en-US", { maximumFractionDigits: 1, signDisplay: "exceptZero" });
}
