// Turns words into absolute paths with forward slashes, on any platform.
import type { PathTarget } from "./effect.ts";
import type { Facts } from "./facts.ts";
import { isResolved, SOME_FILE, splitName } from "./unresolved.ts";

const MAX_SEGMENTS = 64;
const MAX_LENGTH = 4096;
const ROOT = /^(?:[A-Za-z]:)?\//;
/** An empty segment, `.` or `..`. */
const ODD_SEGMENT = /\/\.{0,2}(?:\/|$)/;

type PathFacts = Pick<Facts, "platform" | "temp" | "isLink">;

export function baseName(path: string): string {
  const last = path.slice(path.lastIndexOf("/") + 1);
  if (last !== "" && !last.includes("\\")) return last;
  return path.split(/[\\/]/).findLast((segment) => segment !== "") ?? path;
}

export function parentOf(path: string): string {
  const cut = path.lastIndexOf("/");
  return path.slice(0, cut > 2 ? cut : Math.max(cut, ROOT.exec(path)?.[0].length ?? 0));
}

export function childOf(folder: string, name: string): string {
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

/** The folder and each one above it, nearest first. */
export function foldersUpFrom(folder: string): string[] {
  const folders = [folder];
  for (let next = parentOf(folder); next !== folders.at(-1); next = parentOf(next)) folders.push(next);
  return folders;
}

export function isInside(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path === folder || folder.endsWith("/") || path[folder.length] === "/");
}

/** Patterns that match what `mktemp` and its kin make, for whichever program. */
export const ANY_TEMP_NAME = /^(?:tmp|\.tmp)?[._-]?[*?][*?.]*$/;

export function isTempFolder(path: string | null, { temp }: PathFacts): boolean {
  return path === temp || /^(?:\/private|\/var)?\/tmp$/.test(path ?? "");
}

/** Git Bash spells `C:\work` as `/c/work` and the temp folder as `/tmp`. */
function fromWindows(word: string, facts: PathFacts): string {
  return word
    .replaceAll("\\", "/")
    .replace(/^\/tmp(?=\/|$)/, () => facts.temp)
    .replace(/^(?:\/([a-z])|([a-z]):)(?:\/|$)/i, (_, short, long) => `${(short ?? long).toUpperCase()}:/`);
}

export function resolvePath(word: string, cwd: string | null, facts: PathFacts): string | null {
  if (!isResolved(word) || word.length > MAX_LENGTH) return null;
  const spelt = facts.platform === "windows" || /^[A-Za-z]:\\/.test(word) ? fromWindows(word, facts) : word;
  if (!ROOT.test(spelt) && cwd === null) return null;
  const whole = ROOT.test(spelt) ? spelt : `${cwd}/${spelt}`;
  // So short a path cannot have too many segments.
  if (whole.length <= 2 * MAX_SEGMENTS && ROOT.test(whole) && !ODD_SEGMENT.test(whole)) return whole;
  const root = ROOT.exec(whole)?.[0] ?? "";
  const segments: string[] = [];
  for (const segment of whole.slice(root.length).split("/")) {
    if (segment === "" || segment === ".") continue;
    const goesUp = segment === ".." && segments.at(-1) !== ".." && !facts.isLink(root + segments.join("/"));
    if (goesUp) segments.pop();
    else if (segments.push(segment) > MAX_SEGMENTS) return null;
  }
  return root + segments.join("/");
}

/** Like `resolvePath`, but a name such as `/tmp/log-$ID`, or a result of `find`, is still placed in its folder. */
export function resolveTarget(
  word: string,
  reach: PathTarget["reach"],
  cwd: string | null,
  facts: PathFacts,
): PathTarget | null {
  const mark = word.search(/[\uFFFE\uFFFF]/);
  if (mark === -1) {
    const path = resolvePath(word, cwd, facts);
    return path === null ? null : { path, reach };
  }
  const folder = word.slice(0, word.lastIndexOf("/", mark) + 1);
  const isPlaced = word[mark] === SOME_FILE || (folder !== "" && mark > folder.length);
  if (!isPlaced || word.includes("/..", mark)) return null;
  const target = resolveTarget(folder, "within", cwd, facts);
  const named = splitName(word);
  return target && named.name && named.word === folder + SOME_FILE ? { ...target, name: named.name } : target;
}
