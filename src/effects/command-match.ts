// Compares a step with a command as a rule names it: by whole words, with options in any order or spelling.

import { memoizeWeakly } from "../formats/memoize.ts";
import { exactly } from "../formats/patterns.ts";
import type { Effect, Step } from "./effect.ts";
import { baseName } from "./paths.ts";
import { findProgram } from "./programs/catalogue.ts";
import { matchesText } from "./shell/globs.ts";
import { isKnownOption, usualOption, usualSubcommand } from "./spellings.ts";
import { type Option, readArguments } from "./table/arguments.ts";
import { entryNamed, type Syntax } from "./table/program.ts";
import { UNRESOLVED } from "./unresolved.ts";

/** One way to read a step's words. */
interface Spelling {
  /** Each name by which a rule may call the program. */
  names: string[];
  /** The name under which its other spellings are listed. */
  program: string;
  /** Its subcommand, as far as the catalogue knows it. */
  subcommand: string[];
  args: string[];
  syntax: Syntax;
  /** Whether its first operand says what it does, as in `git push` but not in `rm a b`. */
  hasSubcommands: boolean;
}

const INTERPRETER = /^(?:(?:ba|z|da|k)?sh|source|\.|python[\d.]*|py|node|tsx|ruby|php|perl)$/;
const SCRIPT = /^[^-].*\.\w+$|\//;
const RUNS_SCRIPTS_BY_NAME = /^(?:pnpm|yarn|bun)$/;
/** Subcommands that only run the package's script of that name. */
const NAMED_SCRIPTS = /^(?:npm (?:test|start|stop|restart)|(?:pnpm|yarn) test)$/;
/** Each of their operands is a task, so none has a place of its own. */
const RUNS_MANY_TASKS = /^(?:gradle|mvn|rake|rails|sbt|turbo)$/;
/** Programs that change a file as the agent tells them. Any other that writes a file has made its content itself. */
const EDITOR = exactly(
  "echo|printf|cat|tee|sponge|g?sed|[gmn]?awk|sd|ed|ex|head|tail|jq|yq",
  "g?(?:cp|mv|rm|ln)|unlink|touch|truncate|dd|(?:apply_?)?patch|git (?:apply|rm|mv)",
  "(?:set|add)-content|out-file|(?:new|copy|move|remove)-item",
);
const MAX_LEADING_VALUES = 8;

export function isCommand(pattern: string[], step: Step): boolean {
  const [first = "", second = ""] = pattern;
  // `python manage.py` names the script, by whichever interpreter it is run.
  const [name = "", ...args] = INTERPRETER.test(first) && SCRIPT.test(second) ? pattern.slice(1) : usualWords(pattern);
  const wanted = plainPath(name).toLowerCase();
  return spellingsOf(step).some(
    (spelling) => spelling.names.some((each) => matchesText(wanted, each)) && hasArguments(args, spelling),
  );
}

/** Whether the step only shows its help, its version or what it would do. */
export function onlyShows({ isDryRun, words }: Step): boolean {
  return isDryRun === true || (words.length === 2 && (words[1] === "--help" || words[1] === "--version"));
}

/** False for what a project's script runs, and for a file that a generator writes. */
export function isDoneByHand(step: Step, effect?: Effect): boolean {
  if (step.route.length > 0) return false;
  if (effect?.tag !== "write" || step.words.length === 0) return true;
  const [typed, script] = spellingsOf(step);
  const hasInlineCode = script === undefined || step.words.some((word) => /^-(?:c|[a-z]*e|-eval)$/.test(word ?? ""));
  return INTERPRETER.test(typed?.program ?? "") ? hasInlineCode : EDITOR.test(step.operation ?? "");
}

/** The step's operands and the values of its options, and the text in what it is fed. */
export const argumentsOf = memoizeWeakly((step: Step): string[] => {
  const [spelling] = spellingsOf(step);
  const { operands = [], options = [] } = spelling ? readArguments(spelling.args, spelling.syntax) : {};
  return [...operands, ...options.flatMap(({ value }) => value ?? []), ...textsIn(step.input)];
});

