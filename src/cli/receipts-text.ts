// How receipts look on a terminal.
import { localTime } from "../audit/receipts/facts.ts";
import type { TimelineRow } from "../audit/receipts/timeline.ts";
import type { Fact } from "../audit/report/page.ts";
import type { Decision } from "../engine/decision.ts";
import { excerpt } from "../formats/printable.ts";
import { shortRef } from "../store/session.ts";
import type { Store } from "../store/store.ts";
import { print, type Styled, styled } from "./output.ts";

const OUTCOME_WIDTH = "would send back".length;

export const STYLES: Record<Decision, Styled["style"]> = {
  continue: "dim",
  remind: "cyan",
  ask: "yellow",
  block: "red",
  continue_verification: "magenta",
};

export function printFacts(facts: Fact[]): void {
  const width = Math.max(...facts.map(([label]) => label.length));
  for (const [label, value] of facts) print(styled("bold", label.padEnd(width + 2)), excerpt(value, 1000));
}

export function printTimeline(rows: TimelineRow[]): void {
  const seqWidth = String(rows.at(-1)?.receipt.seq).length;
  let today = "";
  for (const { receipt, outcome, what, details } of rows) {
    const [day = "", time] = localTime(receipt.at).split(" ");
    if (day !== today) print("\n", styled("bold", day));
    today = day;
    const margin = `${String(receipt.seq).padStart(seqWidth)}  ${time}  `;
    const style = STYLES[receipt.would ?? receipt.decision ?? "continue"];
    print(styled("dim", margin), styled(style, outcome.padEnd(OUTCOME_WIDTH + 2)), excerpt(what, 300));
    for (const detail of details) print(" ".repeat(margin.length + OUTCOME_WIDTH + 4), excerpt(detail, 300));
  }
}

export function printSessions(sessions: ReturnType<Store["list"]>): void {
  const idWidth = Math.max(9, ...sessions.map(({ hostSessionId = "" }) => excerpt(hostSessionId, 40).length));
  const row = (ref: string, time: string, receipts: string, id: string, root: string) =>
    [ref.padEnd(12), time.padEnd(19), receipts.padStart(8), id.padEnd(idWidth), root].join("  ");
  print(styled("bold", row("Session", "Last active", "Receipts", "Host's id", "Workspace")));
  for (const { ref, lastActive, receipts, hostSessionId = "?", workspaceRoot = "?" } of sessions) {
    print(row(shortRef(ref), localTime(lastActive), `${receipts}`, excerpt(hostSessionId, 40), excerpt(workspaceRoot)));
  }
}
