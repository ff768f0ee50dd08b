// Reads and writes files that are not the guard's own, with size limits and errors that say what is wrong.
import { closeSync, mkdirSync, openSync, readFileSync, readSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { decodeText, jsonText, parseJson } from "../formats/json-text.ts";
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

/** The last `maxBytes` of a regular file, or undefined when it cannot be read. */
export function readTail(path: string, maxBytes: number): { bytes: Buffer; isWhole: boolean } | undefined {
  let descriptor: number | undefined;
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return undefined;
    const bytes = Buffer.allocUnsafe(Math.min(stats.size, maxBytes));
    descriptor = openSync(path, "r");
    const length = readSync(descriptor, bytes, 0, bytes.length, stats.size - bytes.length);
    return { bytes: bytes.subarray(0, length), isWhole: stats.size <= maxBytes };
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Writes a private JSON file, never over one that is there. */
export function writeNewJson(path: string, value: unknown): void {
  let file: number | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true });
    file = openSync(path, "wx", 0o600);
    writeFileSync(file, jsonText(value));
  } catch (error) {
    if (file !== undefined) rmSync(path);
    const { code, syscall } = error as NodeJS.ErrnoException;
    const isTaken = code === "EEXIST" && syscall === "open";
    throw new UserError(
      `${path}: ${isTaken ? "already exists, and is never overwritten. Name a new file." : messageOf(error)}`,
    );
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
