// The behaviours of test runners and task launchers: they note on the step which tests it selects.
import { posix } from "node:path";
import { memoizeWeakly } from "../../formats/memoize.ts";
import type { Covered, Filter, Runner, TestSelection } from "../test-run.ts";
import { isResolved, resolvedOrNull } from "../unresolved.ts";
import { type Option, readArguments } from "./arguments.ts";
import type { Invocation } from "./invocation.ts";
import type { Behaviour } from "./program.ts";

/** What a runner's arguments mean. In these lists, a name that ends in `=` takes a value: `"-k= --last-failed"`. */
export interface RunnerSyntax extends Runner {
  /** `patterns` match part of a file's path, `names` match tests' names, and `goals` are a build tool's tasks. */
  operands: "paths" | "patterns" | "names" | "go-packages" | "labels" | "goals";
  /** What it covers when given no operand, if that is not all below its folder. */
  reach?: "folder" | "nearest-package";
  optionStyle?: "words";
  /** Options and subcommands that leave some tests out. */
  filters?: string;
  /** Options and subcommands with which it gives no result: it lists, compiles or watches. */
  idle?: string;
  /** Options that name the folder to work in, or a manifest in that folder. */
  folders?: string;
  /** Options that name packages of a workspace. */
  packages?: string;
  everyPackage?: string;
  /** Subcommands that change nothing, and options whose value must not be taken for an operand. */
  others?: string;
}

const ROLES = ["filters", "idle", "folders", "packages", "everyPackage", "others"] as const;
type Role = (typeof ROLES)[number];

/** What most runners mean by these options. */
export const USUAL_SYNTAX = {
  operands: "paths",
  filters: `-t= -k= -g= -e= -run= --grep= --filter= --match= --name= --only= --spec= --shard= --changed --onlyChanged
    --lf --testNamePattern= --testPathPattern= --testPathPatterns=`,
  idle: "--list --listTests --collect-only --no-run --dry-run --watch --watchAll --version",
  others: "--reporter= --config= --timeout= --maxWorkers= --workers= -count= -tags= -parallel=",
} as const;

const TASK_SYNTAX: RunnerSyntax = { ...USUAL_SYNTAX, name: "", operands: "names", optionStyle: "words" };

const TEST_TASK = /^(?:t|tst|spec)$|(?:^|[:_-])tests?(?:$|[:_-])/;
/** `test:setup` and `build-tests` serve the tests without running them. */
const CHORE =
  /(?:^|[:_-])(?:build|compile|lint|format|fmt|types?|typecheck|setup|prepare|clean|install|deps|gen|generate|seed|migrate|reset|up|down|start|stop|serve|server|report|list|deploy|publish)(?:$|[:_-])/;
/** A variable such as `PKG=./auth`, as opposed to `VERBOSE=1`. */
const SELECTING_VARIABLE = /^(?:\w*(?:TESTS?|SPEC|PKGS?|PACKAGES?|FILES?|RUN|FILTER|NAME|ARGS)|[TK])=/i;

const TEST_FOLDER = /^(?:tests?|specs?|__tests__|src|lib)$/;
const MANIFEST = /(?:^|\/)(?:Cargo\.toml|[^/]*\.(?:xml|sln|slnx|[cf]sproj))$/;
/** `tests/**` and `*.test.ts` mean a whole folder; `auth-*.test.ts` does not. */
const WHOLE_FOLDER_GLOB = /(?:^|\/)(?:\*\*\/)?(?:\*\*|(?:test_)?\*(?:[._-](?:test|spec))?(?:\.[\w{},*]+)?)$/;

/** Caches aside, a test run leaves the project as it was. What a test does write is found when the turn ends. */
export function testsWith(runner: RunnerSyntax): Behaviour {
  return (run) => {
    run.reads();
    run.step.tests = { runner, ...select(withFolderGlobs(run.args, run.step.text), runner, run.cwd) };
  };
}

/** For a runner with no syntax of its own here. */
export const runsTests: Behaviour = (run) => testsWith({ ...USUAL_SYNTAX, name: run.step.operation ?? "" })(run);

/** Notes that the step launches these tasks and hands `args` on to them. `packages` are those that it names. */
export function launches(run: Invocation, names: string[], args: string[] = [], packages: string[] = []): void {
  const { step, cwd } = run;
  const narrowing = run.options.filter(({ name }) => /^--(?:affected|since|ignore|exclude)$/.test(name));
  step.task = {
    names: [...new Set([...(step.task?.names ?? []), ...names])],
    folder: cwd,
    packages: cwd === null ? [] : namedPackages(packages, cwd),
    isRecursive: run.has("-r --recursive --workspaces -ws --ws"),
    filters: narrowing.map((option) => asWritten(option, run.args)),
  };
  const name = names.find(isTestTask);
  if (name === undefined || step.tests) return;
  step.tests = select(args, TASK_SYNTAX, cwd);
  const isTouch = step.program === "make" && run.has("-t --touch");
  if (/watch|[:_-]ui$/.test(name) || step.operation?.endsWith(" watch") || isTouch) step.tests.idle = [];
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
  const listed = ROLES.flatMap((role) =>
    `${runner[role] ?? ""} ${role === "idle" ? "-h --help" : ""}`.split(/\s+/).flatMap((entry) => {
      return entry === "" ? [] : [{ role, name: entry.replace(/=$/, ""), takesValue: entry.endsWith("=") }];
    }),
  );
  const valueOptions = listed.flatMap(({ name, takesValue }) => (takesValue ? name : [])).join(" ");
  const known = new Map(listed.map((each) => [keyOf(each.name), each]));
  return { known, syntax: { valueOptions, optionStyle: runner.optionStyle } };
});