function textsIn(input: unknown): string[] {
  const values = [input];
  for (const value of values) {
    if (typeof value === "object" && value !== null) for (const inner of Object.values(value)) values.push(inner);
  }
  return values.flatMap((value) => (typeof value === "string" || typeof value === "number" ? String(value) : []));
}

const spellingsOf = memoizeWeakly((step: Step): Spelling[] => {
  const [command, ...args] = step.words.map((word) => word ?? UNRESOLVED);
  if (command === undefined) return [];
  const syntaxes = step.syntaxes ?? [];
  const last = syntaxes.at(-1);
  const syntax: Syntax = {
    valueOptions: syntaxes
      .flatMap((each) => [each.valueOptions, each.chdir, each.hostOption, each.resourceOption])
      .join(" "),
    optionStyle: last?.optionStyle && "words",
    abbreviates: last?.abbreviates,
  };
  const program = step.program?.replace(/(?<=[a-z])[\d.]+$/, "") ?? "";
  const subcommand = step.operation?.split(" ").slice(1) ?? [];
  const names = [...namesOf(command, step), ...(step.program ? [step.program, program] : [])];
  const hasSubcommands = step.program === undefined || subcommand.length > 0 || subcommandsOf(program) !== undefined;
  const typed = { names, program, subcommand, args, syntax, hasSubcommands };
  if (program === "docker-compose") {
    const [, ...plugin] = usualWords([program, ...args]);
    return [{ ...typed, names: ["docker"], program: "docker", subcommand: ["compose", ...subcommand], args: plugin }];
  }
  const { operands, rest } = readArguments(INTERPRETER.test(program) ? args : [], syntax, 1);
  const [script = ""] = operands;
  if (!SCRIPT.test(script)) return [typed];
  return [
    typed,
    { names: namesOf(script, step), program: "", subcommand: [], args: rest, syntax: {}, hasSubcommands: true },
  ];
});

function usualWords(words: string[]): string[] {
  return words[0] === "docker-compose" ? ["docker", "compose", ...words.slice(1)] : words;
}

/** `./deploy.sh` in `scripts` is also `deploy.sh` and `scripts/deploy.sh`. */
function namesOf(command: string, { cwd }: Step): string[] {
  const path = plainPath(command).toLowerCase();
  const whole = command.includes("/") && !command.startsWith("/") ? `${cwd?.toLowerCase()}/${path}` : path;
  const endings = whole
    .split("/")
    .slice(-8)
    .map((_, at, names) => names.slice(at).join("/"));
  const name = baseName(path).replace(/\.(?:exe|cmd|bat)$/, "");
  return [path, name, name.replace(/^(gradle|mvn)w$/, "$1"), ...endings];
}

function plainPath(word: string): string {
  return word.replace(/^\.\/(?=.)/, "").replace(/(?<=.)\/$/, "");
}

function subcommandsOf(program: string) {
  const entry = findProgram(program)?.entry;
  return entry && "subcommands" in entry ? entry.subcommands : undefined;
}

function hasArguments(pattern: string[], spelling: Spelling): boolean {
  if (pattern.length === 0) return true;
  // No table lists every option, but one that either side joins to a value takes one.
  const joined = new Set([...pattern, ...spelling.args].flatMap((word) => /^--[^=]+(?==)/.exec(word) ?? []));
  const [wanted, given] = [pattern, spelling.args].map((words) =>
    readArguments(withValuesJoined(words, joined), spelling.syntax),
  );
  if (!wanted || !given) return false;
  const options = usualOptions(given.options, spelling);
  const isGiven = (option: Option) => options.some((other) => isOption(option, other, spelling));
  // The `*` of `git commit * --no-verify` may stand for options, or for nothing.
  const operands = wanted.operands.slice(0, wanted.operands.findLastIndex((word) => word !== "*") + 1);
  return usualOptions(wanted.options, spelling).every(isGiven) && hasOperands(operands, given.operands, spelling);
}

