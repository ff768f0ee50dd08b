// Whether `git clean` or `git stash` would take away a contract or mode that was never committed.
import type { Effect, Step } from "../effects/effect.ts";
import type { Sweep } from "../effects/loss.ts";
import { parentOf } from "../effects/paths.ts";
import { below } from "./path-overlap.ts";
import type { Places } from "./places.ts";

/** `folder` is what the step is aimed at. */
export function sweepsAway(effect: Effect, step: Step, folder: string, places: Places): boolean {
  const sweep = sweepOf(effect, step);
  if (sweep === undefined) return false;
  return places.policyFiles.some((file) => {
    if (below(folder, file, places) === undefined || places.isGitTracked(file)) return false;
    if (sweep.spared.some((name) => `${file}/`.includes(`/${name.replace(/^\/|\/\**$/g, "")}/`))) return false;
    if (!sweep.entersFolders && !places.isGitTracked(parentOf(file))) return false;
    return places.gitIgnored([file]).size > 0 ? sweep.takesIgnored : sweep.takesUntracked;
  });
}

function sweepOf({ loses }: Effect, { shifts }: Step): Sweep | undefined {
  const stashed = shifts?.map((shift) => (shift.kind === "stash" ? shift.sweep : undefined));
  return loses?.find((loss) => loss.kind === "untracked") ?? stashed?.[0];
}
