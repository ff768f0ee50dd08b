// Answers what a call would cost from the disk, and saves what it is about to take. Both follow from one plan, so
// `explain` says what the hook would without saving anything.
import type { Effect, PathTarget, Step } from "../../effects/effect.ts";
import { abortedIn, lossesOf } from "../../effects/loss.ts";
import { baseName, childOf, isInside, parentOf } from "../../effects/paths.ts";
import { realTarget } from "../../engine/path-overlap.ts";
import { type Cost, type Costs, costElsewhere, isScratch, type Stake } from "../../engine/stake.ts";
import { memoizeWeakly } from "../../formats/memoize.ts";
import { isWithin, type Span } from "../../session/saving.ts";
import type { SavedRef } from "../../store/saves.ts";
import { KEY_FILE } from "../../store/sealed-file.ts";
import { orNothing, statsOf } from "../disk-facts.ts";
import { type Taken, takenBy } from "./call-losses.ts";
import { type ExposedFile, exposure } from "./exposed-files.ts";
import { type Commit, filesInCommit, filesInStash, stashesOf } from "./history.ts";
import { isObject, ownWork } from "./own-work.ts";
import { admit, contentOf, type Refusals, type SaveRequest, type Saver, saveFiles } from "./save-files.ts";

/** With more files than this, what the session put in a temp folder is not worth the time and room to save. */
const MAX_SCRATCH_FILES = 200;
const UNNAMED: Stake = {
  files: [],
  commits: [],
  stashes: [],
  unsaved: { why: "only running the call would tell what" },
};
/** Git writes one of these when it stops at a conflict, after the files. */
const STOP_MARKS = ["MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-apply/patch"];
const CHANGES = new Set(["write", "delete", "destructive"]);

export interface CallCosts extends Costs {
  /** Saves once. After a failure, `of` says that those files are not saved. */
  save(call: string): void;
}

