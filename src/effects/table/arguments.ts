// Splits a command's words into options and operands.
import { memoize, memoizeWeakly } from "../../formats/memoize.ts";
import type { Syntax } from "./program.ts";

export interface Option {
  name: string;
  value?: string | undefined;
}

export interface Arguments {
  options: Option[];
  operands: string[];
  /** How many operands stand before `--`, when there is one. */
  dashesAt?: number;
  /** The words that were not read, after the last operand that was asked for. */
  rest: string[];
}

/** The names in a list separated by spaces. Lists come from the catalogue, so there are only so many to remember. */
export const namesIn = memoize((list): readonly string[] => list.split(" "));

/** The options in a list, and each way in which a long one can be cut short. */
export const abbreviationsOf = memoize((list): readonly string[] => namesIn(list).flatMap(startsOf));

/** Whether `name` is in a list of options separated by spaces. */
export function isListed(name: string, list: string): boolean {
  return namesIn(list).includes(name);
}

/** The words that have the form `NAME=value`, as names and their values. */
export function settingsIn(words: string[]): Record<string, string> {
  return Object.fromEntries(words.filter((word) => word.includes("=")).map((word) => word.split(/=(.*)/s, 2)));
}

function startsOf(name: string): string[] {
  if (!name.startsWith("--")) return [name];
  return Array.from({ length: name.length - 2 }, (_, extra) => name.slice(0, extra + 3));
}

const valueOptionsOf = memoizeWeakly(({ valueOptions, chdir, hostOption, resourceOption }: Syntax) =>
  [valueOptions, chdir, hostOption, resourceOption].join(" "),
);

/** Reads up to and including operand number `count`. */
export function readArguments(words: string[], syntax: Syntax, count = Number.POSITIVE_INFINITY): Arguments {
  const found: Arguments = { options: [], operands: [], rest: [] };
  const valueOptions = valueOptionsOf(syntax);
  let index = 0;
  const takeValue = () => words[index++];
  while (index < words.length && found.operands.length < count) {
    const word = takeValue() ?? "";
    const isOption = syntax.optionStyle !== "none" && found.dashesAt === undefined && /^-./s.test(word);
    if (!isOption) found.operands.push(word);
    else if (word === "--") found.dashesAt = found.operands.length;
    else if (word.startsWith("--") || syntax.optionStyle === "words" || isListed(word, valueOptions)) {
      found.options.push(wholeOption(word, valueOptions, takeValue));
    } else readCluster(word, valueOptions, takeValue, found.options);
  }
  found.rest = words.slice(index);
  return found;
}

function wholeOption(word: string, valueOptions: string, takeValue: () => string | undefined): Option {
  const equals = word.indexOf("=");
  if (equals !== -1) return { name: word.slice(0, equals), value: word.slice(equals + 1) };
  return isListed(word, valueOptions) ? { name: word, value: takeValue() } : { name: word };
}

/** `-rf` is `-r -f`, and `-qofile` is `-q -o file`. */
function readCluster(word: string, valueOptions: string, takeValue: () => string | undefined, options: Option[]): void {
  for (let at = 1; at < word.length; at++) {
    const name = `-${word[at]}`;
    if (isListed(name, valueOptions)) {
      options.push({ name, value: at + 1 < word.length ? word.slice(at + 1).replace(/^=(?=.)/, "") : takeValue() });
      return;
    }
    options.push({ name });
  }
}
