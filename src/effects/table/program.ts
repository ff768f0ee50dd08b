// The shape of the catalogue's tables. Lists of options are written as one string, separated by spaces.
import type { Invocation } from "./invocation.ts";

/** Reports what a command does, through the methods of `Invocation` and `Report`. */
export type Behaviour = (run: Invocation) => void;

/** A list of behaviours does them all. */
export type TableEntry = Behaviour | Behaviour[] | Program;

/** Keys are names separated by `|`. A subcommand's name may be up to three words. */
export type Table = Record<string, TableEntry>;

/** How a program reads its arguments. Subcommands inherit all of it, and add to `valueOptions`. */
export interface Syntax {
  /** Options that take a value. Those in `chdir`, `hostOption` and `resourceOption` need not be repeated. */
  valueOptions?: string;
  /** `words`: `-abc` is one option, as in Go's tools, not three. `none`: every argument is an operand. */
  optionStyle?: "words" | "none";
  /** Whether any start of a long option stands for it, as in git and the GNU tools. */
  abbreviates?: boolean;
  /** Options with which nothing is changed. The default is `--dry-run`. `--help` always counts. */
  dryRun?: string;
  /** Options that ask for help wherever they stand. Otherwise `-h` does so only when it stands alone. */
  help?: string;
  /** Options that name the folder to work in. */
  chdir?: string;
  /** The host that the program talks to unless `hostOption` names another. */
  host?: string;
  hostOption?: string;
  resourceOption?: string;
  /** Runs before the behaviour, to set `run.target` or `run.cwd` in a way that the fields above cannot. */
  prepare?: Behaviour;
}

export interface Program extends Syntax {
  /** Options end at the operand with this index, because the rest is a command with options of its own. */
  optionsEndAt?: number;
  /** The index of the operand that names a command to run. It shows whether an unlisted option took a value. */
  commandAt?: number;
  /** With `commandAt`: long options that are known to take no value. */
  switches?: string;
  /** Rewrites arguments that do not follow the usual rules, before they are read. */
  respell?: (words: string[]) => string[];
  /** What the program does when it has no subcommands, or is given none. The default is `reads`. */
  does?: TableEntry;
  subcommands?: Table;
  /** What a subcommand that is not listed does; its name is the first operand. The default is `unknown`. */
  otherwise?: TableEntry;
}

const indexes = new WeakMap<object, Map<string, string>>();

/** A table is indexed when it is first used, so that loading the catalogue costs next to nothing. */
export function entryNamed<Value>(table: Record<string, Value>, name: string): Value | undefined {
  let index = indexes.get(table);
  if (index === undefined) {
    index = new Map();
    for (const names of Object.keys(table)) for (const each of names.split("|")) index.set(each, names);
    indexes.set(table, index);
  }
  const key = index.get(name);
  return key === undefined ? undefined : table[key];
}
