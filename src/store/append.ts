// Appends receipts to a log, under the session's lock. The log is written before its head, so a kill loses nothing.
import { ftruncateSync, lstatSync, writeFileSync, writeSync } from "node:fs";
import { emptyChain, isIntactReceipt, linkReceipt, RECORD_VERSION } from "./chain.ts";
import { type Head, headPath, logPath, parseRecord, readHead, readLines } from "./log-files.ts";
import { replaceFile, withFile } from "./private-files.ts";
import type { ReceiptDraft } from "./receipt-draft.ts";
import { trimLines } from "./trim.ts";

/** The head is overwritten in place by one write of this size, which a kill cannot tear. */
const HEAD_BYTES = 256;

interface Log {
  ref: string;
  folder: string;
  maxRecords: number;
}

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
