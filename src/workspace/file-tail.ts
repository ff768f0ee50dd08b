// Reads the end of a file that may be huge.
import { closeSync, openSync, readSync, statSync } from "node:fs";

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
