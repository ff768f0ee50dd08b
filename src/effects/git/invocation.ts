// What every git subcommand shares: its repository, and the two places where it writes.
import { type Loss, NOTHING, PERMANENT, type Sweep } from "../loss.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour } from "../table/program.ts";
import { resolvedOrNull, UNRESOLVED } from "../unresolved.ts";
import { branchesNow, Repository, remotesNow } from "./repository.ts";

const repositories = new WeakMap<Invocation, Repository>();

/** For a command whose options say where the repository is, or change its settings. */
export function useRepository(run: Invocation, repository: Repository): void {
  repositories.set(run, repository);
  run.step.branches = branchesNow(run.cwd, run.disk, repository);
  run.step.remotes = remotesNow(run.cwd, run.disk, repository);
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

/** Gives every tracked file what it has in the commit `source`. */
export function discardsEdits(run: Invocation, source: string, ...alsoLost: Loss[]): void {
  records(run);
  const edits: Loss = { kind: "edits", source: resolvedOrNull(source) };
  run.discards(repositoryOf(run).root, "within", [edits, ...editsInSubmodules(run), ...alsoLost]);
}

export function editsInSubmodules(run: Invocation): Loss[] {
  const isSet = /^(?:true|yes|on|1)$/i.test(repositoryOf(run).setting("submodule.recurse") ?? "");
  return isSet || run.has("--recurse-submodules") ? [{ kind: "submodules", areRemoved: false }] : [];
}

export function discardsInSubmodules(areRemoved: boolean): Behaviour {
  return (run) => {
    records(run);
    run.discards(repositoryOf(run).root, "within", [{ kind: "submodules", areRemoved }]);
  };
}

/** `--abort` takes back whatever was done to resolve the conflicts. */
export const mergesOrAborts: Behaviour = (run) => {
  const { root, gitDir } = repositoryOf(run);
  const resolution: Loss = { kind: "edits", source: "HEAD", abortsIn: gitDir };
  records(run);
  run.writes(root, "within", UNRESOLVED, run.has("--abort --skip") ? [resolution] : undefined);
};

export const discardsWorktree: Behaviour = (run) => discardsEdits(run, "HEAD");

/** Rewrites history or drops what would let one recover it. */
export const discardsHistory: Behaviour = (run) => run.discards(repositoryOf(run).gitDir, "within", PERMANENT);

/** The branch that the command would find checked out, as a revision. */
export function headOf(run: Invocation): string {
  const { branch } = repositoryOf(run);
  return branch === null ? "HEAD" : `refs/heads/${branch}`;
}

/** An earlier command of the call may have switched branches, so `HEAD` is spelt out. */
export function revisionOf(run: Invocation, word = "HEAD"): string {
  return word.replace(/^(?:HEAD|@)(?=$|[~^])/, () => headOf(run));
}

export function commitsOf(run: Invocation, ref: string, movedTo?: string): Extract<Loss, { kind: "commits" }> {
  const { root } = repositoryOf(run);
  return { kind: "commits", root, ref: resolvedOrNull(ref), ...(movedTo && { movedTo: resolvedOrNull(movedTo) }) };
}

/** Makes a branch or tag at `start`. With `isForced`, in the place of any that has the name. */
export function setsRef(run: Invocation, ref: string, start: string | undefined, isForced: boolean): void {
  const { root, gitDir } = repositoryOf(run);
  const revision = revisionOf(run, start);
  run.writes(gitDir, "within", UNRESOLVED, isForced ? [commitsOf(run, ref, revision)] : undefined);
  // A ref that stays on its own commit gives those commits no second holder.
  if (revision !== ref) run.shifts({ kind: "hold", root, revision, ref });
}

export function deletesRef(run: Invocation, name: string, loss: Loss | undefined, isPastRecovery: boolean): void {
  const target = { ref: resolvedOrNull(shortRef(name)), loses: loss ? [loss] : NOTHING };
  records(run);
  run.add({ tag: "delete", ...target });
  if (isPastRecovery) run.add({ tag: "destructive", ...target });
}

export function unstages(run: Invocation, pathspecs: string[]): void {
  const { root } = repositoryOf(run);
  const paths = pathspecs.map((pathspec) => run.path(pathspecTarget(run, pathspec)[0]) ?? root);
  records(run);
  run.shifts({ kind: "unstage", root, paths: paths.length > 0 ? paths : [root] });
}

/** Says that the changes which the pathspecs name go to the index, a commit or a stash. */
export function shelves(run: Invocation, kind: "stage" | "commit" | "stash", pathspecs: string[], sweep?: Sweep): void {
  // A pattern is left out, since it may not take all that lies in its folder.
  const paths = pathspecs.flatMap((pathspec) => (/^:|[*?]/.test(pathspec) ? [] : (run.path(pathspec) ?? [])));
  run.shifts({ kind, root: repositoryOf(run).root, paths, sweep, ...(kind === "commit" && { ref: headOf(run) }) });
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

/** A pathspec with wildcards, as a pattern of whole paths. */
export function patternOf(run: Invocation, pathspec: string): { pattern?: string } {
  const pattern = /^[^:[]*[*?][^[]*$/.test(pathspec) && run.path(pathspec);
  return pattern ? { pattern } : {};
}
