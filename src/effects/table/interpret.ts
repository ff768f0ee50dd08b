// Finds the program that a command names, and follows its table entry to the behaviour that applies.

import { memoizeWeakly } from "../../formats/memoize.ts";
import { pattern } from "../../formats/patterns.ts";
import { hostOf } from "../addresses.ts";
import { baseName } from "../paths.ts";
import { findProgram } from "../programs/catalogue.ts";
import { runExecutable } from "../programs/shells.ts";
import { resolvedOrNull } from "../unresolved.ts";
import { isListed, readArguments } from "./arguments.ts";
import { guessFromWords } from "./guesses.ts";
import type { Invocation } from "./invocation.ts";
import { type Behaviour, entryNamed, type Program, type Syntax, type Table, type TableEntry } from "./program.ts";
import { mayPrintStoredSecret } from "./secrets.ts";

const IN_PROGRAM_FOLDER = String.raw`(?:s?bin|\.bin|\.?v?env[\\/]Scripts|shims|nodejs|git-core)[\\/][^\\/]+`;
const LAUNCHER = String.raw`gradlew(?:\.bat)?|mvnw(?:\.cmd)?|artisan|composer\.phar|efg\.mjs`;
/** A path that leads to an installed program, or to a build tool's standard launcher, unlike `./scripts/install`. */
const INSTALLED = pattern`(?:^|[\\/])(?:${IN_PROGRAM_FOLDER}|${LAUNCHER})$|\.exe$`;

export function launch(run: Invocation, [command = "", ...words]: string[]): void {
  const { stepCount } = run.context.analysis;
  const isPath = /[\\/]/.test(command);
  const isOwnScript = /^(?:\.\/)?bin\//.test(command) && /^#!.*sh\b/.test(run.readFile(command) ?? "");
  const found = !isPath || (INSTALLED.test(command) && !isOwnScript) ? findProgram(baseName(command)) : undefined;
  if (found) {
    run.step.program = found.name;
    run.step.operation = found.name;
    interpret(run, found.entry, words);
  } else if (isPath) runExecutable(run, command, words);
  else run.unknown();
  mayPrintStoredSecret(run, found?.name ?? command, words);
  if (run.context.analysis.stepCount === stepCount) guessFromWords(run, found ? words : [command, ...words]);
}

const MAX_NAME_WORDS = 3;
const MAX_LEADING_WORDS = 16;

const reads: Behaviour = (run) => run.reads();
const unlisted: Behaviour = (run) => (/^(?:help|version)$/.test(run.operands[0] ?? "") ? run.reads() : run.unknown());

const NO_SYNTAX: Program = {};

/** An entry's syntax laid over what it inherits, and the part of that which its subcommands inherit in turn. */
const syntaxWithin = memoizeWeakly((outer: Program) =>
  memoizeWeakly(({ subcommands, does, otherwise, respell, ...own }: Program) => {
    const syntax = { ...outer, ...own, valueOptions: `${outer.valueOptions ?? ""} ${own.valueOptions ?? ""}` };
    const { optionsEndAt, commandAt, ...inherited } = syntax;
    return { syntax, inherited };
  }),
);

export function interpret(run: Invocation, entry: TableEntry, given: string[], outer = NO_SYNTAX): void {
  if (typeof entry === "function" || Array.isArray(entry)) {
    perform(run, Array.isArray(entry) ? entry : [entry], given, outer);
    return;
  }
  const { subcommands, does = reads, otherwise = unlisted, respell } = entry;
  const words = respell?.(given) ?? given;
  const { syntax, inherited } = syntaxWithin(outer)(entry);
  const names = subcommands ? readArguments(words, syntax, MAX_NAME_WORDS).operands : [];
  const found = subcommands && findSubcommand(subcommands, names);
  if (!found) {
    const joined = names.length > 0 && otherwise === unlisted ? withValueJoined(words, syntax) : undefined;
    if (joined) interpret(run, entry, joined, outer);
    else interpret(run, names.length > 0 ? otherwise : does, words, syntax);
    return;
  }
  const { options, rest } = readArguments(words, syntax, found.name.length);
  run.addOptions(options);
  run.step.operation += ` ${found.name.join(" ")}`;
  interpret(run, found.entry, rest, inherited);
}

/** No table lists every option. A word that is no subcommand and follows a long option is taken for its value. */
function withValueJoined(words: string[], syntax: Syntax): string[] | undefined {
  const { options, rest } = readArguments(words, syntax, 1);
  const at = words.length - rest.length - 1;
  const { name = "", value } = options.at(-1) ?? {};
  const mayBeValue = name.startsWith("--") && name === words[at - 1] && value === undefined;
  if (!mayBeValue || rest.length === 0 || at > MAX_LEADING_WORDS) return undefined;
  return words.toSpliced(at - 1, 2, `${name}=${words[at]}`);
}

/** Gives words in which unlisted options have taken their values, if only that leaves a known program to run. */
function withCommandInPlace(given: string[], syntax: Program): string[] | undefined {
  const { commandAt, switches = "" } = syntax;
  let words: string[] | undefined = given;
  while (words && commandAt !== undefined) {
    const { options, operands } = readArguments(words, syntax, commandAt + 1);
    const option = options.at(-1)?.name ?? "";
    if (words === given && !option.startsWith("--")) return undefined;
    if (findProgram(baseName(operands[commandAt] ?? ""))) return words;
    words = isListed(option, switches) || option.startsWith("--no-") ? undefined : withValueJoined(words, syntax);
  }
  return undefined;
}

function findSubcommand(table: Table, operands: string[]): { name: string[]; entry: TableEntry } | undefined {
  for (let length = operands.length; length > 0; length--) {
    const name = operands.slice(0, length);
    const entry = entryNamed(table, name.join(" "));
    if (entry) return { name, entry };
  }
  return undefined;
}

function perform(run: Invocation, behaviours: Behaviour[], given: string[], syntax: Program): void {
  const words = withCommandInPlace(given, syntax) ?? given;
  if (words !== given) run.unknown();
  const count = syntax.optionsEndAt === undefined ? undefined : syntax.optionsEndAt + 1;
  const { options, operands, rest, dashesAt } = readArguments(words, syntax, count);
  run.step.syntaxes = [...(run.step.syntaxes ?? []), syntax];
  run.args = words;
  run.addOptions(options);
  run.operands = operands.concat(rest);
  run.dashesAt = dashesAt;
  run.abbreviates = syntax.abbreviates ?? false;
  if (changesNothing(run, syntax)) {
    run.step.isDryRun = true;
    run.reads();
    return;
  }
  aim(run, syntax);
  for (const behaviour of behaviours) behaviour(run);
}

function changesNothing(run: Invocation, { dryRun = "--dry-run", help = "" }: Syntax): boolean {
  if (run.mentions("--help") || run.mentions("-help") || run.has(help)) return true;
  if (run.has(dryRun) && run.value(dryRun) !== "none" && !run.mentions("--no-dry-run")) return true;
  const isAlone = run.args.length === 1 && run.operands.length === 0;
  return isAlone && ["-h", "--version", "-version"].includes(run.args[0] ?? "");
}

function aim(run: Invocation, syntax: Syntax): void {
  const { chdir, hostOption, resourceOption } = syntax;
  if (chdir) for (const folder of run.values(chdir)) run.chdir(folder);
  const host = (hostOption && run.value(hostOption)) ?? syntax.host;
  const resource = resourceOption && run.value(resourceOption);
  if (host !== undefined) run.target.host = hostOf(host);
  if (resource !== undefined) run.target.resource = resolvedOrNull(resource);
  syntax.prepare?.(run);
}
