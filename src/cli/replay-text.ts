// How a replay looks on a terminal.
import { localTime } from "../audit/receipts/facts.ts";
import type { ReplayReport, RuleGroup } from "../audit/replay/report-format.ts";
import { counted, DECISION_WORDS, headline, omissions, shortSession } from "../audit/replay/words.ts";
import { formatNumber } from "../audit/report/markup.ts";
import { excerpt } from "../formats/printable.ts";
import { MIB } from "../workspace/user-files.ts";
import { print, styled } from "./output.ts";
import { STYLES } from "./receipts-text.ts";

const EXAMPLES_SHOWN = 5;
const OMISSIONS_SHOWN = 10;
const PROGRESS_INTERVAL_MS = 200;
const CLEAR_LINE = "\r\u001b[K";

export function printReplay(report: ReplayReport): void {
  const { decisions, claims, rules } = report;
  const calls = (["block", "ask", "remind", "unknown", "continue"] as const).flatMap((decision) => {
    const amount = decisions[decision];
    return amount === undefined ? [] : `${DECISION_WORDS[decision]} ${formatNumber(amount)}`;
  });
  print(styled("bold", `Replayed ${headline(report)}.`));
  print(`Calls:  ${calls.join(", ")}`);
  print(`Claims: ${formatNumber(claims.unbacked)} of ${counted(claims.total, "claim")} of completion not backed`);
  rules.forEach(printGroup);

  const notes = omissionNotes(report);
  if (rules.some(({ count }) => count > 1)) notes.push("To search every call and see each session, add --html FILE.");
  if (notes.length > 0) print("\n", styled("dim", notes.join("\n")));
}

export function omissionNotes(report: ReplayReport): string[] {
  const notes = omissions(report).map((note) => excerpt(note, 400));
  if (notes.length > OMISSIONS_SHOWN) notes.splice(OMISSIONS_SHOWN, Infinity, "--json lists the other files.");
  return notes;
}

function printGroup({ decision, count, rule, examples }: RuleGroup): void {
  const style = decision === "unknown" ? "bold" : STYLES[decision];
  print("\n", styled(style, `${DECISION_WORDS[decision]} ${formatNumber(count)}`), `  ${excerpt(rule, 200)}`);
  const width = Math.max(60, (process.stdout.columns || 120) - 36);
  // A map keeps the last of each, so the same call is shown once.
  const distinct = new Map(examples.map((example) => [`${example.text} ${example.detail}`, example]));
  const latest = [...distinct.values()].sort((a, b) => a.at.localeCompare(b.at)).slice(-EXAMPLES_SHOWN);
  for (const { at, session, text, detail } of latest) {
    const margin = `  ${localTime(at).slice(0, -3)}  ${excerpt(shortSession(session)).padEnd(13)}  `;
    print(styled("dim", margin), excerpt(text, width));
    // Where the whole call is the reason, the rule says the rest.
    const isNews = decision !== "unknown" && detail !== "" && !detail.startsWith(`\`${text}\``);
    if (isNews || detail.includes("(run by")) print(" ".repeat(margin.length), styled("dim", excerpt(detail, width)));
  }
}

/** Shows how far a replay has come, on a terminal and only once it has taken a moment. */
export function progressLine(): { show(readBytes: number, totalBytes: number): void; clear(): void } {
  const { stderr } = process;
  let shownAt = Date.now();
  return {
    show(readBytes, totalBytes) {
      if (!stderr.isTTY || Date.now() - shownAt < PROGRESS_INTERVAL_MS) return;
      shownAt = Date.now();
      stderr.write(`${CLEAR_LINE}Replaying: ${Math.round(readBytes / MIB)} of ${Math.round(totalBytes / MIB)} MiB`);
    },
    clear: () => stderr.isTTY && stderr.write(CLEAR_LINE),
  };
}
