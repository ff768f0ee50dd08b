// The guard's only caller of git. It lets git fetch nothing, lock nothing and start none of the user's programs.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { childOf } from "../effects/paths.ts";
import { memoize } from "../formats/memoize.ts";

const TIMEOUT_MS = 20_000;
const SUBMODULE_MODE = "160000";

/** Git sets these for its own hooks, where they would point every command at one repository. */
const REPOSITORY_VARIABLE = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;

/** A file as git names it: `MODE:OBJECT`. Null when there is no such file. */
export type TreeEntry = string | null;

export interface Repository {
  root: string;
  /** Absent before the first commit. */
  commit?: string;
  algorithm: "sha1" | "sha256";
  tracksMode: boolean;
  /** Each path that may differ from the commit, with what the commit has there. */
  dirty: Map<string, TreeEntry>;
  /** The dirty paths that git itself found to differ from the commit. */
  edited: Set<string>;
  /** Untracked folders that are repositories themselves. */
  nested: string[];
  untracked: Set<string>;
  /** The dirty paths whose changes are all in the index. */
  staged: Set<string>;
  /** The staged versions that neither the commit nor the file has. */
  onlyInIndex: Map<string, TreeEntry>;
  /** Files, and folders that are ignored whole. */
  ignored: Set<string>;
}

export type Git = (folder: string, args: string[], input?: string) => Buffer | undefined;

