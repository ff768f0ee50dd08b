// Files and folders inside the state folder: private to the user, and never reached through a link.
import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { sep } from "node:path";
import { IS_A_LINK, storeError, unless } from "./store-error.ts";

const { O_RDONLY, O_RDWR, O_CREAT, O_APPEND, O_NOFOLLOW, O_NONBLOCK } = constants;

const ACCESS = { read: O_RDONLY, overwrite: O_RDWR | O_CREAT, append: O_RDWR | O_CREAT | O_APPEND };

/** As `join`, for a folder that is already normalised. Normalising it again would be a sixth of a warm event. */
export function pathIn(folder: string, name: string): string {
  return `${folder}${sep}${name}`;
}

export function folderExists(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) throw storeError(path, IS_A_LINK);
  if (stats && !stats.isDirectory()) throw storeError(path, "it is not a folder");
  return stats !== undefined;
}

export function ensureFolder(path: string): void {
  if (!folderExists(path)) mkdirSync(path, { recursive: true, mode: 0o700 });
}

export function withFile<Result>(
  path: string,
  access: keyof typeof ACCESS,
  use: (file: number, size: number) => Result,
): Result {
  // Without O_NONBLOCK, opening a named pipe would hang.
  const file = openSync(path, ACCESS[access] | O_NOFOLLOW | O_NONBLOCK, 0o600);
  try {
    const stats = fstatSync(file);
    if (!stats.isFile()) throw storeError(path, "it is not a regular file");
    if (access !== "read" && stats.nlink > 1) throw storeError(path, IS_A_LINK);
    return use(file, stats.size);
  } finally {
    closeSync(file);
  }
}

/** Undefined when there is no such file. */
export function readPrivate(path: string): Buffer | undefined {
  const read = (file: number, size: number) => {
    const bytes = Buffer.allocUnsafe(size);
    return bytes.subarray(0, readSync(file, bytes));
  };
  return unless(["ENOENT"], () => withFile(path, "read", read));
}

/** A reader sees the old content or the new, wherever the writer is stopped. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  const draft = draftPath(path);
  try {
    writeFileSync(draft, content, { flag: "wx", mode: 0o600 });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** A fresh name beside `path`. Process ids would not do: they repeat across PID namespaces. */
export function draftPath(path: string): string {
  return `${path}.${Math.random().toString(36).slice(2)}.tmp`;
}
