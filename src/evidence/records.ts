// The evidence that a session keeps: one record for each result of a check.
import type { Requirement } from "../contract/contract.ts";
import type { EvidenceKind } from "../contract/evidence-kinds.ts";
import { memoizeWeakly } from "../formats/memoize.ts";
import { sha256 } from "../formats/sha256.ts";
import type { Mark } from "./checkouts.ts";
import type { Reach } from "./reach.ts";
import type { FailingTest } from "./summaries.ts";
import type { Gap } from "./verdicts.ts";

/** Earlier results are kept so that undoing a change brings its pass back. */
const MAX_OF_ONE_SUBJECT = 3;
const MAX_OF_ONE_REQUIREMENT = 60;

export type Attestation = "hook_observed" | "artifact_observed" | "caller_attested";

export interface EvidenceRecord {
  /** See `keyOf`. */
  requirement: string;
  kind: EvidenceKind;
  attestation: Attestation;
  /** `partial` is a pass of only some of the tests. */
  outcome: "pass" | "fail" | "partial" | "not_shown";
  /** When its call began. */
  at: number;
  /** The rounds that had ended by then. */
  round?: number;
  /** The same for each repetition of one check. */
  subject: string;
  /** The workspace or linked worktree that it speaks for. Absent when it speaks for all. */
  site?: string;
  /** The content that it is about. Absent when no change can make it stale. */
  mark?: Mark;
  /** Files that its own call changed after it had run. */
  overtakenBy?: string[];
  /** Absent when it is about the whole site. */
  reach?: Reach;
  /** The check as the agent typed it. */
  run?: string;
  /** Why its result was not shown. */
  gap?: Gap;
  /** The tests that its output names as failing. */
  failing?: FailingTest[];
  /** Runs the check again, in a way that counts. */
  command?: string;
  /** Hash of what a pinned command stood for when it ran. */
  definition?: string;
  sha256?: string;
}

/** By its text, so that evidence outlives an edit of the rest of the contract. */
export const keyOf = memoizeWeakly(({ text }: Requirement) => sha256(text).slice(0, 16));

/** Whether it is met by running something, as opposed to showing something. */
export function isCheck({ observable }: Requirement): boolean {
  return observable?.kind === "test" || observable?.kind === "command";
}

export function isPass({ outcome }: EvidenceRecord): boolean {
  return outcome === "pass" || outcome === "partial";
}

/** The newest comes first; of two results from one call, a failure. */
export function withRecord(records: EvidenceRecord[], added: EvidenceRecord): EvidenceRecord[] {
  const others = records.filter(({ requirement }) => requirement !== added.requirement);
  const own = [added, ...records.filter((record) => !others.includes(record))];
  own.sort((a, b) => b.at - a.at || Number(b.outcome === "fail") - Number(a.outcome === "fail"));
  const isRecent = (record: EvidenceRecord, index: number) =>
    own.slice(0, index).filter((newer) => isRepeatOf(newer, record)).length < MAX_OF_ONE_SUBJECT;
  return [...own.filter(isRecent).slice(0, MAX_OF_ONE_REQUIREMENT), ...others];
}

function isRepeatOf(a: EvidenceRecord, b: EvidenceRecord): boolean {
  return a.subject === b.subject && a.site === b.site && a.outcome === b.outcome;
}
