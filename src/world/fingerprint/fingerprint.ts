// A checkout's content as its commits plus the files that differ from them, and how two contents compare.
import { foldersUpFrom } from "../../effects/paths.ts";
import type { Moment } from "../../evidence/checkouts.ts";
import { statsOf } from "../disk-facts.ts";
import { entriesReplaced, type Git, type Repository } from "../git.ts";
import { type FileVersion, matchesEntry, type VersionReader } from "./file-versions.ts";
import type { Survey } from "./survey.ts";

export interface Fingerprint {
  root: string;
  /** By the root of each repository, outermost first. Null before its first commit. */
  commits: Record<string, string | null>;
  /** Null for a committed file that was deleted. */
  files: Record<string, FileVersion | null>;
}

export interface Present extends Survey {
  versionOf: VersionReader;
}

export function fingerprintOf(root: string, { repositories, uncommitted, versionOf }: Present): Fingerprint {
  return {
    root,
    commits: Object.fromEntries(repositories.map(({ root, commit }) => [root, commit ?? null])),
    files: Object.fromEntries(uncommitted.map((path) => [path, versionOf(path)])),
  };
}

/** What the fingerprint would have been at an earlier moment, as far as file times tell. */
export function windBack({ root, commits, files }: Fingerprint, { time, commit }: Moment): Fingerprint {
  const [top] = Object.keys(commits);
  return {
    root,
    commits: top && commit ? { ...commits, [top]: commit } : commits,
    files: Object.fromEntries(Object.entries(files).filter(([path]) => lastTouched(path) < time)),
  };
}

/** Deleting a file touches its folder. */
function lastTouched(path: string): number {
  for (const candidate of foldersUpFrom(path)) {
    const stats = statsOf(candidate);
    if (stats) return stats.ctimeMs;
  }
  return 0;
}

export function changedFiles(past: Fingerprint, present: Present, git: Git): string[] {
  const { repositories, uncommitted, versionOf } = present;
  // What was uncommitted is compared with the disk, so that it makes no difference how git has stored it since.
  const edited = Object.entries(past.files).flatMap(([path, was]) => (was?.id === versionOf(path)?.id ? [] : [path]));
  const others =
    repositories.length === 0 ? uncommitted : repositories.flatMap((r) => differing(r, past, present, git));
  const lost = Object.keys(past.commits).filter((root) => !repositories.some((repository) => repository.root === root));
  return [...edited, ...others.filter((path) => !(path in past.files)), ...lost].sort();
}

/** The files that differ from the commit that the repository had then. */
function differing(repository: Repository, past: Fingerprint, { versionOf }: Present, git: Git): string[] {
  const replaced = entriesReplaced(git, repository, past.commits[repository.root] ?? undefined);
  if (replaced === undefined) return [repository.root];
  return [...new Map([...repository.dirty, ...replaced])].flatMap(([path, entry]) => {
    const isCertain = !repository.dirty.has(path) || (repository.edited.has(path) && !replaced.has(path));
    return isCertain || !matchesEntry(path, versionOf(path), entry, repository) ? [path] : [];
  });
}
