// Follows a table entry through a command's subcommands and options to the behaviour that applies.
import { hostOf } from "../addresses.ts";
import { resolvedOrNull } from "../unresolved.ts";
import { readArguments } from "./arguments.ts";
import type { Invocation } from "./invocation.ts";
import { type Behaviour, type Entry, entryNamed, type Program, type Syntax, type Table } from "./program.ts";

const MAX_NAME_WORDS = 3;

const reads: Behaviour = (run) => run.reads();
const unlisted: Behaviour = (run) => (/^(?:help|version)$/.test(run.operands[0] ?? "") ? run.reads() : run.unknown());

export function interpret(run: Invocation, entry: Entry, given: string[], outer: Program = {}): void {
  if (typeof entry === "function" || Array.isArray(entry)) {
    perform(run, [entry].flat(), given, outer);
    return;
  }
  const { subcommands, does = reads, otherwise = unlisted, respell, ...own } = entry;
  const words = respell?.(given) ?? given;
  const syntax = { ...outer, ...own, valueOptions: `${outer.valueOptions ?? ""} ${own.valueOptions ?? ""}` };
  const names = subcommands ? readArguments(words, syntax, MAX_NAME_WORDS).operands : [];
  const found = subcommands && findSubcommand(subcommands, names);
  if (!found) {
    interpret(run, names.length > 0 ? otherwise : does, words, syntax);
    return;
  }
  const { options, rest } = readArguments(words, syntax, found.name.length);
  const { optionsEndAt, ...inherited } = syntax;
  run.addOptions(options);
  run.step.operation += ` ${found.name.join(" ")}`;
  interpret(run, found.entry, rest, inherited);
}

function findSubcommand(table: Table, operands: string[]): { name: string[]; entry: Entry } | undefined {
  for (let length = operands.length; length > 0; length--) {
    const name = operands.slice(0, length);
    const entry = entryNamed(table, name.join(" "));
    if (entry) return { name, entry };
  }
  return undefined;
}

function perform(run: Invocation, behaviours: Behaviour[], words: string[], syntax: Program): void {
  const count = syntax.optionsEndAt === undefined ? undefined : syntax.optionsEndAt + 1;
  const { options, operands, rest, dashesAt } = readArguments(words, syntax, count);
  run.args = words;
  run.addOptions(options);
  run.operands = operands.concat(rest);
  run.dashesAt = dashesAt;
  run.abbreviates = syntax.abbreviates ?? false;
  if (changesNothing(run, syntax)) {
    run.reads();
    return;
  }
  aim(run, syntax);
  for (const behaviour of behaviours) behaviour(run);
}

function changesNothing(run: Invocation, { dryRun = "--dry-run" }: Syntax): boolean {
  if (run.options.some(({ name }) => name === "--help" || name === "-help")) return true;
  if (run.has(dryRun) && run.value(dryRun) !== "none") return true;
  const isAlone = run.args.length === 1 && run.operands.length === 0;
  return isAlone && ["-h", "--version", "-version"].includes(run.args[0] ?? "");
}

function aim(run: Invocation, syntax: Syntax): void {
  for (const folder of run.values(syntax.chdir ?? "")) run.chdir(folder);
  const host = run.value(syntax.hostOption ?? "") ?? syntax.host;
  const resource = run.value(syntax.resourceOption ?? "");
  if (host !== undefined) run.target.host = hostOf(host);
  if (resource !== undefined) run.target.resource = resolvedOrNull(resource);
  syntax.prepare?.(run);
}
