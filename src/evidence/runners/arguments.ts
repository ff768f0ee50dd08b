// Sorts a command's arguments by what they mean to a test runner or a task launcher.
import { memoizeWeakly } from "../../formats/memoize.ts";
import type { Syntax } from "./runner.ts";

/** `null` when it cannot be resolved. */
export type Word = string | null;

export interface Argument {
  role: keyof Syntax | "operand" | "separator";
  /** An option's value, or the operand itself. */
  value: Word;
  /** As written. */
  words: Word[];
}

const ROLES = ["filters", "idle", "folders", "packages", "everyPackage", "others"] as const;

export function readArguments(args: Word[], syntax: Syntax): Argument[] {
  const known = optionsOf(syntax);
  const read: Argument[] = [];
  for (let index = 0; index < args.length; index++) {
    const argument = readArgument(args[index] ?? null, args[index + 1] ?? null, known);
    read.push(argument);
    index += argument.words.length - 1;
  }
  return read;
}

export function withRole(args: Argument[], role: Argument["role"]): Argument[] {
  return args.filter((argument) => argument.role === role);
}

type KnownOptions = Map<string, { role: keyof Syntax; takesValue: boolean }>;

const optionsOf = memoizeWeakly((syntax: Syntax): KnownOptions => {
  const known: KnownOptions = new Map(["--help", "-h"].map((name) => [key(name), { role: "idle", takesValue: false }]));
  for (const role of ROLES) {
    for (const name of syntax[role]?.split(/\s+/) ?? []) {
      known.set(key(name.replace(/=$/, "")), { role, takesValue: name.endsWith("=") });
    }
  }
  return known;
});

/** Go takes one dash or two, and JavaScript's runners take `--testNamePattern` as `--test-name-pattern`. */
function key(name: string): string {
  return name.length <= 2 || !name.startsWith("-") ? name : `--${name.replaceAll("-", "").toLowerCase()}`;
}

function readArgument(word: Word, next: Word, known: KnownOptions): Argument {
  const words = [word];
  if (word === null) return { role: "operand", value: word, words };
  if (word === "--") return { role: "separator", value: word, words };
  if (!/^[-+]/.test(word) && !known.has(word)) return { role: "operand", value: word, words };
  const [name = "", ...valueParts] = word.split("=");
  const value = valueParts.join("=");
  const option = known.get(key(name));
  if (option === undefined) {
    // `-kslow` is `-k slow`.
    const short = known.get(word.slice(0, 2));
    return { role: short?.role === "filters" && short.takesValue ? "filters" : "others", value, words };
  }
  if (!option.takesValue) return { role: value === "false" ? "others" : option.role, value, words };
  // No value begins with a dash, and some options, such as `--cov`, may go without one.
  if (valueParts.length > 0 || next?.startsWith("-")) return { role: option.role, value, words };
  return { role: option.role, value: next, words: [word, next] };
}
