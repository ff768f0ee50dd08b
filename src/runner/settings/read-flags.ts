// Connects a table of flags to the command line.
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { messageOf, UserError } from "../../formats/user-error.ts";
import type { Flag, FlagTable, ValuesOf } from "./flag-kinds.ts";

/** What was typed for each flag that was given, with paths made absolute. */
export type Given = Record<string, string[]>;

export function addFlags(command: Command, table: FlagTable): Command {
  for (const [name, { placeholder, help }] of Object.entries(table)) {
    if (placeholder === undefined) command.option(`--${name}`, help);
    else command.option(`--${name} <${placeholder}>`, help, (typed, earlier: string[] = []) => [...earlier, typed]);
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
  try {
    // As from a shell variable that is not set. As a path, it would stand for the current folder.
    if (values.includes("")) throw new Error("must not be empty.");
    return flag.read(values);
  } catch (error) {
    throw new UserError(`${source}: ${messageOf(error)}`);
  }
}
