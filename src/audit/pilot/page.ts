// A pilot as a report page.
import { shortRef } from "../../store/session.ts";
import { decisionCharts, toneOf } from "../receipts/charts.ts";
import type { ContractWords } from "../receipts/contract-words.ts";
import { localTime } from "../receipts/facts.ts";
import type { Page, Section, Total } from "../report/page.ts";
import { describePrecision, percent, pilotFacts } from "./facts.ts";
import type { Marks } from "./marks.ts";
import { type Candidate, candidatesOf } from "./review.ts";
import type { PilotSession } from "./summary.ts";
import type { PilotSummary } from "./summary-format.ts";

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
