// Works out what each step of a call would really take from the disk, allowing for the steps before it.
import type { Effect, PathTarget, Step } from "../../effects/effect.ts";
import { type Loss, lossesOf, type Shift, type Sweep } from "../../effects/loss.ts";
import { baseName, childOf, isInside, parentOf } from "../../effects/paths.ts";
import { matchesGlob } from "../../effects/shell/globs.ts";
import { realTarget } from "../../engine/path-overlap.ts";
import type { Places } from "../../engine/places.ts";
import { statsOf } from "../disk-facts.ts";
import type { Git } from "../git.ts";
import type { ExposedFile, Exposure } from "./exposed-files.ts";
import { type Commit, commitsOnlyIn, filesAddedBy, stashesOf } from "./history.ts";

export interface Taken {
  files: ExposedFile[];
  /** Files that an earlier step commits, stashes or moves away. That step may fail, so they are still saved. */
  shelved: ExposedFile[];
  /** Newest first. */
  commits: Commit[];
  stashes: Commit[];
  /** Part of it cannot be told or named. */
  isUntold?: true;
}

export interface Disk {
  git: Git;
  exposure: Exposure;
  places: Places;
}

type Shelving = Extract<Shift, { paths: string[] }>;

export function takenBy(effect: Effect, step: Step, steps: Step[], disk: Disk): Taken {
  const earlier = shiftsBefore(step, steps, disk.places);
  const target = realTarget(effect, step.effects, disk.places);
  const losses = lossesOf(effect) ?? [{ kind: "content" }];
  const taken: Taken = { files: [], shelved: [], commits: [], stashes: [] };
  const orUntold = <Item>(items: Item[] | undefined | null | false) => {
    if (!items) taken.isUntold = true;
    return items || [];
  };
  // A reset to another commit may leave behind the very commit that an earlier step makes.
  const keepsCommits = !losses.some((loss) => loss.kind === "commits" && loss.movedTo !== loss.ref);

  for (const loss of losses) {
    if (loss.kind === "permanent") taken.isUntold = true;
    else if (loss.kind === "commits") taken.commits = orUntold(commitsLost(loss, earlier, steps, disk));
    else if (loss.kind === "stashes") {
      const root = disk.places.realPath(loss.root);
      const made = earlier.findLast((shift): shift is Shelving => shift.kind === "stash" && shift.root === root);
      if (made) taken.files = disk.exposure.inside(root).filter((file) => takes(made, file));
      if (!made || loss.which !== "stash@{0}")
        taken.stashes = orUntold(
          loss.which !== null && inRepository(root, () => stashesOf(disk.git, root, loss.which ?? "")),
        );
    } else {
      for (const file of orUntold(target && filesLost(loss, target, earlier, disk))) {
        (isShelved(file, target?.path ?? "", earlier, keepsCommits) ? taken.shelved : taken.files).push(file);
      }
      if (loss.kind === "edits") taken.stashes = unstashedBy(earlier, disk);
    }
  }
  return taken;
}

