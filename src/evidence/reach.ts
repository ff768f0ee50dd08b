// Which tests a run selects, and whether it takes in all that another run does.
import { isInside } from "../effects/paths.ts";
import { matchesGlob, matchesText } from "../effects/shell/globs.ts";
import type { Covered, Filter, Language } from "../effects/test-run.ts";
import { stemOf } from "./file-kinds.ts";
import { commandOf, type TestRun } from "./test-runs.ts";
import { typedPattern } from "./typed-pattern.ts";

/** A record of 0.3.0 has only `covers` and `ecosystem`. */
export interface Reach {
  covers: Covered[];
  /** Set for a runner called directly, which passes over the packages of other languages. */
  ecosystem?: Language;
  /** That of its runner, or else of its launcher. */
  language?: Language;
  /** Absent for a task whose runner is unknown. */
  runner?: string;
  filters?: RunFilter[];
  suites?: string[];
  /** The project's task or script through which it ran. */
  task?: { name: string; command: string; folder: string };
}

/** `isScripted` when the project's own task gives it, and not the caller. */
type RunFilter = Filter & { isScripted?: true };

/** Runners that find the same tests as another. */
const SAME_TESTS: Record<string, string> = { nextest: "cargo test", gotestsum: "go test", unittest: "pytest" };
/** A project's plain test task seldom includes these. */
const BROWSER_RUNNER = /^(?:Playwright|cypress)/;
/** A runner reads these without being told to. */
const DEFAULT_CONFIGURATION = /^(?:\.\/)?(?:(?:jest|vite|vitest)\.config\.\w+|pytest\.ini|pyproject\.toml)$/;

const PLAIN_TASK = /^(?:t|tst|spec|(?:run[-_]?)?tests?)$/;
const FULL_TASK = /(?:^|[:_-])(?:all|ci|full)$/;
/** The usual tests, run in another way. */
const RESTYLED_TASK = /^tests?[:_-](?:run|once|cov|coverage|race|verbose)$/;

export function reachOf(run: TestRun, realPath: (path: string) => string): Reach {
  const { step, task, runner } = run;
  const real = (each: Covered): Covered =>
    each.kind === "folder" ? { ...each, path: realPath(each.path) } : { ...each, from: realPath(each.from) };
  const filters = run.filters.map((filter): RunFilter => {
    const value = filter.kind === "file" && filter.value ? realPath(filter.value) : filter.value;
    return { ...filter, value, ...(!run.typedFilters.includes(filter) && { isScripted: true }) };
  });
  const command = task && commandOf(task);
  return {
    covers: run.covers.map(real),
    ecosystem: task ? undefined : step.tests?.language,
    language: step.tests?.language,
    runner: runner && (SAME_TESTS[runner.name] ?? runner.name),
    filters,
    suites: step.tests?.suites.filter((suite) => !DEFAULT_CONFIGURATION.test(suite)),
    task: command && task.cwd ? { name: run.taskName ?? "test", command, folder: realPath(task.cwd) } : undefined,
  };
}

/** Whether it ran through a task whose name stands for the usual tests, as `test` does and `test:unit` does not. */
export function isMainTask({ task }: Reach): boolean {
  return task !== undefined && [PLAIN_TASK, FULL_TASK, RESTYLED_TASK].some((name) => name.test(task.name));
}

export function isSideTask(reach: Reach): boolean {
  return reach.task !== undefined && !isMainTask(reach);
}

function isNarrowed({ filters = [] }: Reach): boolean {
  return filters.some(({ isScripted }) => !isScripted);
}

export function sharesLanguage({ language }: Reach, other: Language | undefined): boolean {
  return language === undefined || other === undefined || language === other;
}

/** Whether `wide` runs every test that `narrow` does, wherever both go. */
export function selectsAllOf(wide: Reach, narrow: Reach): boolean {
  const { filters = [] } = wide;
  // What the project's own task leaves out is seldom what the agent then picks by hand.
  const binding = isNarrowed(narrow) ? filters.filter((each) => !each.isScripted || picksFiles(each)) : filters;
  return isOfSuite(wide, narrow) && binding.every((filter) => keepsAllOf(filter, binding, narrow.filters ?? []));
}

