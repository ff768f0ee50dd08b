// A trial in words, for every kind of report.
import type { States, TrialResult } from "../results/trial-format.ts";
import { amount, dollars, duration } from "./figures.ts";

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