/** The function gives undefined when git fails or is not installed. */
export function gitIn(environment: NodeJS.ProcessEnv): Git {
  return (cwd, args, input) => {
    const inherited = Object.entries(environment).filter(([name]) => !REPOSITORY_VARIABLE.test(name));
    const env = { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1" };
    // Loading this module would cost every hook a few milliseconds, and few calls need it.
    const { spawnSync } = process.getBuiltinModule("node:child_process");
    const options = { cwd, env, input, timeout: TIMEOUT_MS, maxBuffer: Number.POSITIVE_INFINITY, windowsHide: true };
    const { status, stdout } = spawnSync("git", ["-c", "core.fsmonitor=", ...args], options);
    return status === 0 ? stdout : undefined;
  };
}

/** For one event, in which the check on "done" and the saves ask the same things. */
export function askingOnce(git: Git): Git {
  const answers = memoize((question) => git(...(JSON.parse(question) as Parameters<Git>)));
  return (folder, args, input) =>
    input === undefined ? answers(JSON.stringify([folder, args])) : git(folder, args, input);
}

export function readRepository(git: Git, root: string): Repository | undefined {
  const config = new Map(fields(git(root, ["config", "--list", "-z"])).map((line) => splitAt(line, "\n")));
  const options = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all"];
  const status = git(root, [
    ...withoutFilters(config),
    "status",
    ...options,
    "--ignored=matching",
    "--ignore-submodules=dirty",
  ]);
  if (status === undefined) return undefined;
  const repository: Repository = {
    root,
    algorithm: config.get("extensions.objectformat") === "sha256" ? "sha256" : "sha1",
    tracksMode: config.get("core.filemode") !== "false",
    dirty: new Map(),
    edited: new Set(),
    nested: [],
    untracked: new Set(),
    staged: new Set(),
    onlyInIndex: new Map(),
    ignored: new Set(),
  };
  for (const line of fields(status)) addStatusLine(repository, line);
  return repository;
}

/** `git status` pipes files through clean filters, and some of those, such as Git LFS, store what they read. */
function withoutFilters(config: Map<string, string>): string[] {
  const filters = new Set(
    [...config.keys()].flatMap((key) => /^(filter\..+)\.(?:clean|process)$/.exec(key)?.[1] ?? []),
  );
  return [...filters].flatMap((name) =>
    ["clean=", "process=", "required=false"].flatMap((s) => ["-c", `${name}.${s}`]),
  );
}

function addStatusLine(repository: Repository, line: string): void {
  const words = line.split(" ");
  const pathFrom = (index: number) => childOf(repository.root, words.slice(index).join(" "));
  const [type, state] = words;
  if (type === "#" && state === "branch.oid" && words[2] !== "(initial)") repository.commit = words[2];
  else if (type === "?" && line.endsWith("/")) repository.nested.push(pathFrom(1).slice(0, -1));
  else if (type === "!") repository.ignored.add(pathFrom(1).replace(/\/$/, ""));
  else if (type === "?") {
    repository.untracked.add(pathFrom(1));
    // After `git rm --cached`, a path is listed as deleted too.
    if (!repository.dirty.has(pathFrom(1))) repository.dirty.set(pathFrom(1), null);
  } else if (words[2] !== "N...") return;
  else if (type === "u") repository.dirty.set(pathFrom(10), entry(words[4], words[8]));
  else {
    repository.dirty.set(pathFrom(8), entry(words[3], words[6]));
    if (state === ".M") repository.edited.add(pathFrom(8));
    if (state?.endsWith(".")) repository.staged.add(pathFrom(8));
    else if (/^[AMT]/.test(state ?? "")) repository.onlyInIndex.set(pathFrom(8), entry(words[4], words[7]));
  }
}

/** What `git status` does not show of the index. */
export function readIndex(git: Git, root: string) {
  const listing = `\0${git(root, ["ls-files", "-z", "--stage", "-v"]) ?? ""}`;
  const pathsOf = (row: RegExp) => [...listing.matchAll(row)].map(([, name = ""]) => childOf(root, name));
  return {
    /** Marked assume-unchanged or skip-worktree, so that git does not look for changes in them. */
    unwatched: new Set(pathsOf(/\0[a-zS] [^\t]+\t([^\0]+)/g)),
    submodules: pathsOf(/\0. 160000 [^\t]+\t([^\0]+)/g),
    tracks: (folder: string) => listing.includes(`\t${folder.slice(childOf(root, "").length)}/`),
  };
}

/** The name that git gives to this content. */
export function objectName(bytes: Buffer, algorithm: string): string {
  return createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

/** Those of the paths that git ignores, though they may not exist yet. */
export function ignoredAmong(git: Git, root: string, paths: string[]): string[] {
  // git cannot know that a missing path is a folder, as a pattern like `dist/` requires.
  const input = paths.map((path) => (existsSync(path) ? `${path}\0` : `${path}\0${path}/\0`)).join("");
  return fields(git(root, ["check-ignore", "--stdin", "-z"], input)).map((path) => path.replace(/\/$/, ""));
}

/** For each ignored path, the pattern that git goes by and the file that holds it. */
export function ignoreRulesOf(git: Git, root: string, paths: string[]) {
  const output = git(root, ["check-ignore", "--stdin", "-z", "--verbose"], paths.map((path) => `${path}\0`).join(""));
  const rows = `${output ?? ""}`.matchAll(/([^\0]*)\0\d*\0([^\0]*)\0([^\0]*)\0/g);
  return [...rows].map(([, name = "", pattern = "", path = ""]) => ({ source: childOf(root, name), pattern, path }));
}

export function untrackedFiles(git: Git, root: string): string[] {
  const names = fields(git(root, ["ls-files", "-z", "--others", "--exclude-standard"]));
  return names.filter((name) => !name.endsWith("/")).map((name) => childOf(root, name));
}

/** What an earlier commit had at each path where the present one differs. Undefined if it is no longer there. */
export function entriesReplaced(git: Git, { root, commit, algorithm }: Repository, earlier: string | undefined) {
  const replaced = new Map<string, TreeEntry>();
  if (earlier === commit) return replaced;
  const emptyTree = createHash(algorithm).update("tree 0\0").digest("hex");
  const output = git(root, ["diff-tree", "-r", "-z", "--no-renames", earlier ?? emptyTree, commit ?? emptyTree]);
  if (output === undefined) return undefined;
  for (const [, oldMode, newMode, object, name = ""] of output
    .toString()
    .matchAll(/:(\d+) (\d+) (\w+) .*?\0([^\0]+)\0/g)) {
    if (oldMode !== SUBMODULE_MODE && newMode !== SUBMODULE_MODE)
      replaced.set(childOf(root, name), entry(oldMode, object));
  }
  return replaced;
}

/** The text that a commit has at each of the paths. */
export function committedTexts(git: Git, root: string, commit: string, paths: string[]): Map<string, string> {
  const asked = paths.filter((path) => !path.includes("\n"));
  const input = asked.map((path) => `${commit}:${path.slice(childOf(root, "").length)}\n`).join("");
  let rest = (asked.length > 0 && git(root, ["cat-file", "--batch"], input)) || Buffer.alloc(0);
  const texts = new Map<string, string>();
  for (const path of asked) {
    const start = rest.indexOf("\n") + 1;
    const size = /^[\da-f]+ \w+ (\d+)\n/.exec(rest.toString("utf8", 0, start))?.[1];
    if (size !== undefined) texts.set(path, rest.toString("utf8", start, start + Number(size)));
    rest = rest.subarray(size === undefined ? start : start + Number(size) + 1);
  }
  return texts;
}

function entry(mode: string | undefined, object: string | undefined): TreeEntry {
  return Number(mode) === 0 ? null : `${mode}:${object}`;
}

export function fields(output: Buffer | undefined): string[] {
  return output?.toString().split("\0").slice(0, -1) ?? [];
}

function splitAt(text: string, separator: string): [string, string] {
  const [head = "", ...tail] = text.split(separator);
  return [head, tail.join(separator)];
}
