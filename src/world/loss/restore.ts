// Finds what the saves can bring back, and brings it back. It deletes nothing, and saves what it overwrites.
import { chmodSync, mkdirSync, realpathSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { sep } from "node:path";
import { baseName, childOf, foldersUpFrom, isInside, parentOf } from "../../effects/paths.ts";
import { UserError } from "../../formats/user-error.ts";
import { draftPath } from "../../store/private-files.ts";
import { readSaved, type Save, type SavedFile, type SavedRef } from "../../store/saves.ts";
import { readKey } from "../../store/sealed-file.ts";
import { causeOfFault } from "../../store/store-error.ts";
import { orNothing, statsOf } from "../disk-facts.ts";
import type { Git } from "../git.ts";
import { commitsOnlyIn, committedBefore, objectsAmong, stashesOf } from "./history.ts";
import { isObject } from "./own-work.ts";
import { contentOf, isUntouched, saveFiles } from "./save-files.ts";

const TYPE_BITS = 0o170000;
const LINK = 0o120000;

export interface Version {
  save: Save;
  file: SavedFile;
  /** `kept`: nothing replaced it, or only the user did. `edited`: an edit or a move followed, or git has it. */
  fate: "lost" | "edited" | "kept";
  isOnDisk: boolean;
  /** The same for all that one turn of one session saved. */
  turn: string;
}

export interface SavedProject {
  stateDir: string;
  root: string;
  git: Git;
  saves: Save[];
}

/** For each path that `isWanted`, its saved versions, newest first. */
export function versionsOf(project: SavedProject, isWanted: (path: string, save: Save) => boolean) {
  const { stateDir, saves } = project;
  const key = readKey(stateDir);
  const versions = new Map<string, Version[]>();
  const turnEnds = new Map<string, number>();

  function isOnDisk(file: SavedFile, save: Save): boolean {
    const stats = statsOf(file.path);
    if (stats?.size !== file.size || stats.mode !== file.mode) return false;
    return (
      isUntouched(file, save.at, stats) || orNothing(() => key?.hash(contentOf(file.path, stats))) === file.content
    );
  }

  for (const save of saves) {
    const turnEnd = turnEnds.get(save.session) ?? Infinity;
    if (save.cause === "turn_end") turnEnds.set(save.session, save.at + 1);
    if (save.cause === "turn") turnEnds.set(save.session, save.at + 1);
    for (const file of save.files.filter(({ path }) => isWanted(path, save))) {
      const later = versions.get(file.path) ?? [];
      const next = later.at(-1);
      const isSameAsNext = next?.file.content === file.content && next.file.mode === file.mode;
      const version: Version = {
        save,
        file,
        turn: `${save.session} ${turnEnd}`,
        fate: file.isEdit ? "edited" : "lost",
        isOnDisk: isSameAsNext ? next.isOnDisk : isOnDisk(file, save),
      };
      const replacedAt = next ? next.file.changedAt : (statsOf(file.path)?.ctimeMs ?? 0);
      if (next ? isSameAsNext : version.isOnDisk) version.fate = "kept";
      else if (save.cause === "turn" && replacedAt > turnEnd && (next || statsOf(file.path))) version.fate = "kept";
      versions.set(file.path, [...later, version]);
    }
  }
  for (const version of committedAmong(project, [...versions.values()].flat())) version.fate = "edited";
  return versions;
}

/** To write over what git has loses nothing. The hook cannot tell, since an ordinary call starts no git. */
function committedAmong({ stateDir, root, git }: SavedProject, versions: Version[]): Version[] {
  const isOverwritten = ({ fate, save, file: { path } }: Version) =>
    fate === "lost" && save.cause === "call" && isInside(path, root) && !path.includes("\n") && statsOf(path);
  const overwritten = versions.filter(isOverwritten);
  const files = overwritten.map(({ file, save }) => ({ name: file.path.slice(childOf(root, "").length), at: save.at }));
  const objects = files.length > 0 ? committedBefore(git, root, files) : [];
  return overwritten.filter(({ save, file }, index) => {
    const object = objects[index];
    const bytes = object && readSaved(stateDir, save.session, file);
    return bytes && isObject(bytes, object);
  });
}

/** The file as it was before it was last lost. A delete, a discard or an overwrite counts before an ordinary edit. */
export function lastLost(versions: Version[]): Version | undefined {
  const lost = usersOrLatest(versions.filter(({ fate }) => fate === "lost"));
  const edited = versions.find(({ fate }) => fate === "edited");
  const isSettled = lost?.save.cause === "undo" && edited !== undefined && edited.save.at > lost.save.at;
  return (isSettled ? edited : (lost ?? edited)) ?? versions.find(({ isOnDisk }) => !isOnDisk) ?? versions[0];
}

/** A turn that takes the user's version and then its own replacement has lost the user's. */
function usersOrLatest(lost: Version[]): Version | undefined {
  const [latest] = lost;
  const users = lost.find(({ save, file }) => !save.ownWrites?.includes(file.path));
  return users?.save.cause === "call" && users.turn === latest?.turn ? users : latest;
}

/** Whether the commit is still without a ref. */
export function isRefLost(git: Git, { root, ref, commit, subject }: SavedRef): boolean {
  if (ref === "index")
    return ![`:0:${subject}`, `HEAD:${subject}`].some((name) => objectAt(git, root, name) === commit);
  if (ref === "refs/stash") return stashesOf(git, root, "all")?.every((stash) => stash.commit !== commit) ?? false;
  return (commitsOnlyIn(git, root, commit, ["HEAD"], [])?.length ?? 0) > 0;
}

function objectAt(git: Git, root: string, name: string): string | undefined {
  return git(root, ["rev-parse", "--verify", "--quiet", name])?.toString().trim();
}

function isLink({ mode }: { mode: number }): boolean {
  return (mode & TYPE_BITS) === LINK;
}

interface Restoring {
  stateDir: string;
  root: string;
  /** Why what is overwritten cannot be saved. */
  refusal?: string;
}

/** Where a file is restored to. Nothing is cleared away for it, so it goes beside whatever is in its way. */
export function placeFor(path: string): string {
  const found = foldersUpFrom(path).find((each) => statsOf(each)) ?? path;
  const isInTheWay = found === path ? statsOf(found)?.isDirectory() : statsOf(found)?.isFile();
  return isInTheWay ? placeFor(`${found}.restored${path.slice(found.length)}`) : path;
}

/** Gives, for each file that is not restored, the reason. */
export function restoreFiles({ stateDir, root, refusal }: Restoring, versions: Version[]): Map<string, string> {
  const before = new Map(versions.map(({ file }) => placeFor(file.path)).map((path) => [path, statsOf(path)]));
  const paths = [...before].flatMap(([path, stats]) => (stats ? path : []));
  const session = versions[0]?.save.session ?? "";
  const request = { cause: "undo" as const, root, by: "efg undo", paths };
  const unsaved =
    refusal || paths.length === 0
      ? new Map(paths.map((path) => [path, refusal]))
      : saveFiles({ stateDir, session }, request);
  const failures = new Map<string, string>();
  for (const { save, file } of versions) {
    try {
      const path = placeFor(file.path);
      if (unsaved.has(path)) throw new UserError(`what is there now cannot be saved first (${unsaved.get(path)})`);
      const bytes = readSaved(stateDir, save.session, file);
      if (bytes === undefined) throw new UserError("its saved copy is gone or damaged");
      makeFolders(parentOf(path), save.folders ?? {});
      putBack(path, file, bytes, before.get(path)?.ctimeMs);
      // Empty folders are not saved, but git takes a folder without these for no repository.
      if (baseName(parentOf(path)).endsWith(".git") && baseName(path) === "HEAD")
        for (const name of ["refs", "objects"]) makeFolders(childOf(parentOf(path), name), {});
    } catch (error) {
      failures.set(file.path, error instanceof UserError ? error.message : causeOfFault(error));
    }
  }
  return failures;
}

function makeFolders(folder: string, modes: Record<string, number>): void {
  const nearestFirst = foldersUpFrom(folder);
  const existing = nearestFirst.find((each) => statsOf(each)) ?? folder;
  if (realpathSync.native(existing).replaceAll(sep, "/") !== existing)
    throw new UserError(`${existing} is now behind a link`);
  for (const each of nearestFirst.slice(0, nearestFirst.indexOf(existing)).reverse()) {
    mkdirSync(each);
    // The owner must be able to fill it.
    if (modes[each] !== undefined) chmodSync(each, modes[each] | 0o700);
  }
}

/** The file is whole before it takes the path, so a kill or a full disk leaves what was there. */
function putBack(path: string, file: SavedFile, bytes: Buffer, changedAt: number | undefined): void {
  const draft = draftPath(childOf(parentOf(path), ".efg-undo"));
  try {
    if (isLink(file)) symlinkSync(bytes, draft);
    else {
      writeFileSync(draft, bytes, { flag: "wx", mode: 0o600, flush: true });
      chmodSync(draft, file.mode & 0o7777);
    }
    const now = statsOf(path);
    if (now && !now.isFile() && !now.isSymbolicLink()) throw new UserError("a pipe or a device is in its place");
    if (now?.ctimeMs !== changedAt) throw new UserError("it changed while it was being restored");
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Gives the name that now holds the commit. No ref is ever moved: if the old name is taken, a new branch is made. */
export function restoreRef(git: Git, { root, ref, commit, subject, mode }: SavedRef): string | undefined {
  const withoutHooks = ["-c", "core.hooksPath=/dev/null"];
  if (ref === "index") {
    // What has been staged since must stay, and git would stage an object that it no longer has.
    const isStaged =
      git(root, ["--literal-pathspecs", "diff-index", "--cached", "--diff-filter=d", "HEAD", "--", subject])?.length !==
      0;
    if (isStaged || !objectsAmong(git, root, [commit]).has(commit)) return undefined;
    return git(root, [...withoutHooks, "update-index", "--add", "--cacheinfo", `${mode}`, commit, subject]) && "staged";
  }
  if (ref === "refs/stash")
    return git(root, [...withoutHooks, "stash", "store", `--message=${subject}`, commit]) && "stash@{0}";
  const names = [...(ref.startsWith("refs/") ? [ref] : []), `refs/heads/restored-${commit.slice(0, 7)}`];
  return names
    .find((name) => git(root, [...withoutHooks, "update-ref", name, commit, ""]))
    ?.replace(/^refs\/\w+\//, "");
}
