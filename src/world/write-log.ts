// What changed when, for a session known only from its transcript: a file changed when a call named it as a target.
import type { Step } from "../effects/effect.ts";
import { isInside } from "../effects/paths.ts";
import type { Checkouts, Mark } from "../evidence/checkouts.ts";
import { isCode } from "../evidence/file-kinds.ts";
import { isSameCode } from "../evidence/source-text.ts";

const FORMATTER = /^(?:gofmt|gofumpt|rustfmt|prettier|black|clang-format|(?:go|cargo|deno) fmt|(?:ruff|biome) format)$/;
const RESTORES = /^git (?:-C \S+ )?(?:checkout (?:HEAD )?--|restore(?! .*--source)) /;
const BYPRODUCT = /\.(?:log|out|pid|tmp|bak|exe|db|sqlite)$|\/[a-z][^/.]*$|\/\.env(?:\.local)?$/;

export interface WriteLog extends Checkouts {
  /** Takes the steps of a call that ran, before the event that reports its end. `change` is a file tool's input. */
  note(steps: Step[], change?: unknown): void;
}

export function writeLog(realPath: (path: string) => string): WriteLog {
  const [lastWritten, lastRecoded] = [new Map<string, number>(), new Map<string, number>()];
  /** The files that the session first touched by writing them whole. One that it then deletes was a scratch file. */
  const created = new Set<string>();
  let calls = 0;
  const since = (log: Map<string, number>) => (mark: Mark) => {
    const [root, position]: [string, number] = JSON.parse(mark);
    const changed: string[] = [];
    for (const [path, call] of log) if (call > position && isInside(path, root)) changed.push(path);
    return changed;
  };

  function noteWrite(path: string, step: Step, change: Record<string, unknown>): void {
    const isDelete = step.effects.some(({ tag }) => tag === "delete");
    if (created.has(path) && isDelete) {
      for (const log of [lastWritten, lastRecoded]) log.delete(path);
      return;
    }
    // What git puts back, and the session never wrote, was changed by some tool.
    if (RESTORES.test(step.text) && !lastWritten.has(path)) return;
    if (typeof change.content === "string" && !lastWritten.has(path)) created.add(path);
    const { old_string: before, new_string: after } = change;
    const keepsCode = typeof before === "string" && typeof after === "string" && isSameCode(path, before, after);
    lastWritten.set(path, calls);
    // A transcript does not say what git ignores, but logs, databases and builds nearly always are.
    const isByproduct = !isCode(path) && step.words.length > 0 && (isDelete || BYPRODUCT.test(path));
    if (!keepsCode && !isByproduct && !FORMATTER.test(step.operation ?? "")) lastRecoded.set(path, calls);
  }

  return {
    note(steps, change) {
      calls++;
      for (const step of steps) {
        for (const { tag, path } of step.effects) {
          if (tag === "write" && path && path.reach !== "within") noteWrite(realPath(path.path), step, Object(change));
        }
      }
    },
    mark: (root) => JSON.stringify([root, calls]),
    markAt: (root) => JSON.stringify([root, 0]),
    changedSince: since(lastWritten),
    codeChangedSince: since(lastRecoded),
    untrackedChangedSince: since(lastWritten),
    versionOf: (path) => lastWritten.get(path)?.toString(),
    outlinesAt: () => new Map(),
    outlinesNow: () => new Map(),
    committedText: () => undefined,
    keepOnly: () => {},
  };
}