/** The arguments by their role. What follows `--` goes to the test binary, and is read in the same way. */
function sortArguments(args: string[], runner: RunnerSyntax) {
  const { known, syntax } = indexOf(runner);
  const respelt = args.flatMap((word, at) => {
    const [typed = "", ...value] = word.split("=");
    const { name = typed, takesValue = false } = known.get(keyOf(typed)) ?? {};
    // No value begins with a dash, and some options, such as `--cov`, may go without one.
    if (takesValue && value.length === 0 && args[at + 1]?.startsWith("-")) value.push("");
    return word === "--" ? [] : [name, ...value].join("=");
  });
  const { options, operands } = readArguments(respelt, syntax);
  const subcommands = operands.filter((word) => known.has(word)).map((name): Option => ({ name }));
  const given = [...options, ...subcommands].filter(({ value }) => value !== "false");
  const withRole = (role: Role) => given.filter(({ name }) => known.get(keyOf(name))?.role === role);
  return { withRole, operands: operands.filter((word) => !known.has(word)) };
}

function asWritten({ name, value }: Option, args: string[]): Filter {
  const spelling = (text: string) => args.find((word) => keyOf(word) === keyOf(text));
  if (value === undefined) return { words: [spelling(name) ?? name] };
  const joined = spelling(`${name}=${value}`);
  return {
    words: (joined ? [joined] : [spelling(name) ?? name, value]).map(resolvedOrNull),
    value: resolvedOrNull(value),
  };
}

function select(args: string[], runner: RunnerSyntax, cwd: string | null): TestSelection {
  const { withRole, operands } = sortArguments(args, runner);
  const targets = operands.map((word) => ({ value: resolvedOrNull(word), ...readOperand(word, runner.operands) }));
  const filters = [
    ...withRole("filters").map((option) => asWritten(option, args)),
    ...targets.flatMap(({ value, narrows }) => (narrows ? [{ words: [value], value }] : [])),
  ];
  const idleWords = withRole("idle").flatMap((option) => asWritten(option, args).words);
  const idle = idleWords.length > 0 ? idleWords : undefined;
  const moved = withRole("folders").at(-1)?.value ?? ".";
  if (cwd === null || !isResolved(moved)) return { covers: [], filters, idle };

  const folder = resolve(cwd, moved.replace(MANIFEST, ""));
  const packages = withRole("packages").map(({ value = "" }) => value);
  const named = [...namedPackages(packages, folder), ...targets.flatMap(({ target }) => target?.(folder) ?? [])];
  const reach = withRole("everyPackage").length > 0 ? "tree" : (runner.reach ?? "tree");
  const distinct = [...new Map(named.map((each) => [JSON.stringify(each), each])).values()];
  return { covers: named.length > 0 ? distinct : [{ kind: "folder", path: folder, reach }], filters, idle };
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
  narrows?: boolean;
}

function readOperand(word: string, kind: RunnerSyntax["operands"]): Operand {
  if (!isResolved(word) || kind === "names") return { narrows: true };
  if (kind === "go-packages") return readGoPackage(word);
  if (kind === "labels") return readGoPackage(word.replace(/^\/*/, "./").replace(/:(?:all|\*)$/, ""));
  if (kind === "goals") return readGoal(word);
  return readPath(word.replaceAll("\\", "/"), kind === "patterns");
}

function readGoPackage(word: string): Operand {
  if (/\.go$|.{2}:/.test(word)) return { narrows: true };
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
  if (firstTestFolder >= 0) {
    const narrows = segments.slice(firstTestFolder).some((segment) => segment !== "" && !TEST_FOLDER.test(segment));
    return { target: tree(segments.slice(0, firstTestFolder).join("/")), narrows };
  }
  const isFile = /[^.]\.\w|::|\*|^test_/.test(named.at(-1) ?? "") && !MANIFEST.test(word);
  if (isFile) return { target: tree(segments.slice(0, -1).join("/")), narrows: true };
  if (isPattern && named.length > 0 && !word.includes("/")) return { narrows: true };
  return { target: tree(segments.join("/")) };
}

function tree(path: string): (from: string) => Covered {
  return (from) => ({ kind: "folder", path: resolve(from, path), reach: "tree" });
}

function resolve(from: string, path: string): string {
  const joined = /^(?:\/|[A-Za-z]:\/)/.test(path) ? posix.normalize(path) : posix.join(from, path);
  return joined.replace(/(?<=.)\/$/, "");
}
