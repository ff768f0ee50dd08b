// One session's totals.
import * as z from "zod/mini";
import { DECISIONS } from "../../engine/decision.ts";
import { type History, sessionTotals, trimmedCount } from "../../store/history.ts";
import { count, counts, instant, type Receipt } from "../../store/records.ts";
import { type Counts, TALLIES, type Tally } from "../../store/totals.ts";

const KIND = "execution-fidelity-guard-session-summary";

export const decisionCounts = z.record(z.enum(DECISIONS), count);

const tallies = Object.fromEntries(TALLIES.map((name) => [name, counts])) as Record<Tally, typeof counts>;

/** How the last claim of completion stood when it was made. `efg status` tells how things stand now. */
const completion = z.strictObject({
  complete: z.boolean(),
  reason: z.enum(["verified", "unverified", "no_claim_on_record"]),
  /** Positions in `completion_evidence`, from 1. */
  missing: z.array(count),
});

export const sessionSummary = z.strictObject({
  kind: z.literal(KIND),
  schema_version: z.literal("1.0"),
  session_ref: z.string(),
  session_status: z.literal("found"),
  started_at: z.nullable(instant),
  last_at: z.nullable(instant),
  receipts: z.strictObject({ total: count, kept: count, trimmed: count }),
  chain: z.strictObject({ whole: z.boolean(), first_bad_record: z.nullable(count) }),
  completion,
  ...tallies,
  decisions: decisionCounts,
});

export type SessionSummary = z.infer<typeof sessionSummary>;

export function summarize(history: History): SessionSummary {
  const { receipts, fault } = history;
  const totals = sessionTotals(history);
  const trimmed = trimmedCount(history);
  return {
    kind: KIND,
    schema_version: "1.0",
    session_ref: history.ref,
    session_status: "found",
    started_at: history.checkpoint?.started_at ?? receipts[0]?.at ?? null,
    last_at: receipts.at(-1)?.at ?? null,
    receipts: { total: trimmed + receipts.length, kept: receipts.length, trimmed },
    chain: { whole: fault === undefined, first_bad_record: fault?.seq ?? null },
    completion: lastClaim(receipts),
    ...totals,
    decisions: withEveryDecision(totals.decisions),
  };
}

export function withEveryDecision(found: Counts): z.infer<typeof decisionCounts> {
  return decisionCounts.parse(Object.fromEntries(DECISIONS.map((decision) => [decision, found[decision] ?? 0])));
}

function lastClaim(receipts: Receipt[]): z.infer<typeof completion> {
  const claim = receipts.findLast(({ reasons }) => reasons?.some((reason) => reason.startsWith("completion_")));
  if (claim === undefined) return { complete: false, reason: "no_claim_on_record", missing: [] };
  if (claim.reasons?.includes("completion_verified")) return { complete: true, reason: "verified", missing: [] };
  const unmet = claim.evidence?.filter(({ state }) => !["pass", "attested", "waived"].includes(state)) ?? [];
  return { complete: false, reason: "unverified", missing: unmet.map(({ requirement }) => requirement) };
}
