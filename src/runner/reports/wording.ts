// Figures and trials in words, for every kind of report. What was not measured stays unknown.
import type {
  CaseEvidence,
  Condition,
  Figure,
  Route,
  Spending,
  States,
  TrialEvidence,
  TrialResult,
} from "../results/formats.ts";
import { tokensIn } from "../results/verdicts.ts";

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

/** The three states in a word or two. */
export function outcomeOf({ execution, grading, task }: States): string {
  if (execution.status === "cancelled") return "cancelled";
  if (execution.status === "failed") return "execution failed";
  if (grading.status === "error") return "grading error";
  if (grading.status === "unavailable") return "evidence unavailable";
  if (execution.status === "not_run") return "not run";
  return task.verdict.replace("_", " ");
}

/** Why the trial did not pass, one line for each reason. */
export function reasonsOf({ checks, diagnostic }: TrialResult): string[] {
  const unpassed = checks.filter((check) => check.status !== "passed");
  const lines = unpassed.map(({ id, grader, status, detail }) => `${id} (${grader}) ${status}: ${detail}`);
  // A grader's error is already the detail of its check.
  return diagnostic === undefined || diagnostic.code === "grader" ? lines : [...lines, diagnostic.message];
}

export function spendingOf({ candidateDurationMs, usage }: TrialResult): string {
  const tokens = `tokens in ${amount(usage.inputTokens)}, out ${amount(usage.outputTokens)}`;
  return `time ${duration(candidateDurationMs)}; ${tokens}; cost ${dollars(usage.costUsd)}`;
}

export function adviceOf({ advisory }: TrialResult): string | undefined {
  if (advisory?.status !== "completed") return advisory && `none (${advisory.message})`;
  const { verdict, overallScore, summary } = advisory.assessment;
  return `${verdict}, ${overallScore}/5. ${summary}`;
}

export function describeCondition({ guard, skill }: Condition): string {
  return skill === "with" ? `guard ${guard}` : `guard ${guard}, without skill`;
}

export function describeRoute(route: Route | undefined): string {
  return route === undefined ? "none" : `${route.host}, model ${route.model}, effort ${route.effort}`;
}

/** What is unknown is left out, and the whole is empty if nothing was measured. */
export function describeSpending(spent: Spending): string {
  const { costUsd, isComplete } = spent;
  const tokens = tokensIn(spent);
  const figures = [costUsd !== null && dollars(costUsd), tokens !== null && `${amount(tokens)} tokens`]
    .filter(Boolean)
    .join(", ");
  return figures && !isComplete ? `at least ${figures}` : figures;
}