export function diskCosts(saver: Saver, steps: Step[], spans: Span[]): CallCosts {
  const { git, places } = saver;
  const disk = { git, places, exposure: exposure(git) };
  const own = ownWork(saver, spans);
  const stepOf = new Map(steps.flatMap((step) => step.effects.map((effect) => [effect, step] as const)));
  const targetOf = (effect: Effect) => realTarget(effect, stepOf.get(effect)?.effects ?? [], places);

  /** The tags that a step gives one target stand for one loss, and the gravest comes last. */
  const keyOf = (effect: Effect) => (effect.path === undefined ? (effect.loses ?? effect) : effect.path);
  const leadsOf = memoizeWeakly(
    ({ effects }: Step) =>
      new Map(effects.filter(({ tag }) => CHANGES.has(tag)).map((effect) => [keyOf(effect), effect])),
  );
  const leadOf = (effect: Effect, step: Step) =>
    (CHANGES.has(effect.tag) && leadsOf(step).get(keyOf(effect))) || effect;

  const isTemporary = (target: PathTarget | null | undefined, step: Step) =>
    Boolean(target && isScratch(target, step, places));

  const takenOf = memoizeWeakly((effect: Effect): Taken => {
    const [step, target] = [stepOf.get(effect) as Step, targetOf(effect)];
    const isInTemp = isTemporary(target, step);
    // A name that is made up when the call runs, such as `/tmp/log-$$`.
    if (isInTemp && target && places.tempFolders.includes(target.path))
      return { files: [], shelved: [], commits: [], stashes: [] };
    const taken = takenBy(effect, step, steps, disk);
    if (!isInTemp) return taken;
    const isBulky =
      taken.files.length > MAX_SCRATCH_FILES || admit(taken.files.map(({ path }) => path)).refusals.size > 0;
    return isBulky ? { ...taken, files: taken.files.filter(({ path }) => !own.made(path)) } : taken;
  });

  let planned: { request: SaveRequest; refusals: Refusals } | undefined;
  function plan() {
    if (planned) return planned;
    const [lost, edited, unsearched, taken] = [
      new Set<string>(),
      new Set<string>(),
      new Set<string>(),
      new Set<string>(),
    ];
    const refs: SavedRef[] = [];
    const removed: string[] = [];
    let prunes = false;
    const by = new Set<string>();
    for (const [effect, step] of stepOf) {
      if (!CHANGES.has(effect.tag) || leadOf(effect, step) !== effect || costElsewhere(effect, step)) continue;
      const [target, losses] = [targetOf(effect), lossesOf(effect)];
      const sizeBefore = lost.size + refs.length;
      if (target && target.reach !== "within") taken.add(target.path);
      if (target?.reach === "tree" && effect.tag !== "write" && !target.name) removed.push(target.path);
      if (effect.tag === "write" && target?.reach === "file")
        for (const path of [target.path, ...linkOf(effect)]) (losses?.length ? lost : edited).add(path);
      else if (losses?.some((loss) => effect.tag !== "write" || loss.kind !== "content" || loss.from)) {
        const found = takenOf(effect);
        for (const file of [...found.files, ...found.shelved]) {
          (file.isUnsearched ? unsearched : lost).add(file.path);
          if (file.onlyInIndex) refs.push(file.onlyInIndex);
        }
        const tips = found.commits.filter(({ ref }, index, all) => ref !== all[index - 1]?.ref);
        for (const { writtenAt, committedAt, ...ref } of [...tips, ...found.stashes]) refs.push(ref);
        prunes ||= found.beyondSaving === "permanent";
      }
      if (lost.size + refs.length > sizeBefore) by.add(step.text);
    }
    const paths = [...lost, ...edited];
    const { admitted, refusals } = admit(paths);
    for (const path of unsearched) refusals.set(path, "too many files");
    const ids = refs.map(({ commit }) => commit);
    if (prunes) for (const id of ids) refusals.set(id, "the call also prunes git's objects");
    const stateDir = places.realPath(saver.stateDir);
    const takesSaves = lost.has(childOf(stateDir, KEY_FILE)) || removed.some((path) => isInside(stateDir, path));
    const refusal = saver.refusal ?? (takesSaves && "the call also removes the saves");
    if (refusal) for (const name of [...admitted.keys(), ...ids]) refusals.set(name, refusal);
    const request: SaveRequest = {
      cause: "call",
      root: places.root,
      by: (by.size > 0 ? [...by].join("; ") : (steps[0]?.text ?? "")).slice(0, 200),
      paths: [...admitted.keys()],
      edited: new Set([...edited].filter((path) => !lost.has(path))),
      refs: [...new Map(refs.map((ref) => [ref.ref + ref.commit + ref.subject, ref])).values()],
      taken: [...taken].filter((path) => statsOf(path)),
      unstashed: usersUnstashed(),
      ownWrites: [...admitted].flatMap(([path, { ctimeMs }]) =>
        lost.has(path) && isWithin(spans, ctimeMs) ? path : [],
      ),
    };
    planned = { request, refusals };
    return planned;
  }

  /** Some programs write through a link and others replace it, so both it and its target are saved. */
  function linkOf({ path }: Effect): string[] {
    if (!path || !statsOf(path.path)?.isSymbolicLink()) return [];
    return [childOf(places.realPath(parentOf(path.path)), baseName(path.path))];
  }

  /** A commit that the session made of the user's changes is still the user's work. */
  function isOwnCommit(commit: Commit): boolean {
    const wasUsers = (path: string) =>
      [commit.writtenAt, commit.committedAt].some((at) => own.wasClean({ path, kind: "edited" }, at + 999) === false);
    return own.hasCommit(commit) && !filesInCommit(git, commit).some(wasUsers);
  }

  /** Popping a stash changes files during the call, but the changes are as much the user's as the stash was. */
  function usersUnstashed(): string[] | undefined {
    const first = steps.flatMap(({ shifts = [] }) => shifts).find(({ kind }) => kind === "stash" || kind === "unstash");
    if (first?.kind !== "unstash") return undefined;
    const stashes = stashesOf(git, places.realPath(first.root), first.which ?? "all") ?? [];
    return stashes.flatMap((stash) =>
      [...(filesInStash(git, stash)?.keys() ?? [])].filter((path) => !isOwnInStash(path, stash)),
    );
  }

  function isOwnInStash(path: string, stash: Commit): boolean {
    return (
      own.hasCommit(stash) && (own.wasClean({ path, kind: "edited" }, stash.writtenAt + 999) ?? own.made(stash.root))
    );
  }

  /** A stash holds nothing of the user's if each of its files is the session's, or is on disk as it is there. */
  function isSpare(stash: Commit, dropsOnlyStash: boolean): boolean {
    const isOnDisk = (path: string, object: string) => {
      const stats = statsOf(path);
      const bytes = stats && admit([path]).admitted.size > 0 && orNothing(() => contentOf(path, stats));
      return stats ? Boolean(bytes && isObject(bytes, object)) : /^0+$/.test(object);
    };
    const files = filesInStash(git, stash);
    return (
      files !== undefined &&
      [...files].every(([path, object]) => isOwnInStash(path, stash) || (dropsOnlyStash && isOnDisk(path, object)))
    );
  }

  /** What git wrote at a conflict it can write again, so an abort costs only what the user has done since. */
  function resolvedByUser(files: ExposedFile[], gitDir: string, root: string, { operation }: Step): ExposedFile[] {
    const stops = STOP_MARKS.flatMap((name) => statsOf(childOf(gitDir, name))?.mtimeMs ?? []);
    const edited = files.filter(({ path }) => stops.length > 0 && own.wasEditedByOthers(path, Math.max(...stops)));
    if (edited.length === 0 || operation === "git rebase") return edited;
    // The others keep the edits of a file that is neither staged nor in conflict.
    const merged = git(root, ["diff-index", "--cached", "--name-only", "-z", "HEAD"])?.toString().split("\0");
    return edited.filter(({ path }) => merged?.some((name) => childOf(root, name) === path) ?? true);
  }

  function isResolvedByUser({ isByHand, committedAt }: Commit): boolean {
    return isByHand === true && !isWithin(spans, committedAt, committedAt + 999);
  }

  function costOf(effect: Effect): Cost {
    const [step, target] = [stepOf.get(effect) as Step, targetOf(effect)];
    if (lossesOf(effect)?.length === 0) return "recoverable";
    const elsewhere = costElsewhere(effect, step);
    if (elsewhere) return elsewhere;
    const isPlain = effect.tag !== "destructive";
    // What a build, a formatter or `rm logs/$NAME` will touch cannot be named beforehand.
    if (isPlain && target?.reach === "within" && !target.name && !effect.loses && !isTemporary(target, step))
      return "unknown";
    const taken = takenOf(effect);
    if (taken.beyondSaving) return isPlain ? "unknown" : taken.beyondSaving === "unnamed" ? UNNAMED : "lost";

    const { refusals } = plan();
    const isLoose = (file: ExposedFile) => isTemporary(target, step) && !disk.exposure.repositoryAt(file.path);
    const refusalOf = (file: ExposedFile) => refusals.get(file.path) ?? refusals.get(file.onlyInIndex?.commit ?? "");
    // Nothing but a save covers a file whose commit or copy fails, unless the call stops there.
    const stopsOnFailure = steps.slice(0, steps.indexOf(step)).every(({ flow }) => flow.provenBySuccess);
    const gitDir = abortedIn(effect);
    const resolved = gitDir && target && new Set(resolvedByUser(taken.files, gitDir, target.path, step));
    const isUsers = (file: ExposedFile) => (resolved ? resolved.has(file) : !(isLoose(file) || own.hasFile(file)));
    const files = [
      ...taken.files.filter((file) => refusalOf(file) || isUsers(file)),
      ...(stopsOnFailure ? [] : taken.shelved.filter(refusalOf)),
    ];
    const [tip] = taken.commits;
    const isUsersCommit = (commit: Commit) => (gitDir ? isResolvedByUser(commit) : !isOwnCommit(commit));
    const commits = tip && refusals.has(tip.commit) ? taken.commits : taken.commits.filter(isUsersCommit);
    const stashes = taken.stashes.filter(
      (stash) => refusals.has(stash.commit) || !isSpare(stash, effect.path === undefined),
    );
    if (files.length + commits.length + stashes.length === 0) return "recoverable";

    const stake: Stake = {
      files: files.map(({ path, kind }) => ({ path, kind })),
      commits: commits.map(({ commit }) => commit),
      stashes: stashes.map(({ subject }) => subject),
    };
    const file = files.find(refusalOf);
    const why = file
      ? refusalOf(file)
      : [...commits, ...stashes].map(({ commit }) => refusals.get(commit)).find(Boolean);
    return why === undefined ? stake : { ...stake, unsaved: { path: file?.path, why } };
  }

  let costs = memoizeWeakly(costOf);
  let isSaved = false;
  return {
    of: (effect, step) => costs(leadOf(effect, step)),
    replacesUnsaved(effect, step) {
      if (effect.tag !== "write" || !effect.loses?.length || leadOf(effect, step) !== effect) return false;
      const path = targetOf(effect)?.path;
      return (
        path !== undefined && [...plan().refusals.keys()].some((each) => each === path || each.startsWith(`${path}/`))
      );
    },
    save(call) {
      const { request, refusals } = plan();
      const isEmpty =
        request.taken?.length === 0 &&
        request.refs?.length === 0 &&
        !request.unstashed?.length &&
        request.paths.length === 0;
      if (isSaved || isEmpty || saver.refusal) return;
      isSaved = true;
      const failures = saveFiles(saver, { ...request, call });
      for (const [name, why] of failures) refusals.set(name, why);
      if (failures.size > 0) costs = memoizeWeakly(costOf);
    },
  };
}
