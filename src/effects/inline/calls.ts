// Finds the calls in a list of tokens, and the values of arguments that are made of literals. Nothing is evaluated.
import { UNRESOLVED } from "../unresolved.ts";
import type { Token } from "./tokens.ts";

/** A string, or a list of strings. */
export type Value = string | string[];

/** The tokens from `start` up to `end`. */
export type Range = [start: number, end: number];

const MAX_EXPRESSION = 200;
const MAX_VALUE = 4096;
const JOINS_PATHS = /(?:^|\.)(?:Path|PurePath|resolve|expanduser|abspath|str)$|path\.join$/;

const STANDS_FOR_ARGUMENT = /^shlex\.split$|\bRequest$|^URL$/;

export function textOf(value: Value | undefined): string {
  return typeof value === "string" ? value : UNRESOLVED;
}

function boundedText(value: Value): string {
  return value.length < MAX_VALUE ? textOf(value) : UNRESOLVED;
}

class Expressions {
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

export interface Call {
  /** The dotted name, with imported names spelt out: `shutil.rmtree`. A method of an expression starts with a dot. */
  name: string;
  /** What the method is called on. */
  receiver: Value;
  args: Value[];
  /** Keyword arguments, and the fields of an object that is passed. */
  named: Map<string, Value>;
}

const CALLS_ARGUMENT = /^(?:i?map|starmap|forEach|then|submit|partial|register|promisify|to_thread)$/;

/** `aliases` maps the names that imports give to what they stand for. */
export function* callsIn(tokens: Token[], aliases: Map<string, string>): Generator<Call> {
  const code = new Expressions(tokens);
  // Where the expression starts that each closing bracket ends, for `Path("a").unlink()`.
  const starts = new Map<number, number>();
  for (let at = 0; at < tokens.length; at++) {
    const { kind, closesAt } = tokens[at] ?? {};
    if (closesAt !== undefined && !starts.has(closesAt)) starts.set(closesAt, at);
    if (kind !== "name") continue;
    const { name, end } = code.dottedName(at);
    const owner: Range | undefined = code.symbolAt(at - 1) === "." ? [starts.get(at - 2) ?? at, at - 1] : undefined;
    const close = code.symbolAt(end) === "(" ? tokens[end]?.closesAt : undefined;
    // Ruby and Perl need no brackets around a string, and nor does a tagged template.
    const bare = tokens[end]?.kind === "string" ? stringsFrom(end, code) : undefined;
    // A function that is passed on, as in `map(os.remove, names)`, is called with arguments that are not known.
    const taker = tokens[(owner?.[0] ?? at) - 2]?.text ?? "";
    const isPassed = name.includes(".") && [",", ")"].includes(code.symbolAt(end) ?? "") && CALLS_ARGUMENT.test(taker);
    const given: Range | undefined = close === undefined ? (isPassed ? [end, end] : bare) : [end + 1, close];
    if (close !== undefined) starts.set(close, at);
    if (given && !/^(?:def|function)$/.test(tokens[at - 1]?.text ?? "")) {
      yield { ...(owner ? methodOf(owner, name, code) : nameOf(name, aliases, code)), ...argumentsIn(given, code) };
    } else if (!owner) noteAssignment(name, [at, end], code);
    at = end - 1;
  }
}

function stringsFrom(start: number, code: Expressions): Range {
  let end = start + 1;
  while (code.symbolAt(end) === "," && code.tokens[end + 1]?.kind === "string") end += 2;
  return [start, end];
}

function nameOf(dotted: string, aliases: Map<string, string>, code: Expressions): Pick<Call, "name" | "receiver"> {
  const [first = "", ...members] = dotted.split(".");
  return {
    name: [aliases.get(first) ?? first, ...members].join("."),
    receiver: code.variables.get(first) ?? UNRESOLVED,
  };
}

function methodOf(owner: Range, name: string, code: Expressions): Pick<Call, "name" | "receiver"> {
  const [start] = owner;
  const loader = code.dottedName(start);
  const isModule = /^(?:require|__import__|importlib\.import_module)$/.test(loader.name);
  const module = isModule ? code.tokens[loader.end + 1]?.text.replace(/^node:/, "") : "";
  return { name: `${module}.${name}`, receiver: code.read(owner) };
}

function argumentsIn(range: Range, code: Expressions): Pick<Call, "args" | "named"> {
  const args: Value[] = [];
  const named = new Map<string, Value>();
  const addNamed = ([start, end]: Range) => named.set(code.tokens[start]?.text ?? "", code.read([start + 2, end]));
  for (const [start, end] of code.split(range, ",")) {
    if (code.symbolAt(start + 1) === "=") addNamed([start, end]);
    else args.push(code.read([start, end]));
    if (code.symbolAt(start) === "{") for (const field of code.split([start + 1, end - 1], ",")) addNamed(field);
  }
  return { args, named };
}

function noteAssignment(name: string, [start, end]: Range, code: Expressions): void {
  const isKeywordArgument = ["(", ","].includes(code.symbolAt(start - 1) ?? "");
  const isRebound = /^(?:in|of|\+=)$/.test(code.tokens[end]?.text ?? "") || code.tokens[start - 1]?.text === "as";
  if (isRebound) code.variables.delete(name);
  if (code.symbolAt(end) !== "=" || isKeywordArgument) return;
  const [value] = code.split([end + 1, end + MAX_EXPRESSION], ";\n,");
  code.variables.set(name, value ? code.read(value) : UNRESOLVED);
}
