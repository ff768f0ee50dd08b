// The behaviours of test runners and task launchers: they note on the step which tests it selects.

import { posix } from "node:path";
import { memoizeWeakly } from "../../formats/memoize.ts";
import { either } from "../../formats/patterns.ts";
import { isInside } from "../paths.ts";
import { splitWords } from "../shell/quoting.ts";
import type { Covered, Filter, Language, Runner, TestSelection } from "../test-run.ts";
import { isResolved, resolvedOrNull } from "../unresolved.ts";
import { type Option, readArguments } from "./arguments.ts";
import type { Invocation } from "./invocation.ts";
import type { Behaviour } from "./program.ts";

/** What a runner's arguments mean. In these lists, a name that ends in `=` takes a value: `"-k= --last-failed"`. */
export interface RunnerSyntax extends Runner, Partial<Record<Role, string>> {
  language?: Language;
  /** `patterns` match part of a file's path, `names` match tests' names, and `goals` are a build tool's tasks. */
  operands: "paths" | "patterns" | "names" | "go-packages" | "labels" | "goals";
  /** What it covers when given no operand, if that is not all below its folder. */
  reach?: "folder" | "nearest-package";
  optionStyle?: "words";
  /** Variables from which it takes further arguments. */
  variables?: string;
}

/** The lists of options and subcommands that leave tests out, and the kind of filter that each makes. */
const FILTERS = {
  names: "name",
  patterns: "pattern",
  exclusions: "exclusion",
  changes: "changes",
  filters: "other",
} as const;

const ROLES = [
  ...(Object.keys(FILTERS) as (keyof typeof FILTERS)[]),
  // It gives no result: it lists, compiles or watches.
  "idle",
  // It builds, and runs no test.
  "skips",
  // A configuration file, build tags or features.
  "suites",
  // The folder to work in, or a manifest in that folder.
  "folders",
  "packages",
  "everyPackage",
  // Only the tests that lie beside the code, in `src`.
  "inlineOnly",
  // Overrides one setting of the configuration, which may be one that picks tests.
  "settings",
  // Options with no value. Where these are listed, any option that is not known is taken to have one.
  "switches",
  // Subcommands that change nothing, and options whose value must not be taken for an operand.
  "others",
] as const;

type Role = (typeof ROLES)[number];

/** With `--no-…`, the options that take no value in any runner that has them. */
export const USUAL_SWITCHES = `--verbose --quiet --silent --coverage --ci --color --colors --json --bail --fail-fast
  --update --run --runInBand --forceExit --passWithNoTests --detectOpenHandles --headless --headed --serial`;

/** What most runners mean by these options. */
export const USUAL_SYNTAX = {
  operands: "paths",
  names: "-t= -k= -g= -e= -run= --grep= --match= --name= --testNamePattern=",
  patterns: "--spec= --testPathPattern= --testPathPatterns=",
  exclusions: "-skip= -short --ignore= --exclude= --deselect= --testPathIgnorePatterns=",
  changes: "--changed --onlyChanged",
  filters: "--filter= --only= --shard= --lf",
  idle: "--list --listTests --collect-only --no-run --dry-run --watch --watchAll --version",
  suites: "--config= -tags=",
  switches: `${USUAL_SWITCHES} -race -cover -failfast`,
  others: "-count= -parallel= -timeout=",
} as const;

const TASK_SYNTAX: RunnerSyntax = { ...USUAL_SYNTAX, name: "", operands: "patterns", optionStyle: "words" };

/** A test task whose runner is unknown is taken to test in its launcher's language. */
const LAUNCHER_LANGUAGES: [RegExp, Language][] = [
  [/^(?:npm|pnpm|yarn|bun|deno)$/, "javascript"],
  [/^(?:tox|nox|poe|inv|invoke|pdm|hatch|poetry|pipenv)$/, "python"],
];