/** With real paths, and without the copies that the call removes again. */
function shiftsBefore(step: Step, steps: Step[], { realPath }: Places): Shift[] {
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

/** A repository that an earlier step makes has nothing to lose yet. */
function inRepository<Item>(root: string, find: () => Item[] | undefined): Item[] | undefined {
  return statsOf(root) ? find() : [];
}

function commitsLost(loss: Extract<Loss, { kind: "commits" }>, earlier: Shift[], steps: Step[], { git, places }: Disk) {
  const { ref, movedTo } = loss;
  if (ref === null) return undefined;
  const root = places.realPath(loss.root);
  const holders = earlier.flatMap((shift) => (shift.kind === "hold" && shift.root === root ? shift.revision : []));
  // Two branches that go together do not hold each other's commits.
  const allLosses = steps.flatMap(({ effects }) => effects.flatMap(({ loses = [] }) => loses));
  const dropped = allLosses.flatMap((each) => (each.kind === "commits" && each.ref !== null ? each.ref : []));
  return inRepository(root, () => commitsOnlyIn(git, root, ref, [...holders, movedTo ?? ""], dropped));
}

/** The user's stash that an earlier step pops, whose changes are then in the files alone. */
function unstashedBy(earlier: Shift[], { git }: Disk): Commit[] {
  const popped = earlier.find((shift) => shift.kind === "stash" || shift.kind === "unstash");
  return (popped?.kind === "unstash" && stashesOf(git, popped.root, popped.which ?? "all")) || [];
}

type FileLoss = Extract<Loss, { kind: "content" | "edits" | "untracked" }>;

function filesLost(loss: FileLoss, target: PathTarget, earlier: Shift[], disk: Disk): ExposedFile[] {
  const { path, reach, name } = target;
  const { exposure, places } = disk;
  if (loss.kind === "content") {
    if (reach === "file" && statsOf(path)?.isDirectory()) return [];
    const rest = (file: ExposedFile) => file.path.slice(path.length);
    const isNamed = (file: ExposedFile) =>
      name === undefined ||
      rest(file)
        .split("/")
        .some((each) => matchesGlob(each, name));
    const isReplaced = (file: ExposedFile) => loss.from === undefined || statsOf(loss.from + rest(file)) !== undefined;
    const here = exposure.at(path).filter((file) => file.isUnsearched || (isNamed(file) && isReplaced(file)));
    return [...here, ...movedInto(path, earlier, exposure)];
  }
  // Where git cannot be asked, any file may be among those that go.
  if (exposure.repositoryAt(path) === undefined) return exposure.at(path);
  const wildcard = loss.pattern?.search(/[*?]/) ?? 0;
  const fixed = loss.pattern?.slice(0, loss.pattern.lastIndexOf("/", wildcard) + 1) ?? "";
  const pattern =
    loss.pattern && childOf(places.realPath(fixed.replace(/(?<=.)\/$/, "")), loss.pattern.slice(fixed.length));
  const files =
    loss.kind === "edits" ? editsLost(loss.source, path, earlier, disk) : swept(loss, path, earlier, exposure);
  return files.filter((file) => !pattern || matchesGlob(file.path, pattern) || matchesGlob(file.path, `${pattern}/*`));
}

function movedInto(path: string, earlier: Shift[], exposure: Exposure): ExposedFile[] {
  let places = [path];
  for (const move of earlier.toReversed()) {
    if (move.kind !== "move" || move.isCopy) continue;
    const sourceOf = (place: string) =>
      isInside(move.to, place) ? move.from : isInside(place, move.to) ? move.from + place.slice(move.to.length) : [];
    places = [...new Set([...places, ...places.flatMap(sourceOf)])];
  }
  return places.slice(1).flatMap(exposure.at);
}

function editsLost(source: string | null | undefined, path: string, earlier: Shift[], { git, exposure }: Disk) {
  const edits = exposure.editsAt(path);
  const staging = earlier.filter((shift): shift is Shelving => shift.kind === "stage");
  if (source === undefined) return edits.filter((file) => !file.isStaged);
  const { root = "", untracked, dirty } = exposure.repositoryAt(path) ?? {};
  const inTheWay = source === null ? [...(untracked ?? [])] : filesAddedBy(git, root, source);
  const unstaged = [...(untracked ?? [])].filter((file) => dirty?.get(file));
  const overwritten = [...inTheWay, ...unstaged].filter((file) => isInside(file, path)).flatMap(exposure.at);
  // A new file that is staged goes like any other change.
  const added =
    staging.length === 0 ? [] : exposure.inside(path).filter((file) => staging.some((each) => takes(each, file)));
  return [...new Map([...edits, ...overwritten, ...added].map((file) => [file.path, file])).values()];
}

function swept(sweep: Sweep, path: string, earlier: Shift[], exposure: Exposure): ExposedFile[] {
  const { root, nested, ignored } = exposure.repositoryAt(path) ?? {};
  const isSpared = (file: string) =>
    sweep.spared.some((pattern) => {
      const glob = pattern.replace(/\/\**$/, "");
      const relative = file.slice(`${root}/`.length);
      if (!glob.includes("/")) return relative.split("/").some((name) => matchesGlob(name, glob));
      return isInside(relative, glob.replace(/^\//, ""));
    });
  const isReached = (file: string) =>
    sweep.entersFolders || exposure.isTracked(parentOf(file)) || ignored?.has(file) || parentOf(file) === path;
  const candidates = [...exposure.inside(path), ...movedInto(path, earlier, exposure)];
  return candidates.filter((file) => {
    if (!sweep.entersRepositories && nested?.some((folder) => isInside(file.path, folder))) return false;
    return sweeps(sweep, file) && isReached(file.path) && !isSpared(file.path);
  });
}

function sweeps(sweep: Sweep | undefined, { kind }: ExposedFile): boolean {
  return (kind === "untracked" && sweep?.takesUntracked) || (kind === "ignored" && sweep?.takesIgnored) || false;
}

function takes({ paths, sweep }: Shelving, file: ExposedFile): boolean {
  return (file.kind === "edited" || sweeps(sweep, file)) && paths.some((path) => isInside(file.path, path));
}

/** Whether the earlier steps leave the file's content in a commit, a stash, a copy or a place outside `target`. */
function isShelved(file: ExposedFile, target: string, earlier: Shift[], keepsCommits: boolean): boolean {
  let { path, isStaged = false } = file;
  let isCopied = false;
  let shelf: "commit" | "stash" | undefined;
  for (const shift of earlier) {
    if (shift.kind === "move" && shift.isCopy) isCopied ||= isInside(path, shift.from);
    else if (shift.kind === "move") path = isInside(path, shift.from) ? shift.to + path.slice(shift.from.length) : path;
    else if (shift.kind === "hold" || !isInside(path, shift.root)) continue;
    else if (shift.kind === "unstash") shelf = shelf === "stash" ? undefined : shelf;
    else if (shift.kind === "stage") isStaged ||= takes(shift, file);
    else if (
      takes(shift, file) ||
      (isStaged && (shift.kind === "commit" ? shift.paths.length === 0 : shift.paths.includes(shift.root)))
    )
      shelf ??= shift.kind;
  }
  return isCopied || shelf === "stash" || (shelf === "commit" && keepsCommits) || !isInside(path, target);
}
