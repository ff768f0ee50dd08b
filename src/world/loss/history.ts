// Finds the commits and stashes that a call would leave with no ref.
import { readFileSync } from "node:fs";
import { childOf } from "../../effects/paths.ts";
import type { SavedRef } from "../../store/saves.ts";
import { orNothing } from "../disk-facts.ts";
import { fields, type Git } from "../git.ts";

const MAX_COMMITS = 1000;
/** Where a rebase, or a run of cherry-picks or reverts, notes the commit that an abort goes back to. */
const START_MARKS = ["rebase-merge/orig-head", "rebase-apply/orig-head", "sequencer/head"];
/** How the reflog notes a commit that someone made while git had stopped. */
const BY_HAND = /^(?:commit\b[^:]*|[^:]* \(continue\)):/;

export interface Commit extends SavedRef {
  /** When it was first written, to the second: a rebase does not change that. */
  writtenAt: number;
  /** When it was last amended or rebased, which may have added someone else's changes. */
  committedAt: number;
  /** Set among the commits of an abort, for one that git could not make again. */
  isByHand?: boolean;
}

function commitsFrom(git: Git, root: string, ref: string, args: string[]): Commit[] | undefined {
  const format = ["-z", "--no-show-signature", `--max-count=${MAX_COMMITS}`, "--format=%H %at %ct %s"];
  const output = git(root, ["log", ...format, "--ignore-missing", ...args, "--"]);
  return (
    output &&
    fields(output).map((line) => {
      const [commit = "", written, committed, ...subject] = line.split(" ");
      const times = { writtenAt: Number(written) * 1000, committedAt: Number(committed) * 1000 };
      return { root, ref, commit, ...times, subject: subject.join(" ") };
    })
  );
}

/** A word from a command must never reach git as an option. */
const isRevision = (word: string) => word !== "" && !word.startsWith("-");

/**
 * The commits of `ref`, newest first, that neither the `holders` nor any ref outside `dropped` lead to. Undefined when
 * git cannot tell.
 */
export function commitsOnlyIn(git: Git, root: string, ref: string, holders: string[], dropped: string[]) {
  if (!isRevision(ref)) return undefined;
  const others = [...dropped.map((each) => `--exclude=${each}`), "--glob=refs/*"];
  return commitsFrom(git, root, ref, [ref, "--not", ...holders.filter(isRevision), ...others]);
}

/** The commits made since a rebase or its like began, newest first. None if git made them all by itself. */
export function commitsAborted(git: Git, root: string, gitDir: string): Commit[] {
  const [start] = START_MARKS.flatMap((name) => orNothing(() => readFileSync(childOf(gitDir, name), "utf8")) ?? []);
  if (start === undefined) return [];
  const entries = commitsFrom(git, root, "HEAD", ["--walk-reflogs", "--format=%H %at %ct %gs", "HEAD"]) ?? [];
  const end = entries.findIndex(({ commit, subject }) => commit === start.trim() || /^[^:]* \(start\):/.test(subject));
  const made = entries.slice(0, end < 0 ? undefined : end).map(({ subject, ...entry }) => {
    return { ...entry, subject: subject.replace(/^[^:]*: /, ""), isByHand: BY_HAND.test(subject) };
  });
  return made.some(({ isByHand }) => isByHand) ? made : [];
}

/** `which` is `all` or a name such as `stash@{1}`. Newest first. */
export function stashesOf(git: Git, root: string, which: string): Commit[] | undefined {
  const all = commitsFrom(git, root, "refs/stash", ["--walk-reflogs", "refs/stash"]);
  const position = positionOf(which);
  return position === undefined ? all : all?.slice(position, position + 1);
}

export function positionOf(stash: string): number | undefined {
  const digits = /^(?:refs\/)?stash@\{(\d+)\}$/.exec(stash)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export function filesInCommit(git: Git, { root, commit }: Commit): string[] {
  const args = ["diff-tree", "-r", "-z", "--no-renames", "--root", "--name-only", "--no-commit-id", commit];
  return fields(git(root, args)).map((name) => childOf(root, name));
}

/** The object that the stash has for each file that it changes or adds. Zeros stand for a deleted file. */
export function filesInStash(git: Git, { root, commit }: Commit): Map<string, string> | undefined {
  const diff = (...commits: string[]) => git(root, ["diff-tree", "-r", "-z", "--no-renames", "--root", ...commits]);
  const [tracked, untracked = ""] = [diff(`${commit}^1`, commit), diff(`${commit}^3`)];
  const rows = `${tracked}${untracked}`.matchAll(/:\d+ \d+ \w+ (\w+) \w\0([^\0]+)\0/g);
  return tracked && new Map([...rows].map(([, object = "", name = ""]) => [childOf(root, name), object]));
}

/** The files that `source` has and HEAD lacks. Git writes them over whatever lies there. */
export function filesAddedBy(git: Git, root: string, source: string): string[] {
  const args = ["diff-tree", "-r", "-z", "--no-renames", "--name-only", "--diff-filter=A", "HEAD", source, "--"];
  return isRevision(source) ? fields(git(root, args)).map((name) => childOf(root, name)) : [];
}

/** Those of the objects that the repository has, whether or not a ref leads to them. */
export function objectsAmong(git: Git, root: string, objects: string[]): Set<string> {
  const output = git(root, ["cat-file", "--batch-check=%(objectname)"], objects.map((each) => `${each}\n`).join(""));
  return new Set(output?.toString().split("\n"));
}

/** The object that HEAD had for each file before that time, by its reflog. Undefined where it had none. */
export function committedBefore(git: Git, root: string, files: { name: string; at: number }[]): (string | undefined)[] {
  // The reflog counts whole seconds, so an entry of the same second may have come afterwards.
  const queries = files.map(({ name, at }) => `HEAD@{${Math.floor(at / 1000) - 1}}:./${name}\n`);
  const answers = git(root, ["cat-file", "--batch-check=%(objectname)"], queries.join(""))?.toString().split("\n");
  return files.map((_, index) => answers?.[index]?.match(/^[0-9a-f]+$/)?.[0]);
}
