// The hash chain: how a receipt is linked to the one before it, and how a chain is checked. It needs no key.
import { canonicalJson } from "../formats/canonical-json.ts";
import { sha256 } from "../formats/sha256.ts";
import type { ReceiptDraft } from "./receipt-draft.ts";
import type { Checkpoint, Receipt } from "./records.ts";
import { digestOf } from "./session.ts";

export const RECORD_VERSION = "1.0";

/** The position and hash of a chain's last receipt. */
export interface ChainEnd {
  seq: number;
  hash: string;
}

export interface Fault {
  /** The first position at which the chain is not as it was written. */
  seq: number;
  problem: string;
}

/** Starting from the reference ties a chain to its session. */
export function emptyChain(ref: string): ChainEnd {
  return { seq: 0, hash: digestOf(ref) };
}

export function withHash<Content extends object>(content: Content): Content & { hash: string } {
  return { ...content, hash: sha256(canonicalJson(content)) };
}

export function linkReceipt(draft: ReceiptDraft, end: ChainEnd, at: string): Receipt {
  return withHash({ schema_version: RECORD_VERSION, seq: end.seq + 1, at, ...draft, prev: end.hash });
}

function matchesItsHash(record: unknown): record is object {
  if (typeof record !== "object" || record === null || !("hash" in record)) return false;
  const { hash, ...content } = record;
  return hash === sha256(canonicalJson(content));
}

export function isIntactReceipt(record: unknown): record is Receipt {
  return matchesItsHash(record) && "seq" in record;
}

export function isIntactCheckpoint(record: unknown): record is Checkpoint {
  return matchesItsHash(record) && "trimmed" in record;
}

/**
 * The first fault in a session's records. `acknowledged` is the end as last noted outside the log. Receipts may
 * follow it, since a writer can be killed between appending one and noting it.
 */
export function findFault(ref: string, records: unknown[], acknowledged: ChainEnd | undefined): Fault | undefined {
  const [first] = records;
  const checkpoint = isIntactCheckpoint(first) ? first : undefined;
  if (checkpoint?.fault) return checkpoint.fault;
  let end = checkpoint?.trimmed ?? emptyChain(ref);
  for (const record of records.slice(checkpoint ? 1 : 0)) {
    const seq = end.seq + 1;
    if (!isIntactReceipt(record)) return { seq, problem: "was changed: it does not match its hash" };
    if (record.seq !== seq) return { seq, problem: `is missing or out of order: record ${record.seq} is in its place` };
    if (record.prev !== end.hash) return { seq, problem: "does not follow from what is before it" };
    if (seq === acknowledged?.seq && record.hash !== acknowledged.hash) return { seq, problem: "was replaced" };
    end = record;
  }
  return faultAtEnd(end, acknowledged);
}

function faultAtEnd(end: ChainEnd, acknowledged: ChainEnd | undefined): Fault | undefined {
  const seq = end.seq + 1;
  if (acknowledged === undefined) {
    return end.seq === 0 ? undefined : { seq, problem: "may be missing: the note of where the log ends is gone" };
  }
  if (acknowledged.seq < seq) return undefined;
  return { seq, problem: `is missing: the log ends early, and ${acknowledged.seq} records were written` };
}
