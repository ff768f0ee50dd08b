// What is recorded about a run: its checkpoint, its result, and the evidence behind that.
import * as z from "zod/mini";
import { Condition } from "../condition.ts";
import { Diagnostic, States, TrialEvidence, TrialResult } from "./trial-format.ts";

const Route = z.object({
  host: z.string(),
  model: z.string(),
  effort: z.string(),
  moduleDigest: z.optional(z.string()),
  details: z.optional(z.record(z.string(), z.unknown())),
});
export type Route = z.infer<typeof Route>;

/** One case under one condition. */
const CaseHeading = z.object({
  caseId: z.string(),
  condition: Condition,
  trialCount: z.int(),
  passThreshold: z.number(),
  evaluationDigest: z.string(),
  /** What that digest is made of. */
  identity: z.record(z.string(), z.union([z.string(), z.number()])),
});
export type CaseHeading = z.infer<typeof CaseHeading>;

const Shard = z.object({ index: z.int(), count: z.int(), suiteDigest: z.string() });
export type Shard = z.infer<typeof Shard>;

const runHeading = {
  runId: z.string(),
  startedAt: z.string(),
  shard: z.optional(Shard),
  routes: z.object({ candidate: z.optional(Route), semantic: z.optional(Route), advisory: z.optional(Route) }),
  configuration: z.record(z.string(), z.unknown()),
};

const outcome = { ...States.shape, exitCode: z.int(), diagnostic: z.optional(Diagnostic) };

/** checkpoint.json: written before the first trial, so that the trials of a killed run can still be read. */
export const Checkpoint = z.object({
  format: z.literal("efg.checkpoint.v1"),
  ...runHeading,
  cases: z.array(CaseHeading),
});
export type Checkpoint = z.infer<typeof Checkpoint>;

const CaseEvidence = z.object({ ...CaseHeading.shape, ...States.shape, trials: z.array(TrialEvidence) });
export type CaseEvidence = z.infer<typeof CaseEvidence>;

/** run.json. */
export const RunEvidence = z.object({
  format: z.literal("efg.run-evidence.v1"),
  ...runHeading,
  ...outcome,
  cases: z.array(CaseEvidence),
});
export type RunEvidence = z.infer<typeof RunEvidence>;

/** result.json, and what `--json` prints. A run that never started has no id and no evidence. */
export const RunResult = z.object({
  format: z.literal("efg.cli-result.v1"),
  runId: z.nullable(z.string()),
  ...outcome,
  evidencePath: z.nullable(z.string()),
  cases: z.array(
    z.object({ ...z.omit(CaseHeading, { identity: true }).shape, ...States.shape, trials: z.array(TrialResult) }),
  ),
});
export type RunResult = z.infer<typeof RunResult>;