/** Whether `wide`, were it not filtered, would find the tests of `narrow`. */
export function isOfSuite(wide: Reach, narrow: Reach): boolean {
  if (!sharesLanguage(wide, narrow.language)) return false;
  const name = wide.task?.name ?? "";
  const hasSuites = (narrow.suites ?? []).every((suite) => wide.suites?.includes(suite) || name.includes(suite));
  if (wide.runner !== undefined && wide.runner === narrow.runner) {
    // Another configuration finds other tests, while build tags and features only add some.
    return hasSuites && (wide.suites ?? []).every((suite) => !suite.includes(".") || narrow.suites?.includes(suite));
  }
  if (wide.runner === undefined && (name === narrow.task?.name || FULL_TASK.test(name))) return true;
  if (!hasSuites || BROWSER_RUNNER.test(narrow.runner ?? "")) return false;
  // The project's own task outranks a runner that the agent tried.
  if (narrow.task === undefined) return isMainTask(wide) || (wide.runner === undefined && !!narrow.suites?.length);
  const isUsual = isMainTask(narrow) ? narrow.runner === undefined : /unit/.test(narrow.task.name);
  return isUsual && (wide.runner === undefined ? isMainTask(wide) : narrow.runner === undefined && !isSideTask(wide));
}

function picksFiles({ kind }: Filter): boolean {
  return kind === "file" || kind === "pattern";
}

/** Filters that pick files add up, and so do those that pick names. Any other must be on both runs. */
function keepsAllOf(filter: Filter, siblings: Filter[], theirs: Filter[]): boolean {
  const isAmong = (filters: Filter[], { kind, value, words }: Filter) =>
    filters.some((each) => each.kind === kind && `${each.value ?? each.words}` === `${value ?? words}`);
  if (!picksFiles(filter) && filter.kind !== "name") return isAmong(theirs, filter);
  const picked = theirs.filter((each) => (picksFiles(filter) ? picksFiles(each) : each.kind === "name"));
  const isKept = (each: Filter) =>
    each.kind === "name"
      ? choicesIn(each).every((name) => selectsName({ filters: siblings }, name))
      : selectsFile({ filters: siblings }, each.value ?? "");
  return picked.length > 0 && picked.every((each) => isAmong(siblings, each) || isKept(each));
}

/** `a|b`, and pytest's `a or b`. */
function choicesIn({ value }: Filter): string[] {
  return (value ?? "").split(/\|| or /).map((choice) => choice.replace(/^[\^(]+|[$)]+$/g, ""));
}

/** Whether its filters let a test file through. `path` may be only the end of the file's path. */
export function selectsFile({ filters = [] }: Pick<Reach, "filters">, path: string): boolean {
  const matches = ({ kind, value }: Filter) => {
    if (!value) return false;
    if (kind === "file") return isInside(path, value) || value.endsWith(`/${path}`) || matchesGlob(path, value);
    if (value.includes("*") && matchesText(`*${value}*`, path)) return true;
    return (
      path.includes(value.replace(/^\.\//, "")) || stemOf(path) === stemOf(`/${value}`) || matchesPattern(value, path)
    );
  };
  const picking = filters.filter(picksFiles);
  const isLeftOut = filters.some((filter) => filter.kind === "exclusion" && matches(filter));
  return !isLeftOut && (picking.length === 0 || picking.some(matches));
}

/** Runners match a name filter against a test's name together with its `context`: its file and the groups around it. */
export function selectsName({ filters = [] }: Pick<Reach, "filters">, name: string, context: string[] = []): boolean {
  const fullName = [...context, name].join(" ").toLowerCase();
  const isNamed = (term: string) => term.split(/::| > |[ .#]/).every((part) => fullName.includes(part.toLowerCase()));
  // pytest's `not slow` leaves tests out, while to other runners it is part of a name.
  const isMet = (term: string) =>
    /^not \w+$/.test(term) && /^test/.test(name) ? !isNamed(term.slice(4)) : isNamed(term);
  const matches = (filter: Filter) =>
    matchesPattern(filter.value?.split("/")[0] ?? "", name) ||
    choicesIn(filter).some((choice) => choice.split(" and ").every(isMet));
  const naming = filters.filter(({ kind }) => kind === "name");
  const isLeftOut = filters.some(({ kind, value }) => kind === "exclusion" && value?.includes(name));
  return !isLeftOut && (naming.length === 0 || naming.some((filter) => filter.value && matches(filter)));
}

function matchesPattern(source: string, text: string): boolean {
  return source !== "" && (typedPattern(source)?.test(text) ?? false);
}

/** Whether it leaves tests out in a way that says nothing of which: by shard, marker or an unresolved word. */
export function isFilteredBlindly({ filters = [] }: Reach): boolean {
  return filters.some(
    ({ kind, value, isScripted }) => kind === "other" && !isScripted && !/^not (?!test\()/.test(value ?? ""),
  );
}
