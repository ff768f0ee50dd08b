// From trials to the states of a case and a run, and from those to the exit code.
import type { CaseHeading, Checkpoint, Diagnostic, RunEvidence, States, TrialEvidence } from "./formats.ts";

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
export type Verdict = States["task"]["verdict"];

// Strongest first.
const EXECUTION: Execution[] = ["cancelled", "failed", "completed"];
const GRADING: Grading[] = ["error", "unavailable", "completed"];
const VERDICT: Verdict[] = ["failed", "not_assessed", "passed"];

/** Why a run ended before its last trial, if not through a trial's own fault. */
export interface Interruption {
  exitCode: number;
  diagnostic: Diagnostic;
}

export function states(execution: Execution, grading: Grading = "not_requested", verdict: Verdict = "not_assessed") {
  return { execution: { status: execution }, grading: { status: grading }, task: { verdict } } satisfies States;
}

export function combine(parts: States[]): States {
  return states(
    EXECUTION.find((status) => parts.some((part) => part.execution.status === status)) ?? "not_run",
    GRADING.find((status) => parts.some((part) => part.grading.status === status)),
    VERDICT.find((verdict) => parts.some((part) => part.task.verdict === verdict)),
  );
}

/** Null unless every planned trial was assessed: an error is never averaged away. */
export function passRate({ trials, trialCount }: { trials: States[]; trialCount: number }): number | null {
  const count = (verdict: Verdict) => trials.filter((trial) => trial.task.verdict === verdict).length;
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
  const byCase = new Map(checkpoint.cases.map((heading) => [heading.evaluationDigest, [] as TrialEvidence[]]));
  for (const trial of trials.toSorted((a, b) => a.trial - b.trial)) byCase.get(trial.evaluationDigest)?.push(trial);
  const cases = checkpoint.cases.map((heading) => concludeCase(heading, byCase.get(heading.evaluationDigest) ?? []));
  const overall = combine(cases);
  const exitCode = exitCodeOf(overall);
  const diagnostic = trials.find((trial) => exitCodeOf(trial) === exitCode && trial.diagnostic)?.diagnostic;
  const run = { ...checkpoint, format: "efg.run-evidence.v1" as const, ...overall, exitCode, diagnostic, cases };
  if (interruption === undefined) return run;
  const stopped = states(interruption.diagnostic.code === "internal" ? "not_run" : "cancelled");
  const halt = <Part extends States>(part: Part) => ({ ...part, ...combine([part, stopped]) });
  const halted = cases.map((one) => (one.trials.length > 0 && one.trials.length < one.trialCount ? halt(one) : one));
  return { ...halt(run), ...interruption, cases: halted };
}

function concludeCase(heading: CaseHeading, trials: TrialEvidence[]) {
  const rate = passRate({ trials, trialCount: heading.trialCount });
  const assessed = (rate ?? 0) >= heading.passThreshold ? "passed" : "failed";
  const verdict: Verdict = rate === null ? "not_assessed" : assessed;
  return { ...heading, ...combine(trials), task: { verdict }, trials };
}
