// How a replay looks on a terminal.
import { localTime } from "../audit/receipts/facts.ts";
import type { OperationGroup, ReplayDecision, ReplayReport } from "../audit/replay/report-format.ts";
import {
  answerOf,
  DECISION_WORDS,
  describeOperation,
  describeSuggestion,
  headline,
  nameOperation,
  omissions,
  shortSession,
} from "../audit/replay/words.ts";
import { formatNumber } from "../audit/report/markup.ts";
import { sum } from "../formats/lists.ts";
import { excerpt } from "../formats/printable.ts";
import { MIB } from "../workspace/user-files.ts";
import { print, styled, withOwnName } from "./output.ts";
import { STYLES } from "./receipts-text.ts";

const OPERATIONS_SHOWN = 3;
const DIFFERENCES_SHOWN = 15;
const OMISSIONS_SHOWN = 10;
const PROGRESS_INTERVAL_MS = 200;
const BAR_WIDTH = 30;
const CLEAR_LINE = "\r\u001b[K";

const HEADINGS: Partial<Record<ReplayDecision, string>> = {
  block: "It would have stopped",
  ask: "It would have asked about",
  continue_verification: "It would have sent the agent back for",
  unknown: "It cannot tell from receipts",
};

export function printReplay(report: ReplayReport): void {
  const { operations, suggestions, against } = report;
  print(styled("bold", `Replayed ${headline(report)}.`), "\n");
  printAnswer(report, report);
  if (against) printComparison(against, report);
  else {
    for (const [decision, heading] of Object.entries(HEADINGS)) printFindings(heading, operations, decision);
    printPermitted(operations);
  }
  if (suggestions.length > 0) print("\n", styled("bold", "To be asked less"));
  for (const each of suggestions) print(`  ${describeSuggestion(each)}\n    `, styled("cyan", each.command));

  const hint = withOwnName("To see every call among your messages, run `efg replay` with --html FILE.");
  if (operations.length > 0) print("\n", styled("dim", hint));
}

function printAnswer(...args: Parameters<typeof answerOf>): void {
  for (const { label, value, hint } of answerOf(...args)) {
    print(`  ${label.padEnd(16)}`, styled("bold", formatNumber(Number(value)).padStart(6)), `  ${hint}`);
  }
}

function printComparison(against: NonNullable<ReplayReport["against"]>, report: ReplayReport): void {
  print("\n", styled("bold", "Under the other contract"));
  printAnswer(against, report);
  const { differences } = against;
  print("\n", styled("bold", differences.length === 0 ? "They decide alike." : "Where they differ (this, the other)"));
  for (const row of differences.slice(0, DIFFERENCES_SHOWN)) {
    const counts = [row.count, row.against].map((count) => formatNumber(count).padStart(6)).join("");
    print(`${counts}  ${DECISION_WORDS[row.decision]}: ${nameOperation(row)}`);
  }
  if (differences.length > DIFFERENCES_SHOWN) print(`  and ${differences.length - DIFFERENCES_SHOWN} more in --json`);
}

function printFindings(heading: string, all: OperationGroup[], wanted: string): void {
  const groups = all.filter(({ decision }) => decision === wanted);
  const [first] = groups;
  if (first === undefined) return;
  print("\n", styled(first.decision === "unknown" ? "bold" : STYLES[first.decision], heading));
  for (const name of new Set(groups.map((group) => group.name))) {
    const named = groups.filter((group) => group.name === name);
    print("  ", styled("bold", excerpt(name, 200)));
    named.slice(0, OPERATIONS_SHOWN).forEach(printOperation);
    const rest = sum(named.slice(OPERATIONS_SHOWN).map(({ count }) => count));
    if (rest > 0) print(`    and ${formatNumber(rest)} more`);
  }
}

/** Only the commonest under a rule gets an example, which keeps the answer on the screen. */
function printOperation(group: OperationGroup, rank: number): void {
  const { count, rejected, latest } = group;
  print(`    ${describeOperation(count, group)}${rejected > 0 ? ` (you rejected ${formatNumber(rejected)})` : ""}`);
  if (rank > 0) return;
  const margin = `      ${localTime(latest.at).slice(0, 10)}  ${excerpt(shortSession(latest.session))}  `;
  const width = Math.max(40, (process.stdout.columns || 120) - margin.length - 1);
  print(styled("dim", margin + excerpt(latest.detail || latest.text, width)));
}

function printPermitted(all: OperationGroup[]): void {
  const totals = new Map<string, number>();
  for (const { decision, operation, count } of all) {
    if (decision === "continue") totals.set(operation, (totals.get(operation) ?? 0) + count);
  }
  if (totals.size === 0) return;
  print("\n", styled("green", "It would have let through, on your word"));
  const commonest = [...totals].sort((a, b) => b[1] - a[1]).slice(0, 2 * OPERATIONS_SHOWN);
  for (const [operation, count] of commonest) print(`    ${describeOperation(count, { operation, project: "" })}`);
}

export function omissionNotes(report: ReplayReport): string[] {
  const notes = omissions(report).map((note) => excerpt(note, 400));
  if (notes.length > OMISSIONS_SHOWN) notes.splice(OMISSIONS_SHOWN, Infinity, "--json lists the other files.");
  return notes;
}

/** Shows how far a replay has come, on a terminal and only once it has taken a moment. */
export function progressLine(): { show(readBytes: number, totalBytes: number): void; clear(): void } {
  const { stderr } = process;
  let shownAt = Date.now();
  return {
    show(readBytes, totalBytes) {
      if (!stderr.isTTY || Date.now() - shownAt < PROGRESS_INTERVAL_MS) return;
      shownAt = Date.now();
      const bar = "█".repeat(Math.round(BAR_WIDTH * Math.min(1, readBytes / totalBytes))).padEnd(BAR_WIDTH, "░");
      stderr.write(
        `${CLEAR_LINE}Replaying ${bar} ${Math.round(readBytes / MIB)} of ${Math.round(totalBytes / MIB)} MiB`,
      );
    },
    clear: () => stderr.isTTY && stderr.write(CLEAR_LINE),
  };
}
