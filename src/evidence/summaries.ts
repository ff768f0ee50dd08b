// What each test runner prints at the end of a run, and how to read that in the output of a call.

import { stripVTControlCharacters } from "node:util";
import { memoizeWeakly } from "../formats/memoize.ts";
import { withFlags } from "../formats/patterns.ts";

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
  /**
   * A failure that only the line above the summary tells. It is looked for when all of one list of `causes` are found
   * in the command or in the project's `files`. With `inSight`, `tail` has left that line.
   */
  failsAbove?: { causes: RegExp[][]; files: RegExp; inSight: RegExp };
  /** Must show as well as `passed`. */
  closing?: RegExp;
  /** With this in sight no missing line can hide a failure. `true` when `passed` is enough. */
  conclusive?: RegExp | true;
  /** With this in sight, `head` has cut off nothing that matters. */
  lastLine?: RegExp;
  /** Every failing run prints one of these, so a `grep` that lets them all through hides no failure. */
  failureLines?: string[];
  /**
   * For `grep -v ^ok`, which leaves nothing of a pass: the line that it drops, and the signs of a run that never began.
   */
  quietPass?: { passLine: string; trouble: RegExp };
  /** Set when each package or target reports for itself, and nothing closes a passing run. */
  isPerPackage?: true;
  /** Set when a failure may show on standard error alone. */
  needsStderr?: true;
  /** Lines about single tests, where `passed` counts skipped tests as passing. */
  tests?: { ran: RegExp; skipped: RegExp };
}

