// A replay's result in words, for the terminal and for the page.

import { win32 } from "node:path";
import { excerpt } from "../../formats/printable.ts";
import { shortRef } from "../../store/session.ts";
import { localTime } from "../receipts/facts.ts";
import { formatNumber } from "../report/markup.ts";
import type { Total } from "../report/page.ts";
import { DECISION_TONES } from "../report/page.ts";
import type { OperationGroup, ReplayDecision, ReplayReport } from "./report-format.ts";

export const DECISION_WORDS: Record<ReplayDecision, string> = {
  block: "would block",
  ask: "would ask",
  continue_verification: "would send back",
  unknown: "unknown",
  remind: "would remind",
  continue: "goes on",
};

type Whereabouts = Pick<OperationGroup, "operation" | "project">;
type Totals = Pick<ReplayReport, "decisions" | "permitted" | "claims">;

export function counted(amount: number, noun: string): string {
  return `${formatNumber(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** Such as "69 pushes to main in shop". */
export function describeOperation(amount: number, { operation, project }: Whereabouts): string {
  return `${formatNumber(amount)} ${nameOperation({ operation, project }, amount === 1)}`;
}

export function nameOperation({ operation, project }: Whereabouts, isSingle = false): string {
  return operation.replace(/\((e?s)\)/, isSingle ? "" : "$1") + (project === "" ? "" : ` in ${projectName(project)}`);
}

export function projectName(folder: string): string {
  return excerpt(win32.basename(folder) || folder, 40);
}

export function headline({ sessions, turns, tool_calls, first_at, last_at }: ReplayReport): string {
  const days = new Set([first_at, last_at].flatMap((time) => (time ? localTime(time).split(" ", 1) : [])));
  const parts = [counted(sessions, "session"), turns > 0 && counted(turns, "turn"), counted(tool_calls, "tool call")];
  return [...parts, [...days].join(" to ")].filter(Boolean).join(", ");
}

/** The answer, in the order in which a user cares about it. */
export function answerOf(totals: Totals, { turns, tool_calls }: ReplayReport): (Total & { hint: string })[] {
  const { decisions, permitted, claims } = totals;
  const { ask = 0, block = 0, unknown } = decisions;
  const rate = `${+((100 * ask) / (turns || tool_calls || 1)).toFixed(1)} per 100 ${turns > 0 ? "turns" : "calls"}`;
  const approved = permitted.approved > 0 ? `, and ${formatNumber(permitted.approved)} more after a yes` : "";
  const ofClaims = `of ${counted(claims.total, "claim")} of “done” would have been sent back`;
  return [
    { label: "Questions", value: ask, hint: rate, tone: DECISION_TONES.ask },
    { label: "Stopped", value: block, hint: "forbidden outright", tone: DECISION_TONES.block },
    {
      label: "You had asked",
      value: permitted.requested,
      hint: `went through with no question${approved}`,
      tone: "good",
    },
    { label: "Unbacked claims", value: claims.unbacked, hint: ofClaims, tone: DECISION_TONES.continue_verification },
    ...(unknown ? [{ label: "Unknown", value: unknown, hint: "cannot be told from receipts" }] : []),
  ];
}

export function describeSuggestion({ about, fewer_questions }: ReplayReport["suggestions"][number]): string {
  return `Allow ${about}: ${formatNumber(fewer_questions)} fewer questions`;
}

/** What was left out of the totals. */
export function omissions({ skipped_rows: rows, unread_files, exports, claims }: ReplayReport): string[] {
  const trimmed = exports.reduce((sum, { trimmed_receipts }) => sum + trimmed_receipts, 0);
  const lines: [number, string][] = [
    [rows.torn, `Skipped ${counted(rows.torn, "row")} of torn or invalid JSON.`],
    [rows.unknown, `Skipped ${counted(rows.unknown, "row")} of an unknown kind.`],
    [rows.too_large, `Skipped ${counted(rows.too_large, "row")} past the size limit.`],
    [trimmed, `${counted(trimmed, "receipt")} had been trimmed before the export.`],
    [claims.unknown, `${counted(claims.unknown, "claim")} made under another contract cannot be judged from receipts.`],
  ];
  return [
    ...lines.flatMap(([amount, line]) => (amount > 0 ? line : [])),
    ...unread_files.map(({ path, problem }) => `Not replayed: ${path}: ${problem}`),
  ];
}

/** A prefix that `--session` takes. Codex's ids start with the time, so a shorter one would often be shared. */
export function shortSession(session: string): string {
  return session.startsWith("session:") ? shortRef(session) : session.slice(0, 13);
}
