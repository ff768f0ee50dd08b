// Reads the value of an expression that is made of literals, variables that hold them, `+` and joined paths.
import { UNRESOLVED } from "../unresolved.ts";
import type { Token } from "./tokens.ts";

/** A string, or a list of strings. */
export type Value = string | string[];

/** The tokens from `start` up to `end`. */
export type Range = [start: number, end: number];

export const MAX_EXPRESSION = 200;
const MAX_VALUE = 4096;
const JOINS_PATHS = /(?:^|\.)(?:Path|PurePath|resolve|expanduser|abspath|str)$|path\.join$/;

export class Expressions {
  readonly tokens: Token[];
  readonly variables = new Map<string, Value>();

  constructor(tokens: Token[]) {
    this.tokens = tokens;
  }

  symbolAt(at: number): string | undefined {
    const token = this.tokens[at];
    return token?.kind === "symbol" ? token.text : undefined;
  }

  dottedName(start: number): { name: string; end: number } {
    let name = this.tokens[start]?.text ?? "";
    let end = start + 1;
    for (; this.symbolAt(end) === "." && this.tokens[end + 1]?.kind === "name"; end += 2) {
      name += `.${this.tokens[end + 1]?.text}`;
    }
    return { name, end };
  }

  /** The ranges between those separators that stand outside brackets. */
  split([start, end]: Range, separators: string): Range[] {
    const ranges: Range[] = [];
    const last = Math.min(end, this.tokens.length);
    let from = start;
    for (let at = start; at < last; at = (this.tokens[at]?.closesAt ?? at) + 1) {
      if (!separators.includes(this.symbolAt(at) ?? "none")) continue;
      ranges.push([from, at]);
      from = at + 1;
    }
    ranges.push([from, last]);
    return ranges.map((range) => this.#withoutLineEnds(range)).filter(([first, after]) => first < after);
  }

  read(range: Range): Value {
    const [start, end] = range;
    const first = this.tokens[start];
    if (first === undefined || end <= start || end - start > MAX_EXPRESSION) return UNRESOLVED;
    if (end - start === 1) {
      const isLiteral = first.kind === "string" || /^(?:true|false)$/i.test(first.text);
      return isLiteral ? first.text : (this.variables.get(first.text) ?? UNRESOLVED);
    }
    if (this.split(range, "+").length > 1) return this.#texts(range, "+").join("");
    if (this.split(range, "/").length > 1) return this.#texts(range, "/").join("/");
    if (first.closesAt === end - 1 && first.text === "[") return this.#texts([start + 1, end - 1], ",");
    if (first.closesAt === end - 1 && first.text === "(") return this.read([start + 1, end - 1]);
    return this.#resultOfCall(range);
  }

  #resultOfCall([start, end]: Range): Value {
    const callee = this.dottedName(start);
    if (this.tokens[callee.end]?.closesAt !== end - 1) return UNRESOLVED;
    const args = this.#texts([callee.end + 1, end - 1], ",");
    // A command that is split into words runs as the same command, and a request stands for its URL.
    if (/^shlex\.split$|\bRequest$/.test(callee.name)) return args[0] ?? UNRESOLVED;
    if (this.tokens[start]?.kind === "string" && callee.name.endsWith(".split")) return this.read([start, start + 1]);
    if (!JOINS_PATHS.test(callee.name)) return UNRESOLVED;
    const lastAbsolute = args.findLastIndex((part) => part.startsWith("/"));
    return args.slice(Math.max(lastAbsolute, 0)).join("/") || ".";
  }

  #texts(range: Range, separator: string): string[] {
    const values = this.split(range, separator).map((part) => this.read(part));
    return values.map((value) => (typeof value === "string" && value.length < MAX_VALUE ? value : UNRESOLVED));
  }

  #withoutLineEnds([start, end]: Range): Range {
    let [from, to] = [start, end];
    while (from < to && this.symbolAt(from) === "\n") from++;
    while (from < to && this.symbolAt(to - 1) === "\n") to--;
    return [from, to];
  }
}
