// What changed when, for a session known only from its transcript: a file changed when a call named it as a target.
import type { Step } from "../effects/effect.ts";
import { isInside } from "../effects/paths.ts";
import type { Checkouts, Mark } from "./checkouts.ts";

export interface WriteLog extends Checkouts {
  /** Takes the steps of a call that ran, before the event that reports its end. */
  note(steps: Step[]): void;
}

export function writeLog(realPath: (path: string) => string): WriteLog {
  const lastWritten = new Map<string, number>();
  let calls = 0;
  const changedSince = (mark: Mark) => {
    const [root, position]: [string, number] = JSON.parse(mark);
    const changed: string[] = [];
    for (const [path, call] of lastWritten) if (call > position && isInside(path, root)) changed.push(path);
    return changed;
  };
  return {
    note(steps) {
      calls++;
      for (const { tag, path } of steps.flatMap((step) => step.effects)) {
        if (tag === "write" && path && path.reach !== "within") lastWritten.set(realPath(path.path), calls);
      }
    },
    mark: (root) => JSON.stringify([root, calls]),
    markAt: (root) => JSON.stringify([root, 0]),
    changedSince,
    untrackedChangedSince: changedSince,
    versionOf: (path) => lastWritten.get(path)?.toString(),
    outlinesAt: () => new Map(),
    outlinesNow: () => new Map(),
    committedText: () => undefined,
    keepOnly: () => {},
  };
}
