// What a person sees of a run: progress on stderr while it goes, then every trial on stdout.

import { printable } from "../../formats/printable.ts";
import { adviceOf, describeCondition, outcomeOf, reasonsOf, spendingOf } from "../../runner/reports/wording.ts";
import type { RunResult, States, TrialResult } from "../../runner/results/formats.ts";
import type { Progress } from "../../runner/run.ts";
import { print, type Styled, styled } from "../output.ts";

const COLOURS = { passed: "green", failed: "red", not_assessed: "yellow" } as const;

/** Prints on stderr, leaving stdout to the result. */
export function printAside(text: string): void {
  console.error(printable(text));
}

export function warn(message: string): void {
  printAside(`efg: ${message}`);
}

export function printProgress(progress: Progress): void {
  printAside(progressLine(progress));
}

function progressLine(progress: Progress): string {
  if (progress.kind === "run_started") {
    return `Run ${progress.runId}: ${progress.total} ${progress.total === 1 ? "trial" : "trials"}`;
  }
  const name = `${progress.caseId} (${describeCondition(progress.condition)}), trial ${progress.trial}`;
  if (progress.kind === "trial_started") return `  ${name}: started`;
  return `  ${name}: ${outcomeOf(progress.result)} [${progress.finished}/${progress.total}]`;
}

export function printResult(result: RunResult): void {
  for (const one of result.cases) {
    const passes = one.trials.filter((trial) => trial.task.verdict === "passed").length;
    const tally = `, ${passes} of ${one.trialCount} passed`;
    print();
    print(styled("bold", one.caseId), ` (${describeCondition(one.condition)}): `, coloured(one), tally);
    for (const trial of one.trials) printTrial(trial);
  }
  const { execution, grading, task, exitCode, diagnostic } = result;
  const all = `execution ${execution.status}, grading ${grading.status}, task ${task.verdict}; exit ${exitCode}`;
  print();
  if (diagnostic?.code === "internal") print(diagnostic.message);
  print(styled("bold", "Result: "), coloured(result), ` (${all})`);
  print(`Evidence: ${result.evidencePath}`);
}

function printTrial(trial: TrialResult): void {
  const advice = adviceOf(trial);
  print(`  Trial ${trial.trial}: `, coloured(trial), styled("dim", `  ${spendingOf(trial)}`));
  for (const reason of reasonsOf(trial)) print(`    ${reason.replaceAll("\n", "\n      ")}`);
  if (advice !== undefined) print(`    Advice: ${advice}`);
  if (trial.workspacePath !== undefined) print(styled("dim", `    Workspace: ${trial.workspacePath}`));
  print(styled("dim", `    Evidence: ${trial.artifactPath}`));
}

function coloured(outcome: States): Styled {
  return styled(COLOURS[outcome.task.verdict], outcomeOf(outcome));
}
