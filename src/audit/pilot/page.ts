// A pilot for a reader: as labelled lines, and as a report page.
import { shortRef } from "../../store/session.ts";
import { decisionCharts, toneOf } from "../receipts/charts.ts";
import type { ContractWords } from "../receipts/contract-words.ts";
import { listCounts, localTime, ruleFacts } from "../receipts/facts.ts";
import type { Fact, Page, Section, Total } from "../report/page.ts";
import type { Marks } from "./marks.ts";
import { type Candidate, candidatesOf } from "./review.ts";
import type { PilotSession } from "./summary.ts";
import type { PilotSummary } from "./summary-format.ts";

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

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

export function pilotPage(summary: PilotSummary, sessions: PilotSession[], marks: Marks, words: ContractWords): Page {
  const candidates = candidatesOf(sessions, words).sort((a, b) => Date.parse(a.receipt.at) - Date.parse(b.receipt.at));
  const receipts = candidates.map(({ receipt }) => receipt);
  return {
    title: "Shadow pilot",
    subtitle: summary.claim_boundary,
    sections: [
      { kind: "totals", totals: totalsFor(summary) },
      ...precisionChart(summary.review),
      ...decisionCharts(receipts, words),
      candidateTable(candidates, marks),
      { kind: "facts", title: "Summary of all decisions", facts: pilotFacts(summary, words) },
    ],
  };
}

function totalsFor({ sample_gate: gate, observations, review }: PilotSummary): Total[] {
  const { would_block, would_ask, would_send_back = 0 } = observations.shadow_candidates;
  const precision = review.precision ? percent(review.precision.estimate) : "unknown";
  return [
    { label: "shadow sessions", value: gate.eligible_shadow_sessions, hint: `of a target of ${gate.target_sessions}` },
    { label: "decisions", value: observations.receipts },
    { label: "would block", value: would_block, tone: "bad" },
    { label: "would ask", value: would_ask, tone: "warn" },
    { label: "claims it would send back", value: would_send_back, tone: "accent" },
    { label: "precision", value: precision, hint: `${review.right + review.wrong} reviewed` },
  ];
}

function precisionChart(review: PilotSummary["review"]): Section[] {
  if (review.precision === null) return [];
  const interval = { label: "Marked right", ...review.precision, text: describePrecision(review) };
  return [{ kind: "intervals", title: "Precision", range: [0, 1], intervals: [interval] }];
}

function candidateTable(candidates: Candidate[], marks: Marks): Section {
  return {
    kind: "table",
    title: "Would-blocks and would-asks",
    columns: [
      { name: "Time", look: "time" },
      { name: "Session", look: "time", story: true },
      { name: "Outcome", look: "badge", filter: true },
      { name: "Call" },
      { name: "Why", look: "list", filter: true },
      { name: "Mark", filter: true },
    ],
    rows: candidates.map(({ id, ref, receipt, outcome, what, details }) => ({
      cells: [
        localTime(receipt.at),
        shortRef(ref),
        outcome,
        what,
        details.join("\n"),
        marks.get(receipt.hash) ?? "unmarked",
      ],
      tone: toneOf(receipt),
      details: [
        ["Id for review", id],
        ["Record", `${receipt.seq}`],
      ],
    })),
  };
}
