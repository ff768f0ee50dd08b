// Reads the value of an expression that is made of literals, variables that hold them, `+`, formats and joined paths.
import { UNRESOLVED } from "../unresolved.ts";
import type { Token } from "./tokens.ts";

/** A string, or a list of strings. */
export type Value = string | string[];

/** The tokens from `start` up to `end`. */
export type Range = [start: number, end: number];

export const MAX_EXPRESSION = 200;
const MAX_VALUE = 4096;
const JOINS_PATHS = /(?:^|\.)(?:Path|PurePath|resolve|expanduser|abspath|str)$|path\.join$/;

const STANDS_FOR_ARGUMENT = /^shlex\.split$|\bRequest$|^URL$/;

export function textOf(value: Value | undefined): string {
  return typeof value === "string" ? value : UNRESOLVED;
}

function boundedText(value: Value): string {
  return value.length < MAX_VALUE ? textOf(value) : UNRESOLVED;
}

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
      if (first.pieces) return this.#interpolated(first.pieces);
      const isLiteral = first.kind === "string" || /^(?:true|false)$/i.test(first.text);
      return isLiteral ? first.text : (this.variables.get(first.text) ?? UNRESOLVED);
    }
    if (this.split(range, "+").length > 1) return this.#sum(range);
    if (this.split(range, "/").length > 1) return this.#texts(range, "/").join("/");
    if (first.kind === "string") return this.#formatted(textOf(this.read([start, start + 1])), [start + 1, end]);
    if (first.text === "new") return this.read([start + 1, end]);
    if (first.closesAt !== end - 1 || first.text === "{") return this.#resultOfCall(range);
    const inside: Range = [start + 1, end - 1];
    return first.text === "[" || this.split(inside, ",").length > 1 ? this.#texts(inside, ",") : this.read(inside);
  }

  #interpolated(pieces: string[]): string {
    const text = pieces.map((piece, at) => (at % 2 === 0 ? piece : textOf(this.variables.get(piece.trim()))));
    return text.reduce((size, piece) => size + piece.length, 0) < MAX_VALUE
      ? text.join("")
      : pieces.filter((_, at) => at % 2 === 0).join(UNRESOLVED);
  }

  #sum(range: Range): Value {
    const values = this.split(range, "+").map((part) => this.read(part));
    return values.some(Array.isArray) ? values.flat().slice(0, MAX_EXPRESSION) : values.map(boundedText).join("");
  }

  /** A string and what follows it: another string, `%`, or one of its methods. */
  #formatted(text: string, [start, end]: Range): Value {
    if (this.tokens[start]?.kind === "string") return text + boundedText(this.read([start, end]));
    if (this.symbolAt(start) === "%") return text.replace(/%(?:\(\w+\))?[sdr]/g, UNRESOLVED);
    const method = this.tokens[start + 2]?.closesAt === end - 1 ? this.tokens[start + 1]?.text : undefined;
    if (method === "format") return text.replace(/\{[^{}]*\}/g, UNRESOLVED);
    // A command that is split into words runs as the same command.
    if (method === "split") return text;
    const items = method === "join" && text.length <= 1 ? this.read([start + 3, end - 1]) : undefined;
    return Array.isArray(items) ? items.join(text) : UNRESOLVED;
  }

  #resultOfCall([start, end]: Range): Value {
    const callee = this.dottedName(start);
    if (this.tokens[callee.end]?.closesAt !== end - 1) return UNRESOLVED;
    const args = this.#texts([callee.end + 1, end - 1], ",");
    if (STANDS_FOR_ARGUMENT.test(callee.name)) return args[callee.name === "URL" ? args.length - 1 : 0] ?? UNRESOLVED;
    if (!JOINS_PATHS.test(callee.name)) return UNRESOLVED;
    const lastAbsolute = args.findLastIndex((part) => part.startsWith("/"));
    return args.slice(Math.max(lastAbsolute, 0)).join("/") || ".";
  }

  #texts(range: Range, separator: string): string[] {
    return this.split(range, separator).map((part) => boundedText(this.read(part)));
  }

  #withoutLineEnds([start, end]: Range): Range {
    let [from, to] = [start, end];
    while (from < to && this.symbolAt(from) === "\n") from++;
    while (from < to && this.symbolAt(to - 1) === "\n") to--;
    return [from, to];
  }
}
