// Works out what each step of a call would really take from the disk, allowing for the steps before it.
import type { Effect, PathTarget, Step } from "../../effects/effect.ts";
import { type Loss, lossesOf, type Shift, type Sweep } from "../../effects/loss.ts";
import { childOf, foldersUpFrom, isInside, parentOf } from "../../effects/paths.ts";
import { matchesGlob } from "../../effects/shell/globs.ts";
import { realTarget } from "../../engine/path-overlap.ts";
import { statsOf } from "../disk-facts.ts";
import type { TreeEntry } from "../git.ts";
import {
  type Disk,
  isUnstaged,
  movedInto,
  type Shelving,
  shelfOf,
  shiftsBefore,
  stashesAfter,
  sweeps,
  takes,
  unignoredBy,
} from "./earlier-steps.ts";
import type { ExposedFile } from "./exposed-files.ts";
import { type Commit, commitsAborted, commitsOnlyIn, filesAddedBy, filesInStash, positionOf } from "./history.ts";

export interface Taken {
  files: ExposedFile[];
  /** Files that an earlier step commits, stashes, copies or moves away. It may fail, so they are still saved. */
  shelved: ExposedFile[];
  /** Newest first. */
  commits: Commit[];
  stashes: Commit[];
  /** Part of it cannot be named, or no save could bring it back. */
  beyondSaving?: "unnamed" | "permanent";
}

/** A step among those of its call. */
interface Situation extends Disk {
  step: Step;
  steps: Step[];
  earlier: Shift[];
}

type LossOf<Kind> = Extract<Loss, { kind: Kind }>;

export function takenBy(effect: Effect, step: Step, steps: Step[], disk: Disk): Taken {
  const earlier = shiftsBefore(step, steps, disk.places);
  const situation = { ...disk, step, steps, earlier };
  const target = realTarget(effect, step.effects, disk.places);
  const losses = lossesOf(effect) ?? [{ kind: "content" }];
  // A reset to another commit may leave behind the very commit that an earlier step makes.
  const keepsCommits = !losses.some((loss) => loss.kind === "commits" && loss.movedTo !== loss.ref);

  function partOf(loss: Loss): Partial<Taken> | undefined {
    if (loss.kind === "permanent") return { beyondSaving: "permanent" };
    if (loss.kind === "commits") return historyLost(loss, situation);
    if (loss.kind === "stashes") return stashesLost(loss, situation);
    if (!target) return undefined;
    const [files, shelved] = [[], []] as [ExposedFile[], ExposedFile[]];
    for (const file of filesLost(loss, target, situation)) {
      const shelf = shelfOf(file, target.path, earlier);
      const isKept = typeof shelf === "object" ? shelf.kind === "stash" || keepsCommits : shelf !== undefined;
      (isKept ? shelved : files).push(file);
    }
    if (loss.kind === "edits" && loss.abortsIn && step.words.includes("--abort") && step.operation !== "git merge")
      return {
        files,
        shelved,
        ...unpacked(loss, situation),
        commits: commitsAborted(disk.git, target.path, loss.abortsIn),
      };
    return { files, shelved, ...((loss.kind === "edits" || loss.kind === "untracked") && unpacked(loss, situation)) };
  }

  const parts = losses.map((loss) => partOf(loss) ?? { beyondSaving: "unnamed" as const });
  return {
    files: parts.flatMap(({ files = [] }) => files),
    shelved: parts.flatMap(({ shelved = [] }) => shelved),
    commits: parts.flatMap(({ commits = [] }) => commits),
    stashes: parts.flatMap(({ stashes = [] }) => stashes),
    beyondSaving: parts.find(({ beyondSaving }) => beyondSaving)?.beyondSaving,
  };
}

function historyLost(loss: LossOf<"commits">, situation: Situation): Partial<Taken> | undefined {
  const { earlier, steps, git, places, exposure } = situation;
  const { ref, movedTo } = loss;
  if (ref === null) return undefined;
  const root = places.realPath(loss.root);
  // A repository that an earlier step makes has nothing to lose yet.
  if (!statsOf(root)) return {};
  // Two branches that go together do not hold each other's commits.
  const effects = steps.flatMap((step) => step.effects);
  const leaving = effects.flatMap(({ loses = [] }) => loses).filter((each) => each.kind === "commits");
  const dropped = leaving.flatMap((each) => each.ref ?? []);
  const deleted = leaving.flatMap((each) => (each.movedTo === undefined ? (each.ref ?? []) : []));
  const holders = earlier.flatMap((shift) =>
    shift.kind === "hold" && shift.root === root && !deleted.includes(shift.ref ?? "") ? shift.revision : [],
  );
  const commits = commitsOnlyIn(git, root, ref, [...holders, movedTo ?? ""], dropped);
  const isOnRef = (shelf: ReturnType<typeof shelfOf>) => typeof shelf === "object" && shelf.ref === ref;
  if (!commits || movedTo !== undefined || !earlier.some((shift) => shift.kind === "commit" && isOnRef(shift)))
    return commits && { commits };

  // The call commits to the branch before it deletes it.
  const files = exposure.inside(root).filter((file) => isOnRef(shelfOf(file, root, earlier)));
  const isHeld = holders.some((name) => ref.endsWith(name)) || effects.some(({ tag }) => tag === "push");
  return isHeld ? { commits, shelved: files } : { commits, files };
}

const isStored = (stash: Commit | Shelving): stash is Commit => "commit" in stash;

