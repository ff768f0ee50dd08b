// Tables of flags: the kinds of value that a flag can take, and how a table is read from the command line.
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { suggest } from "../../formats/suggestion.ts";
import { blaming } from "../cases/read-document.ts";

export interface Flag<Value> {
  help: string;
  /** Absent on a switch. */
  placeholder?: string;
  /** Stands for the value when the flag is given without one. */
  ifBare?: string;
  /** A manifest's paths are relative to the manifest. */
  isPath?: boolean;
  /** Otherwise only the last value counts. */
  isList?: boolean;
  /** Gets every value given for the flag, perhaps none. Throws what is wrong with them. */
  read(given: string[]): Value;
}

export type FlagTable = Record<string, Flag<unknown>>;
export type ValuesOf<Table extends FlagTable> = { [Name in keyof Table]: ReturnType<Table[Name]["read"]> };

export function toggle(help: string): Flag<boolean> {
  return { help, read: (given) => given.length > 0 && choose(given.at(-1) ?? "", ["true", "false"]) === "true" };
}

export function text(placeholder: string, help: string): Flag<string | undefined> {
  return { help, placeholder, read: (given) => given.at(-1) };
}

export function texts(placeholder: string, help: string): Flag<string[]> {
  return { help: `${help} (repeatable)`, placeholder, isList: true, read: (given) => given };
}

export function path(placeholder: string, help: string): Flag<string | undefined> {
  return { ...text(placeholder, help), isPath: true };
}

export function paths(placeholder: string, help: string): Flag<string[]> {
  return { ...texts(placeholder, help), isPath: true };
}

export function parsed<Value>(placeholder: string, help: string, parse: (typed: string) => Value) {
  const read = (given: string[]) => (given.length === 0 ? undefined : parse(given.at(-1) ?? ""));
  return { help, placeholder, read } satisfies Flag<Value | undefined>;
}

export function withDefault<Value>(fallback: Value, flag: Flag<Value | undefined>): Flag<Value> {
  return { ...flag, help: `${flag.help} (default: ${fallback})`, read: (given) => flag.read(given) ?? fallback };
}

export function count(help: string, max: number, min = 1): Flag<number | undefined> {
  return parsed("n", help, (typed) => {
    const value = /^\d+$/.test(typed) ? Number(typed) : Number.NaN;
    if (value >= min && value <= max) return value;
    throw new Error(`must be a whole number from ${min} to ${max}, not "${typed}".`);
  });
}

const UNITS_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** In milliseconds. */
export function age(help: string): Flag<number | undefined> {
  return parsed("age", help, (typed) => {
    // Not case-blind: "1M" may well mean a month, and read as a minute it would delete nearly everything.
    const [, amount, unit] = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d|w)$/.exec(typed.trim()) ?? [];
    if (unit === undefined) throw new Error(`must be a number and one of ms, s, m, h, d, w, like 30d, not "${typed}".`);
    return Number(amount) * UNITS_MS[unit as keyof typeof UNITS_MS];
  });
}

export function choice<Word extends string>(words: readonly Word[], help: string): Flag<Word | undefined> {
  return parsed(words.join("|"), help, (typed) => choose(typed, words));
}

/** Several words, repeated or with commas between them. */
export function choices<Word extends string>(words: readonly Word[], help: string): Flag<Word[]> {
  const read = (given: string[]) => given.flatMap((typed) => typed.split(",")).map((typed) => choose(typed, words));
  return { help, placeholder: words.join(","), isList: true, read: (given) => [...new Set(read(given))] };
}

function choose<Word extends string>(typed: string, words: readonly Word[]): Word {
  const word = words.find((candidate) => candidate.toLowerCase() === typed.trim().toLowerCase());
  if (word === undefined) throw new Error(`"${typed}" is not allowed. ${suggest(typed, words)}`);
  return word;
}

/** What was typed for each flag that was given, with paths made absolute. */
export type Given = Record<string, string[]>;

export function addFlags(command: Command, table: FlagTable): Command {
  const collect = (typed: string, earlier: string[] = []) => [...earlier, typed];
  for (const [name, { placeholder, help, ifBare }] of Object.entries(table)) {
    if (placeholder === undefined) command.option(`--${name}`, help);
    else if (ifBare === undefined) command.option(`--${name} <${placeholder}>`, help, collect);
    else command.addOption(new Option(`--${name} [${placeholder}]`, help).preset(ifBare));
  }
  return command;
}

/** Reads a command that has been parsed. Its plain arguments count as values of the flag `argumentsAs`. */
export function givenTo(command: Command, table: FlagTable, argumentsAs?: string): Given {
  const entries = Object.entries(table).map(([name, flag]) => {
    const typed = command.getOptionValue(new Option(`--${name}`).attributeName()) ?? [];
    return [name, asTyped(flag, [typed, name === argumentsAs ? command.args : []].flat(), ".")] as const;
  });
  return Object.fromEntries(entries.filter(([, values]) => values.length > 0));
}

export function asTyped(flag: Flag<unknown>, values: unknown[], folder: string): string[] {
  return values.map((value) => (flag.isPath && value !== "" ? resolve(folder, String(value)) : String(value)));
}

export function readFlags<Table extends FlagTable>(table: Table, given: Given): ValuesOf<Table> {
  const entries = Object.entries(table).map(([name, flag]) => [name, readFlag(flag, given[name] ?? [], `--${name}`)]);
  return Object.fromEntries(entries);
}

export function readFlag(flag: Flag<unknown>, values: string[], source: string): unknown {
  return blaming(source, () => {
    // As from a shell variable that is not set. As a path, it would stand for the current folder.
    if (values.includes("")) throw new Error("must not be empty.");
    return flag.read(values);
  });
}