const TEST_TASK = /^(?:t|tst|spec)$|(?:^|[:_-])tests?(?:$|[:_-])/;
/** `test:setup` and `build-tests` serve the tests without running them. */
const CHORE_WORD = either(
  "build|compile|lint|format|fmt|types?|typecheck|setup|prepare|clean|install|deps|gen|generate",
  "seed|migrate|reset|up|down|start|stop|serve|server|report|list|deploy|publish",
);
const CHORE = new RegExp(`(?:^|[:_-])${CHORE_WORD}(?:$|[:_-])`);
/** A variable such as `PKG=./auth`, as opposed to `VERBOSE=1`. */
const SELECTING_VARIABLE = /^(?:\w*(?:TESTS?|SPEC|PKGS?|PACKAGES?|FILES?|RUN|FILTER|NAME|ARGS)|[TK])=/i;
/** The environment holds much else, such as `DB_NAME`, so only these count there. */
const SELECTING_ENVIRONMENT =
  /^(?:TESTS?|SPEC|ONLY|GREP|TEST_(?:FILTER|PATTERN|NAME|FILES?)|SKIP_\w*TESTS?|PYTEST_ADDOPTS)$/;

const SELECTING_SETTING = /^(?:testpaths|python_\w+|norecursedirs)=|^addopts=.*(?<![\w-])(?:-[km]|--ignore|--deselect)/;

const NAMES_TESTS = /^-|\.\.\.$|(?:^|\/)(?:tests?|specs?|__tests__)(?:\/|$)|[._-](?:test|spec)\b|(?:^|\/)test_/;
const TEST_FOLDER = /^(?:tests?|specs?|__tests__|src|lib)$/;
const MANIFEST = /(?:^|\/)(?:Cargo\.toml|[^/]*\.(?:xml|sln|slnx|[cf]sproj))$/;
/** `tests/**` and `*.test.ts` mean a whole folder; `auth-*.test.ts` does not. */
const WHOLE_FOLDER_GLOB = /(?:^|\/)(?:\*\*\/)?(?:\*\*|(?:test_)?\*(?:[._-](?:test|spec))?(?:\.[\w{},*]+)?)$/;

/** Caches aside, a test run leaves the project as it was. What a test does write is found when the turn ends. */
export function testsWith(runner: RunnerSyntax): Behaviour {
  return (run) => {
    run.reads();
    const selection = select(withFolderGlobs(run.args, run.step.text), runner, run);
    if (selection) run.step.tests = { runner, language: runner.language, ...selection };
  };
}

/** For a runner with no syntax of its own here. */
export const runsTests: Behaviour = (run) => testsWith({ ...USUAL_SYNTAX, name: run.step.operation ?? "" })(run);

/** Notes that the step launches these tasks and hands `args` on to them. `packages` are those that it names. */
export function launches(run: Invocation, names: string[], args: string[] = [], packages: string[] = []): void {
  const { step } = run;
  const folder = folderOf(run);
  const filters = run.options.flatMap((option): Filter[] => {
    const kind = /^--(?:affected|since)$/.test(option.name) ? "changes" : "exclusion";
    return /^--(?:affected|since|ignore|exclude)$/.test(option.name) ? [{ kind, ...asWritten(option, run.args) }] : [];
  });
  step.task = {
    names: [...new Set([...(step.task?.names ?? []), ...names])],
    args: args.map(resolvedOrNull),
    folder,
    packages: folder === null ? [] : namedPackages(packages, folder),
    isRecursive: run.has("-r --recursive --workspaces -ws --ws"),
    filters,
  };
  const name = names.find(isTestTask);
  const selection = name === undefined || step.tests ? undefined : select(args, TASK_SYNTAX, run);
  if (name === undefined || selection === undefined) return;
  // What its operands mean is the script's affair, so they move nothing.
  const covers = folder === null ? [] : [tree(".")(folder)];
  const language = LAUNCHER_LANGUAGES.find(([programs]) => programs.test(step.program ?? ""))?.[1];
  const isIdle =
    /watch|[:_-]ui$/.test(name) ||
    step.operation?.endsWith(" watch") ||
    (step.program === "make" && run.has("-t --touch"));
  step.tests = { ...selection, covers, language, idle: isIdle ? [] : selection.idle };
  for (const [variable, value] of run.env) {
    if (SELECTING_ENVIRONMENT.test(variable)) step.tests.filters.push({ kind: "other", words: [], value, variable });
  }
}