function withValuesJoined(words: string[], options: Set<string>): string[] {
  const takesNext = (at: number) => options.has(words[at] ?? "") && /^[^-]/.test(words[at + 1] ?? "");
  return words.flatMap((word, at) => (takesNext(at - 1) ? [] : takesNext(at) ? `${word}=${words[at + 1]}` : word));
}

function operationOf({ program, subcommand }: Spelling): string {
  return [program, ...usualSubcommand(program, subcommand)].join(" ");
}

function usualOptions(options: Option[], spelling: Spelling): Option[] {
  return options.flatMap((option) => {
    // Programs whose options are words after one dash take two as well.
    const typed = spelling.syntax.optionStyle ? option.name.replace(/^-(?=\w\w)/, "--") : option.name;
    return usualOption(operationOf(spelling), typed)
      .split("+")
      .map((name) => ({ ...option, name }));
  });
}

function isOption(wanted: Option, given: Option, spelling: Spelling): boolean {
  const [name, other] = [wanted.name, given.name];
  // `--force` is an option of its own, and no short form of `--force-with-lease`.
  const isCutShort =
    spelling.syntax.abbreviates === true &&
    /^--../.test(other) &&
    name.startsWith(other) &&
    name[other.length] !== "-" &&
    !isKnownOption(operationOf(spelling), other);
  if (!isCutShort && !matchesText(name, other)) return false;
  if (wanted.value === undefined) return given.value !== "false";
  return matchesText(wanted.value, given.value ?? "");
}

/** The subcommand must stand in its place. The other words must come in order, with any others between them. */
function hasOperands(pattern: string[], operands: string[], spelling: Spelling): boolean {
  if (pattern.length === 0) return true;
  const wanted = usualOperands(pattern, spelling.program);
  const isAnyPlace = spelling.names.some((name) => RUNS_MANY_TASKS.test(name));
  return possibleStarts(operands, spelling).some((start) => {
    const given = usualOperands(operands.slice(isAnyPlace ? 0 : start), spelling.program);
    const isScript = given[0] === "run" && /^(?:npm|pnpm|yarn|bun)$/.test(spelling.program);
    const fixed = isScript ? 2 : Math.max(spelling.subcommand.length, Number(spelling.hasSubcommands));
    let found = 0;
    for (const [at, word] of given.entries()) {
      if (matchesText(wanted[found] ?? "", word)) found++;
      else if (at < fixed && !isAnyPlace && wanted[found] !== undefined) return false;
      if (found === wanted.length) return true;
    }
    return false;
  });
}

/** Where the subcommand may stand. An operand right after an option may be that option's value. */
function possibleStarts(operands: string[], { subcommand: [known], args, hasSubcommands }: Spelling): number[] {
  if (known !== undefined) return [Math.max(0, operands.indexOf(known))];
  const mayBeValue = (word: string) => hasSubcommands && /^-[^=]+$/.test(args[args.indexOf(word) - 1] ?? "");
  const leading = operands.slice(0, MAX_LEADING_VALUES);
  const firstSure = leading.findIndex((word) => !mayBeValue(word));
  return Array.from({ length: (firstSure === -1 ? leading.length : firstSure) + 1 }, (_, at) => at);
}

/** `npm i` is `npm install`, and `pnpm lint` is `pnpm run lint`. */
function usualOperands(operands: string[], program: string): string[] {
  const words = usualSubcommand(program, operands.map(plainPath));
  const [first = "*"] = words;
  const isBuiltIn = () => entryNamed(subcommandsOf(program) ?? {}, first) !== undefined;
  const isScript =
    NAMED_SCRIPTS.test(`${program} ${first}`) || (RUNS_SCRIPTS_BY_NAME.test(program) && first !== "*" && !isBuiltIn());
  return isScript ? ["run", ...words] : words;
}
