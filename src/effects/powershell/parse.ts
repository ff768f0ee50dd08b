// Parses PowerShell the way it reads a command's arguments. Operators stay plain words, since they have no effects.
// tree-sitter-powershell 0.26.4 is not used: it reports a syntax error for plain commands such as `git checkout -- .`.
import { MAX_DEPTH } from "../analysis.ts";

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

const BLANK = /(?:[ \t\r]+|`\r?\n|<#[\s\S]*?(?:#>|$)|#.*)+/y;
/** A variable, or an element of one, perhaps with types before it. */
const PLACE = /(?:\[[\w.[\]()]{1,99}\]\s?)?\$(?:\{[^}]{1,200}\}|[\w:.]+)(?:\[[^[\](\n]{1,99}\][\w.]*){0,9}/.source;
const ASSIGNMENT = new RegExp(String.raw`(?:${PLACE}[ \t]*,[ \t]*){0,9}${PLACE}[ \t]*(?:[-+*/%]|\?\?)?=\s*`, "y");
const ASSIGNED_NAME = /(?<!\[)\$\{?([\w:.]+)/g;
const ASSIGNS_PART = /,|\$.*\[|[-+*/%?]=/;
/** These end at their block, and another statement may follow on the same line. */
const OPENS_BLOCK = /(?=(?:if|elseif|else|for|foreach(?=\s*\()|while|switch|try|catch|finally|function)(?![\w-]))/iy;
const HANDS_ON = /(?:return|throw)(?=[ \t]+[a-z&.])/iy;
const HASH_KEY = /(?:[\w-]+|'[^'\n]*'|"[^"\n$]*")[ \t]*=/y;
const REDIRECT = /[1-6*]?>(?:&[12]|>)?/y;
const VARIABLE = /\$(?:\{([^}]{1,200})\}|((?:\w+:)?\w+|[?$^]))/y;
const BARE_TEXT = /(?:[^\s;|&(){},'"`$@]|@(?![({'"]))+/y;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };

const bareWord = (value: string): Word => [[{ kind: "text", value, isQuoted: false }]];

class TooDeep extends Error {}

/** `undefined` when brackets nest past the limit. `isWhole` is false when a quote or bracket is left unmatched. */
export function parsePowerShell(code: string): { statements: Statement[]; isWhole: boolean } | undefined {
  const parser = new Parser(code);
  try {
    return { statements: parser.statements(""), isWhole: parser.isWhole };
  } catch (error) {
    if (error instanceof TooDeep) return undefined;
    throw error;
  }
}

class Parser {
  isWhole = true;
  readonly #code: string;
  #at = 0;
  #depth = 0;

  constructor(code: string) {
    this.#code = code;
  }

  statements(closer: string, isHash = false): Statement[] {
    if (++this.#depth > MAX_DEPTH) throw new TooDeep();
    const statements: Statement[] = [];
    for (this.#skipLines(); this.#at < this.#code.length; this.#skipLines()) {
      const stray = this.#take(/[)}]/y)?.[0];
      if (stray === closer) {
        this.#depth--;
        return statements;
      }
      if (stray === undefined) statements.push(this.#statement(isHash));
      else this.isWhole = false;
    }
    if (closer !== "") this.isWhole = false;
    return statements;
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.#code);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }

  #skipLines(): void {
    while (this.#take(BLANK) ?? this.#take(/[\s;]/y));
  }

  #statement(isHash: boolean): Statement {
    const key = isHash ? this.#take(HASH_KEY)?.[0].replace(/[\s'"=]/g, "") : undefined;
    const assignments: string[] = [];
    for (let next = this.#take(ASSIGNMENT); next; next = this.#take(ASSIGNMENT)) assignments.push(next[0]);
    const names = assignments.flatMap((text) => [...text.matchAll(ASSIGNED_NAME)].map(([, name = ""]) => name));
    const commands = [this.#command()];
    while (this.#take(/\|(?!\|)/y)) {
      this.#skipLines();
      commands.push(this.#command());
    }
    const joiner = this.#take(/&&|\|\||&/y)?.[0];
    // A value that is added to or shared out is no longer known; an empty command stands for that.
    if (assignments.some((text) => ASSIGNS_PART.test(text))) commands.push({ text: "", words: [], redirects: [] });
    return {
      ...(names.length > 0 && { assigns: names }),
      ...(key && { key }),
      commands,
      joiner: joiner === "&&" || joiner === "||" || joiner === "&" ? joiner : ";",
    };
  }

  #command(): Command {
    this.#take(BLANK);
    const start = this.#at;
    // What follows `return` is read as a statement of its own.
    const [keyword] = this.#take(HANDS_ON) ?? [];
    if (keyword) return { text: keyword, words: [bareWord(keyword)], redirects: [] };
    const endsAtBlock = this.#take(OPENS_BLOCK) !== null;
    const words = this.#take(/&(?!&)/y) ? [bareWord("&")] : [];
    const redirects: Command["redirects"] = [];
    let end = this.#at;
    for (this.#take(BLANK); /[^\n;|&)}]/.test(this.#code.charAt(this.#at)); this.#take(BLANK)) {
      const operator = this.#take(REDIRECT)?.[0];
      if (operator === undefined) words.push(this.#word());
      else redirects.push({ operator, target: operator.includes("&") ? [] : this.#word() });
      end = this.#at;
      if (endsAtBlock && words.at(-1)?.at(-1)?.at(-1)?.kind === "block") break;
    }
    return { text: this.#code.slice(start, end), words, redirects };
  }

  #word(): Word {
    const items: Word = [];
    do {
      this.#take(BLANK);
      const parts: Part[] = [];
      const startsWithString = /['"]/.test(this.#code.charAt(this.#at));
      // A word that starts with a string ends with it: `"a \"b\""` is two words, since a backslash escapes nothing.
      if (!startsWithString || (this.#part(parts) && /[.[]/.test(this.#code.charAt(this.#at))))
        while (this.#part(parts));
      items.push(parts);
    } while (this.#take(/[ \t]{0,9},\s*/y));
    // White space that is no blank, such as a form feed, would otherwise never be passed.
    this.#take(/[^\S\n]/y);
    return items;
  }

  /** Adds the next piece of a word, and says whether the word may go on. */
  #part(parts: Part[]): boolean {
    const bare = this.#take(BARE_TEXT)?.[0] ?? this.#take(/`(?!\r?\n)(.?)/sy)?.[1];
    if (bare !== undefined) return parts.push({ kind: "text", value: bare, isQuoted: false }) > 0;
    const [opener] = this.#take(/[$@]?\(|@?\{/y) ?? [];
    if (opener !== undefined) {
      const body = this.statements(opener.endsWith("(") ? ")" : "}", opener === "@{");
      return parts.push({ kind: opener === "{" ? "block" : "group", body }) > 0;
    }
    const [quote] = this.#take(/@['"][ \t]*\r?\n|@?['"]/y) ?? [];
    if (quote !== undefined) this.#string(quote, parts);
    return quote !== undefined || this.#dollar(parts);
  }

  #dollar(parts: Part[]): boolean {
    const variable = this.#take(VARIABLE);
    if (variable) parts.push({ kind: "variable", name: variable[1] ?? variable[2] ?? "" });
    else if (this.#take(/\$/y)) parts.push({ kind: "text", value: "$", isQuoted: true });
    else return false;
    return true;
  }

  #string(opener: string, parts: Part[]): void {
    const quote = opener.includes('"') ? '"' : "'";
    const isHere = opener.endsWith("\n");
    const closer = isHere ? `\n${quote}@` : quote;
    const add = (value: string) => parts.push({ kind: "text", value, isQuoted: true });
    add("");
    while (this.#at < this.#code.length) {
      if (!isHere && this.#code.startsWith(quote + quote, this.#at)) add(this.#take(/.(.)/y)?.[1] ?? "");
      else if (this.#code.startsWith(closer, this.#at)) {
        this.#at += closer.length;
        return;
      } else if (quote === "'" || !this.#expansion(parts)) add(this.#take(/[^'"`$\n]+|[\s\S]/y)?.[0] ?? "");
    }
    this.isWhole = false;
  }

  /** What has a meaning between double quotes. */
  #expansion(parts: Part[]): boolean {
    const escaped = this.#take(/`([\s\S])/y)?.[1];
    if (escaped !== undefined) parts.push({ kind: "text", value: ESCAPES[escaped] ?? escaped, isQuoted: true });
    else if (this.#take(/\$\(/y)) parts.push({ kind: "group", body: this.statements(")") });
    else return this.#dollar(parts);
    return true;
  }
}
