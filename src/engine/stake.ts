// What a call would cost the user, as `unless:recoverable` asks it of the world, and how a question words it.
import { parsePathGlob } from "../contract/glob.ts";
import type { Effect, PathTarget, Step } from "../effects/effect.ts";
import { parentOf } from "../effects/paths.ts";
import { excerpt } from "../formats/printable.ts";
import { below, overlap } from "./path-overlap.ts";
import type { Places } from "./places.ts";
import type { Finding } from "./ruling.ts";

const MAX_NAMED = 4;

export interface FileAtStake {
  path: string;
  /** Outside a checkout, every file is untracked. */
  kind: "edited" | "untracked" | "ignored";
}

/** Work of the user's, or work of the session's that cannot be saved. */
export interface Stake {
  files: FileAtStake[];
  /** The ids of commits that no other ref holds. */
  commits: string[];
  /** Their messages. */
  stashes: string[];
  /** The first part that cannot be saved, and why. */
  unsaved?: { path?: string; why: string };
}

/** `lost` when nothing can be named or saved, as in a database; `unknown` when only running the call would tell. */
export type Cost = "recoverable" | "unknown" | "lost" | Stake;

export interface Costs {
  of(effect: Effect, step: Step): Cost;
  /** Whether a write replaces a file that is not saved first. It starts no git. */
  replacesUnsaved(effect: Effect, step: Step): boolean;
}

/** What a turn has done to the user's work without a question. */
export interface LeftBehind {
  gone: string[];
  goneUnsaved: string[];
  /** Their messages. */
  stashes: string[];
}

export const NOTHING_LEFT: LeftBehind = { gone: [], goneUnsaved: [], stashes: [] };

/** The cost of an effect that is about no file or ref of this machine; undefined for one that is. */
export function costElsewhere({ tag, path, loses, host, resource }: Effect, step: Step): Cost | undefined {
  if (host === undefined && resource === undefined && (path !== undefined || loses !== undefined)) return undefined;
  const isGrave = step.effects.some((each) => each.tag === "destructive" || each.tag === "external_side_effect");
  // Such as a container, or one row of a local database.
  return tag === "delete" && !isGrave ? "unknown" : "lost";
}

/** Whether a wildcard takes whatever any program has put in the temp folder, as `/tmp/*` and `/tmp/tmp.*` do. */
export function sweepsTemp({ text }: Step): boolean {
  return /(?:\bte?mp|\bT|TMPDIR)[}"']*\/(?:tmp)?\.?\*/i.test(text);
}

/** Whether the target is something that was put in a temp folder, and not that folder or all that it holds. */
export function isScratch(target: PathTarget, step: Step, places: Places): boolean {
  if (overlap(parsePathGlob("$TMPDIR"), target, places) !== "all") return false;
  const isTemp = (path: string) => places.tempFolders.includes(path);
  if (isTemp(target.path) && (target.reach !== "within" || (step.program === "find" && !target.name))) return false;
  return !(isTemp(target.path) || isTemp(parentOf(target.path))) || !sweepsTemp(step);
}

/** `rm a b c` is one question about three files, not three questions. */
export function withStakesJoined(findings: Finding[]): Finding[] {
  const stakes = new Map<Step, Stake[]>();
  for (const { step, stake } of findings) if (stake && !stakes.get(step)?.push(stake)) stakes.set(step, [stake]);
  return findings.flatMap((finding) => {
    if (finding.stake === undefined) return finding;
    const ofStep = stakes.get(finding.step);
    stakes.delete(finding.step);
    return ofStep ? { ...finding, stake: joined([...new Set(ofStep)]) } : [];
  });
}

function joined(stakes: Stake[]): Stake {
  return {
    files: [...new Map(stakes.flatMap(({ files }) => files).map((file) => [file.path, file])).values()],
    commits: [...new Set(stakes.flatMap(({ commits }) => commits))],
    stashes: stakes.flatMap(({ stashes }) => stashes),
    unsaved: stakes.find(({ unsaved }) => unsaved)?.unsaved,
  };
}

/** Such as "would discard your uncommitted changes in a.py and b.py (saved: `efg undo` brings them back)". */
export function describeStake({ files, commits, stashes, unsaved }: Stake, places: Places): string {
  const shown = (path: string) => excerpt(below(places.root, path, places) || path);
  const gitFolderOf = ({ path }: FileAtStake) => /^.*?\/\.git(?=\/|$)/.exec(path)?.[0];
  const histories = [...new Set(files.flatMap((file) => gitFolderOf(file) ?? []))].map(shown);
  const named = (kind: FileAtStake["kind"]) =>
    files.flatMap((file) => (file.kind === kind && !gitFolderOf(file) ? shown(file.path) : []));
  const [edited, untracked, ignored] = [named("edited"), named("untracked"), named("ignored")];
  const parts = [
    histories.length > 0 && `the git history in ${someOf(histories)}`,
    edited.length > 0 && `your uncommitted changes in ${someOf(edited)}`,
    untracked.length > 0 && `the untracked ${untracked.length === 1 ? "file" : "files"} ${someOf(untracked)}`,
    ignored.length > 0 && `the ignored ${ignored.length === 1 ? "file" : "files"} ${someOf(ignored)}`,
    commits.length > 0 &&
      `${commits.length === 1 ? "a commit" : `${commits.length} commits`} that no other branch or remote holds`,
    stashes.length > 0 && `the ${stashes.length === 1 ? "stash" : "stashes"} ${someOf(stashes.map(quoted))}`,
  ].filter((part) => part !== false);
  const isOne = files.length + commits.length + stashes.length === 1 && edited.length === 0;
  const what =
    unsaved?.path === undefined || (isOne && unsaved.path === files[0]?.path) ? "" : `${shown(unsaved.path)} `;
  const saving = unsaved
    ? `${what}cannot be saved: ${unsaved.why}`
    : `saved: \`efg undo\` brings ${isOne ? "it" : "them"} back`;
  return `would discard ${parts.join(", and ") || "work"} (${saving})`;
}

export function describeLeftBehind({ gone, goneUnsaved, stashes }: LeftBehind, places: Places): string[] {
  const all = [...goneUnsaved, ...gone];
  const names = (paths: string[]) => someOf(paths.map((path) => excerpt(below(places.root, path, places) ?? path)));
  const saving = [
    goneUnsaved.length > 0 && `${names(goneUnsaved)} could not be saved.`,
    gone.length > 0 &&
      `\`efg undo\` brings ${goneUnsaved.length > 0 ? "the rest" : gone.length === 1 ? "it" : "them"} back.`,
  ].filter(Boolean);
  return [
    all.length > 0 &&
      `${names(all)} ${all.length === 1 ? "is" : "are"} gone, ` +
        `by a route that the guard could not see. ${saving.join(" ")}`,
    stashes.length > 0 &&
      `this turn left work in a stash: ${someOf(stashes.map(quoted))}. \`git stash pop\` brings it back.`,
  ].filter((line) => line !== false);
}

function quoted(text: string): string {
  return `"${excerpt(text, 60)}"`;
}

/** "a, b and c", or the first few and how many more. */
function someOf(names: string[]): string {
  const listed =
    names.length > MAX_NAMED + 1 ? [...names.slice(0, MAX_NAMED), `${names.length - MAX_NAMED} more`] : names;
  return listed.length === 1 ? `${listed[0]}` : `${listed.slice(0, -1).join(", ")} and ${listed.at(-1)}`;
}
