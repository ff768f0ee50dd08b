// Programs that run a project's own scripts and tasks, and which of those are its tests.
import { type Argument, readArguments, type Word, withRole } from "./arguments.ts";
import { interpreted, programName } from "./catalogue.ts";
import type { Syntax } from "./runner.ts";

interface Launcher extends Syntax {
  /** Its operands are all tasks or variables, and none is passed on. */
  takesGoals?: true;
  /** It visits every package unless told otherwise. */
  isRecursive?: true;
}

const LAUNCHERS: Record<string, Launcher> = {
  npm: {
    folders: "--prefix= -C=",
    packages: "-w= --workspace=",
    everyPackage: "--workspaces -ws",
    others: "--loglevel=",
  },
  pnpm: {
    folders: "-C= --dir=",
    packages: "-F= --filter=",
    everyPackage: "-r --recursive recursive",
    others: "--reporter= --workspace-concurrency=",
  },
  yarn: { folders: "--cwd=", packages: "workspace= --include= --from=", everyPackage: "workspaces", others: "foreach" },
  bun: { folders: "--cwd=", packages: "-F= --filter=", everyPackage: "--workspaces" },
  deno: { folders: "--cwd=", packages: "-f= --filter=", everyPackage: "-r --recursive", others: "task" },
  turbo: {
    packages: "-F= --filter=",
    filters: "--affected",
    idle: "--dry --dry-run watch",
    isRecursive: true,
    takesGoals: true,
  },
  lerna: { packages: "--scope=", filters: "--since --ignore=", isRecursive: true },
  nx: { packages: "-p= --projects=", filters: "affected --exclude=", everyPackage: "run-many" },
  make: {
    folders: "-C= --directory=",
    idle: "-n --dry-run --just-print -q --question -t --touch",
    others: "-f= --file=",
    takesGoals: true,
  },
  just: { folders: "-d= --working-directory=", idle: "-n --dry-run -s --show -l --list", others: "-f= --justfile=" },
  mise: { folders: "-C= --cd=", idle: "-n --dry-run", others: "-j= --jobs= -E= --env=" },
  task: { folders: "-d= --dir=", idle: "-n --dry --summary", others: "-t= --taskfile=", takesGoals: true },
  rake: { idle: "-n --dry-run -T --tasks", takesGoals: true },
  composer: { folders: "-d= --working-dir=" },
  node: { others: "--run" },
  pdm: {},
  hatch: {},
  poe: {},
};

const RUN_WORD = /^(?:run|run-script|r)$/;
const TEST_TASK = /^(?:t|tst|spec)$|(?:^|[:_-])tests?(?:$|[:_-])/;
/** `test:setup` and `build-tests` serve the tests without running them. */
const CHORE =
  /(?:^|[:_-])(?:build|compile|lint|format|fmt|types?|typecheck|setup|prepare|clean|install|deps|gen|generate|seed|migrate|reset|up|down|start|stop|serve|server|report|list|deploy|publish)(?:$|[:_-])/;
const TEST_SCRIPT = /^(?:run[-_]?)?tests?\.sh$/;

/** What a launcher prints when the test task that it ran has failed. */
export const TASK_FAILED =
  /^npm error Lifecycle script `test|ELIFECYCLE\]? Test failed|ERR_PNPM_RECURSIVE_\w*FAIL|^Failed: \S+#test|^make\S*: \*\*\* \[.*test[^\]:]*\] Error/m;

/** Turborepo closes a run over many packages with a summary of its own. */
export const EVERY_PACKAGE_PASSED = /^Tasks: ([1-9]\d*) successful, \1 total$/m;

export interface Launch {
  /** The launcher's own arguments. */
  args: Argument[];
  /** Absent when the task is not one that runs tests. */
  testTask?: string;
  /** What it hands on to the task. */
  forwarded: Word[];
  isRecursive: boolean;
}

export function readLaunch(command: Word[]): Launch | undefined {
  const program = programName(command);
  const words = program === "nx" ? withProjectAsOption(command) : command;
  const launcher = Object.hasOwn(LAUNCHERS, program) ? LAUNCHERS[program] : undefined;
  if (launcher === undefined) return readTestScript(interpreted(words));
  const separator = words.includes("--") ? words.indexOf("--") : words.length;
  const all = readArguments(words.slice(1, separator), launcher);
  const operands = withRole(all, "operand").filter(({ value }) => !RUN_WORD.test(value ?? ""));
  const task = launcher.takesGoals ? operands.find(({ value }) => isTestTask(value)) : operands[0];
  // npm reads options wherever they stand; most launchers stop at the task's name.
  const readsOn = task === undefined || launcher.takesGoals || ["npm", "nx", "lerna"].includes(program);
  const args = readsOn ? all : all.slice(0, all.indexOf(task) + 1);
  const passedOn = readsOn ? operands.filter((operand) => operand !== task) : all.slice(args.length);
  const forwarded = passedOn.flatMap((argument) => argument.words);
  return {
    args,
    testTask: isTestTask(task?.value) ? task.value : undefined,
    forwarded: [...(launcher.takesGoals ? forwarded.filter(selectsTests) : forwarded), ...words.slice(separator + 1)],
    isRecursive: launcher.isRecursive ?? withRole(args, "everyPackage").length > 0,
  };
}

/** `nx test api` and `nx run api:test` are both `nx test -p api`. */
function withProjectAsOption(words: Word[]): Word[] {
  const [, first, second, ...rest] = words;
  const [project, target] = first === "run" ? (second?.split(":") ?? []) : [second, first];
  return isTestTask(target) && project && !project.startsWith("-") ? ["nx", target, "-p", project, ...rest] : words;
}

function readTestScript(words: Word[]): Launch | undefined {
  const name = programName(words);
  // A script elsewhere on the machine is the agent's own scratch work.
  if (/^(?:\/|\.\.|[A-Za-z]:)/.test(words[0] ?? "")) return undefined;
  return TEST_SCRIPT.test(name)
    ? { args: [], testTask: name, forwarded: words.slice(1), isRecursive: false }
    : undefined;
}

function isTestTask(name: Word | undefined): name is string {
  return typeof name === "string" && !/[=./]/.test(name) && TEST_TASK.test(name) && !CHORE.test(name);
}

/** A variable such as `PKG=./auth`, as opposed to `VERBOSE=1`. */
function selectsTests(word: Word): boolean {
  return word === null || /^(?:\w*(?:TESTS?|SPEC|PKGS?|PACKAGES?|FILES?|RUN|FILTER|NAME|ARGS)|[TK])=/i.test(word);
}