/** By the runner's name. One that is not here counts by exit status alone. */
export const SUMMARIES: Record<string, Summary> = {
  "node:test": {
    passed: /^[#ℹ] pass (?<total>\d+)\n[#ℹ] fail 0$/m,
    failed: /^[#ℹ] (?:fail|cancelled) [1-9]\d*$|^test at .*\n✖ (?!.*# TODO)|^not ok \d+ (?!.*# TODO)/m,
    refused: /^\S*node(?:\.exe)?: bad option: |^Could not find '.*'$/m,
    standIn: /^(?:ok \d+ -|✔) (?<file>.+\.[cm]?[jt]sx?)(?: \([\d.]+ms\))?$/m,
    // A test that times out is cancelled, not failed.
    conclusive: /^[#ℹ] cancelled 0$|^[#ℹ] tests (\d+)\n(?:[#ℹ] suites \d+\n)?[#ℹ] pass \1$/m,
  },
  Vitest: {
    passed: /^Tests (?<total>\d+) passed\b/m,
    failed: /^(?:Test Files|Tests) \d+ failed\b|^Errors \d+ errors?$|^FAIL \S+ (?:>|\[ )/m,
    empty: /^No test files found\b|^Tests \d+ (?:skipped|todo)\b/m,
    refused: /^CACError: /m,
    opening: /^Test Files /m,
    failureLines: [" Test Files  1 failed (1)", "     Errors  1 error"],
  },
  Jest: {
    passed: /^Tests: (?:\d+ (?:skipped|todo), )*(?<total>\d+) passed, \d+ total$/m,
    failed: /^(?:Test Suites|Tests): \d+ failed\b|^FAIL \S+\.[cm]?[jt]sx?(?: \(|$)|^Jest: .*\bthreshold\b/m,
    empty: /^No tests found\b|^Tests: (?:\d+ (?:skipped|todo), )*\d+ total$/m,
    refused: /^● Unrecognized CLI Parameters?:$/m,
    // A file that cannot load fails its suite and no test.
    opening: /^Test Suites: /m,
    conclusive: /^Test Suites: /m,
    failsAbove: {
      causes: [[/coverageThreshold/, /--coverage\b|collectCoverage"?: *true/]],
      files: /\/(?:jest\.config\.\w+|package\.json)$/,
      inSight: /\S\n+Test Suites: /,
    },
  },
  Mocha: {
    passed: /^(?<total>\d+) passing \(\w+\)$/m,
    failed: /^\d+ failing$|^Exception during run: /m,
    empty: /^Error: No test files found\b/m,
    failureLines: ["  1 failing"],
  },
  Bun: {
    // `tail -3` cuts off the count of passes, and leaves that of the assertions.
    passed: /^(?<total>\d+) pass\n(?:\d+ (?:skip|todo|filtered out)\n)*0 fail$|^0 fail\n.*\d expect\(\) calls\nRan \d/m,
    // An error between tests fails the run and no test.
    failed: withFlags("m").anyOf(
      /^[1-9]\d* fail$|^\(fail\) /,
      /^\d+ errors?\n(?:.*(?:expect\(\) calls|snapshots?\b.*)\n){0,2}Ran \d/,
      /^0 fail\n\d+ errors?$|^# Unhandled error between tests$/,
    ),
    empty: /^No tests found!$|^error: regex .* matched 0 tests/m,
    failureLines: [" 1 fail", " 1 error"],
    lastLine: /^Ran \d+ tests? across /m,
  },
  jasmine: {
    passed: /^(?<total>\d+) specs?, 0 failures(?:, (?<skipped>\d+) pending specs?)?\nFinished in /m,
    failed: /^\d+ specs?, [1-9]\d* failures?\b|^Incomplete: /m,
    empty: /^No specs found$/m,
  },
  Deno: {
    passed: /^ok \| (?<total>\d+) passed (?:\(\d+ steps?\) )?\| 0 failed\b/m,
    failed: /^FAILED \| \d+ passed\b|^error: Test failed$/m,
    empty: /^error: No test modules found$/m,
    conclusive: true,
  },
  Playwright: {
    passed: /^(?<total>\d+) passed \([\d.]+\w+\)$/m,
    failed: /^\d+ (?:failed|interrupted)$/m,
    empty: /^Error: No tests found\b|^\d+ skipped$/m,
    opening: /\n\n\d+ (?:flaky|skipped|passed)\b/,
  },
  pytest: {
    passed: /^(?:=+ )?(?<total>\d+) passed(?:, \d+ [a-z ]+)* in [\d.]+s\b/m,
    failed: withFlags("m").anyOf(
      /^(?:=+ )?(?:\d+ [a-z]+, )*\d+ (?:failed|errors?)\b.* in [\d.]+s\b|^FAILED \S+::/,
      /^!+ (?:KeyboardInterrupt|_pytest\.outcomes\.Exit)|^\(to show a full traceback on KeyboardInterrupt/,
      /^FAIL Required test coverage /,
    ),
    failsAbove: {
      causes: [[/\bpytest\.exit\(|^from pytest import .*\bexit\b/m], [/--cov\b/, /fail[-_]under/]],
      files: /\.py$|\/(?:pyproject\.toml|setup\.cfg|(?:pytest|tox)\.ini|\.coveragerc)$/,
      inSight: /\S\n+(?:=+ )?\d+ passed\b/,
    },
    empty: /^(?:=+ )?(?:no tests ran|\d+ (?:skipped|deselected|xfailed|warnings?)\b.*) in [\d.]+s\b/m,
    refused: /^ERROR: usage: /m,
    conclusive: true,
  },
  unittest: {
    passed: /^Ran (?<total>\d+) tests? in [\d.]+s\n\n?OK(?: \((?:skipped=(?<skipped>\d+))?.*\))?$/m,
    failed: /^FAILED \((?:failures|errors|unexpected successes)=|^(?:FAIL|ERROR): \w+ \([\w.]+\)$/m,
    empty: /^Ran 0 tests in /m,
    conclusive: true,
  },
  "go test": {
    // A cached result is a pass: Go keys its cache on the code and on the files that the tests read.
    passed: withFlags("m").anyOf(
      /(?<!no tests to run\nPASS\n)^ok \S+ (?:[\d.]+s|\(cached\))(?!.*\[no tests to run\])/,
      /^\{.*"Action":"pass".*"Test":/,
    ),
    // A run of several packages ends in a bare FAIL if any failed, so its end is enough.
    failed: /^FAIL$|^FAIL \S+ (?:\[|[\d.]+s$)|^--- FAIL: |^panic: |^\{.*"Action":"fail"/m,
    empty: /\[no test files\]|no tests to run|matched no packages$|^\{.*"Action":"skip"/m,
    refused: /^usage: go test |^go: -\w+ requires cgo\b/m,
    failureLines: ["FAIL", "FAIL\texample.test/sum\t0.1s"],
    quietPass: { passLine: "ok  \texample.test/sum\t0.1s", trouble: /^go: (?!downloading)|\.go:\d+:\d+: |^pattern /m },
    isPerPackage: true,
    // A test passes even when it only holds subtests that were all skipped. Their lines follow its own.
    tests: { ran: /^--- PASS: (\S+) .*$(?!\n--- \w+: \1\/)/m, skipped: /^--- SKIP: /m },
  },
  gotestsum: {
    passed: /^DONE (?<total>\d+) tests?(?:, (?<skipped>\d+) skipped)? in /m,
    failed: /^DONE \d+ tests?,.* \d+ (?:failures?|errors?)\b|^=== FAIL: /m,
    conclusive: true,
  },
  "cargo test": {
    passed: /^test result: ok\. (?<total>\d+) passed; 0 failed;/m,
    failed: withFlags("m").anyOf(
      /^test result: FAILED\.|^test \S+ \.\.\. FAILED$/,
      /^error: (?:(?:doc)?test failed|could not compile|\d+ targets? failed)/,
    ),
    refused: /^error: (?:unexpected argument '|package ID specification )/m,
    isPerPackage: true,
    needsStderr: true,
    failureLines: ["error: test failed, to rerun pass `--lib`"],
  },
  nextest: {
    passed: /^Summary \[.*\] \d+ tests? run: (?<total>\d+) passed(?: \([^)]*\))?, \d+ skipped$/m,
    failed: /^Summary \[.*\] .* \d+ failed\b|^error: (?:test run failed|could not compile)/m,
    conclusive: true,
  },
  Maven: {
    passed: /^(?:\[\w+\] )?Tests run: (?<total>\d+), Failures: 0, Errors: 0, Skipped: (?<skipped>\d+)$/m,
    failed: /^(?:\[\w+\] )?(?:Tests run: \d+, (?:Failures: [1-9]|Failures: 0, Errors: [1-9])|BUILD FAILURE$)/m,
    empty: /^\[INFO\] (?:No tests to run|Tests are skipped)\.$/m,
    closing: /^\[INFO\] BUILD SUCCESS$/m,
    conclusive: true,
    isPerPackage: true,
  },
  Gradle: {
    // Gradle prints no count for a passing run. A task that is up to date passed on these same inputs.
    passed: /^> Task \S*:(?:test|(?!compile)\w+Test)(?: UP-TO-DATE| FROM-CACHE)?$/m,
    failed: /^BUILD FAILED in |^\d+ tests? completed, \d+ failed/m,
    empty: /^> Task \S*:test (?:NO-SOURCE|SKIPPED)$/m,
    closing: /^BUILD SUCCESSFUL in /m,
    conclusive: true,
    isPerPackage: true,
  },
  CTest: {
    passed: /^100% tests passed, 0 tests failed out of (?<total>\d+)$/m,
    failed: /^\d+% tests passed, [1-9]\d* tests failed\b|^The following tests FAILED:$|^Errors while running CTest$/m,
    empty: /^No tests were found!!!$/m,
    conclusive: true,
    tests: { ran: / Passed [\d.]+ sec$/m, skipped: /\*\*\*Skipped /m },
  },
  RSpec: {
    passed: /^(?<total>\d+) examples?, 0 failures(?:, (?<skipped>\d+) pending)?$/m,
    failed: /^\d+ examples?, (?:[1-9]\d* failures?|.* errors? occurred)|^Failed examples:$|^rspec \S+:\d+ # /m,
    conclusive: true,
  },
  PHPUnit: {
    passed: /^OK(?: \(|, but .*\nTests: )(?<total>\d+)(?:.*Skipped: (?<skipped>\d+))?/m,
    failed: /^(?:FAILURES|ERRORS)!$|^Tests: \d+, Assertions: \d+,.* (?:Failures|Errors): [1-9]/m,
    empty: /^No tests executed!$/m,
    conclusive: true,
  },
};

/** What a launcher prints when the test task that it ran has failed. */
export const TASK_FAILED = withFlags("m").anyOf(
  /^npm error Lifecycle script `test|ELIFECYCLE\]? Test failed|ERR_PNPM_RECURSIVE_\w*FAIL/,
  /^Failed: \S+#test|^ERROR run failed: /,
  /^make\S*: \*\*\* \[.*test[^\]:]*\] Error/,
);

/** Turborepo closes a run over many packages with a summary of its own. */
export const EVERY_PACKAGE_PASSED = /^Tasks: ([1-9]\d*) successful, \1 total$/m;

/** How pre-commit and its kin report a hook that runs the tests. They hide the output of one that passes. */
export const TEST_HOOK = /^[^.\n]*\b(?:py|vi)?tests?\b[^.\n]*\.{3,}(?<result>Passed|Failed)$/gim;

/** A line that names a failing test, its file, or both. */
const FAILING_TEST = [
  /^--- FAIL: (?<name>[^\s/]+)/,
  /^(?:FAILED|ERROR) (?<file>\S+\.py)(?:::(?:\w+::)*(?<name>\w+))?/,
  /^(?:FAIL|ERROR): (?<name>\w+) \(/,
  /^FAIL (?<file>\S+\.[cm]?[jt]sx?)(?: > (?:.* > )?(?<name>.+))?/,
  /^\(fail\) (?:.* > )?(?<name>.+?)(?: \[[\d.]+m?s\])?$/,
  /^test (?:\S+::)?(?<name>\w+) \.\.\. FAILED$/,
  /^(?:not ok \d+ -|✖) (?!failing tests:)(?:(?<file>\S+\.[cm]?[jt]sx?)|(?<name>.+?))(?: \([\d.]+ms\))?$/,
];
/** Bun and node:test name the file above its failing tests. TAP and Go name the place below them. */
const PLACE_ABOVE = /^(?:test at )?(?<file>\S+\.[cm]?[jt]sx?):(?:\d+:\d+)?$/;
const PLACE_BELOW = /^location: '(?<file>.+):\d+:\d+'$|^FAIL (?<goPackage>\S+) (?:\[|[\d.]+s$)/;
const MAX_FAILING_TESTS = 20;

export interface FailingTest {
  name?: string;
  /** Each as the runner prints it. */
  file?: string;
  goPackage?: string;
}

/** Empty when the output names none, or too many to remember. */
export function failingTestsIn(output: string): FailingTest[] {
  const found = new Map<string, FailingTest>();
  let file: string | undefined;
  for (const line of plainOutput(output).split("\n")) {
    file = PLACE_ABOVE.exec(line)?.groups?.file ?? file;
    const place = PLACE_BELOW.exec(line)?.groups;
    const unplaced = place ? [...found.values()].filter((each) => !each.file && !each.goPackage) : [];
    for (const each of unplaced) Object.assign(each, place);
    // A Go package that does not compile names no test.
    if (place?.goPackage && unplaced.length === 0) found.set(line, { goPackage: place.goPackage });
    const named = FAILING_TEST.find((pattern) => pattern.test(line))?.exec(line)?.groups;
    const key = `${named?.name} ${named?.file}`;
    // Runners list their failures once more at the end.
    if (named && !found.get(key)?.file) found.set(key, { name: named.name, file: named.file ?? file });
    if (found.size > MAX_FAILING_TESTS) return [];
  }
  return [...found.values()];
}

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

const everyMatchOf = memoizeWeakly((pattern: RegExp) => new RegExp(pattern, "gm"));

/** `isWhole` tells that no line of the run's output is missing. */
export function readSummary(summary: Summary, text: string, isWhole: boolean): Reading {
  const reports = [...text.matchAll(everyMatchOf(summary.passed))];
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
