// A fault in storage, in words that say what to put right.
import { messageOf, UserError } from "../formats/user-error.ts";

export class StoreError extends UserError {}

export const IS_A_LINK = "it is a link, and links inside the state folder are refused";

const CAUSES: Record<string, string> = {
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the limit on file size is reached",
  EROFS: "the file system is read-only",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  ENOTDIR: "a file is in the place of a folder",
  EEXIST: "a file is in the place of a folder",
  EISDIR: "a folder is in the place of a file",
  ELOOP: IS_A_LINK,
};

export function storeError(path: string, cause: string): StoreError {
  return new StoreError(`The guard's storage cannot be used at ${path}: ${cause}.`);
}

function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Runs file operations at or below `path`, turning the system's errors into a `StoreError`. */
export function inStorage<Result>(path: string, operate: () => Result): Result {
  try {
    return operate();
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw storeError((error as NodeJS.ErrnoException).path ?? path, causeOfFault(error));
  }
}

export function causeOfFault(error: unknown): string {
  return CAUSES[errorCode(error) ?? ""] ?? messageOf(error);
}

/** The result, or undefined if the operation failed with one of these codes. */
export function unless<Result>(codes: string[], operate: () => Result): Result | undefined {
  try {
    return operate();
  } catch (error) {
    if (codes.includes(errorCode(error) ?? "")) return undefined;
    throw error;
  }
}
