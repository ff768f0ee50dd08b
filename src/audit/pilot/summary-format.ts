// The public format of a pilot's summary.
import * as z from "zod/mini";
import { count, counts, digest, instant } from "../../store/records.ts";
import { decisionCounts } from "../receipts/summary.ts";

export const PILOT_KIND = "execution-fidelity-guard-shadow-pilot-summary";

const measure = z.nullable(z.number());

const review = z.strictObject({
  right: count,
  wrong: count,
  unmarked: count,
  /** Null until something is marked. */
  precision: z.nullable(z.strictObject({ estimate: z.number(), low: z.number(), high: z.number() })),
});

export const pilotSummary = z.strictObject({
  kind: z.literal(PILOT_KIND),
  schema_version: z.literal("1.1"),
  generated_at: instant,
  input: z.strictObject({ bundle_count: count, bundle_sha256: z.array(digest), cohort_sha256: digest }),
  sessions: z.strictObject({
    unique: count,
    in_shadow_mode: count,
    with_pre_tool_use: count,
    with_stop: count,
    with_shadow_candidate: count,
  }),
  sample_gate: z.strictObject({
    target_sessions: count,
    eligible_shadow_sessions: count,
    reached: z.boolean(),
    remaining: count,
  }),
  observations: z.strictObject({
    events: count,
    /** The events that got a decision. */
    receipts: count,
    decisions: decisionCounts,
    coverage: z.strictObject({ observed: count, partial: count, unobserved: count }),
    reasons: counts,
    rules: counts,
    shadow_candidates: z.strictObject({ would_block: count, would_ask: count, would_send_back: z.optional(count) }),
    runtime_decision_latency_ms: z.strictObject({ p50: measure, p95: measure, max: measure }),
  }),
  review,
  claim_boundary: z.string(),
});

export type PilotSummary = z.infer<typeof pilotSummary>;
