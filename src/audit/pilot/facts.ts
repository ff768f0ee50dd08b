// A pilot's summary as labelled lines.
import type { ContractWords } from "../receipts/contract-words.ts";
import { listCounts, ruleFacts } from "../receipts/facts.ts";
import type { Fact } from "../report/page.ts";
import type { PilotSummary } from "./summary-format.ts";

export const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

export function pilotFacts(summary: PilotSummary, words: ContractWords): Fact[] {
  const { sessions, sample_gate: gate, observations } = summary;
  const { p50, p95, max } = observations.runtime_decision_latency_ms;
  const progress = gate.reached ? "reached" : `${gate.remaining} to go`;
  return [
    ["Sessions", `${sessions.unique}, ${sessions.with_shadow_candidate} with a would-block or would-ask`],
    ["Target", `${gate.eligible_shadow_sessions} of ${gate.target_sessions} all-shadow sessions, ${progress}`],
    ["Decisions", listCounts(observations.decisions)],
    ["Would block", `${observations.shadow_candidates.would_block}`],
    ["Would ask", `${observations.shadow_candidates.would_ask}`],
    ["Would send back", `${observations.shadow_candidates.would_send_back ?? 0}`],
    ...ruleFacts(observations.rules, words),
    ["Coverage", listCounts(observations.coverage)],
    ["Latency", max === null ? "not measured" : `median ${p50} ms, 95th percentile ${p95} ms, longest ${max} ms`],
    ["Precision", describePrecision(summary.review)],
  ];
}

export function describePrecision({ right, wrong, unmarked, precision }: PilotSummary["review"]): string {
  if (precision === null) return unmarked === 0 ? "nothing to review" : "unknown until you run `efg pilot review`";
  const interval = `95% interval ${percent(precision.low)} to ${percent(precision.high)}`;
  return `${percent(precision.estimate)} (${interval}): ${right} right, ${wrong} wrong, ${unmarked} unmarked`;
}
