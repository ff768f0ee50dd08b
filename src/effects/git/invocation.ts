// What every git subcommand shares: its repository, and the two places where it writes.

import type { Invocation } from "../table/invocation.ts";
import type { Behaviour } from "../table/program.ts";
import { resolvedOrNull } from "../unresolved.ts";
import { branchesNow, Repository } from "./repository.ts";

const repositories = new WeakMap<Invocation, Repository>();

/** For a command whose options say where the repository is, or change its settings. */
export function useRepository(run: Invocation, repository: Repository): void {
  repositories.set(run, repository);
  run.step.branches = branchesNow(run.cwd, run.disk, repository);
}

export function repositoryOf(run: Invocation): Repository {
  const repository = repositories.get(run) ?? new Repository(run.cwd, run.disk);
  repositories.set(run, repository);
  return repository;
}

/** Writes only git's own files. */
export const records: Behaviour = (run) => run.writes(repositoryOf(run).gitDir, "within");

export const changesWorktree: Behaviour = (run) => {
  records(run);
  run.writes(repositoryOf(run).root, "within");
};

export const discardsWorktree: Behaviour = (run) => {
  records(run);
  run.discards(repositoryOf(run).root, "within");
};

/** Rewrites history or drops what would let one recover it. */
export const discardsHistory: Behaviour = (run) => run.discards(repositoryOf(run).gitDir, "within");

export function deletesRefs(run: Invocation, refs: string[], isPastRecovery: boolean): void {
  records(run);
  for (const name of refs) {
    const ref = resolvedOrNull(shortRef(name));
    run.add({ tag: "delete", ref });
    if (isPastRecovery) run.add({ tag: "destructive", ref });
  }
}

export function shortRef(ref: string): string {
  return ref.replace(/^(?:refs\/)?(?:heads|tags)\//, "");
}

/** The file that a pathspec names, or the folder within which it matches. */
export function pathspecTarget(run: Invocation, pathspec: string): [word: string, reach: "file" | "within"] {
  if (pathspec.startsWith(":")) return [repositoryOf(run).root, "within"];
  const wildcard = pathspec.search(/[*?]/);
  if (wildcard !== -1) return [pathspec.slice(0, pathspec.lastIndexOf("/", wildcard) + 1) || ".", "within"];
  return [pathspec, /(?:^|\/)\.{0,2}$/.test(pathspec) || run.isFolder(pathspec) ? "within" : "file"];
}
