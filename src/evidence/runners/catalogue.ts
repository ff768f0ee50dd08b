// Every known test runner, and how to tell one from a command's words.
import type { Word } from "./arguments.ts";
import { BUILD_TOOLS } from "./build-tools.ts";
import { GO_RUNNERS } from "./go.ts";
import { JAVASCRIPT_RUNNERS } from "./javascript.ts";
import { PYTHON_RUNNERS } from "./python.ts";
import { RUBY_AND_PHP_RUNNERS } from "./ruby-and-php.ts";
import type { Runner, Syntax } from "./runner.ts";
import { RUST_RUNNERS } from "./rust.ts";

/** What most runners mean by these options. It stands in where the runner is not known. */
export const USUAL_OPTIONS: Syntax = {
  filters: `-t= -k= -g= -e= -run= --grep= --filter= --match= --name= --only= --spec= --shard= --changed --onlyChanged --lf
    --testNamePattern= --test-name-pattern= --testPathPattern= --testPathPatterns=`,
  idle: "--list --listTests --collect-only --no-run --dry-run --watch --watchAll --version",
  others: "--reporter= --config= --timeout= --maxWorkers= --workers= -count= -tags= -parallel=",
};

const BY_EXIT_STATUS = [
  "ava",
  "tap",
  "cypress run",
  "ng test",
  "tox",
  "hatch test",
  "rails test",
  "pest",
  "artisan test",
  "mix test",
  "swift test",
  "dart test",
  "flutter test",
  "zig build test",
  "sbt test",
  "cabal test",
  "stack test",
  "meson test",
  "bats",
].map((command): Runner => ({ name: command, commands: [command], operands: "paths", ...USUAL_OPTIONS }));

export const RUNNERS = [
  ...JAVASCRIPT_RUNNERS,
  ...PYTHON_RUNNERS,
  ...GO_RUNNERS,
  ...RUST_RUNNERS,
  ...BUILD_TOOLS,
  ...RUBY_AND_PHP_RUNNERS,
  ...BY_EXIT_STATUS,
];

const COMMANDS = RUNNERS.flatMap((runner) =>
  runner.commands.map((command) => {
    const [program, ...subcommands] = command.split(" ");
    return { program, subcommands, runner };
  }),
);
const PROGRAMS = new Set(COMMANDS.map(({ program }) => program));

const INTERPRETER = /^(?:python[\d.]*|py|pypy3?|coverage|node|php|ruby|sh|bash)$/;
/** Options that may stand between a program and its subcommand, and take a value. */
const LEADING_VALUE_OPTIONS = ["-C", "--cwd", "-X", "-W", "-d"];

interface Invocation {
  runner: Runner;
  args: Word[];
}

export function findRunner(words: Word[]): Invocation | undefined {
  return matchRunner(words) ?? matchRunner(interpreted(words));
}

/** `./gradlew`, `node_modules/vitest/vitest.mjs` and `Jest.cmd` by their plain names. */
export function programName(words: Word[]): string {
  const path = words[0] ?? "";
  const file = /[\\/]/.test(path) ? (path.split(/[\\/]/).at(-1) ?? "") : path;
  return file.toLowerCase().replace(/\.(?:exe|cmd|bat|phar|[cm]?js)$/, "");
}

/** What an interpreter is told to run: `pytest -q` in `python -m coverage run -m pytest -q`. */
export function interpreted(words: Word[]): Word[] {
  let rest = words;
  for (let depth = 0; depth < 2 && INTERPRETER.test(programName(rest)); depth++) {
    if (rest[1] === "-c") return [];
    const from = programName(rest) === "coverage" ? 2 : 1;
    rest = rest.slice(from + leadingOptions(rest.slice(from)));
  }
  return rest;
}

function matchRunner(words: Word[]): Invocation | undefined {
  const name = programName(words);
  if (!PROGRAMS.has(name)) return undefined;
  const afterOptions = 1 + leadingOptions(words.slice(1));
  for (const { program, subcommands, runner } of COMMANDS) {
    if (name !== program || subcommands.some((word, index) => words[afterOptions + index] !== word)) continue;
    const args = words.toSpliced(afterOptions, subcommands.length).slice(1);
    if (runner.runsTests?.(args.filter((arg) => arg !== null)) ?? true) return { runner, args };
  }
  return undefined;
}

/** How many words are options, or a toolchain such as `+nightly`, before the first that is not. */
function leadingOptions(args: Word[]): number {
  let count = 0;
  for (let arg = args[0]; arg && /^[-+]/.test(arg); arg = args[count]) {
    count += LEADING_VALUE_OPTIONS.includes(arg) ? 2 : 1;
  }
  return count;
}
