// Saves the uncommitted files when a turn starts, and at its end finds what went by a route that no step showed.

import { readFileSync } from "node:fs";
import { childOf, foldersUpFrom, isInside, parentOf } from "../../effects/paths.ts";
import { isToolFile, isToolFolder } from "../../effects/regenerable.ts";
import { type LeftBehind, NOTHING_LEFT } from "../../engine/stake.ts";
import { memoize } from "../../formats/memoize.ts";
import { anyOf } from "../../formats/patterns.ts";
import { UserError } from "../../formats/user-error.ts";
import { type Activity, isWithin, type Span } from "../../session/saving.ts";
import { readSaved, SAVE_LIMITS, type Save, type SavedFile, savesOf } from "../../store/saves.ts";
import { findCheckout, orNothing, statsOf } from "../disk-facts.ts";
import { survey } from "../fingerprint/survey.ts";
import { objectName } from "../git.ts";
import { exposure } from "./exposed-files.ts";
import { objectsAmong } from "./history.ts";
import { ownWork } from "./own-work.ts";
import { type Saver, saveFiles } from "./save-files.ts";

/** A turn takes the ignored files that look like local settings, and enters no ignored folder. */
const MAX_IGNORED = 200;
const MAX_IGNORED_BYTES = 64 * 1024;
const MADE_FILE = anyOf(
  /\.(?:log|db|sqlite3?|\w+-(?:wal|shm|journal)|pid|lock|tmp|sw[op]|map|d|d\.ts|so|dll|exe)$/,
  /(?<!config|local)\.(?:[cm]?js|css)$/,
);

/** `folder` is where the turn starts. Throws if storage fails, but not for a file that is past the limits. */
export function saveTurn(saver: Saver, folder: string): void {
  const found = workIn(saver, folder);
  if (found === undefined) return;
  const [earlier] = savesOf(saver.stateDir, saver.session, "turn");
  const paths = found.paths.filter((path) => !isInside(path, saver.stateDir));
  const refusals = saveFiles(saver, { ...found, cause: "turn", paths }, earlier);
  const fault = [...new Set(refusals.values())].find((why) => !/^(?:too |unreadable)/.test(why));
  if (fault !== undefined) throw new UserError(`${fault}.`);
}

/** The likeliest to be work come first, since a save has its limits. */
function workIn({ git, places }: Saver, folder: string) {
  // A home folder is no project: all that it holds would be untracked.
  const isTooWide = (root: string) => isInside(places.home, root) || places.tempFolders.includes(root);
  const { repositories } = findCheckout(folder) ? survey(git, folder, { HOME: places.home }) : { repositories: [] };
  const [top] = repositories;
  if (top === undefined) {
    const files = isTooWide(folder) ? undefined : exposure(git).at(folder);
    const isSmall = files && files.length <= SAVE_LIMITS.saveFiles && !files.some(({ isUnsearched }) => isUnsearched);
    return isSmall ? { root: folder, paths: files.map(({ path }) => path), isWhole: true } : undefined;
  }
  const isMade: (path: string) => boolean = memoize(
    (path) => path.length > top.root.length && (isToolFolder(path) || isMade(parentOf(path))),
  );
  const edited = repositories.flatMap(({ dirty, untracked }) =>
    [...dirty.keys()].filter((path) => !untracked.has(path)),
  );
  const untracked = isTooWide(top.root) ? [] : repositories.flatMap((repository) => [...repository.untracked]);
  const created = untracked.filter((path) => !isToolFile(path) && !isMade(parentOf(path)));
  const ignored = isTooWide(top.root) ? [] : repositories.flatMap((repository) => [...repository.ignored]);
  const settings = ignored
    .filter((path) => !isToolFile(path) && !isMade(parentOf(path)) && !MADE_FILE.test(path))
    .slice(0, MAX_IGNORED)
    .filter((path) => (statsOf(path)?.size ?? 0) <= MAX_IGNORED_BYTES);
  return {
    root: top.root,
    paths: [...edited, ...settings, ...fromSmallFoldersFirst(created)],
    staged: repositories.flatMap(({ onlyInIndex }) => [...onlyInIndex.keys()]),
    isWhole: !isTooWide(top.root),
  };
}

