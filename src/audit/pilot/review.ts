// The would-blocks and would-asks that a user can mark.
import { excerpt } from "../../formats/printable.ts";
import { UserError } from "../../formats/user-error.ts";
import type { ContractWords } from "../receipts/contract-words.ts";
import { describeReceipt, type TimelineRow } from "../receipts/timeline.ts";
import { MARKS, type Mark } from "./marks.ts";
import type { PilotSession } from "./summary.ts";

export interface Candidate extends TimelineRow {
  /** The start of the receipt's hash. */
  id: string;
  ref: string;
  /** The command, or the tool and its target, where the host's history has it. */
  call?: string;
}

const ID_LENGTH = 12;

/** In the order of their hashes, so that a review given up halfway is still a fair sample. */
export function candidatesOf(sessions: PilotSession[], words: ContractWords): Candidate[] {
  const inSession = ({ ref, candidates }: PilotSession) =>
    candidates.map((receipt) => ({ id: receipt.hash.slice(0, ID_LENGTH), ref, ...describeReceipt(receipt, words) }));
  return sessions.flatMap(inSession).sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** The marks given by id. One bad id refuses them all. */
export function chooseMarks(candidates: Candidate[], ids: Partial<Record<Mark, string[]>>): Map<Candidate, Mark> {
  const chosen = new Map<Candidate, Mark>();
  for (const mark of MARKS) {
    for (const id of ids[mark] ?? []) {
      const candidate = findCandidate(candidates, id);
      if ((chosen.get(candidate) ?? mark) !== mark) throw refusal(id, "is given as both right and wrong");
      chosen.set(candidate, mark);
    }
  }
  return chosen;
}

function findCandidate(candidates: Candidate[], id: string): Candidate {
  const prefix = id.trim().toLowerCase();
  const [only, another] = candidates.filter(({ receipt }) => prefix !== "" && receipt.hash.startsWith(prefix));
  if (only && !another) return only;
  throw refusal(id, only ? "begins several ids" : "is not the id of a would-block or would-ask in this pilot");
}

function refusal(id: string, fault: string): UserError {
  return new UserError(
    `"${excerpt(id, 70)}" ${fault}, so nothing was marked. \`efg pilot review --list\` shows the ids.`,
  );
}
