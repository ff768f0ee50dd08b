// A host's own lists of what to refuse and what to ask about, read as lines of a contract.
import type { Line } from "../contract/contract.ts";

export interface PermissionFormat {
  /** Where the host keeps them, below a project's root or its own folder. A `*` may stand in the last name. */
  files: { project: string; user: string };
  /** Whether a file of this name is in this format. */
  extension: string;
  /** `userFolder` is the host's own folder, when the file lies there. */
  read(text: string, source: string, userFolder?: string): Permission[];
}

/** One entry, as it is written, with the line that it becomes or the reason that it becomes none. */
export type Permission = { entry: string } & ({ line: Line; note?: string } | { reason: string });

export const NO_ALLOWLIST = "A contract only limits, so the host keeps its allowed calls.";
