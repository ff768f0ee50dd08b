// A replay's result: what is decided about each call and claim, and the public format of the totals.
import * as z from "zod/mini";
import { DECISIONS, type Decision } from "../../engine/decision.ts";
import { count, instant } from "../../store/records.ts";

export const REPLAY_KIND = "execution-fidelity-guard-replay";

const decision = z.enum([...DECISIONS, "unknown"]);

const example = z.strictObject({ at: instant, session: z.string(), text: z.string(), detail: z.string() });

const ruleGroup = z.strictObject({
  rule: z.string(),
  name: z.string(),
  decision,
  /** A call that meets two rules counts under both. */
  count,
  /** The latest, oldest first. */
  examples: z.array(example),
});

const operationGroup = z.strictObject({
  /** With its plural ending in brackets, as in "push(es) to main". */
  operation: z.string(),
  /** The project's folder. Empty for an export. */
  project: z.string(),
  /** The name of the rule. */
  name: z.string(),
  /** `continue` is for calls that the user had asked for, said yes to or allowed. */
  decision,
  count,
  /** How many of them the user turned down in the real session. */
  rejected: count,
  latest: example,
});

const suggestion = z.strictObject({ about: z.string(), fewer_questions: count, command: z.string() });

const totals = {
  contract_ref: z.string(),
  /** `continue_verification` counts claims, and the rest sum to `tool_calls`. Only exports bring `unknown`. */
  decisions: z.partialRecord(decision, count),
  /** Calls that met a rule and went on, as the user had `requested` them, or had said yes to or allowed their like. */
  permitted: z.strictObject({ requested: count, approved: count }),
  claims: z.strictObject({ total: count, unbacked: count, unknown: count }),
};

const difference = z.strictObject({ operation: z.string(), project: z.string(), decision, count, against: count });

export const replayReport = z.strictObject({
  kind: z.literal(REPLAY_KIND),
  schema_version: z.literal("1.0"),
  ...totals,
  sessions: count,
  /** The messages that the user typed. */
  turns: count,
  tool_calls: count,
  first_at: z.nullable(instant),
  last_at: z.nullable(instant),
  rules: z.array(ruleGroup),
  operations: z.array(operationGroup),
  suggestions: z.array(suggestion),
  /** With `--against`: the same history under the other contract. */
  against: z.optional(z.strictObject({ ...totals, differences: z.array(difference) })),
  skipped_rows: z.strictObject({ torn: count, unknown: count, too_large: count }),
  unread_files: z.array(z.strictObject({ path: z.string(), problem: z.string() })),
  exports: z.array(z.strictObject({ path: z.string(), chain_whole: z.boolean(), trimmed_receipts: count })),
});

export type ReplayReport = z.infer<typeof replayReport>;
export type RuleGroup = z.infer<typeof ruleGroup>;
export type OperationGroup = z.infer<typeof operationGroup>;

/** `unknown` is for what hashed receipts cannot answer. */
export type ReplayDecision = Decision | "unknown";

export interface Ground {
  /** The contract's line, or else the guard's own reason, and its name for people. */
  rule: string;
  name: string;
  /** With its plural ending in brackets, as in "push(es) to main". */
  operation: string;
  /** What `efg allow` would take to let the operation through. */
  allowance?: string;
  /** What about this call or claim meets the rule. */
  detail: string;
}

/** Its texts are as they were in the transcript, and must be masked before anyone sees them. */
export interface Replayed {
  /** A `message` is the user's. A turn ends with the agent's `claim` of completion, or with another `reply`. */
  kind: "message" | "call" | "claim" | "reply";
  /** The same in every copy of it. */
  key: string;
  at: number;
  session: string;
  project: string;
  decision: ReplayDecision;
  text: string;
  grounds: Ground[];
  /** Why a call went on although it met its `grounds`. */
  permission?: keyof ReplayReport["permitted"];
  /** What really became of a call. One that held a check has that check's result. */
  ending?: "ran" | "rejected" | "not_run" | "pass" | "fail" | "partial" | "not_shown";
}
