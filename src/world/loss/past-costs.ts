// Answers what a past call would have cost. The disk of that time is gone, so only the transcript can show that a
// thing was the session's own. Any other discard counts as a loss, and a plain delete as none.
import type { Effect, PathTarget, Step } from "../../effects/effect.ts";
import { type Loss, lossesOf } from "../../effects/loss.ts";
import { childOf, foldersUpFrom, isInside } from "../../effects/paths.ts";
import { isOutputFolder, isToolFile } from "../../effects/regenerable.ts";
import type { ToolResult } from "../../effects/tool-call.ts";
import type { Places } from "../../engine/places.ts";
import { type Cost, type Costs, costElsewhere, isScratch, sweepsTemp } from "../../engine/stake.ts";

/** The temp folders of the machine that the transcript came from, which need not be this one. */
const FOREIGN_TEMP = /^((?:\/private)?(?:\/var\/folders\/[^/]+\/[^/]+\/T|\/tmp)|.*\/AppData\/Local\/Temp)(?:\/|$)/;
const MAKES_FOLDER = /^(?:mkdir|mktemp|git (?:clone|init|worktree add))\b/;
const MERGES = /^git (?:merge|rebase|pull|cherry-pick|revert|stash (?:pop|apply))\b/;
/** A tracked file in the long or the short form of `git status`. */
const CHANGED_FILE = /^(?:\s+(?:modified|new file|both \w+): +| ?[MAU][MAU ]? )(?:\.\.\/)*(\S.*)/gm;

/** What the transcript has shown so far. */
interface Knowledge {
  /** The files that the session wrote or kept a copy of, and the folders that it made. */
  written: Set<string>;
  made: Set<string>;
  branches: Set<string>;
  /** The revisions that this call has given another ref. */
  held: Set<string>;
  /** The files that may hold changes of the user's, as git prints them. Undefined while any file may. */
  usersFiles?: Set<string>;
  /** Commits that the session has put on top of the branch that is checked out. */
  commits: number;
  /** The session's stashes, newest last, each with the `usersFiles` that went into it. */
  stashes: { usersFiles?: Set<string>; isApplied?: boolean }[];
  hasMerged: boolean;
}

export interface PastCosts {
  of(steps: Step[]): Costs;
  /** The user has had the turn, and may have changed any file. */
  noteMessage(): void;
  noteRan(steps: Step[], readResult: () => ToolResult | undefined, startedAgentId?: string): void;
}

export function pastCosts(places: Places): PastCosts {
  const known: Knowledge = {
    written: new Set(),
    made: new Set(),
    branches: new Set(),
    held: new Set(),
    commits: 0,
    stashes: [],
    hasMerged: false,
  };
  const agents: string[] = [];

  function costOf(effect: Effect, step: Step, steps: Step[]): Cost {
    const losses = lossesOf(effect) ?? [];
    const elsewhere = costElsewhere(effect, step);
    if (elsewhere) return elsewhere;
    const isPlain = !step.effects.some((other) => other.tag === "destructive" && other.path === effect.path);
    if (isPlain) return "recoverable";
    const before = structuredClone(known);
    for (const earlier of steps.slice(0, steps.indexOf(step))) learn(before, earlier);
    return losses.every((loss) => isSpare(loss, effect.path, step, before)) ? "recoverable" : "lost";
  }

  /** A host names the worktree and the branch of a subagent after it. */
  const isOfAgent = (name: string) => agents.some((id) => name.includes(id));

  /** What lies above the project says nothing of it. */
  const foldersOf = (path: string) => foldersUpFrom(path).filter((folder) => !isInside(places.root, folder));

  function isOwnPlace(path: string, step: Step, { made }: Knowledge): boolean {
    const temp = FOREIGN_TEMP.exec(path)?.[1];
    const isInTemp = temp !== undefined && path !== temp && !isInside(places.root, temp) && !sweepsTemp(step);
    return isInTemp || isOfAgent(path) || foldersOf(path).some((folder) => made.has(folder));
  }

  function isSpare(loss: Loss, target: Effect["path"], step: Step, now: Knowledge): boolean {
    if (loss.kind === "permanent") return false;
    // Only the disk could tell whether these hold anything, so the step's other loss decides.
    if (loss.kind === "submodules" && step.operation === "git rm") return true;
    if (loss.kind === "commits" && loss.ref?.startsWith("worktrees/")) return true;
    if ("root" in loss && isOwnPlace(loss.root, step, now)) return true;
    if (loss.kind === "commits") return loss.ref !== null && areOwnCommits(loss.ref, loss.movedTo, now);
    if (loss.kind === "stashes") {
      const top = loss.which === "stash@{0}" ? now.stashes.at(-1) : undefined;
      return top !== undefined && (top.isApplied === true || top.usersFiles?.size === 0);
    }
    if (loss.kind === "edits" && now.usersFiles?.size === 0) return true;
    if (!target) return false;
    const { path, name } = target;
    const named = name === undefined ? path : childOf(path, name);
    if (isScratch(target, step, places) || isOwnPlace(path, step, now)) return true;
    if (isToolFile(named) || foldersOf(named).some(isOutputFolder)) return true;
    return loss.kind === "edits" ? areOwnEdits(target, step, now) : now.written.has(path);
  }

  function areOwnCommits(ref: string, movedTo: string | null | undefined, now: Knowledge): boolean {
    if (now.held.has(ref) || now.held.has(ref.replace("refs/heads/", ""))) return true;
    const back = movedTo?.startsWith(ref) && /^(?:[~^](\d*))?$/.exec(movedTo.slice(ref.length));
    if (back) return (back[0] === "" ? 0 : Number(back[1] || 1)) <= now.commits;
    return now.branches.has(ref) || isOfAgent(ref);
  }

  return {
    of: (steps) => ({ of: (effect, step) => costOf(effect, step, steps), replacesUnsaved: () => false }),
    noteMessage() {
      known.usersFiles = undefined;
    },
    noteRan(steps, readResult, startedAgentId) {
      if (startedAgentId) agents.push(startedAgentId);
      for (const step of steps) learn(known, step);
      known.held.clear();
      const result = steps.some(({ operation = "" }) => /^git sta(?:sh|tus)/.test(operation)) && readResult();
      if (result) learnFromOutput(known, steps, result);
    },
  };
}

