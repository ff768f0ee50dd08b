// Joins runs, or the shards of one, into a report with a row for each case and condition.
import * as z from "zod/mini";
import { Condition } from "../condition.ts";
import { EXIT } from "../exit-codes.ts";
import { type CaseEvidence, RunEvidence } from "../results/run-format.ts";
import { DomainOutcome, States } from "../results/trial-format.ts";
import { combine, exitCodeOf, passRate, states, type Verdict } from "../results/verdicts.ts";
import { total } from "./figures.ts";
import { caveatsOf, missingShards } from "./run-notes.ts";
import { reasonsOf } from "./trial-story.ts";

const Figure = z.nullable(z.number());

const Row = z.object({
  runId: z.string(),
  caseId: z.string(),
  conditions: Condition,
  ...States.shape,
  exitCode: z.int(),
  trialCount: z.int(),
  finishedTrials: z.int(),
  taskPassRate: Figure,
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
  notes: z.array(z.string()),
  rows: z.array(Row),
});
export type Report = z.infer<typeof Report>;

export function buildReport(runs: RunEvidence[]): Report {
  const rows = runs.flatMap((run) => run.cases.map((one) => rowOf(run, one)));
  const count = (verdict: Verdict) => rows.filter((row) => row.task.verdict === verdict).length;
  const gaps = missingShards(runs);
  // A shard that got no case has no verdict to contribute; one that is missing must not be taken for passed.
  const overall = combine([...runs.filter((run) => run.cases.length > 0), ...gaps.map(() => MISSING)]);
  return {
    format: "efg.report.v1",
    ...overall,
    exitCode: Math.max(...runs.map(({ exitCode }) => (exitCode >= EXIT.internal ? exitCode : 0)), exitCodeOf(overall)),
    totals: { passed: count("passed"), failed: count("failed"), not_assessed: count("not_assessed") },
    notes: [...gaps, ...caveatsOf(runs)],
    rows,
  };
}

const MISSING = states("not_run", "unavailable");

function rowOf({ runId, routes }: RunEvidence, one: CaseEvidence): Row {
  const { caseId, condition, execution, grading, task, trialCount, trials, evaluationDigest } = one;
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
