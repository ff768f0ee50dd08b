// What a step can lose, and where it puts work that a later step may lose. Only the disk can say what is really there.
import type { Effect } from "./effect.ts";

/** The files that git does not track, as `git clean` and `git stash` choose among them. */
export interface Sweep {
  takesUntracked: boolean;
  takesIgnored: boolean;
  /** Also enters folders in which git tracks nothing. */
  entersFolders: boolean;
  /** Also removes repositories that lie in the checkout. */
  entersRepositories?: true;
  /** The patterns that `-e` spares. */
  spared: string[];
}

/** Revisions are as git spells them, and null when they cannot be resolved. `root` is the top of a checkout. */
export type Loss =
  /**
   * All that lies at the effect's path.
   * A folder that is copied `from` another replaces only the files that both have.
   */
  | { kind: "content"; from?: string }
  /**
   * Uncommitted changes to tracked files. Without a `source` the files are taken from the index, which stays.
   * `abortsIn` is git's folder, when they go because a merge or its like is given up.
   */
  | { kind: "edits"; source?: string | null; pattern?: string; abortsIn?: string }
  | ({ kind: "untracked"; pattern?: string } & Sweep)
  /** The uncommitted changes in each submodule at the effect's path, and all else there if they `areRemoved`. */
  | { kind: "submodules"; areRemoved: boolean }
  /** The commits that only this ref holds, when it is deleted or `movedTo` another. */
  | { kind: "commits"; root: string; ref: string | null; movedTo?: string | null }
  /** `which` is `all`, or one such as `stash@{0}`. */
  | { kind: "stashes"; root: string; which: string | null }
  /** What no save could bring back: pruned objects, a rewritten history, the modes of a system folder. */
  | { kind: "permanent" };

export type Shift =
  | { kind: "move"; from: string; to: string; isCopy?: true }
  /**
   * The changes below `paths` go to or from the index, or to a commit or a stash.
   * A commit, on `ref`, also takes what is staged.
   */
  | { kind: "stage" | "unstage" | "commit" | "stash"; root: string; paths: string[]; sweep?: Sweep; ref?: string }
  /** The branch moves, and the changes of the commits that it leaves stay in the files. */
  | { kind: "uncommit"; root: string; ref: string | null; movedTo?: string | null }
  /** A stash is put into the files, or dropped. Popping does both. */
  | { kind: "unstash" | "drop"; root: string; which: string | null }
  /** Another ref comes to hold this revision: `ref`, when the step makes or moves that one. */
  | { kind: "hold"; root: string; revision: string; ref?: string };

export const CONTENT: Loss[] = [{ kind: "content" }];
export const PERMANENT: Loss[] = [{ kind: "permanent" }];
/** The program refuses to lose work, or removes only what it can make again. */
export const NOTHING: Loss[] = [];

export const ALL_UNTRACKED: Sweep = { takesUntracked: true, takesIgnored: false, entersFolders: true, spared: [] };

/** Git's folder, if the effect gives up a merge, a rebase or their like. */
export function abortedIn({ loses = [] }: Effect): string | undefined {
  return loses.find((loss) => loss.kind === "edits")?.abortsIn;
}

/** Undefined for an effect that only edits or adds. */
export function lossesOf({ tag, loses }: Effect): Loss[] | undefined {
  return loses ?? (tag === "delete" || tag === "destructive" ? CONTENT : undefined);
}
