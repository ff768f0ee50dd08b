// The would-blocks and would-asks that a user can mark.
import { excerpt } from "../../formats/printable.ts";
import { UserError } from "../../formats/user-error.ts";
import { sessionRef } from "../../store/session.ts";
import type { Store } from "../../store/store.ts";
import type { Settings } from "../../workspace/settings.ts";
import type { ContractWords } from "../receipts/contract-words.ts";
import { describeReceipt, type TimelineRow } from "../receipts/timeline.ts";
import { entriesOf, type ReadingLog } from "../replay/entries.ts";
import { masked } from "../replay/mask.ts";
import { sessionsOf } from "../replay/past-sessions.ts";
import { sourcesInHistory } from "../replay/sources.ts";
import { textOf } from "../replay/transcript-replay.ts";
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

/** A history that cannot be read only leaves a call unnamed. */
const UNHEEDED: ReadingLog = { read() {}, skipped() {}, failed() {} };

/**
 * Finds the calls behind receipts in the hosts' own history, since nobody can judge a call from its hash.
 * It covers the sessions that are stored here: only this user's key can match a call to its receipt.
 */
export function withRealCalls(candidates: Candidate[], store: Store, { env, home }: Settings): Candidate[] {
  const stored = new Set(store.list().map(({ ref }) => ref));
  const wanted = candidates.filter(({ ref }) => stored.has(ref));
  const refs = new Set(wanted.map(({ ref }) => ref));
  const since = wanted.reduce((earliest, { receipt }) => Math.min(earliest, Date.parse(receipt.at)), Infinity);
  const files = sourcesInHistory(env, home, since).filter((source) => source.kind === "transcript");

  const byCall = new Map(wanted.map((candidate) => [`${candidate.ref} ${candidate.receipt.call}`, candidate]));
  const found = new Map<Candidate, string>();
  for (const past of sessionsOf(files, home).filter(({ id }) => refs.has(sessionRef(id)))) {
    const session = store.session(sessionRef(past.id));
    for (const entry of entriesOf(past, UNHEEDED)) {
      if (entry.kind !== "call") continue;
      const candidate = byCall.get(`${session.ref} ${session.hash(entry.id)}`);
      if (candidate) found.set(candidate, masked(textOf(entry.call)));
    }
  }
  return candidates.map((candidate) => ({ ...candidate, call: found.get(candidate) }));
}
