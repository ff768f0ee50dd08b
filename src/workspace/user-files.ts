// Reads a file that a user names, with a size limit and errors that say what is wrong.
import { readFileSync, statSync } from "node:fs";
import { decodeText, parseJson } from "../formats/json-text.ts";
import { messageOf, UserError } from "../formats/user-error.ts";

export const KIB = 1024;
export const MIB = 1024 * KIB;

export function formatSize(bytes: number): string {
  return bytes >= MIB ? `${bytes / MIB} MiB` : `${bytes / KIB} KiB`;
}

export function readBytes(path: string, maxBytes: number): Buffer {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats === undefined) throw new Error("does not exist.");
    if (!stats.isFile()) throw new Error("is not a regular file.");
    if (stats.size > maxBytes) throw new Error(`is larger than the limit of ${formatSize(maxBytes)}.`);
    return readFileSync(path);
  } catch (error) {
    throw new UserError(`${path}: ${messageOf(error)}`);
  }
}

export function readText(path: string, maxBytes: number): string {
  return decodeText(readBytes(path, maxBytes), path);
}

export function readJson(path: string, maxBytes: number): unknown {
  return parseJson(readText(path, maxBytes), path);
}
