// Finds the calls in a list of tokens, with those arguments that are literal. Nothing is evaluated.
import { UNRESOLVED } from "../unresolved.ts";
import type { Token } from "./tokens.ts";

/** A string, or a list of strings. */
export type Value = string | string[];

export interface Call {
  /** The dotted name, with imported names spelt out: `shutil.rmtree`. A method of an expression starts with a dot. */
  name: string;
  /** What the method is called on, when that is a path. */
  receiver: string;
  args: Value[];
  /** Keyword arguments, and the fields of an object that is passed. */
  named: Map<string, Value>;
}

const MAX_EXPRESSION = 200;
const MAX_VALUE = 1 << 16;
const JOINS_PATHS = /(?:^|\.)(?:Path|PurePath|resolve|expanduser|abspath|str)$|path\.join$/;

export class CallFinder {
  /** Names that an import gives, and what they stand for. */
  readonly aliases = new Map<string, string>();
  readonly #variables = new Map<string, Value>();
  readonly #tokens: Token[];

  constructor(tokens: Token[]) {
    this.#tokens = tokens;
  }

  *calls(): Generator<Call> {
    // The value of the bracket that closes at each index, for `Path("a").unlink()` and `require("fs").rmSync()`.
    const starts = new Map<number, number>();
    for (let at = 0; at < this.#tokens.length; at++) {
      const { kind, closesAt } = this.#tokens[at] ?? {};
      if (closesAt !== undefined && !starts.has(closesAt)) starts.set(closesAt, at);
      if (kind !== "name") continue;
      const { name, end } = this.#dottedName(at);
      const isMethod = this.#symbol(at - 1) === ".";
      const close = this.#symbol(end) === "(" ? this.#tokens[end]?.closesAt : undefined;
      if (close !== undefined) {
        starts.set(close, at);
        const [owner = "", ...members] = name.split(".");
        const on = isMethod ? this.#value(starts.get(at - 2) ?? at, at - 1) : this.#variables.get(owner);
        const module =
          isMethod && this.#tokens[starts.get(at - 2) ?? at]?.text === "require" ? this.#tokens[at - 3]?.text : "";
        const full = isMethod
          ? `${module?.replace(/^node:/, "")}.${name}`
          : [this.aliases.get(owner) ?? owner, ...members].join(".");
        yield { name: full, receiver: typeof on === "string" ? on : UNRESOLVED, ...this.#arguments(end, close) };
      } else if (this.#tokens[end]?.kind === "string") {
        // Ruby and Perl need no brackets, and nor does a tagged template.
        yield { name, receiver: UNRESOLVED, args: [this.#value(end, end + 1)], named: new Map() };
      } else if (!isMethod) this.#noteAssignment(name, at, end);
      at = end - 1;
    }
  }

  #symbol(at: number): string | undefined {
    const token = this.#tokens[at];
    return token?.kind === "symbol" ? token.text : undefined;
  }

  #dottedName(start: number): { name: string; end: number } {
    let name = this.#tokens[start]?.text ?? "";
    let end = start + 1;
    for (; this.#symbol(end) === "." && this.#tokens[end + 1]?.kind === "name"; end += 2)
      name += `.${this.#tokens[end + 1]?.text}`;
    return { name, end };
  }

  #noteAssignment(name: string, start: number, end: number): void {
    const isAssigned = this.#symbol(end) === "=" && !["(", ","].includes(this.#symbol(start - 1) ?? "");
    const isRebound = /^(?:in|of|\+=)$/.test(this.#tokens[end]?.text ?? "") || this.#tokens[start - 1]?.text === "as";
    if (isAssigned)
      this.#variables.set(
        name,
        this.#value(end + 1, this.#split(end + 1, end + MAX_EXPRESSION, ";\n,")[0]?.[1] ?? end),
      );
    else if (isRebound) this.#variables.delete(name);
  }

  /** The ranges between separators that stand outside brackets. */
  #split(start: number, end: number, separators: string): [number, number][] {
    const ranges: [number, number][] = [];
    const last = Math.min(end, this.#tokens.length);
    let from = start;
    for (let at = start; at < last; at = (this.#tokens[at]?.closesAt ?? at) + 1) {
      if (!separators.includes(this.#symbol(at) ?? "none")) continue;
      ranges.push([from, at]);
      from = at + 1;
    }
    return [...ranges, [from, last] as [number, number]].map((range) => this.#trimmed(range)).filter(([a, b]) => a < b);
  }

  #trimmed([start, end]: [number, number]): [number, number] {
    let [from, to] = [start, end];
    while (from < to && this.#symbol(from) === "\n") from++;
    while (from < to && this.#symbol(to - 1) === "\n") to--;
    return [from, to];
  }

  #arguments(open: number, close: number): Pick<Call, "args" | "named"> {
    const args: Value[] = [];
    const named = new Map<string, Value>();
    for (const [start, end] of this.#split(open + 1, close, ",")) {
      if (this.#symbol(start + 1) === "=") named.set(this.#tokens[start]?.text ?? "", this.#value(start + 2, end));
      else args.push(this.#value(start, end));
      const fields = this.#symbol(start) === "{" ? this.#split(start + 1, end - 1, ",") : [];
      for (const [from, to] of fields) named.set(this.#tokens[from]?.text ?? "", this.#value(from + 2, to));
    }
    return { args, named };
  }

  /** Understands literals, variables that hold them, `+`, and the joining of paths. */
  #value(start: number, end: number): Value {
    const first = this.#tokens[start];
    if (first === undefined || end <= start || end - start > MAX_EXPRESSION) return UNRESOLVED;
    if (end - start === 1) {
      return first.kind === "string" || /^(?:true|false)$/i.test(first.text)
        ? first.text
        : (this.#variables.get(first.text) ?? UNRESOLVED);
    }
    const texts = (from: number, to: number, separator: string) =>
      this.#split(from, to, separator)
        .map((range) => this.#value(...range))
        .map((value) => (typeof value === "string" && value.length < MAX_VALUE ? value : UNRESOLVED));
    if (this.#split(start, end, "+").length > 1) return texts(start, end, "+").join("");
    if (this.#split(start, end, "/").length > 1) return texts(start, end, "/").join("/");
    if (first.closesAt === end - 1 && first.text === "[") return texts(start + 1, end - 1, ",");
    if (first.closesAt === end - 1 && first.text === "(") return this.#value(start + 1, end - 1);
    const callee = this.#dottedName(start);
    const isJoin = JOINS_PATHS.test(callee.name) && this.#tokens[callee.end]?.closesAt === end - 1;
    if (!isJoin) return UNRESOLVED;
    return texts(callee.end + 1, end - 1, ",")
      .reduce((path, part) => (part.startsWith("/") ? part : `${path}/${part}`), ".")
      .replace(/^\.\/(?=.)/, "");
  }
}
