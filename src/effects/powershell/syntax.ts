// The shape of PowerShell code as far as effects go: commands made of words, with more code nested in brackets.
export type Part =
  | { kind: "text"; value: string; isQuoted: boolean }
  | { kind: "variable"; name: string }
  /** `(…)`, `$(…)`, `@(…)` and `@{…}` give a value; `{…}` is a block of code. */
  | { kind: "group" | "block"; body: Statement[] };

/** Several items when they are separated by commas. */
export type Word = Part[][];

export interface Command {
  text: string;
  words: Word[];
  /** `operator` is such as `>`, `2>>` or `2>&1`. */
  redirects: { operator: string; target: Word }[];
}

/** A pipeline. Keywords are commands too: `if (a) { b }` is the word `if`, a group and a block. */
export interface Statement {
  /** The variables that are assigned to. */
  assigns?: string[];
  /** The name of an entry in a hash table. */
  key?: string;
  commands: Command[];
  /** What joins it to the next statement. */
  joiner: ";" | "&&" | "||" | "&";
}
