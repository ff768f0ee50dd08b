// A session's log, and the head beside it that notes where the log ends: reading, appending and trimming.
import { ftruncateSync, lstatSync, writeFileSync, writeSync } from "node:fs";
import type { HostName } from "../hosts/host-event.ts";
import {
  type ChainEnd,
  emptyChain,
  findFault,
  isIntactCheckpoint,
  isIntactReceipt,
  linkReceipt,
  RECORD_VERSION,
  withHash,
} from "./chain.ts";
import { pathIn, readPrivate, replaceFile, withFile } from "./private-files.ts";
import type { ReceiptDraft } from "./receipt-draft.ts";
import type { Checkpoint } from "./records.ts";
import { totalsOf } from "./totals.ts";

/** It shows when receipts are removed from the end, and it spares an append from reading the log. */
interface Head extends ChainEnd {
  schema_version: string;
  /** The log's length. If its size is any other, a writer was stopped or someone edited it. */
  bytes: number;
  lines: number;
  /** When each host's hooks last wrote. */
  fired: Partial<Record<HostName, string>>;
}

export interface StoredLog {
  /** One for each line, unchecked; undefined where a line is not JSON. */
  records: unknown[];
  acknowledged: ChainEnd | undefined;
}

export const logPath = (folder: string) => pathIn(folder, "receipts.jsonl");
const headPath = (folder: string) => pathIn(folder, "head.json");

function parseRecord(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Undefined if it is absent or damaged. */
export function readHead(folder: string): Head | undefined {
  const head = parseRecord(readPrivate(headPath(folder))?.toString() ?? "") as Head | null | undefined;
  if (!head || typeof head.hash !== "string" || ![head.seq, head.lines].every(Number.isSafeInteger)) return undefined;
  return { ...head, fired: { ...head.fired } };
}

/** The log's lines, less a last one that its writer did not finish. */
function readLines(folder: string): string[] {
  const lines = new TextDecoder().decode(readPrivate(logPath(folder))).split("\n");
  if (parseRecord(lines.at(-1) ?? "") === undefined) lines.pop();
  return lines.filter((line) => line.trim() !== "");
}

/** Needs no lock: the head is read first, and the log is never behind it. */
export function readLog(folder: string): StoredLog {
  const head = readHead(folder);
  return { acknowledged: head && { seq: head.seq, hash: head.hash }, records: readLines(folder).map(parseRecord) };
}

/** The head is overwritten in place by one write of this size, which a kill cannot tear. */
const HEAD_BYTES = 256;

interface Log {
  ref: string;
  folder: string;
  maxRecords: number;
}

/** Call under the session's lock. The log is written before its head, so a kill loses nothing. */
export function appendReceipts({ ref, folder, maxRecords }: Log, drafts: ReceiptDraft[]): void {
  const head = currentHead(ref, folder);
  const at = utcTimestamp(new Date());
  let text = "";
  for (const draft of drafts) {
    const receipt = linkReceipt(draft, head, at);
    text += `${JSON.stringify(receipt)}\n`;
    head.seq = receipt.seq;
    head.hash = receipt.hash;
    if (draft.host !== "cli") head.fired[draft.host] = at;
  }
  withFile(logPath(folder), "append", (file) => writeFileSync(file, text));
  head.bytes += Buffer.byteLength(text);
  head.lines += drafts.length;
  writeHead(folder, head);
  if (head.lines > maxRecords) rewrite(folder, head, trimLines(ref, readLines(folder), maxRecords));
}

function currentHead(ref: string, folder: string): Head {
  const noted = readHead(folder);
  const size = lstatSync(logPath(folder), { throwIfNoEntry: false })?.size ?? 0;
  if (noted?.bytes === size) return noted;
  const head = noted ?? { schema_version: RECORD_VERSION, ...emptyChain(ref), bytes: 0, lines: 0, fired: {} };
  if (size === 0) return writeHead(folder, { ...head, bytes: 0, lines: 0 });
  // A writer was stopped, or the log was edited. The head only moves forward, so a removal stays in sight.
  const lines = readLines(folder);
  const last = parseRecord(lines.at(-1) ?? "");
  const { seq, hash } = isIntactReceipt(last) && last.seq > head.seq ? last : head;
  // With no head, receipts may be gone from the end. A skipped position keeps that doubt in the chain.
  return rewrite(folder, { ...head, seq: noted ? seq : seq + 1, hash }, lines);
}

function rewrite(folder: string, head: Head, lines: string[]): Head {
  const bytes = Buffer.from(lines.map((line) => `${line}\n`).join(""));
  replaceFile(logPath(folder), bytes);
  return writeHead(folder, { ...head, bytes: bytes.length, lines: lines.length });
}

function writeHead(folder: string, head: Head): Head {
  withFile(headPath(folder), "overwrite", (file, size) => {
    writeSync(file, `${JSON.stringify(head).padEnd(HEAD_BYTES - 1)}\n`, 0);
    if (size > HEAD_BYTES) ftruncateSync(file, HEAD_BYTES);
  });
  return head;
}

/** As `toISOString`, which first loads the time zone data and so costs a cold hook a millisecond or more. */
function utcTimestamp(date: Date): string {
  const pad = (value: number, width = 2) => String(value).padStart(width, "0");
  const day = [date.getUTCFullYear(), pad(date.getUTCMonth() + 1), pad(date.getUTCDate())].join("-");
  const time = [date.getUTCHours(), date.getUTCMinutes(), date.getUTCSeconds()].map((part) => pad(part)).join(":");
  return `${day}T${time}.${pad(date.getUTCMilliseconds(), 3)}Z`;
}

/** Trimming rewrites the log, so it leaves room for many appends before the next time. */
const SHARE_KEPT = 0.8;

/** Replaces the oldest receipts with a checkpoint, which keeps their totals and their place in the chain. */
function trimLines(ref: string, lines: string[], maxRecords: number): string[] {
  const kept = lines.slice(-Math.ceil(maxRecords * SHARE_KEPT));
  const dropped = lines.slice(0, -kept.length).map(parseRecord);
  return [JSON.stringify(checkpointFor(ref, dropped)), ...kept];
}

function checkpointFor(ref: string, records: unknown[]): Checkpoint {
  const earlier = records.find(isIntactCheckpoint);
  const receipts = records.filter(isIntactReceipt);
  const { seq, hash } = receipts.at(-1) ?? earlier?.trimmed ?? emptyChain(ref);
  return withHash({
    schema_version: RECORD_VERSION,
    trimmed: { seq, hash },
    started_at: earlier?.started_at ?? receipts[0]?.at,
    totals: totalsOf(receipts, earlier && [earlier.totals]),
    fault: findFault(ref, records, { seq, hash }),
  });
}
