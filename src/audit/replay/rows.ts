// Reads a JSON Lines file of any size one row at a time.
import { closeSync, openSync, readSync } from "node:fs";
import { Decompress } from "fzstd";
import { type Payload, textIn } from "../../hosts/payload.ts";
import { KIB, MIB } from "../../workspace/user-files.ts";

export const MAX_ROW_BYTES = 64 * MIB;

/** Small, as often only the first rows of a file are wanted, and each file's buffer stays until a full collection. */
const READ_BYTES = 48 * KIB;
/** This much can unpack to 32 MiB at most. */
const PACKED_BYTES = KIB;
const NEWLINE = 0x0a;

export type BadRow = "torn" | "too_large";

export function* rowsOf(path: string, onRead?: (bytes: number) => void): Generator<Payload | BadRow> {
  for (const line of linesOf(path, onRead)) {
    // This takes off a byte order mark too.
    const text = line?.trim();
    if (text !== "") yield text === undefined ? "too_large" : parseRow(text);
  }
}

export function timeOf(row: Payload): number | undefined {
  return Date.parse(textIn(row, "timestamp") ?? "") || undefined;
}

function parseRow(text: string): Payload | "torn" {
  try {
    return text.startsWith("{") ? JSON.parse(text) : "torn";
  } catch {
    return "torn";
  }
}

/** Gives undefined for a line that is too long, without ever holding all of it. */
function* linesOf(path: string, onRead?: (bytes: number) => void): Generator<string | undefined> {
  let carried: Buffer[] = [];
  let carriedBytes = 0;
  const lineEndingWith = (end: Buffer) => {
    const isTooLong = carriedBytes + end.length > MAX_ROW_BYTES;
    const line = isTooLong ? undefined : Buffer.concat([...carried, end]).toString();
    [carried, carriedBytes] = [[], 0];
    return line;
  };
  const chunks = chunksOf(path, onRead);
  for (const chunk of /\.zstd?$/i.test(path) ? unpacked(chunks) : chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      yield carriedBytes > 0 ? lineEndingWith(chunk.subarray(0, end)) : chunk.toString("utf8", start, end);
      start = end + 1;
    }
    carriedBytes += chunk.length - start;
    if (carriedBytes <= MAX_ROW_BYTES) carried.push(Buffer.from(chunk.subarray(start)));
  }
  yield lineEndingWith(Buffer.alloc(0));
}

/** Each chunk is overwritten by the next. */
function* chunksOf(path: string, onRead?: (bytes: number) => void): Generator<Buffer> {
  const file = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(READ_BYTES);
    for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) {
      onRead?.(size);
      yield buffer.subarray(0, size);
    }
  } finally {
    closeSync(file);
  }
}

/** Reads Zstandard frames, of which the last may be unfinished while its session runs. */
function* unpacked(chunks: Iterable<Buffer>): Generator<Buffer> {
  const ready: Buffer[] = [];
  const stream = new Decompress((bytes) => ready.push(Buffer.from(bytes)));
  for (const chunk of chunks) {
    for (let start = 0; start < chunk.length; start += PACKED_BYTES) {
      stream.push(Buffer.from(chunk.subarray(start, start + PACKED_BYTES)));
      yield* ready.splice(0);
    }
  }
}
