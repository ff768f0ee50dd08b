// A replay's result in words, for the terminal and for the page.
import { shortRef } from "../../store/session.ts";
import { localTime } from "../receipts/facts.ts";
import { formatNumber } from "../report/markup.ts";
import type { ReplayDecision, ReplayReport } from "./report-format.ts";

export const DECISION_WORDS: Record<ReplayDecision, string> = {
  block: "would block",
  ask: "would ask",
  continue_verification: "would send back",
  unknown: "unknown",
  remind: "would remind",
  continue: "goes on",
};

export function counted(amount: number, noun: string): string {
  return `${formatNumber(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function headline({ sessions, tool_calls, first_at, last_at }: ReplayReport): string {
  const days = new Set([first_at, last_at].flatMap((time) => (time ? localTime(time).split(" ", 1) : [])));
  const parts = [`${counted(tool_calls, "tool call")} in ${counted(sessions, "session")}`, [...days].join(" to ")];
  return parts.filter(Boolean).join(", ");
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
