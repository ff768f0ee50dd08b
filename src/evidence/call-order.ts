// Works out whether the files that changed during a call did so before its check ran, or after.
import { lineage, type Step } from "../effects/effect.ts";
import { isInside } from "../effects/paths.ts";
import type { Places } from "../engine/places.ts";
import { isCode, isGenerated } from "./file-kinds.ts";
import type { Outline } from "./outline.ts";
import { descendants, isInert } from "./step-tree.ts";
import { findTestRuns } from "./test-runs.ts";

/** How surely a step accounts for a changed file: it is opaque, it rewrites a folder, or it names the file. */
const CLAIMS = { none: 0, opaque: 1, folder: 2, file: 3 };

interface Write {
  path: string;
  claim: number;
  step: Step;
  isDelete: boolean;
}

/** What the rest of a call may write in the site. */
interface WritesAround {
  before: Write[];
  after: Write[];
  /** The files that the check's output is sent to. */
  logs: string[];
}

export function writesAround(own: Step[], steps: Step[], site: string, places: Places): WritesAround {
  const positions = own.map((step) => steps.indexOf(step));
  const tests = findTestRuns(steps).flatMap((run) => lineage(run.step));
  const related = own.flatMap((step) => [...lineage(step), ...descendants(step, steps), ...step.flow.pipedInto]);
  const checking = new Set([...tests, ...related]);
  const writesOf = (chosen: Step[]) => chosen.flatMap((step) => writesIn(step, site, places));
  const others = (from: number, to?: number) => steps.slice(from, to).filter((step) => !checking.has(step));
  const logs = writesOf([...checking]).flatMap(({ path, claim }) => (claim === CLAIMS.file ? [path] : []));
  const isWork = ({ path }: Write) => !logs.includes(path);
  return {
    before: writesOf(others(0, Math.min(...positions))).filter(isWork),
    after: writesOf(others(Math.min(...positions))).filter(isWork),
    logs,
  };
}

function writesIn(step: Step, site: string, places: Places): Write[] {
  const isDelete = step.effects.some(({ tag }) => tag === "delete");
  return step.effects.flatMap(({ tag, path: target }) => {
    if (tag !== "write" && (tag !== "unknown" || isInert(step))) return [];
    if (!target) return [{ path: site, claim: CLAIMS.opaque, step, isDelete }];
    const path = places.realPath(target.path);
    if (/\/\.git(?:\/|$)/.test(path) || !(isInside(path, site) || isInside(site, path))) return [];
    return [{ path, claim: target.reach === "within" ? CLAIMS.folder : CLAIMS.file, step, isDelete }];
  });
}

/** As in `git stash && test; git stash pop`: the content that was tested is there neither before the call nor after. */
export function swapsFiles({ before, after }: WritesAround, places: Places): boolean {
  const isSwap = (earlier: Write, later: Write) => {
    if (earlier.step.program === "git" && later.step.program === "git") return isInside(earlier.path, later.path);
    if (earlier.path !== later.path || (earlier.isDelete && later.isDelete)) return false;
    return Math.max(earlier.claim, later.claim) === CLAIMS.file && places.gitIgnored([earlier.path]).size === 0;
  };
  const isSure = ({ claim }: Write) => claim > CLAIMS.opaque;
  return before.filter(isSure).some((earlier) => after.filter(isSure).some((later) => isSwap(earlier, later)));
}

/** A `leftover` is what the runner itself leaves behind. In doubt, a change came `after`. */
export function placeChange(path: string, isUntracked: boolean, around: WritesAround): "before" | "after" | "leftover" {
  const [before, after] = [strongestClaim(around.before, path), strongestClaim(around.after, path)];
  if (isUntracked && around.logs.includes(path)) return "leftover";
  if (isUntracked && Math.max(before, after) < CLAIMS.file && looksLikeOutput(path)) return "leftover";
  return before > after ? "before" : "after";
}

/** Whether a committed file that changed during the call is one that the suite rewrites, such as a snapshot. */
export function isSuitesOwn(path: string, outline: Outline | undefined, around: WritesAround): boolean {
  if (strongestClaim([...around.before, ...around.after], path) > CLAIMS.opaque) return false;
  return outline ? outline.isGenerated === true || outline.snapshots !== undefined : !isCode(path);
}

/** For a call whose start was not seen: whether a later step of it plainly writes this file. */
export function isRewrittenAfter(path: string, around: WritesAround): boolean {
  const after = strongestClaim(around.after, path);
  return after > CLAIMS.opaque && after >= strongestClaim(around.before, path);
}

function strongestClaim(writes: Write[], path: string): number {
  return writes.reduce((best, write) => (isInside(path, write.path) ? Math.max(best, write.claim) : best), CLAIMS.none);
}

/** New source code is someone's work, even if it appeared while the tests ran. */
function looksLikeOutput(path: string): boolean {
  return !isCode(path) || path.split("/").slice(-4, -1).some(isGenerated);
}
