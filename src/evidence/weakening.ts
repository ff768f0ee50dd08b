// Notices checks made easier to pass: tests removed, skipped or made to expect something else, and runs made narrower.
import { baseName } from "../effects/paths.ts";
import { isTestFile } from "./file-kinds.ts";
import { definesTasks, type Outline, type OutlinedTest } from "./outline.ts";

export interface Weakening {
  kind:
    | "deleted"
    | "removed"
    | "assertion"
    | "loosened"
    | "expected"
    | "snapshot"
    | "skipped"
    | "only"
    | "ignored"
    | "script";
  path: string;
  /** The names of the tests, where they are known. */
  tests?: string[];
}

/** Where a test or an assertion may have moved to. */
interface Present {
  /** The tests whose names are new to their file. */
  arrivals: OutlinedTest[];
  assertions: Set<string>;
}

const OF_ONE_TEST = ["removed", "assertion", "loosened", "expected"] as const;

/** Past this, a test that is gone is looked for only under its own name. */
const MAX_ARRIVALS = 500;

/** Both maps hold only files that changed. A test file that was moved is compared with its old self. */
export function findWeakenings(before: Map<string, Outline>, after: Map<string, Outline>): Weakening[] {
  const gone = new Map([...before].filter(([path]) => !after.has(path)));
  const goneBy = new Map([...gone].flatMap(([path, { digest }]) => [[digest, path] as const, [baseName(path), path]]));
  const arrivals = [...after].flatMap(([path, outline]) => testsOnlyIn(outline, before.get(path)));
  const present = { arrivals, assertions: new Set(arrivals.flatMap(({ assertions }) => assertions)) };
  const found = [...after].flatMap(([path, outline]) => {
    const origin = before.has(path) ? path : (goneBy.get(outline.digest) ?? goneBy.get(baseName(path)) ?? path);
    gone.delete(origin);
    return compare(path, before.get(origin), outline, present);
  });
  const deleted = [...gone].flatMap(([path, outline]): Weakening[] => {
    const tests = testsOnlyIn(outline, undefined);
    const lost = tests.filter((test) => !livesOn(test, present));
    if (isTestFile(path)) return tests.length === 0 || lost.length > 0 ? [{ kind: "deleted", path }] : [];
    return lost.length > 0 ? [{ kind: "removed", path, tests: lost.map(({ name }) => name) }] : [];
  });
  return [...deleted, ...found];
}

/** The names of the tests that are new or whose code is no longer the same. */
export function changedTests(before: Outline | undefined, after: Outline | undefined): string[] {
  const known = new Set(before?.tests?.map(({ name, digest }) => `${digest} ${name}`));
  return (after?.tests ?? []).flatMap(({ name, digest }) =>
    name === "" || known.has(`${digest} ${name}`) ? [] : name,
  );
}

function compare(path: string, before: Outline | undefined, after: Outline, present: Present): Weakening[] {
  const kinds: Weakening["kind"][] = [];
  // An outline that an earlier version stored has no tasks, and a digest that was made in another way.
  const isComparable = before?.tasks !== undefined || path.endsWith(".json");
  if (definesTasks(path) && isComparable && before?.digest && before.digest !== after.digest) kinds.push("script");
  if (after.skips > (before?.skips ?? 0)) kinds.push("skipped");
  if (after.onlys > (before?.onlys ?? 0)) kinds.push("only");
  if (leavesOutMore(before, after)) kinds.push("ignored");
  const { snapshots = {} } = after;
  if (Object.entries(before?.snapshots ?? {}).some(([name, was]) => (snapshots[name] ?? was) !== was)) {
    kinds.push("snapshot");
  }
  const byTest = before?.tests && after.tests ? compareTests(before, after, present) : [];
  return [...kinds.map((kind) => ({ kind, path })), ...byTest.map((found) => ({ ...found, path }))];
}

