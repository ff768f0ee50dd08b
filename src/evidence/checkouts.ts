// What changed when: all that evidence needs to know about files. Paths are absolute and real.

import type { Outline } from "./outline.ts";

/** Names the content that a checkout had at one moment. */
export type Mark = string;

/** Enough to mark a moment afterwards. Noting it starts no process. */
export interface Moment {
  time: number;
  commit?: string;
}

export interface Checkouts {
  /** Marks the present content of the checkout that holds `root`. */
  mark(root: string): Mark;
  /** Marks an earlier content: that of the moment's commit, with the uncommitted files that are older than it. */
  markAt(root: string, moment: Moment): Mark;
  /** The files that git does not ignore and whose content is no longer what it was. */
  changedSince(mark: Mark): string[];
  /** Those of them in which more has changed than comments and layout. */
  codeChangedSince(mark: Mark): string[];
  /** Those of them that git does not track. */
  untrackedChangedSince(mark: Mark): string[];
  /** Names a file's present content. Undefined when it is gone. */
  versionOf(path: string): string | undefined;
  /** The outlines that these files had, for those that existed. */
  outlinesAt(mark: Mark, paths: string[]): Map<string, Outline>;
  outlinesNow(paths: string[]): Map<string, Outline>;
  /** A file's text in the commit that was checked out then. */
  committedText(mark: Mark, path: string): string | undefined;
  /** Forgets every other mark. */
  keepOnly(marks: Mark[]): void;
}

/** The files that differ from the commit that is checked out. */
export function uncommittedIn(checkouts: Checkouts, root: string): string[] {
  return checkouts.changedSince(checkouts.markAt(root, { time: 0 }));
}
