// What the earlier steps of a call will have done to files, stashes and ignore rules by the time a step runs.
import type { Step } from "../../effects/effect.ts";
import { lossesOf, type Shift, type Sweep } from "../../effects/loss.ts";
import { baseName, childOf, isInside, parentOf } from "../../effects/paths.ts";
import type { Places } from "../../engine/places.ts";
import { statsOf } from "../disk-facts.ts";
import { committedTexts, type Git, ignoreRulesOf } from "../git.ts";
import type { ExposedFile, Exposure } from "./exposed-files.ts";
import { type Commit, positionOf, stashesOf } from "./history.ts";

export interface Disk {
  git: Git;
  exposure: Exposure;
  places: Places;
}

export type Shelving = Extract<Shift, { paths: string[] }>;

/** With real paths, and without the copies that the call removes again. */
export function shiftsBefore(step: Step, steps: Step[], { realPath }: Places): Shift[] {
  const real = (path: string) => childOf(realPath(parentOf(path)), baseName(path));
  const isRemoved = (copy: string) =>
    steps.some(({ effects }) =>
      effects.some(({ tag, path }) => tag === "delete" && (!path || isInside(copy, path.path))),
    );
  const shifts = steps.slice(0, steps.indexOf(step)).flatMap(({ shifts = [] }) => shifts);
  return shifts.flatMap((shift): Shift[] => {
    if (shift.kind === "move") {
      return shift.isCopy && isRemoved(shift.to) ? [] : [{ ...shift, from: real(shift.from), to: real(shift.to) }];
    }
    const root = realPath(shift.root);
    return [
      "paths" in shift ? { ...shift, root, paths: shift.paths.map((path) => realPath(path)) } : { ...shift, root },
    ];
  });
}

/** A wildcard that matches nothing yet stays as it was written, and may match whatever is moved into its folder. */
function withoutWildcard(path: string): string {
  const folder = path.replace(/\/[^/]*[*?].*/s, "");
  return folder === path || statsOf(path) ? path : folder;
}

export function movedInto(path: string, earlier: Shift[], exposure: Exposure): ExposedFile[] {
  let places = [withoutWildcard(path)];
  for (const move of earlier.toReversed()) {
    if (move.kind !== "move" || move.isCopy) continue;
    const sourceOf = (place: string) =>
      isInside(move.to, place) ? move.from : isInside(place, move.to) ? move.from + place.slice(move.to.length) : [];
    places = [...new Set([...places, ...places.flatMap(sourceOf)])];
  }
  return places.slice(1).flatMap(exposure.at);
}

export function sweeps(sweep: Sweep | undefined, { kind }: ExposedFile): boolean {
  return (kind === "untracked" && sweep?.takesUntracked) || (kind === "ignored" && sweep?.takesIgnored) || false;
}

export function takes({ paths, sweep }: Shelving, file: ExposedFile): boolean {
  return (file.kind === "edited" || sweeps(sweep, file)) && paths.some((path) => isInside(file.path, path));
}

export function isUnstaged(file: ExposedFile, earlier: Shift[]): boolean {
  const last = earlier.findLast((shift) => /stage$/.test(shift.kind) && "paths" in shift && takes(shift, file));
  return last?.kind === "unstage";
}

type Shelf = Shelving | "copy" | "move";

/** Where the earlier steps leave the file's content, if not only in `target`: a commit, a stash or another file. */
export function shelfOf(file: ExposedFile, target: string, earlier: Shift[]): Shelf | undefined {
  let { path, isStaged = false } = file;
  let isCopied = false;
  let shelf: Shelving | undefined;
  for (const shift of earlier) {
    if (shift.kind === "move" && shift.isCopy) isCopied ||= isInside(path, shift.from);
    else if (shift.kind === "move") path = isInside(path, shift.from) ? shift.to + path.slice(shift.from.length) : path;
    else if (!isInside(path, shift.root)) continue;
    else if (shift.kind === "drop") shelf = shelf?.kind === "stash" ? undefined : shelf;
    else if (shift.kind === "unstage") isStaged &&= !takes(shift, file);
    else if (shift.kind === "stage") isStaged ||= takes(shift, file);
    else if ("paths" in shift) {
      const takesIndex = shift.kind === "commit" ? shift.paths.length === 0 : shift.paths.includes(shift.root);
      if (takes(shift, file) || (isStaged && takesIndex)) shelf ??= shift;
    }
  }
  if (!isInside(path, withoutWildcard(target))) return "move";
  return isCopied ? "copy" : shelf;
}

/**
 * The stashes that are `left`, newest first, and those that were `popped` into the files. One that the call itself
 * makes is given as its shift. Undefined when git cannot tell, or a stash is named in a way that cannot be followed.
 */
export function stashesAfter(earlier: Shift[], root: string, { git, exposure }: Disk) {
  const stored = stashesOf(git, root, "all");
  if (stored === undefined) return undefined;
  const left: (Commit | Shelving)[] = [...stored];
  const [applied, dropped] = [[], []] as [typeof left, typeof left];
  for (const shift of earlier) {
    if (shift.kind === "move" || shift.root !== root) continue;
    // With nothing to stash git makes none, and a later pop or drop takes an older one.
    if (shift.kind === "stash" && exposure.inside(root).some((file) => takes(shift, file))) left.unshift(shift);
    if (shift.kind !== "unstash" && shift.kind !== "drop") continue;
    const position = positionOf(shift.which ?? "");
    if (position === undefined && shift.which !== "all") return undefined;
    if (shift.kind === "unstash") applied.push(...left.slice(position, (position ?? 0) + 1));
    else dropped.push(...(position === undefined ? left.splice(0) : left.splice(position, 1)));
  }
  return { left, popped: applied.filter((stash) => dropped.includes(stash)) };
}

/** The ignored paths whose rule goes first, as when `git reset --hard` takes back a new line of `.gitignore`. */
export function unignoredBy(before: Step[], path: string, { git, exposure, places }: Disk): string[] {
  const repository = exposure.repositoryAt(path);
  if (repository === undefined) return [];
  const [removed, reverted] = [[], []] as [string[], string[]];
  for (const { effects, shifts = [] } of before) {
    for (const shift of shifts) if (shift.kind === "stash") reverted.push(...shift.paths);
    for (const effect of effects) {
      for (const { kind } of lossesOf(effect) ?? []) {
        if (effect.path && kind === "edits") reverted.push(effect.path.path);
        if (effect.path && kind === "content") removed.push(effect.path.path);
      }
    }
  }
  const isAmong = (tops: string[]) => (file: string) => tops.some((top) => isInside(file, places.realPath(top)));
  const { root, dirty, untracked, ignored, commit = "HEAD" } = repository;
  const isRules = (file: string) => baseName(file) === ".gitignore";
  const edited = [...dirty.keys()].filter((file) => isRules(file) && !untracked.has(file)).filter(isAmong(reverted));
  if (edited.length === 0 && !removed.some(isRules)) return [];

  const committed = committedTexts(git, root, commit, edited);
  const stays = (source: string, pattern: string) =>
    edited.includes(source)
      ? (committed.get(source) ?? "").split("\n").some((line) => line.trim() === pattern)
      : !isAmong(removed)(source);
  return ignoreRulesOf(git, root, [...ignored]).flatMap((rule) => (stays(rule.source, rule.pattern) ? [] : rule.path));
}