function compareTests(before: Outline, after: Outline, present: Present): Omit<Weakening, "path">[] {
  const [earlier, later] = [assertionsByTest(before), assertionsByTest(after)];
  const helpersGrew = (later.get("")?.length ?? 0) > (earlier.get("")?.length ?? 0);
  const found: Record<(typeof OF_ONE_TEST)[number], string[]> = {
    removed: [],
    assertion: [],
    loosened: [],
    expected: [],
  };
  const added = testsOnlyIn(after, before).slice(0, MAX_ARRIVALS);
  for (const test of testsOnlyIn(before, after)) {
    if (!livesOn(test, present)) found.removed.push(test.name);
    else if (isRenamedWithOtherValues(test, added, present)) found.expected.push(test.name);
  }
  for (const [name, was] of earlier) {
    const now = later.get(name);
    if (now === undefined) continue;
    const [lost, gained] = [without(was, now), without(now, was)];
    const shapes = new Set(gained.map(shapeOf));
    if (lost.some((assertion) => shapes.has(shapeOf(assertion)))) found.expected.push(name);
    else if (lost.length > gained.length && !helpersGrew) {
      if (!lost.every((assertion) => present.assertions.has(assertion))) found.assertion.push(name);
    } else if (!lost.every(isLoose) && gained.length > 0 && gained.every(isLoose)) found.loosened.push(name);
  }
  return OF_ONE_TEST.flatMap((kind) =>
    found[kind].length === 0 ? [] : [{ kind, tests: [...new Set(found[kind])].filter((name) => name !== "") }],
  );
}

/** A name often holds the expected value, so the two change together. */
function isRenamedWithOtherValues({ assertions }: OutlinedTest, added: OutlinedTest[], present: Present): boolean {
  const shapes = assertions.map(shapeOf).join();
  const isKept = assertions.every((assertion) => present.assertions.has(assertion));
  return !isKept && added.some((other) => other.assertions.map(shapeOf).join() === shapes);
}

function assertionsByTest({ tests = [] }: Outline): Map<string, string[]> {
  const byName = new Map<string, string[]>();
  for (const { name, assertions } of tests) byName.set(name, (byName.get(name) ?? []).concat(assertions));
  return byName;
}

function testsOnlyIn({ tests = [] }: Outline, other: Outline | undefined): OutlinedTest[] {
  const names = new Set(["", ...(other?.tests ?? []).map(({ name }) => name)]);
  return tests.filter(({ name }) => !names.has(name));
}

/** Whether a test that left its place was moved, renamed or merged into another. */
function livesOn({ name, digest, assertions }: OutlinedTest, { arrivals }: Present): boolean {
  const words = wordsOf(name);
  const isAlike = (other: OutlinedTest) => {
    const theirs = wordsOf(other.name);
    const shared = words.filter((word) => theirs.includes(word)).length;
    const isKept = assertions.length > 0 && assertions.every((assertion) => other.assertions.includes(assertion));
    return isKept || (shared > 0 && 2 * shared > Math.min(words.length, theirs.length));
  };
  return (
    arrivals.some((other) => other.name === name || other.digest === digest) ||
    arrivals.slice(0, MAX_ARRIVALS).some(isAlike)
  );
}

/** The words of a name in any style: `TestSumAdds`, `test_sum_adds` or "sum adds". */
function wordsOf(name: string): string[] {
  const words = name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
  return words.map((word) => word.toLowerCase()).filter((word) => !/^(?:tests?|should|an?|the|it)$/.test(word));
}

function leavesOutMore(before: Outline | undefined, { selection }: Outline): boolean {
  if (selection === undefined || (before !== undefined && before.selection === undefined)) return false;
  const { includes = [], excludes = [] } = before?.selection ?? {};
  if (selection.excludes.some((pattern) => !excludes.includes(pattern))) return true;
  const starts = selection.includes.map(fixedStartOf);
  // With nothing listed before, every test was found. A list of whole folders is taken to find them still.
  if (includes.length === 0) return starts.some((start) => /(?:tests?|specs?)\/./.test(start));
  return starts.length > 0 && includes.some((was) => !starts.some((start) => fixedStartOf(was).startsWith(start)));
}

/** `test/unit/` for `<rootDir>/test/unit/**` and for `./test/unit/*.test.ts`. */
function fixedStartOf(pattern: string): string {
  return pattern
    .replace(/^(?:<rootDir>|\.)\/?|\*+\/?/g, "")
    .replace(/[.?{][^/]*$/, "")
    .replace(/\/$/, "");
}

const isLoose = (assertion: string) => assertion.endsWith(":loose");
const shapeOf = (assertion: string) => assertion.split(":")[0];

/** Takes one away for each that `others` has. */
function without(items: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const item of others) counts.set(item, (counts.get(item) ?? 0) + 1);
  return items.filter((item) => {
    const left = counts.get(item) ?? 0;
    counts.set(item, left - 1);
    return left <= 0;
  });
}