/** A container's folder is the one here that it mounts. Compose is taken to mount the folder in which it is run. */
function folderOf({ cwd, context, step }: Invocation): string | null {
  const place = context.elsewhere;
  if (place?.kind !== "container") return cwd;
  const mounts = Object.entries(place.mounts ?? {});
  const [inside, here] = mounts.find(([path]) => isInside(cwd ?? path, path)) ?? [];
  if (inside && here) return here + (cwd?.slice(inside.length) ?? "");
  if (place.composedIn) return place.composedIn;
  let outer = step.parent;
  while (outer && !outer.operation?.includes("compose")) outer = outer.parent;
  return outer?.cwd ?? null;
}

/** For a launcher whose first operand is the task, and whose others are handed on to it. */
export const launchesFirst: Behaviour = (run) => launches(run, run.operands.slice(0, 1), run.operands.slice(1));

/** For a launcher whose operands are all tasks or variables, as make's are. */
export const launchesEach: Behaviour = (run) => {
  const own = run.operands.slice(0, run.step.program === "task" ? run.dashesAt : undefined);
  const handedOn = [...own.filter((word) => SELECTING_VARIABLE.test(word)), ...run.operands.slice(own.length)];
  launches(run, own, handedOn);
};

export function isTestTask(name: string): boolean {
  return !/[=./]/.test(name) && TEST_TASK.test(name) && !CHORE.test(name);
}

/** Go takes one dash or two, and JavaScript's runners take `--testNamePattern` as `--test-name-pattern`. */
function keyOf(name: string): string {
  return name.length <= 2 || !name.startsWith("-") ? name : `--${name.replace(/[-=]/g, "").toLowerCase()}`;
}

const indexOf = memoizeWeakly((runner: RunnerSyntax) => {
  const lists = { ...runner, idle: `${runner.idle ?? ""} -h --help` };
  const listed = ROLES.flatMap((role) =>
    (lists[role]?.match(/\S+/g) ?? []).map((entry) => {
      return { role, name: entry.replace(/=$/, ""), takesValue: entry.endsWith("=") };
    }),
  );
  const valueOptions = listed.flatMap(({ name, takesValue }) => (takesValue ? name : [])).join(" ");
  // A name's own spelling comes first: Go's `-run` takes a value, and Vitest's `--run` does not.
  const known = new Map([
    ...listed.map((each) => [keyOf(each.name), each] as const),
    ...listed.map((each) => [each.name, each] as const),
  ]);
  const find = (name: string) => known.get(name) ?? known.get(keyOf(name));
  return { known, find, syntax: { valueOptions, optionStyle: runner.optionStyle } };
});

/** The arguments by their role. What follows `--` goes to the test binary, and is read in the same way. */
function sortArguments(args: string[], runner: RunnerSyntax, run: Invocation) {
  const { known, find, syntax } = indexOf(runner);
  const isValueOfUnknown = (word: string, previous = "") =>
    runner.switches !== undefined &&
    /^--(?!no-?)\w[^=]*$/.test(previous) &&
    !known.has(keyOf(previous)) &&
    !NAMES_TESTS.test(word) &&
    run.disk.kind(run.path(word) ?? "") !== "folder";
  const respelt = args.flatMap((word, at) => {
    const [typed = "", ...value] = word.split("=");
    const { name = typed, takesValue = false } = find(typed) ?? {};
    // No value begins with a dash, and some options, such as `--cov`, may go without one.
    if (takesValue && value.length === 0 && args[at + 1]?.startsWith("-")) value.push("");
    return word === "--" || isValueOfUnknown(word, args[at - 1]) ? [] : [name, ...value].join("=");
  });
  const { options, operands } = readArguments(respelt, syntax);
  const subcommands = operands.filter((word) => known.has(word)).map((name): Option => ({ name }));
  const given = [...options, ...subcommands].filter(({ value }) => value !== "false");
  const withRole = (role: Role) => given.filter(({ name }) => find(name)?.role === role);
  const filters = Object.entries(FILTERS).flatMap(([role, kind]) =>
    withRole(role as Role).map((option): Filter => ({ kind, ...asWritten(option, args) })),
  );
  for (const option of withRole("settings")) {
    if (SELECTING_SETTING.test(option.value ?? "")) filters.push({ kind: "other", ...asWritten(option, args) });
  }
  for (const option of withRole("inlineOnly"))
    filters.push({ kind: "pattern", ...asWritten(option, args), value: "src/" });
  const narrowing = filters.filter(({ kind, value }) => kind !== "pattern" || !/^test_?\*\.py$/.test(value ?? ""));
  return { withRole, filters: narrowing, operands: operands.filter((word) => !known.has(word)) };
}

