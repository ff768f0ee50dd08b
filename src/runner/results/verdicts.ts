// From trials to the states of a case and a run, and from those to the exit code.

import { groupBy } from "../../formats/lists.ts";
import type { CaseHeading, Checkpoint, Diagnostic, RunEvidence, Spending, States, TrialEvidence } from "./formats.ts";

export const EXIT = {
  success: 0,
  taskFailed: 1,
  host: 2,
  grader: 3,
  evidenceUnavailable: 4,
  badInput: 64,
  internal: 70,
  interrupted: 130,
  terminated: 143,
} as const;

type Execution = States["execution"]["status"];
type Grading = States["grading"]["status"];
export type TaskVerdict = States["task"]["verdict"];

// Strongest first.
const EXECUTION: Execution[] = ["cancelled", "failed", "completed"];
const GRADING: Grading[] = ["error", "unavailable", "completed"];
const VERDICT: TaskVerdict[] = ["failed", "not_assessed", "passed"];

/** Why a run ended before its last trial, if not through a trial's own fault. */
export interface Interruption {
  exitCode: number;
  diagnostic: Diagnostic;
}

export function states(
  execution: Execution,
  grading: Grading = "not_requested",
  verdict: TaskVerdict = "not_assessed",
) {
  return { execution: { status: execution }, grading: { status: grading }, task: { verdict } } satisfies States;
}

/** Stands for a part of a suite that never ran. */
export const MISSING = states("not_run", "unavailable");

export function combine(parts: States[]): States {
  return states(
    EXECUTION.find((status) => parts.some((part) => part.execution.status === status)) ?? "not_run",
    GRADING.find((status) => parts.some((part) => part.grading.status === status)),
    VERDICT.find((verdict) => parts.some((part) => part.task.verdict === verdict)),
  );
}

/** Null unless every planned trial was assessed: an error is never averaged away. */
export function passRate({ trials, trialCount }: { trials: States[]; trialCount: number }): number | null {
  const count = (verdict: TaskVerdict) => trials.filter((trial) => trial.task.verdict === verdict).length;
  return count("passed") + count("failed") === trialCount ? count("passed") / trialCount : null;
}

export function exitCodeOf({ execution, grading, task }: States): number {
  if (execution.status === "cancelled") return EXIT.interrupted;
  if (execution.status === "failed") return EXIT.host;
  if (grading.status === "error") return EXIT.grader;
  if (grading.status === "unavailable") return EXIT.evidenceUnavailable;
  return task.verdict === "failed" ? EXIT.taskFailed : EXIT.success;
}

export function concludeRun(checkpoint: Checkpoint, trials: TrialEvidence[], interruption?: Interruption): RunEvidence {
  const inOrder = trials.toSorted((a, b) => a.trial - b.trial);
  const byCase = groupBy(inOrder, (trial) => trial.evaluationDigest);
  const cases = checkpoint.cases.map((heading) => concludeCase(heading, byCase.get(heading.evaluationDigest) ?? []));
  const gap = findGap(checkpoint, cases, interruption);
  const overall = combine(gap ? [...cases, MISSING] : cases);
  const exitCode = exitCodeOf(overall);
  const ofTrial = trials.find((trial) => exitCodeOf(trial) === exitCode && trial.diagnostic)?.diagnostic;
  const diagnostic = gap?.code === "limit" ? gap : (ofTrial ?? gap);
  const outcome = { ...overall, exitCode, diagnostic, spent: spendingOn(trials) };
  const run = { ...checkpoint, format: "efg.run-evidence.v1" as const, ...outcome, cases };
  if (interruption === undefined || interruption.diagnostic.code === "limit") return run;
  const stopped = states(interruption.diagnostic.code === "internal" ? "not_run" : "cancelled");
  const halt = <Part extends States>(part: Part) => ({ ...part, ...combine([part, stopped]) });
  const halted = cases.map((one) => (one.trials.length > 0 && one.trials.length < one.trialCount ? halt(one) : one));
  return { ...halt(run), ...interruption, cases: halted };
}

/** What should have run and did not. A run with such a gap must not look green. */
function findGap({ leftOut }: Checkpoint, cases: RunEvidence["cases"], stop?: Interruption): Diagnostic | undefined {
  if (stop?.diagnostic.code === "limit") return stop.diagnostic;
  if (leftOut?.length) return { code: "evidence", message: `Some evals were left out:\n${leftOut.join("\n")}` };
  const isShort = stop === undefined && cases.some(({ trials, trialCount }) => trials.length < trialCount);
  return isShort ? { code: "evidence", message: "Some trials did not run." } : undefined;
}

export function spendingOn(trials: TrialEvidence[]): Spending {
  return addUp(trials.flatMap(usagesOf));
}

/** In and out together. */
export function tokensIn({ inputTokens, outputTokens }: Spending): number | null {
  return inputTokens === null && outputTokens === null ? null : (inputTokens ?? 0) + (outputTokens ?? 0);
}

export function usagesOf({ usage, attempts = [], consultations, candidateDurationMs, regradedFrom }: TrialEvidence) {
  const wasPlayed = regradedFrom === undefined && candidateDurationMs !== null;
  return [...(wasPlayed ? [usage] : []), ...[...attempts, ...consultations].map((one) => one.usage)];
}

/** A figure that nothing measured stays unknown. One that only some parts measured is a lower bound. */
export function addUp(usages: (TrialEvidence["usage"] & { isComplete?: boolean })[]): Spending {
  const sum = (name: keyof TrialEvidence["usage"]) => {
    const known = usages.flatMap((usage) => usage[name] ?? []);
    return known.length === 0 ? null : known.reduce((total, figure) => total + figure);
  };
  const spent = { inputTokens: sum("inputTokens"), outputTokens: sum("outputTokens"), costUsd: sum("costUsd") };
  const isMeasured = (name: keyof typeof spent) =>
    spent[name] === null || usages.every((usage) => usage[name] !== null);
  const isComplete = (["inputTokens", "outputTokens", "costUsd"] as const).every(isMeasured);
  return { ...spent, isComplete: isComplete && usages.every((usage) => usage.isComplete !== false) };
}

function concludeCase(heading: CaseHeading, trials: TrialEvidence[]) {
  const rate = passRate({ trials, trialCount: heading.trialCount });
  const assessed = (rate ?? 0) >= heading.passThreshold ? "passed" : "failed";
  const verdict: TaskVerdict = rate === null ? "not_assessed" : assessed;
  return { ...heading, ...combine(trials), task: { verdict }, trials };
}
