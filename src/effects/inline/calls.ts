// Finds the calls in a list of tokens, with those arguments that are literal. Nothing is evaluated.
import { UNRESOLVED } from "../unresolved.ts";
import type { Token } from "./tokens.ts";
import { Expressions, MAX_EXPRESSION, type Range, type Value } from "./values.ts";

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
