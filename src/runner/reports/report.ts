// Joins runs, or the shards of one, into a report with a row for each case and condition.

import * as z from "zod/mini";
import { groupBy, sum } from "../../formats/lists.ts";
import { prunedTranscripts, type StoredRun } from "../results/folders.ts";
import {
  type CaseEvidence,
  Condition,
  DomainOutcome,
  Figure,
  RunEvidence,
  Spending,
  States,
} from "../results/formats.ts";
import { combine, EXIT, exitCodeOf, MISSING, passRate, spendingOn, type TaskVerdict } from "../results/verdicts.ts";
import * as markdown from "./markdown.ts";
import { describeTriggering, Triggering, triggeringOf } from "./triggering.ts";
import {
  amount,
  describeCondition,
  describeRoute,
  describeSpending,
  dollars,
  duration,
  outcomeOf,
  percent,
  reasonsOf,
  total,
} from "./wording.ts";

const Row = z.object({
  runId: z.string(),
  caseId: z.string(),
  conditions: Condition,
  ...States.shape,
  exitCode: z.int(),
  trialCount: z.int(),
  finishedTrials: z.int(),
  taskPassRate: Figure,
  /** Over the trials that finished. */
  checks: z.object({ passed: z.int(), failed: z.int(), unavailable: z.int() }),
  transcripts: z.object({ kept: z.int(), pruned: z.int() }),
  candidateDurationMs: Figure,
  inputTokens: Figure,
  outputTokens: Figure,
  costUsd: Figure,
  evaluationDigest: z.string(),
  routes: RunEvidence.shape.routes,
  domainOutcomes: z.array(DomainOutcome),
  /** Why trials did not pass. */
  reasons: z.array(z.string()),
});
export type Row = z.infer<typeof Row>;

export const Report = z.object({
  format: z.literal("efg.report.v1"),
  ...States.shape,
  exitCode: z.int(),
  totals: z.object({ passed: z.int(), failed: z.int(), not_assessed: z.int() }),
  spent: Spending,
  triggering: z.optional(Triggering),
  notes: z.array(z.string()),
  rows: z.array(Row),
});
export type Report = z.infer<typeof Report>;

export function buildReport(runs: StoredRun[]): Report {
  const rows = runs.flatMap((run) => {
    const pruned = prunedTranscripts(run.folder);
    return run.cases.map((one) => rowOf(run, one, pruned));
  });
  const cases = runs.flatMap((run) => run.cases);
  const pruned = sum(rows.map((row) => row.transcripts.pruned));
  const count = (verdict: TaskVerdict) => rows.filter((row) => row.task.verdict === verdict).length;
  const gaps = missingShards(runs);
  // A shard that got no case has no verdict to contribute; one that is missing must not be taken for passed.
  const overall = combine([...runs.filter((run) => run.cases.length > 0), ...gaps.map(() => MISSING)]);
  return {
    format: "efg.report.v1",
    ...overall,
    exitCode: Math.max(...runs.map(({ exitCode }) => (exitCode >= EXIT.internal ? exitCode : 0)), exitCodeOf(overall)),
    totals: { passed: count("passed"), failed: count("failed"), not_assessed: count("not_assessed") },
    spent: spendingOn(cases.flatMap(({ trials }) => trials)),
    triggering: triggeringOf(cases),
    notes: [...gaps, ...caveatsOf(runs), ...(pruned > 0 ? [`Transcripts that have been pruned: ${pruned}.`] : [])],
    rows,
  };
}

function rowOf({ runId, routes }: RunEvidence, one: CaseEvidence, pruned: Set<string>): Row {
  const { caseId, condition, execution, grading, task, trialCount, trials, evaluationDigest } = one;
  const count = (wanted: string) =>
    trials.flatMap(({ checks }) => checks).filter(({ status }) => status === wanted).length;
  const transcripts = trials.flatMap((trial) => trial.transcripts);
  const kept = transcripts.filter(({ path }) => !pruned.has(path)).length;
  return {
    runId,
    caseId,
    conditions: condition,
    execution,
    grading,
    task,
    exitCode: exitCodeOf(one),
    trialCount,
    finishedTrials: trials.length,
    taskPassRate: passRate(one),
    checks: { passed: count("passed"), failed: count("failed"), unavailable: count("unavailable") },
    transcripts: { kept, pruned: transcripts.length - kept },
    candidateDurationMs: total(one, (trial) => trial.candidateDurationMs),
    inputTokens: total(one, ({ usage }) => usage.inputTokens),
    outputTokens: total(one, ({ usage }) => usage.outputTokens),
    costUsd: total(one, ({ usage }) => usage.costUsd),
    evaluationDigest,
    routes,
    domainOutcomes: trials.flatMap(({ trial, domainOutcomes }) => domainOutcomes.map((found) => ({ ...found, trial }))),
    reasons: trials.flatMap((trial) => reasonsOf(trial).map((reason) => `Trial ${trial.trial}: ${reason}`)),
  };
}

