// A replay's result: what is decided about each call and claim, and the public format of the totals.
import * as z from "zod/mini";
import { DECISIONS, type Decision } from "../../engine/decision.ts";
import { count, instant } from "../../store/records.ts";

export const REPLAY_KIND = "execution-fidelity-guard-replay";

const decision = z.enum([...DECISIONS, "unknown"]);

const example = z.strictObject({ at: instant, session: z.string(), text: z.string(), detail: z.string() });

const ruleGroup = z.strictObject({
  rule: z.string(),
  decision,
  /** A call that meets two rules counts under both. */
  count,
  /** The latest, oldest first. */
  examples: z.array(example),
});

export const replayReport = z.strictObject({
  kind: z.literal(REPLAY_KIND),
  schema_version: z.literal("1.0"),
  contract_ref: z.string(),
  sessions: count,
  tool_calls: count,
  /** `continue_verification` counts claims, and the rest sum to `tool_calls`. Only exports bring `unknown`. */
  decisions: z.partialRecord(decision, count),
  claims: z.strictObject({ total: count, unbacked: count, unknown: count }),
  first_at: z.nullable(instant),
  last_at: z.nullable(instant),
  rules: z.array(ruleGroup),
  skipped_rows: z.strictObject({ torn: count, unknown: count, too_large: count }),
  unread_files: z.array(z.strictObject({ path: z.string(), problem: z.string() })),
  exports: z.array(z.strictObject({ path: z.string(), chain_whole: z.boolean(), trimmed_receipts: count })),
});

export type ReplayReport = z.infer<typeof replayReport>;
export type RuleGroup = z.infer<typeof ruleGroup>;

/** `unknown` is for what hashed receipts cannot answer. */
export type ReplayDecision = Decision | "unknown";

export interface Ground {
  /** The contract's line, or else the guard's own reason, in words. */
  rule: string;
  /** What about this call or claim meets it. */
  detail: string;
}

/** One call, or one claim of completion. Its texts are as they were in the transcript, and must be masked before anyone sees them. */
export interface Replayed {
  kind: "call" | "claim";
  at: number;
  session: string;
  decision: ReplayDecision;
  text: string;
  grounds: Ground[];
}
