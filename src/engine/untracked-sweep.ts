// Whether `git clean` or `git stash` would take away a contract or mode that was never committed.
import type { Step } from "../effects/effect.ts";
import { parentOf } from "../effects/paths.ts";
import { below } from "./path-overlap.ts";
import type { Places } from "./places.ts";

interface Sweep {
  takesUntracked: boolean;
  takesIgnored: boolean;
  /** Also enters folders in which git tracks nothing. */
  entersFolders: boolean;
  /** The names that `-e` spares. */
  spared: string[];
}

/** `folder` is what the step is aimed at. */
export function sweepsAway(step: Step, folder: string, places: Places): boolean {
  const sweep = sweepOf(step);
  if (sweep === undefined) return false;
  return places.policyFiles.some((file) => {
    if (below(folder, file, places) === undefined || places.isGitTracked(file)) return false;
    if (sweep.spared.some((name) => `${file}/`.includes(`/${name}/`))) return false;
    if (!sweep.entersFolders && !places.isGitTracked(parentOf(file))) return false;
    return places.gitIgnored([file]).size > 0 ? sweep.takesIgnored : sweep.takesUntracked;
  });
}

function sweepOf({ operation = "", words: typed }: Step): Sweep | undefined {
  const isClean = operation === "git clean";
  if (!isClean && !operation.startsWith("git stash")) return undefined;
  const words = typed.map((word) => word ?? "");
  const has = (option: RegExp) => words.some((word) => option.test(word));
  if (!isClean) {
    const takesIgnored = has(/^-[a-z]*a|^--all$/);
    const takesUntracked = takesIgnored || has(/^-[a-z]*u|^--include-untracked$/);
    return takesUntracked ? { takesUntracked, takesIgnored, entersFolders: true, spared: [] } : undefined;
  }
  const spared = words.flatMap((word, at) =>
    /^(?:-[a-zA-Z]*e|--exclude)$/.test(words[at - 1] ?? "") ? [word] : (/^--exclude=(.+)/.exec(word)?.[1] ?? []),
  );
  const onlyIgnored = has(/^-[a-zA-Z]*X/);
  return {
    takesUntracked: !onlyIgnored,
    takesIgnored: has(/^-[a-zA-Z]*[xX]/),
    entersFolders: has(/^-[a-zA-Z]*d|^\.\/?$/),
    // `-e` adds to what git ignores, so with `-X` it spares nothing.
    spared: onlyIgnored ? [] : spared.map((name) => name.replace(/^\/|\/\**$/g, "")),
  };
}
