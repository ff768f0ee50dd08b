// Finds the calls behind receipts in the hosts' own history, since nobody can judge a call from its hash.
import { sessionRef } from "../../store/session.ts";
import type { Store } from "../../store/store.ts";
import type { Settings } from "../../workspace/settings.ts";
import { entriesOf, type ReadingLog } from "../replay/entries.ts";
import { masked } from "../replay/mask.ts";
import { sessionsOf } from "../replay/past-sessions.ts";
import { sourcesInHistory } from "../replay/sources.ts";
import { textOf } from "../replay/transcript-replay.ts";
import type { Candidate } from "./review.ts";

/** A history that cannot be read only leaves a call unnamed. */
const UNHEEDED: ReadingLog = { read() {}, skipped() {}, failed() {} };

/** Covers the sessions that are stored here: only this user's key can match a call to its receipt. */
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
