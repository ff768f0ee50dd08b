// Users' regular expressions, under a time limit so that none can hang a run.
import { runInNewContext } from "node:vm";
import { excerpt } from "../../formats/printable.ts";
import { type Configuration, type Finding, failed, passed } from "./check-format.ts";

const TIME_LIMIT_MS = 2000;

export function compilePattern(pattern: string, flags = ""): RegExp {
  return new RegExp(pattern, [...new Set(`${flags}m`)].join(""));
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

export function gradeRegex(answer: string, { pattern, flags, negate }: Configuration<"regex">): Finding {
  const isFound = matches(answer, pattern, flags);
  const detail = `the answer ${isFound ? "matches" : "does not match"} /${excerpt(pattern)}/${flags}`;
  if (isFound !== negate) return passed(detail);
  return failed(negate ? `${detail}, and must not` : detail);
}
