// Summaries as labelled lines, for the terminal and for the page.
import type { Counts } from "../../store/totals.ts";
import type { Fact } from "../report/page.ts";
import type { ContractWords } from "./contract-words.ts";
import type { SessionSummary } from "./summary.ts";

const CLAIMS = { verified: "verified", unverified: "not verified", no_claim_on_record: "none on record" };

// Swedish is the locale whose short form is 2030-01-31 12:00:00.
const LOCAL_TIME = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "medium" });

export function localTime(time: string | number | Date): string {
  return LOCAL_TIME.format(new Date(time));
}

export function listCounts(counts: Counts): string {
  return Object.entries(counts)
    .map(([name, amount]) => `${name} ${amount}`)
    .join(", ");
}

export function ruleFacts(rules: Counts, words: ContractWords): Fact[] {
  return Object.entries(rules)
    .sort(([, a], [, b]) => b - a)
    .map(([id, amount], index) => [index === 0 ? "Rules" : "", `${amount} × ${words.rule(id)}`]);
}

export function sessionFacts(summary: SessionSummary, words: ContractWords): Fact[] {
  const { receipts, chain, started_at, last_at } = summary;
  const facts: Fact[] = [
    ["Session", summary.session_ref],
    ["Time", started_at && last_at ? `${localTime(started_at)} to ${localTime(last_at)}` : ""],
    ["Receipts", `${receipts.total}${receipts.trimmed > 0 ? `, the oldest ${receipts.trimmed} as totals only` : ""}`],
    ["Chain", chain.whole ? "whole" : `broken at record ${chain.first_bad_record}, so these totals may be wrong`],
    ["Modes", listCounts(summary.modes)],
    ["Decisions", listCounts(summary.decisions)],
    ["Would have", listCounts(summary.would)],
    ...ruleFacts(summary.rules, words),
    ["Reasons", listCounts(summary.reasons)],
    ["Approvals", listCounts(summary.approvals)],
    ["Evidence", listCounts(summary.evidence_status)],
    ["Last claim", CLAIMS[summary.completion.reason]],
  ];
  return facts.filter(([, value]) => value !== "");
}
