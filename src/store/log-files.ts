// A session's log, and the head beside it that notes where the log ends.
import type { HostName } from "../hosts/host-event.ts";
import type { ChainEnd } from "./chain.ts";
import { pathIn, readPrivate } from "./private-files.ts";

/** It shows when receipts are removed from the end, and it spares an append from reading the log. */
export interface Head extends ChainEnd {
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
export const headPath = (folder: string) => pathIn(folder, "head.json");

export function parseRecord(text: string): unknown {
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
export function readLines(folder: string): string[] {
  const lines = new TextDecoder().decode(readPrivate(logPath(folder))).split("\n");
  if (parseRecord(lines.at(-1) ?? "") === undefined) lines.pop();
  return lines.filter((line) => line.trim() !== "");
}

/** Needs no lock: the head is read first, and the log is never behind it. */
export function readLog(folder: string): StoredLog {
  const head = readHead(folder);
  return { acknowledged: head && { seq: head.seq, hash: head.hash }, records: readLines(folder).map(parseRecord) };
}