function areOwnEdits(
  { path, reach }: PathTarget,
  { words }: Step,
  { hasMerged, usersFiles, written }: Knowledge,
): boolean {
  // Git merges only into files that have no changes.
  if (hasMerged && (words.includes("--ours") || words.includes("--theirs"))) return true;
  if (reach !== "file") return false;
  return usersFiles ? ![...usersFiles].some((file) => path.endsWith(`/${file}`)) : written.has(path);
}

function learn(known: Knowledge, step: Step): void {
  const { operation = step.program ?? "", effects, shifts = [] } = step;
  const removes = effects.some(({ tag }) => tag === "delete");
  for (const { tag, path, loses } of effects) {
    if (tag === "commit") known.commits++;
    if (tag !== "write" || !path || path.path.endsWith("/.git")) continue;
    // Once a file's changes are discarded, any later ones are the session's.
    const discardsEdits = loses?.some(({ kind }) => kind === "edits");
    if (MAKES_FOLDER.test(operation)) known.made.add(path.path);
    else if (discardsEdits && operation === "git reset") known.usersFiles = new Set();
    else if (path.reach !== "within" && (step.program === "git" ? discardsEdits : !removes))
      known.written.add(path.path);
  }
  if (MERGES.test(operation)) known.hasMerged = true;
  if (/^git (?:checkout|switch|reset|rebase|pull|merge)$/.test(operation) && !step.words.includes("--"))
    known.commits = 0;
  for (const shift of shifts) {
    if (shift.kind === "move" && shift.isCopy) known.written.add(shift.from);
    if (shift.kind === "hold") known.held.add(shift.revision);
    if (shift.kind === "hold" && shift.ref) known.branches.add(shift.ref);
    if (shift.kind === "stash") {
      const isWhole = shift.paths.includes(shift.root);
      const isOwn = !isWhole && shift.paths.every((path) => known.written.has(path));
      known.stashes.push({ usersFiles: isOwn ? new Set() : known.usersFiles });
      if (isWhole) known.usersFiles = new Set();
    }
    if (shift.kind === "unstash") {
      const { usersFiles } = known.stashes.at(-1) ?? {};
      known.usersFiles = usersFiles && known.usersFiles && new Set([...usersFiles, ...known.usersFiles]);
    }
  }
}

function learnFromOutput(known: Knowledge, steps: Step[], { output, status, hasEnd }: ToolResult): void {
  const ran = (operation: string) => steps.some((step) => step.operation === operation);
  const top = known.stashes.at(-1);
  if (/^(?:Dropped |No local changes to save)/m.test(output)) known.stashes.pop();
  else if (top && (ran("git stash pop") || ran("git stash apply")))
    top.isApplied = !output.includes("would be overwritten");

  const listsAll = ({ operation, words, flow }: Step) =>
    operation === "git status" &&
    flow.stdout === "shown" &&
    words.slice(words.indexOf("status") + 1).every((word) => word?.startsWith("-"));
  if (status !== "succeeded" || !hasEnd || !steps.some(listsAll)) return;
  const listed = [...output.matchAll(CHANGED_FILE)].map(([, name = ""]) => name.trim());
  const isWritten = (file: string) => [...known.written].some((path) => path.endsWith(`/${file}`));
  known.usersFiles = new Set(listed.filter((file) => known.usersFiles?.has(file) ?? !isWritten(file)));
}