/** A folder of thousands of untracked files is data or output, and must not crowd out the notes beside it. */
function fromSmallFoldersFirst(paths: string[]): string[] {
  if (paths.length <= SAVE_LIMITS.saveFiles) return paths;
  const depthOf = memoize((folder) => foldersUpFrom(folder).length);
  const byFolder = new Map<string, string[]>();
  for (const path of paths) {
    const folder = parentOf(path);
    if (!byFolder.get(folder)?.push(path)) byFolder.set(folder, [path]);
  }
  return [...byFolder]
    .sort(([a, inA], [b, inB]) => inA.length - inB.length || depthOf(a) - depthOf(b))
    .flatMap(([, files]) => files);
}

/** The saves since the turn began, oldest first, unless its end has been marked. */
function savesOfTurn({ stateDir, session }: Saver): Save[] {
  const saves: Save[] = [];
  for (const save of savesOf(stateDir, session)) {
    if (save.cause === "turn_end") return [];
    saves.unshift(save);
    if (save.cause === "turn") return saves;
  }
  return [];
}

/** Marks the time, so that what the user changes afterwards is not listed as lost. */
export function markTurnEnd(saver: Saver): void {
  const [start] = savesOfTurn(saver);
  if (start) saveFiles(saver, { cause: "turn_end", root: start.root, paths: [] });
}

export function leftBehind(saver: Saver, { spans, asked = [] }: Activity): LeftBehind {
  const [start, ...calls] = savesOfTurn(saver);
  const during = spans.filter(({ to = Infinity }) => start !== undefined && to >= start.at);
  if (start === undefined || during.length === 0) return NOTHING_LEFT;
  const ran = calls.filter(({ call = "" }) => !asked.includes(call));
  const seen = new Set(
    ran.flatMap(({ taken = [], skipped = [], files }) => [...taken, ...skipped, ...files.map(({ path }) => path)]),
  );
  const isGoneUnseen = (path: string) => !statsOf(path) && !foldersUpFrom(path).some((each) => seen.has(each));
  return {
    gone: usersAmong(
      start.files.filter(({ path }) => isGoneUnseen(path)),
      saver,
      start,
      spans,
    ),
    // Node cannot find a file whose name is not UTF-8.
    goneUnsaved: start.skipped?.filter((path) => isGoneUnseen(path) && !path.includes("\ufffd")) ?? [],
    stashes: stashesMade(start.root, during),
  };
}

function usersAmong(files: SavedFile[], saver: Saver, start: Save, spans: Span[]): string[] {
  const own = ownWork(saver, spans);
  const gone = files.filter(({ path }) => own.wasClean({ path, kind: "untracked" }, start.at) !== true);
  if (gone.length === 0) return [];
  // What git has, in a stash or on another branch, is not lost.
  const objects = gone.map((file) => {
    const bytes = readSaved(saver.stateDir, saver.session, file) ?? Buffer.alloc(0);
    return ["sha1", "sha256"].map((algorithm) => objectName(bytes, algorithm));
  });
  const held = objectsAmong(saver.git, start.root, objects.flat());
  return gone.filter((_, index) => !objects[index]?.some((object) => held.has(object))).map(({ path }) => path);
}

/** Read from the stash's log, so that the end of a turn starts no git. */
function stashesMade(root: string, spans: Span[]): string[] {
  const commonDir = findCheckout(root)?.commonDir;
  const log = (commonDir && orNothing(() => readFileSync(childOf(commonDir, "logs/refs/stash"), "utf8"))) || "";
  return [...log.matchAll(/> (\d+) [+-]\d+\t(.*)/g)].flatMap(([, seconds, message = ""]) => {
    const madeAt = Number(seconds) * 1000;
    return isWithin(spans, madeAt, madeAt + 999) ? [message] : [];
  });
}