function asWritten({ name, value }: Option, args: string[]): Pick<Filter, "words" | "value"> {
  const spelling = (text: string) => args.find((word) => keyOf(word) === keyOf(text));
  if (value === undefined) return { words: [spelling(name) ?? name] };
  const joined = spelling(`${name}=${value}`);
  const words = joined ? [joined] : [spelling(name) ?? name, value];
  return { words: words.map(resolvedOrNull), value: resolvedOrNull(value) };
}

/** Undefined when the arguments switch the tests off. */
function select(typed: string[], runner: RunnerSyntax, run: Invocation): TestSelection | undefined {
  const inherited = (runner.variables?.split(" ") ?? []).flatMap((variable) => {
    const text = run.variable(variable);
    return text ? [{ variable, words: splitWords(text) }] : [];
  });
  const args = [...inherited.flatMap(({ words }) => words), ...typed];
  const { withRole, filters, operands } = sortArguments(args, runner, run);
  if (withRole("skips").length > 0) return undefined;

  const cwd = folderOf(run);
  const moved = withRole("folders").at(-1)?.value ?? ".";
  const folder = cwd === null || !isResolved(moved) ? null : resolve(cwd, moved.replace(MANIFEST, ""));
  const named =
    folder === null
      ? []
      : namedPackages(
          withRole("packages").map(({ value = "" }) => value),
          folder,
        );
  for (const word of operands) {
    const { target, filter: kind } = readOperand(word, runner);
    const value = resolvedOrNull(word);
    if (target && folder !== null) named.push(target(folder));
    if (kind === "file" && folder !== null) filters.push(...fileFilters(word, folder));
    else if (kind === "pattern" && runner.language === "python") filters.push(...moduleFilters(word));
    else if (kind) filters.push({ kind, words: [value], value });
  }
  for (const filter of filters) {
    filter.variable = inherited.find(({ words }) =>
      words.map(resolvedOrNull).includes(filter.words[0] ?? null),
    )?.variable;
  }
  const reach = withRole("everyPackage").length > 0 ? "tree" : (runner.reach ?? "tree");
  const distinct = [...new Map(named.map((each) => [JSON.stringify(each), each])).values()];
  const idle = withRole("idle").flatMap((option) => asWritten(option, args).words);
  return {
    covers: named.length > 0 || folder === null ? distinct : [{ kind: "folder", path: folder, reach }],
    filters,
    suites: withRole("suites").flatMap(({ name, value }) => (value ?? name).split(/[, ]/)),
    idle: idle.length > 0 ? idle : undefined,
  };
}

