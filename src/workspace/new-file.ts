// Writes a private file at a path that the user names, never over one that is there.
import { closeSync, mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, UserError } from "../formats/user-error.ts";

export function writeNewFile(path: string, text: string): void {
  let file: number | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true });
    file = openSync(path, "wx", 0o600);
    writeFileSync(file, text);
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
