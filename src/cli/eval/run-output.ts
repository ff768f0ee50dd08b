// What a person sees of a run: each case, with the story of its first failed trial, then the totals.
import type { Fact } from "../../audit/report/page.ts";
import { endedInError } from "../../runner/queue.ts";
import { BRIEF, storyOf } from "../../runner/reports/story.ts";
import { describeTriggering, triggeringOf } from "../../runner/reports/triggering.ts";
import {
  adviceOf,
  describeCondition,
  describeSpending,
  outcomeOf,
  reasonsOf,
  spendingOf,
} from "../../runner/reports/wording.ts";
import { readRun } from "../../runner/results/folders.ts";
import type { CaseEvidence, RunResult, States, TrialResult } from "../../runner/results/formats.ts";
import { exitCodeOf } from "../../runner/results/verdicts.ts";
import { print, type Styled, styled } from "../output.ts";

const MOST_LISTED = 10;

const COLOURS = { passed: "green", failed: "red", not_assessed: "yellow" } as const;

export function printResult(result: RunResult): void {
  const stored = storedCases(result);
  for (const [index, one] of result.cases.entries()) {
    const passes = one.trials.filter((trial) => trial.task.verdict === "passed").length;
    const checks = one.trials.flatMap((trial) => trial.checks);
    const ofChecks =
      checks.length > one.trials.length
        ? `; ${checks.filter(({ status }) => status === "passed").length} of ${checks.length} checks`
        : "";
    print();
    print(
      styled("bold", one.caseId),
      ` (${describeCondition(one.condition)}): `,
      coloured(one),
      `, ${passes} of ${one.trialCount} passed${ofChecks}`,
    );
    const whole = stored[index];
    const first = whole?.trials.find(wentBadly);
    const listed = one.trialCount <= MOST_LISTED ? one.trials : one.trials.filter(wentBadly);
    for (const trial of listed.slice(0, MOST_LISTED))
      printTrial(trial, whole && first?.trial === trial.trial ? storyOf(first, whole, BRIEF) : undefined);
    if (listed.length > MOST_LISTED) print(`  … and ${listed.length - MOST_LISTED} more that did not pass`);
  }
  printTotals(result);
}

/** Nothing, if the evidence could not be stored. */
function storedCases({ evidencePath, cases }: RunResult): CaseEvidence[] {
  const isWanted = cases.some(({ trials }) => trials.some(wentBadly));
  return isWanted && evidencePath?.endsWith("run.json") ? readRun(evidencePath).cases : [];
}

export function wentBadly(trial: States): boolean {
  return exitCodeOf(trial) !== 0 && trial.execution.status !== "cancelled";
}

function printTotals(result: RunResult): void {
  const { execution, grading, task, exitCode, diagnostic, spent, cases, runId } = result;
  const triggering = triggeringOf(cases);
  const spending = spent && describeSpending(spent);
  print();
  if (diagnostic?.code === "internal" || diagnostic?.code === "limit") print(diagnostic.message);
  if (triggering) print(describeTriggering(triggering));
  if (spending) print(`Spent, with the judge: ${spending}`);
  const all = `execution ${execution.status}, grading ${grading.status}, task ${task.verdict}; exit ${exitCode}`;
  print(styled("bold", "Result: "), coloured(result), ` (${all})`);
  print(`Evidence: ${result.evidencePath}`);
  if (cases.some(({ trials }) => trials.some(wentBadly))) print(`Every failed trial in full: efg eval show ${runId}`);
  const isUnfinished = cases.some(({ trials, trialCount }) => trials.length < trialCount || trials.some(endedInError));
  if (!isUnfinished || exitCode === 0 || execution.status === "not_run") return;
  print(`To finish it: efg eval run --resume ${runId}${diagnostic?.code === "limit" ? ", with a higher cap" : ""}`);
}

/** With its story, or else only the reasons why it did not pass. */
export function printTrial(trial: TrialResult, story?: Fact[]): void {
  const advice = adviceOf(trial);
  const lines = story?.map(([label, text]) =>
    /^\S+ \(.*\)$/.test(label) ? `${label} ${text}` : `${label}:${text.includes("\n") ? "\n" : " "}${text}`,
  );
  print(`  Trial ${trial.trial}: `, coloured(trial), styled("dim", `  ${spendingOf(trial)}`));
  for (const line of lines ?? [...reasonsOf(trial), ...(advice ? [`Advice: ${advice}`] : [])])
    print(`    ${line.replaceAll("\n", "\n      ")}`);
  if (trial.workspacePath !== undefined) print(styled("dim", `    Workspace: ${trial.workspacePath}`));
  print(styled("dim", `    Evidence: ${trial.artifactPath}`));
}

function coloured(outcome: States): Styled {
  return styled(COLOURS[outcome.task.verdict], outcomeOf(outcome));
}