function stashesLost({ root: given, which }: LossOf<"stashes">, situation: Situation): Partial<Taken> | undefined {
  const root = situation.places.realPath(given);
  if (!statsOf(root)) return {};
  const left = stashesAfter(situation.earlier, root, situation)?.left;
  if (left === undefined) return undefined;
  const position = positionOf(which ?? "");
  const dropped = position === undefined ? left : left.slice(position, position + 1);
  const filesOf = (made: Shelving) => situation.exposure.inside(root).filter((file) => takes(made, file));
  return { stashes: dropped.filter(isStored), files: dropped.flatMap((each) => (isStored(each) ? [] : filesOf(each))) };
}

/** The stashes that earlier steps pop and the commits that they take back, whose changes are then only in files. */
function unpacked({ kind }: Loss, situation: Situation): Partial<Taken> {
  const { earlier } = situation;
  const [root] = earlier.flatMap((shift) => (shift.kind === "unstash" ? shift.root : []));
  const popped = (root && stashesAfter(earlier, root, situation)?.popped.filter(isStored)) || [];
  const addsFiles = (stash: Commit) =>
    [...(filesInStash(situation.git, stash)?.keys() ?? [])].some((path) => !statsOf(path));
  const undone = earlier.flatMap((shift) => (shift.kind === "uncommit" ? shift : []));
  const isCommittedAgain = (shift: Shift) =>
    earlier.slice(earlier.indexOf(shift)).some(({ kind }) => kind === "commit");
  return {
    stashes: kind === "edits" ? popped : popped.filter(addsFiles),
    commits: undone
      .filter((shift) => !isCommittedAgain(shift))
      .flatMap((shift) => historyLost({ ...shift, kind: "commits" }, situation)?.commits ?? []),
  };
}

function filesLost(
  loss: LossOf<"content" | "edits" | "untracked" | "submodules">,
  target: PathTarget,
  situation: Situation,
): ExposedFile[] {
  const { path, reach, name } = target;
  const { exposure, places, earlier } = situation;
  if (loss.kind === "submodules")
    return exposure.submodulesAt(path).flatMap(loss.areRemoved ? exposure.inside : exposure.editsAt);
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
  const files = loss.kind === "edits" ? editsLost(loss.source, path, situation) : swept(loss, path, situation);
  return files.filter((file) => !pattern || matchesGlob(file.path, pattern) || matchesGlob(file.path, `${pattern}/*`));
}

function editsLost(source: string | null | undefined, path: string, { git, exposure, earlier }: Situation) {
  const {
    root = "",
    untracked = new Set<string>(),
    dirty = new Map<string, TreeEntry>(),
  } = exposure.repositoryAt(path) ?? {};
  const isHere = (file: string) => isInside(file, path);
  // Git clears away a folder where it wants a file, and a file where it wants a folder.
  const inTheWayOf = (file: string) => {
    const found = foldersUpFrom(file).find((each) => statsOf(each)) ?? file;
    return (found === file) === statsOf(found)?.isDirectory() ? exposure.at(found) : [];
  };
  const tracked = [...dirty.keys()].filter((file) => isHere(file) && (dirty.get(file) || !untracked.has(file)));
  const edits = [...exposure.editsAt(path), ...tracked.flatMap(inTheWayOf)];
  if (source === undefined)
    return edits.filter((file) => !file.isStaged || (file.committed && isUnstaged(file, earlier)));

  const arriving = (source === null ? [...untracked] : filesAddedBy(git, root, source)).filter(isHere);
  const overwritten = [...arriving, ...tracked.filter((file) => untracked.has(file))].flatMap(exposure.at);
  // A new file that is staged goes like any other change.
  const staging = earlier.filter((shift): shift is Shelving => shift.kind === "stage");
  const added =
    staging.length === 0 ? [] : exposure.inside(path).filter((file) => staging.some((each) => takes(each, file)));
  const all = [...edits, ...overwritten, ...arriving.flatMap(inTheWayOf), ...added, ...exposure.onlyInIndexAt(path)];
  return [...new Map(all.map((file) => [file.path, file])).values()];
}

function swept(sweep: Sweep, path: string, situation: Situation): ExposedFile[] {
  const { exposure, earlier, step, steps } = situation;
  const { root, nested, ignored } = exposure.repositoryAt(path) ?? {};
  const isSpared = (file: string) =>
    sweep.spared.some((pattern) => {
      const glob = pattern.replace(/\/\**$/, "");
      const relative = file.slice(`${root}/`.length);
      const names = relative.split("/").slice(0, glob === pattern ? undefined : -1);
      if (!glob.includes("/")) return names.some((name) => matchesGlob(name, glob));
      return isInside(relative, glob.replace(/^\//, ""));
    });
  const isReached = (file: string) =>
    sweep.entersFolders || exposure.isTracked(parentOf(file)) || ignored?.has(file) || parentOf(file) === path;
  const unignored = new Set(
    sweep.takesIgnored ? [] : unignoredBy(steps.slice(0, steps.indexOf(step)), path, situation),
  );
  const isUnignored = (file: string) => unignored.size > 0 && foldersUpFrom(file).some((each) => unignored.has(each));
  const candidates = [...exposure.inside(path), ...movedInto(path, earlier, exposure)];
  return candidates.filter((file) => {
    if (!sweep.entersRepositories && nested?.some((folder) => isInside(file.path, folder))) return false;
    const isUntrackedByThen = isUnignored(file.path) || (!file.committed && isUnstaged(file, earlier));
    return (
      (sweeps(sweep, file) || (sweep.takesUntracked && isUntrackedByThen)) &&
      isReached(file.path) &&
      !isSpared(file.path)
    );
  });
}
