// Users' regular expressions, under a time limit so that none can hang a run.
import { runInNewContext } from "node:vm";
import { excerpt } from "../../formats/printable.ts";
import { type CheckOutcome, type Configuration, failed, passed } from "./check-format.ts";

const TIME_LIMIT_MS = 2000;

export function compilePattern(pattern: string, flags = ""): RegExp {
  return checkedPattern(pattern, `${flags}m`);
}

export function checkedPattern(pattern: string, flags: string): RegExp {
  const fault = findForeignSyntax(pattern, flags);
  if (fault !== undefined) throw new Error(`the pattern ${showPattern(pattern)} ${fault}`);
  return new RegExp(pattern, [...new Set(flags)].join(""));
}

/** With its line breaks in sight, since one at its end is a common reason for no match. */
export function showPattern(pattern: string): string {
  return `/${excerpt(pattern.replaceAll("\n", "\\n"))}/`;
}

/** V8 can interrupt a match that backtracks, but offers that only to scripts run through `vm`. */
export function withTimeLimit<Result>(work: () => Result): Result {
  try {
    return runInNewContext("work()", { work }, { timeout: TIME_LIMIT_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new Error(`matching took more than ${TIME_LIMIT_MS / 1000} s. Simplify the pattern's nested repetition.`);
  }
}

export function matches(text: string, pattern: string, flags: string): boolean {
  return withTimeLimit(() => compilePattern(pattern, flags).test(text));
}

/** `subject` is what to call the text. */
export function gradeRegex(text: string, subject: string, wanted: Configuration<"regex">): CheckOutcome {
  const { pattern, flags, negate, count, multiline = true } = wanted;
  const compiled = checkedPattern(pattern, `${flags}${multiline ? "m" : ""}g`);
  const shown = `${showPattern(pattern)}${flags}`;
  if (count !== undefined) {
    const found = withTimeLimit(() => text.match(compiled)?.length ?? 0);
    const detail = `${subject} matches ${shown} ${found} times`;
    return (found === count) !== negate
      ? passed(detail)
      : failed(`${detail}, and must${negate ? " not" : ""} match ${count} times`);
  }
  const isFound = withTimeLimit(() => compiled.test(text));
  const detail = `${subject} ${isFound ? "matches" : "does not match"} ${shown}`;
  if (isFound !== negate) return passed(detail);
  return failed(negate ? `${detail}, and must not` : detail);
}

type TextExpectations = Pick<Configuration<"shell">, "expectExact" | "expectRegex" | "notRegex" | "flags">;

/** The first expectation that the text misses. `exactText` is what `expectExact` is held against. */
export function findMismatch(text: string, wanted: TextExpectations, exactText = text): string | undefined {
  const { expectExact, expectRegex, notRegex, flags } = wanted;
  if (expectExact !== undefined && exactText !== expectExact)
    return `is not ${excerpt(JSON.stringify(expectExact), 80)}`;
  if (expectRegex !== undefined && !matches(text, expectRegex, flags))
    return `does not match ${showPattern(expectRegex)}`;
  const isForbidden = notRegex !== undefined && matches(text, notRegex, flags);
  return isForbidden ? `matches ${showPattern(notRegex)}, and must not` : undefined;
}

const PARTS = /\\[pPux]\{|\\.|\[:[a-z]+:\]|[\b]/gs;
const UNKNOWN_ESCAPE = /^\\[aeghijlmoqyzACEFGHIJKLMNOQRTUVXYZ]$/;

const SPELLINGS: Record<string, string> = {
  "\\A": "(?<![^])",
  "\\z": "(?![^])",
  "\\Z": "(?![^])",
  "\\h": "[ \\t]",
  "\\R": "\\r?\\n",
};

function findForeignSyntax(pattern: string, flags: string): string | undefined {
  // With these flags JavaScript itself refuses what it does not know.
  const isStrict = /[uv]/.test(flags);
  for (const [part] of pattern.matchAll(PARTS)) {
    if (part === "\b") return 'holds a backspace, which is what "\\b" means in double quotes. Write "\\\\b".';
    if (part.startsWith("[")) return `holds ${part}, a POSIX class, which JavaScript lacks. Write \\d, \\s or a range.`;
    if (isStrict) continue;
    if (part === "\\x{") return 'holds \\x{…}, which JavaScript lacks. Write \\u{…}, with the flag "u".';
    if (/^\\[pPu]\{$/.test(part)) return `holds ${part}…}, which needs the flag "u".`;
    if (!UNKNOWN_ESCAPE.test(part)) continue;
    const advice = SPELLINGS[part] ? `Write ${SPELLINGS[part]}.` : "For a backslash, write two.";
    return `holds ${part}, which JavaScript reads as the letter "${part[1]}". ${advice}`;
  }
  return undefined;
}