export function missingShards(runs: RunEvidence[]): string[] {
  const shards = runs.flatMap(({ shard }) => shard ?? []);
  const suites = groupBy(shards, ({ suiteDigest, count }) => `${suiteDigest}/${count}`);
  return [...suites.values()].flatMap((present) => {
    const count = present[0]?.count ?? 0;
    const all = Array.from({ length: count }, (_, position) => position + 1);
    const missing = all.filter((index) => !present.some((shard) => shard.index === index));
    return missing.map(
      (index) => `Shard ${index}/${count} is missing, or had other cases, conditions or another candidate.`,
    );
  });
}

export function caveatsOf(runs: RunEvidence[]): string[] {
  const stopped = runs.flatMap(({ runId, diagnostic }) =>
    diagnostic && ["unfinished", "cancelled", "internal", "limit"].includes(diagnostic.code)
      ? [`Run ${runId}: ${diagnostic.message}`]
      : [],
  );
  const leftOut = new Set(runs.flatMap((run) => run.leftOut ?? []).map((fault) => `Left out: ${fault}`));
  const isScripted = runs.some(({ routes }) => routes.candidate?.details?.scripted);
  const scripted = "The model was scripted. This shows that the mechanism works, not how a model behaves.";
  return [...stopped, ...leftOut, ...(isScripted ? [scripted] : [])];
}

const COLUMNS: Record<string, (row: Row) => string> = {
  Case: (row) => row.caseId,
  Condition: (row) => describeCondition(row.conditions),
  Execution: (row) => row.execution.status,
  Grading: (row) => row.grading.status,
  Task: (row) => row.task.verdict,
  Exit: (row) => String(row.exitCode),
  Trials: (row) => `${row.finishedTrials}/${row.trialCount}`,
  "Pass rate": (row) => percent(row.taskPassRate),
  "Checks passed": ({ checks }) => `${checks.passed}/${checks.passed + checks.failed + checks.unavailable}`,
  Time: (row) => duration(row.candidateDurationMs),
  "Tokens in": (row) => amount(row.inputTokens),
  "Tokens out": (row) => amount(row.outputTokens),
  Cost: (row) => dollars(row.costUsd),
  Identity: (row) => row.evaluationDigest.slice(0, 12),
};

export function reportAsMarkdown(report: Report): string {
  const { rows, totals, notes, spent, triggering } = report;
  const spending = describeSpending(spent);
  const cells = rows.map((row) => Object.values(COLUMNS).map((cell) => cell(row)));
  return markdown.document([
    `# Evaluation report: ${outcomeOf(report)}`,
    `${totals.passed} passed, ${totals.failed} failed, ${totals.not_assessed} not assessed.`,
    triggering ? describeTriggering(triggering) : "",
    spending && `Spent, with the judge: ${spending}.`,
    markdown.list(notes),
    markdown.table({ columns: Object.keys(COLUMNS), rows: cells }),
    markdown.list([...new Set(rows.map(describeRun))]),
    ...rows.flatMap(details),
  ]);
}

function describeRun({ runId, routes }: Row): string {
  const parts = Object.entries(routes).map(([part, route]) => `${part}: ${describeRoute(route)}`);
  return [`Run ${runId}`, ...parts].join("; ");
}

function details({ caseId, conditions, reasons, domainOutcomes }: Row): string[] {
  const outcomes = domainOutcomes.map(({ trial, id, status }) => `Trial ${trial}: outcome ${id}: ${status ?? "noted"}`);
  const lines = [...reasons, ...outcomes];
  if (lines.length === 0) return [];
  return [`## ${markdown.text(caseId)} (${describeCondition(conditions)})`, markdown.list(lines)];
}
