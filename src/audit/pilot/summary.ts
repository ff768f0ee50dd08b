// Sums up a shadow pilot. Precision comes from the user's marks alone.

import { sum } from "../../formats/lists.ts";
import { wilsonInterval } from "../../formats/proportion.ts";
import { sha256 } from "../../formats/sha256.ts";
import { sessionTotals } from "../../store/history.ts";
import type { Receipt } from "../../store/records.ts";
import { type Totals, totalsOf } from "../../store/totals.ts";
import { withEveryDecision } from "../receipts/summary.ts";
import type { Bundle } from "./cohort.ts";
import { isCandidate, type Marks } from "./marks.ts";
import { PILOT_KIND, type PilotSummary } from "./summary-format.ts";

/** What a pilot keeps of one session. */
export interface PilotSession {
  ref: string;
  sha256: string;
  totals: Totals;
  latencies: number[];
  /** The would-blocks and would-asks that were not trimmed. */
  candidates: Receipt[];
}

const NOT_SHOWN = "It does not show what the guard missed, or that enforcing would improve outcomes.";
const WITHOUT_MARKS = `This counts what the guard recorded. Nothing has been reviewed, so it claims no precision. \
${NOT_SHOWN}`;
const WITH_MARKS =
  "Precision is the share of reviewed would-blocks and would-asks that the user marked right, with a 95% Wilson " +
  `interval that treats them as independent; repeats within a session make it too narrow. ${NOT_SHOWN}`;

export function pilotSessions(cohort: Iterable<Bundle>): PilotSession[] {
  return Array.from(cohort, ({ history, sha256 }) => ({
    ref: history.ref,
    sha256,
    totals: sessionTotals(history),
    latencies: history.receipts.flatMap(({ decision, latency_ms }) => (decision && latency_ms) ?? []),
    candidates: history.receipts.filter(isCandidate),
  }));
}

export function summarizePilot(sessions: PilotSession[], marks: Marks, target: number, now: Date): PilotSummary {
  const sessionsWhere = (holds: (totals: Totals) => unknown) => sessions.filter(({ totals }) => holds(totals)).length;
  const inShadow = sessionsWhere(({ modes }) => Object.keys(modes).join() === "shadow");
  const hashes = sessions.map((session) => session.sha256).sort();
  const review = reviewOf(sessions, marks);
  return {
    kind: PILOT_KIND,
    schema_version: "1.1",
    generated_at: now.toISOString(),
    input: { bundle_count: sessions.length, bundle_sha256: hashes, cohort_sha256: sha256(hashes.join("\n")) },
    sessions: {
      unique: sessions.length,
      in_shadow_mode: inShadow,
      with_pre_tool_use: sessionsWhere(({ events }) => events.before_tool),
      with_stop: sessionsWhere(({ events }) => events.stop),
      with_shadow_candidate: sessionsWhere(({ would }) => would.block || would.ask),
    },
    sample_gate: {
      target_sessions: target,
      eligible_shadow_sessions: inShadow,
      reached: inShadow >= target,
      remaining: Math.max(0, target - inShadow),
    },
    observations: observe(sessions),
    review,
    claim_boundary: review.precision ? WITH_MARKS : WITHOUT_MARKS,
  };
}

function observe(sessions: PilotSession[]): PilotSummary["observations"] {
  const totals = totalsOf(
    [],
    sessions.map((session) => session.totals),
  );
  const { observed = 0, partial = 0, unobserved = 0 } = totals.coverage;
  const latencies = sessions.flatMap((session) => session.latencies).sort((a, b) => a - b);
  const percentile = (share: number) => latencies[Math.ceil(share * latencies.length) - 1] ?? null;
  return {
    events: sum(Object.values(totals.events)),
    receipts: sum(Object.values(totals.decisions)),
    decisions: withEveryDecision(totals.decisions),
    coverage: { observed, partial, unobserved },
    reasons: totals.reasons,
    rules: totals.rules,
    shadow_candidates: {
      would_block: totals.would.block ?? 0,
      would_ask: totals.would.ask ?? 0,
      would_send_back: totals.would.continue_verification ?? 0,
    },
    runtime_decision_latency_ms: { p50: percentile(0.5), p95: percentile(0.95), max: percentile(1) },
  };
}

export function reviewOf(sessions: PilotSession[], marks: Marks): PilotSummary["review"] {
  const candidateCount = sum(sessions.flatMap(({ totals: { would } }) => [would.block ?? 0, would.ask ?? 0]));
  const given = sessions.flatMap(({ candidates }) => candidates.flatMap(({ hash }) => marks.get(hash) ?? []));
  const right = given.filter((mark) => mark === "right").length;
  const precision =
    given.length === 0 ? null : { estimate: right / given.length, ...wilsonInterval(right, given.length) };
  return { right, wrong: given.length - right, unmarked: candidateCount - given.length, precision };
}