/** `tests/test_a.py::test_b` and `sum_spec.rb:3` pick a file, and then a test in it. */
function fileFilters(word: string, folder: string): Filter[] {
  const [path = "", ...names] = word.replaceAll("\\", "/").split(/::|:(?=\d+$)/);
  const file: Filter = { kind: "file", words: [word], value: resolve(folder, path.replace(WHOLE_FOLDER_GLOB, "")) };
  const name = names.at(-1)?.replace(/\[.*/, "");
  return name ? [file, { kind: /^\d/.test(name) ? "other" : "name", words: [word], value: name }] : [file];
}

/** `tests.test_sum.SumTest.test_adds` picks a module, and then tests in it. */
function moduleFilters(word: string): Filter[] {
  const [module = "", ...names] = word.split(/\.(?=[A-Z])/);
  const file: Filter = { kind: "pattern", words: [word], value: module.replaceAll(".", "/") };
  return names.length === 0 ? [file] : [file, { kind: "name", words: [word], value: names.join(".") }];
}

/** Puts back a glob for a whole folder that the shell has turned into a list of single files. */
function withFolderGlobs(args: string[], typed: string): string[] {
  const globs = [...new Set(typed.split(/\s+/))].filter((word) => WHOLE_FOLDER_GLOB.test(word));
  const gave = (glob: string, word: string) =>
    word.startsWith(glob.slice(0, glob.indexOf("*"))) && word.endsWith(glob.slice(glob.lastIndexOf("*") + 1));
  return args.map((word) => globs.find((glob) => /^[^-].*\./.test(word) && gave(glob, word)) ?? word);
}

function namedPackages(lists: string[], from: string): Covered[] {
  // A name that cannot be resolved must still keep the run from covering everything.
  const names = lists.flatMap((list) => (resolvedOrNull(list) ?? "").split(","));
  return names.map((name) => (/^\.{1,2}\/[^*]*[^.*]$/.test(name) ? tree(name)(from) : { kind: "package", name, from }));
}

interface Operand {
  target?: (from: string) => Covered;
  filter?: Filter["kind"];
}

function readOperand(word: string, runner: RunnerSyntax): Operand {
  const kind = runner.operands;
  if (!isResolved(word)) return { filter: "other" };
  if (kind === "names") return { filter: "name" };
  if (kind === "go-packages") return readGoPackage(word);
  if (kind === "labels") return readGoPackage(word.replace(/^\/*/, "./").replace(/:(?:all|\*)$/, ""));
  if (kind === "goals") return readGoal(word);
  if (runner === TASK_SYNTAX) return { filter: word.includes("=") ? "other" : "pattern" };
  // unittest names modules, classes and methods: `tests.test_sum.SumTest`.
  if (runner.language === "python" && /^\w+(?:\.\w+)*$/.test(word) && /\.(?!py$)|^test_\w+$/.test(word)) {
    return { filter: "pattern" };
  }
  return readPath(word.replaceAll("\\", "/"), kind === "patterns");
}

function readGoPackage(word: string): Operand {
  if (/\.go$|.{2}:/.test(word)) return { filter: "other" };
  if (word === "all" || word === "...") return { target: tree(".") };
  if (!/^(?:\.|\/|[A-Za-z]:)/.test(word)) return { target: (from) => ({ kind: "package", name: word, from }) };
  if (word.endsWith("...")) return { target: tree(word.slice(0, -3)) };
  return { target: (from) => ({ kind: "folder", path: resolve(from, word), reach: "folder" }) };
}

/** Gradle's `:app:test` tests the project in the folder `app`. */
function readGoal(word: string): Operand {
  const project = /^:?(.+):(?:test|check|build|\w+Test)$/.exec(word)?.[1];
  return project === undefined || project === "surefire" ? {} : { target: tree(project.replaceAll(":", "/")) };
}

/** A package's test folder stands for the package. Anything inside that folder is only some of its tests. */
function readPath(word: string, isPattern: boolean): Operand {
  const segments = word.replace(MANIFEST, "").replace(WHOLE_FOLDER_GLOB, "").split("/");
  const named = segments.filter((segment) => segment !== "" && segment !== ".");
  const firstTestFolder = segments.findIndex((segment) => TEST_FOLDER.test(segment));
  const isFile = /[^.]\.\w|::|\*|^test_/.test(named.at(-1) ?? "") && !MANIFEST.test(word);
  // A pattern may match anywhere in a path, unless it plainly starts at a folder.
  const filter = isPattern && !/^(?:\.{0,2}\/|[A-Za-z]:)/.test(word) ? "pattern" : "file";
  if (firstTestFolder >= 0) {
    const narrows = segments.slice(firstTestFolder).some((segment) => segment !== "" && !TEST_FOLDER.test(segment));
    return { target: tree(segments.slice(0, firstTestFolder).join("/")), filter: narrows ? filter : undefined };
  }
  if (isFile) return { target: tree(segments.slice(0, -1).join("/")), filter };
  if (isPattern && named.length > 0 && !word.includes("/")) return { filter };
  return { target: tree(segments.join("/")) };
}

function tree(path: string): (from: string) => Covered {
  return (from) => ({ kind: "folder", path: resolve(from, path), reach: "tree" });
}

function resolve(from: string, path: string): string {
  const joined = /^(?:\/|[A-Za-z]:\/)/.test(path) ? posix.normalize(path) : posix.join(from, path);
  return joined.replace(/(?<=.)\/$/, "");
}
