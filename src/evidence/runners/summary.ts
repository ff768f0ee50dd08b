// Reads runners' summaries in the output of a call.
import { stripVTControlCharacters } from "node:util";
import type { Summary } from "./runner.ts";

/** No summary line is longer, and patterns stay fast on output that is one huge line. */
const LONGEST_LINE = 400;
/** What pnpm and Turborepo put before each line of a package's output. */
const PACKAGE_PREFIX = /^(?:[\w@./-]+ test[\w:-]*|[\w@./-]+:test[\w:-]*):(?: |$)/;
/** Any run of white space but a lone space, which needs no replacing. */
const ODD_BLANKS = /\s{2,}|[^\S ]/g;

/** The output in the form that the patterns of a `Summary` expect. */
export function plainOutput(output: string): string {
  return output
    .split(/\r{0,2}\n|\r/)
    .map(plainLine)
    .join("\n");
}

function plainLine(line: string): string {
  const text = stripVTControlCharacters(line.slice(0, 4 * LONGEST_LINE)).slice(0, LONGEST_LINE);
  return text.replace(ODD_BLANKS, " ").replace(PACKAGE_PREFIX, "").trim();
}

export interface Reading {
  summary: Summary;
  /** Each summary that shows tests run and none failed. */
  passes: string[];
  hasFailure: boolean;
  wasRefused: boolean;
  /** Something says that no test ran, and nothing says that one did. */
  isEmpty: boolean;
}

/** `isWhole` tells that no line of the run's output is missing. */
export function readSummary(summary: Summary, text: string, isWhole: boolean): Reading {
  const reports = [...text.matchAll(new RegExp(summary.passed, "gm"))];
  const skippedAll = isWhole && summary.tests?.skipped.test(text) && !summary.tests.ran.test(text);
  const passes = skippedAll ? [] : reports.filter(ranTests).map((report) => report[0]);
  const saysEmpty = reports.length > 0 || (summary.empty?.test(text) ?? false);
  // The last packages of a run often have no tests, so its end alone does not show that none had.
  const isEmpty = passes.length === 0 && saysEmpty && (isWhole || !summary.isPerPackage);
  const wasRefused = summary.refused?.test(text) ?? false;
  return { summary, passes, hasFailure: summary.failed.test(text), wasRefused, isEmpty };
}

function ranTests({ groups }: RegExpExecArray): boolean {
  return Number(groups?.total ?? 1) > Number(groups?.skipped ?? 0);
}
