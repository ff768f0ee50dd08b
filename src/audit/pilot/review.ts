// The would-blocks and would-asks that a user can mark.
import { excerpt } from "../../formats/printable.ts";
import { UserError } from "../../formats/user-error.ts";
import type { Receipt } from "../../store/records.ts";
import type { PilotSession } from "./summary.ts";

export interface Candidate {
  /** The start of the receipt's hash. */
  id: string;
  ref: string;
  receipt: Receipt;
}

const ID_LENGTH = 12;

/** In the order of their hashes, so that a review given up halfway is still a fair sample. */
export function candidatesOf(sessions: PilotSession[]): Candidate[] {
  return sessions
    .flatMap(({ ref, candidates }) =>
      candidates.map((receipt) => ({ id: receipt.hash.slice(0, ID_LENGTH), ref, receipt })),
    )
    .sort((a, b) => (a.id < b.id ? -1 : 1));
}

export function findCandidate(candidates: Candidate[], typed: string): Candidate {
  const prefix = typed.trim().toLowerCase();
  const [only, another] = candidates.filter(({ receipt }) => prefix !== "" && receipt.hash.startsWith(prefix));
  if (only && !another) return only;
  const fault = only ? "begins several ids" : "is not the id of a would-block or would-ask in this pilot";
  throw new UserError(
    `"${excerpt(typed, 70)}" ${fault}, so nothing was marked. \`efg pilot review --list\` shows them.`,
  );
}
