// Whether writing a git hook anew takes its checks away.
import { isResolved } from "../unresolved.ts";

export const HOOK = /(?:^|\/)(?:\.git\/hooks|\.husky|\.githooks)(?:\/(?:pre-[a-z-]+|commit-msg)?)?$/;

/** The lines that do something, up to an `exit` that is sure to be reached. */
function checksIn(script: string): string[] {
  const lines = script.split(/^exit\b/m, 1)[0]?.split("\n") ?? [];
  return lines
    .map((line) => line.trim())
    .filter((line) => !/^(?:$|#|:$|true$|echo [^|&;`]*$|set -|\. .*husky\.sh)/.test(line));
}

/** `before` is absent when no such hook is in sight. To add a hook, or a check to one, takes nothing away. */
export function losesChecks(before: string | undefined, after: string): boolean {
  const had = checksIn(before ?? "");
  if (!isResolved(after)) return had.length > 0;
  const kept = checksIn(after);
  return before === undefined ? kept.length === 0 : had.some((check) => !kept.some((line) => line.includes(check)));
}
