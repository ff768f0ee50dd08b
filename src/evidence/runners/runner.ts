// The shape of an entry in the table of test runners.
/** Option names with spaces between them. A name that ends in `=` takes a value: `"-k= --last-failed"`. */
type Options = string;

/** What a program's arguments mean. */
export interface Syntax {
  /** Options that leave some tests out. */
  filters?: Options;
  /** Options and subcommands with which it gives no result: it lists, compiles or watches. */
  idle?: Options;
  /** Options that name the folder to work in, or a manifest in that folder. */
  folders?: Options;
  /** Options that name packages of a workspace. */
  packages?: Options;
  /** Options that select every package of a workspace. */
  everyPackage?: Options;
  /** Other options whose value must not be taken for an operand. */
  others?: Options;
}

export interface Runner extends Syntax {
  name: string;
  /** The words that start it, longest form first: `"vitest run"`, `"vitest"`. */
  commands: string[];
  /** For a program with other jobs too: whether these arguments make it run tests. */
  runsTests?: (args: string[]) => boolean;
  /**
   * `paths` are files and folders, `patterns` match part of a file's path, `names` match tests' names,
   * and `goals` are a build tool's tasks.
   */
  operands: "paths" | "patterns" | "names" | "go-packages" | "goals";
  /** What it covers when given no operand, if that is not all below its folder. */
  reach?: "folder" | "nearest-package";
  /** Outside a package script, it is on the path only through `npx`. */
  isNpmPackage?: true;
  /** Absent when it counts by exit status alone. */
  summary?: Summary;
}

/** Patterns for a runner's output, with colours removed, lines trimmed and each run of blanks made one space. */
export interface Summary {
  /** Reports no failure. The groups `total` and `skipped`, where present, tell whether any test ran. */
  passed: RegExp;
  failed: RegExp;
  /** Says that there was nothing to run. */
  empty?: RegExp;
  /** Says that the runner rejected its arguments. That is no news about the code. */
  refused?: RegExp;
  /** A file that declares no test, reported as one test that passed. The group `file` names it. */
  standIn?: RegExp;
  /** The summary's first line, where failures are told above `passed` and `tail` could cut them off. */
  opening?: RegExp;
  /** Must show as well as `passed`. */
  closing?: RegExp;
  /** With this in sight no missing line can hide a failure. `true` when `passed` is enough. */
  conclusive?: RegExp | true;
  /** Set when each package or target reports for itself, and nothing closes a passing run. */
  isPerPackage?: true;
  /** Set when a failure may show on standard error alone. */
  needsStderr?: true;
  /** Lines about single tests, where `passed` counts skipped tests as passing. */
  tests?: { ran: RegExp; skipped: RegExp };
}
