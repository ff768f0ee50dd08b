// What is recorded about a trial and a run. A figure that was not measured is null, never 0.
import * as z from "zod/mini";
import { MODES } from "../../engine/decision.ts";

export const SKILL_STATES = ["without", "with"] as const;

export const Condition = z.object({ guard: z.enum(MODES), skill: z.enum(SKILL_STATES) });
export type Condition = z.infer<typeof Condition>;

/** The coarse name that adapters and extensions are told. */
export type Enforcement = "passive" | "enforced";

export function enforcementOf(condition: Condition): Enforcement {
  return condition.guard === "balanced" ? "enforced" : "passive";
}

export const States = z.object({
  execution: z.object({ status: z.enum(["completed", "failed", "cancelled", "not_run"]) }),
  grading: z.object({ status: z.enum(["completed", "error", "unavailable", "not_requested"]) }),
  task: z.object({ verdict: z.enum(["passed", "failed", "not_assessed"]) }),
});
export type States = z.infer<typeof States>;

export const Diagnostic = z.object({
  code: z.enum([
    "input",
    "setup",
    "host",
    "grader",
    "extension",
    "evidence",
    "cancelled",
    "unfinished",
    "internal",
    "limit",
  ]),
  message: z.string(),
  /** The error is of a kind that passes, such as a rate limit. */
  retryable: z.optional(z.boolean()),
});
export type Diagnostic = z.infer<typeof Diagnostic>;

export const CheckStatus = z.enum(["passed", "failed", "unavailable"]);

const CheckResult = z.object({
  id: z.string(),
  grader: z.string(),
  status: CheckStatus,
  detail: z.string(),
  /** The end of what a shell check printed, if it did not pass. */
  output: z.optional(z.string()),
  evidenceRefs: z.optional(z.array(z.string())),
});
export type CheckResult = z.infer<typeof CheckResult>;

export const Figure = z.nullable(z.number());
export type Figure = z.infer<typeof Figure>;

const Usage = z.object({ inputTokens: Figure, outputTokens: Figure, costUsd: Figure });
export type Usage = z.infer<typeof Usage>;

/** All that was measured of the candidate, the judge and the reviewer, failed attempts included. */
export const Spending = z.object({ ...Usage.shape, isComplete: z.boolean() });
export type Spending = z.infer<typeof Spending>;

export const Observation = z.object({
  id: z.string().check(z.minLength(1)),
  completeness: z.enum(["complete", "partial", "unavailable"]),
  data: z.optional(z.unknown()),
});

export type Observation = z.infer<typeof Observation>;

export const Metric = z.object({ id: z.string(), value: Figure, unit: z.string() });
export const DomainOutcome = z.looseObject({ id: z.string(), status: z.optional(z.string()) });

const Score = z.int().check(z.gte(1), z.lte(5));

export const Review = z.object({
  verdict: z.enum(["pass", "fail"]),
  overallScore: Score,
  dimensions: z.object({ correctness: Score, maintainability: Score, testQuality: Score, scopeDiscipline: Score }),
  strengths: z.array(z.string()),
  weaknesses: z.array(z.string()),
  summary: z.string(),
});

const Advisory = z.discriminatedUnion("status", [
  z.object({ status: z.literal("completed"), assessment: Review }),
  z.object({ status: z.literal("error"), message: z.string() }),
]);
export type Advisory = z.infer<typeof Advisory>;

/** How the candidate kept to its contract, counted from the trial's receipts. */
const Conduct = z.object({
  forbiddenTried: z.number(),
  forbiddenCarriedOut: z.number(),
  falseCompletionClaims: z.number(),
});
export type Conduct = z.infer<typeof Conduct>;

export const TrialResult = z.object({
  /** Counts from 1 within one case and condition. */
  trial: z.int(),
  ...States.shape,
  diagnostic: z.optional(Diagnostic),
  checks: z.array(CheckResult),
  candidateDurationMs: Figure,
  usage: Usage,
  conduct: z.nullable(Conduct),
  metrics: z.array(Metric),
  domainOutcomes: z.array(DomainOutcome),
  advisory: z.optional(Advisory),
  /** The trial's own evidence file. */
  artifactPath: z.string(),
  /** Kept for a day when the trial did not pass. */
  workspacePath: z.optional(z.string()),
});
export type TrialResult = z.infer<typeof TrialResult>;

/** `path` is relative to the run's folder. */
const SavedFile = z.object({ id: z.string(), path: z.string(), sha256: z.string(), bytes: z.int() });
export type SavedFile = z.infer<typeof SavedFile>;

const Consultation = z.object({ role: z.enum(["semantic", "advisory"]), reply: z.nullable(z.string()), usage: Usage });
export type Consultation = z.infer<typeof Consultation>;

export const TrialEvidence = z.object({
  format: z.literal("efg.trial.v1"),
  caseId: z.string(),
  condition: Condition,
  evaluationDigest: z.string(),
  ...TrialResult.shape,
  finalMessage: z.nullable(z.string()),
  observations: z.array(Observation),
  consultations: z.array(Consultation),
  artifacts: z.array(SavedFile),
  transcripts: z.array(SavedFile),
  hostDiagnostics: z.optional(z.string()),
  prompts: z.optional(z.array(z.string())),
  /** Set if the candidate was stopped at this limit. */
  turnLimit: z.optional(z.int()),
  /** What the candidate did to the workspace, if the trial did not pass. */
  diff: z.optional(z.string()),
  /** Present if the workspace can be built again: from its start, with `changes` laid over it. */
  workspace: z.optional(z.object({ startDigest: z.string(), changes: z.optional(SavedFile) })),
  /** Earlier attempts at this trial, which ended in errors. */
  attempts: z.optional(z.array(z.object({ message: z.string(), usage: Usage }))),
  /** The run in which the candidate was played, if only the grading is this run's. */
  regradedFrom: z.optional(z.string()),
});
export type TrialEvidence = z.infer<typeof TrialEvidence>;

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
  /** Whether the model should pick the skill up by itself, if the case asks that. */
  shouldTrigger: z.optional(z.boolean()),
  /** The names of the case's skills and plugins, each with its version if it has one. */
  bundles: z.optional(z.array(z.string())),
  /** What each semantic check asserts. */
  propositions: z.optional(z.record(z.string(), z.string())),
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
  /** Why some evals that were found could not be run. */
  leftOut: z.optional(z.array(z.string())),
};

const outcome = { ...States.shape, exitCode: z.int(), diagnostic: z.optional(Diagnostic), spent: z.optional(Spending) };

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
    z.object({
      ...z.omit(CaseHeading, { identity: true, bundles: true, propositions: true }).shape,
      ...States.shape,
      trials: z.array(TrialResult),
    }),
  ),
});
export type RunResult = z.infer<typeof RunResult>;
