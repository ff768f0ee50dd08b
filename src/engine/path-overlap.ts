// How far the files that an effect touches fall under a contract's glob.
import type { PathGlob } from "../contract/glob.ts";
import { type Fit, fitOf, mayMatchIn } from "../contract/glob-match.ts";
import type { Effect, PathTarget } from "../effects/effect.ts";
import { childOf } from "../effects/paths.ts";
import { memoize, memoizeWeakly } from "../formats/memoize.ts";
import type { Places } from "./places.ts";

/** As much of the disk as a rule can ask about. */
export type Layout = Pick<
  Places,
  | "root"
  | "home"
  | "tempFolders"
  | "ignoresCase"
  | "realPath"
  | "worktreeRootOf"
  | "listBelow"
  | "kindOf"
  | "isGitTracked"
>;

/** `some` is certain; `maybe` cannot be told beforehand. */
export type Overlap = "all" | "some" | "maybe" | "none";

const STRONGEST_FIRST: Overlap[] = ["all", "some", "maybe", "none"];

/** No system opens a longer path, and the bound keeps glob matching quick. */
const MAX_PATH_LENGTH = 4096;
const OVERLONG_NAME = /(?:^|\/)[^/]{256}/;
/** Only a star matches this. */
const ANY_TEXT = "\0".repeat(32);

/** Where an effect really lands; null when that cannot be told, undefined when it is not about files. */
export function realTarget(effect: Effect, siblings: readonly Effect[], places: Layout): PathTarget | null | undefined {
  if (!effect.path) return effect.path;
  const { path, reach } = effect.path;
  if (path.length > MAX_PATH_LENGTH || OVERLONG_NAME.test(path)) return null;
  const cut = path.lastIndexOf("/") + 1;
  const name = path.slice(cut);
  // Removing a link leaves what it points to alone.
  const keepsLink = reach !== "within" && name !== ".." && isDeleted(path, siblings);
  const real = keepsLink ? childOf(places.realPath(path.slice(0, cut)), name) : places.realPath(path);
  return { ...effect.path, path: real };
}

function isDeleted(path: string, effects: readonly Effect[]): boolean {
  return effects.length === 1
    ? effects[0]?.tag === "delete" && effects[0].path?.path === path
    : deletedPaths(effects).has(path);
}

const deletedPaths = memoizeWeakly(
  (effects: readonly Effect[]) => new Set(effects.filter(({ tag }) => tag === "delete").map(({ path }) => path?.path)),
);

export function overlap(glob: PathGlob, target: PathTarget, places: Layout): Overlap {
  const found = basesOf(glob, target, places).map((base) => overlapBelow(base, glob.rest, target, places));
  return STRONGEST_FIRST.find((strength) => found.includes(strength)) ?? "none";
}

/** Whether `path` is a folder on the way to the glob, which has to be made before anything in it. */
export function leadsTo(glob: PathGlob, target: PathTarget, places: Layout): boolean {
  return basesOf(glob, target, places).some((base) => below(target.path, base, places) !== undefined);
}

/** `path` relative to `folder`: empty for the folder itself, undefined when it lies elsewhere. */
export function below(folder: string, path: string, places: Layout): string | undefined {
  const length = folder.endsWith("/") ? folder.length - 1 : folder.length;
  if (path.length < length || (path.length > length && path[length] !== "/")) return undefined;
  const [head, wanted] = [path.slice(0, length), folder.slice(0, length)];
  const isInside = head === wanted || (head.toLowerCase() === wanted.toLowerCase() && places.ignoresCase());
  return isInside ? path.slice(length + 1).replace(/\/$/, "") : undefined;
}

/** The root that the target's workspace-relative path is counted from. */
function rootFor({ path, reach }: PathTarget, places: Layout): string {
  const worktree = places.worktreeRootOf(path);
  // Removing a whole worktree takes nothing from the workspace.
  return worktree === undefined || (reach === "tree" && worktree === path) ? places.root : worktree;
}

function basesOf({ anchor, base }: PathGlob, target: PathTarget, places: Layout): string[] {
  const paths = anchorsOf(anchor, target, places).map((folder) => (folder ? childOf(folder, base) : base || "/"));
  return paths.flatMap(withLinkTarget(places));
}

/** A glob that names a link covers both the link and what it points to. */
const withLinkTarget = memoizeWeakly((places: Layout) =>
  memoize((path) => [...new Set([path.replace(/(?<=.)\/$/, ""), places.realPath(path)])]),
);

function anchorsOf(anchor: PathGlob["anchor"], target: PathTarget, places: Layout): string[] {
  if (anchor === "workspace") return [rootFor(target, places)];
  if (anchor === "home") return [places.home];
  if (anchor === "absolute") return [""];
  // A workspace or home that lies in a temp folder is not scratch space.
  const kept = [rootFor(target, places), places.home];
  const touches = (folder: string) =>
    below(folder, target.path, places) !== undefined ||
    (target.reach !== "file" && below(target.path, folder, places) !== undefined);
  return places.tempFolders.filter(
    (temp) => !kept.some((folder) => below(temp, folder, places) !== undefined && touches(folder)),
  );
}

function overlapBelow(base: string, rest: string, target: PathTarget, places: Layout): Overlap {
  const inside = below(base, target.path, places);
  const fit = inside === undefined ? undefined : fitBelow(rest, inside, places);
  if (fit === "match") return "all";
  if (fit === "none" || target.reach === "file") return "none";
  const holdsBase = below(target.path, base, places) !== undefined;
  if (inside === undefined && !holdsBase) return "none";
  if (target.reach === "within") return inside !== undefined && coversName(rest, target, places) ? "all" : "maybe";
  if (holdsBase) return "some";
  const entries = places.listBelow(target.path);
  if (entries === undefined) return "maybe";
  if (!mayMatchIn(rest, listingOf(entries), places.ignoresCase())) return "none";
  return entries.some((entry) => fitBelow(rest, below(base, entry, places) ?? "", places) === "match")
    ? "some"
    : "none";
}

/** Whether a glob that holds at any depth matches every name that the target's pattern does. */
function coversName(glob: string, { name }: PathTarget, places: Layout): boolean {
  if (name === undefined || !glob.startsWith("**/")) return false;
  return fitBelow(glob, name.replaceAll("*", ANY_TEXT), places) === "match";
}

const listingOf = memoizeWeakly((entries: string[]) => entries.join("\n"));

/** What a glob matches, it also matches all below. */
function fitBelow(glob: string, path: string, places: Layout): Fit {
  return glob === "" ? "match" : fitOf(`${glob}/**`, path, places.ignoresCase());
}
