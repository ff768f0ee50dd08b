// One session as a report page.
import { DECISIONS } from "../../engine/decision.ts";
import { describeFault, type History } from "../../store/history.ts";
import { shortRef } from "../../store/session.ts";
import type { Page, Section, Total } from "../report/page.ts";
import { DECISION_TONES } from "../report/page.ts";
import { decisionCharts, toneOf } from "./charts.ts";
import type { ContractWords } from "./contract-words.ts";
import { localTime, sessionFacts } from "./facts.ts";
import { type SessionSummary, summarize } from "./summary.ts";
import { OUTCOMES, SHADOW_OUTCOMES, type TimelineRow } from "./timeline.ts";

export function sessionPage(history: History, rows: TimelineRow[], words: ContractWords): Page {
  const summary = summarize(history);
  const { trimmed } = summary.receipts;
  return {
    title: "Session receipts",
    subtitle: `What the guard saw and decided in session ${shortRef(history.ref)}.`,
    notice: history.fault && describeFault(history.fault),
    sections: [
      { kind: "totals", totals: totalsFor(summary) },
      ...decisionCharts(history.receipts, words),
      {
        ...timeline(rows),
        note: trimmed > 0 ? `Records 1 to ${trimmed} were trimmed, and are in the totals only.` : undefined,
      },
      { kind: "facts", title: "Summary", facts: sessionFacts(summary, words) },
    ],
  };
}

function totalsFor({ decisions, would }: SessionSummary): Total[] {
  const shadowed = DECISIONS.flatMap((decision) => {
    const [label, value] = [SHADOW_OUTCOMES[decision], would[decision]];
    return label && value ? [{ label, value, hint: "not enforced", tone: DECISION_TONES[decision] }] : [];
  });
  const decided = DECISIONS.map((decision) => {
    return { label: OUTCOMES[decision], value: decisions[decision], tone: DECISION_TONES[decision] };
  });
  return [...decided, ...shadowed];
}

function timeline(rows: TimelineRow[]): Section {
  return {
    kind: "timeline",
    title: "Timeline",
    columns: [
      { name: "Time", look: "time" },
      { name: "Record", look: "number" },
      { name: "Outcome", look: "badge", filter: true },
      { name: "Event" },
      { name: "Details", look: "list" },
    ],
    rows: rows.map(({ receipt, outcome, what, details }) => ({
      cells: [localTime(receipt.at), receipt.seq, outcome || "observed", what, details.join("\n")],
      tone: toneOf(receipt),
    })),
  };
}
