// Reads source code just far enough to tell code from comments and layout.
import { anyOf } from "../formats/patterns.ts";

interface Syntax {
  /** Strings and other literals, whose text is kept as it is. */
  literal: string;
  comment: string;
  /** Single and double quotes mean the same. */
  hasEitherQuote?: true;
  hasIndentation?: true;
}

const raw = String.raw;
const DOUBLE = raw`"(?:[^"\\\n]|\\.)*"`;
const SINGLE = raw`'(?:[^'\\\n]|\\.)*'`;
const CHARACTER = raw`'(?:[^'\\\n]|\\.[^'\n]{0,8})'`;
const TRIPLE = raw`"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)`;
/** A string that opens a module, a class or a function. */
const DOCSTRING = raw`"""(?<=(?:^|(?:\)|-> .{1,200}|class \w{1,100}):\n)\s{0,80}""")(?:(?!""")[^])*"""(?=\n|$)`;
const TEMPLATE = raw`\x60(?:[^\x60\\]|\\[^])*(?:\x60|$)`;
const REGEX_CHARACTER = raw`(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\])`;
/** A slash opens one only where a value may start. Elsewhere it divides. */
const REGEX = raw`/(?<=(?:[(=,:[!&|?;]|=>|return)\s{0,40}/)(?![/*])${REGEX_CHARACTER}{1,400}/`;
/** The `//` of an address in JSX text starts no comment. */
const SLASHES = raw`(?<!:)//.*|/\*[^]*?(?:\*/|$)`;

const SYNTAXES: [RegExp, Syntax][] = [
  [/\.[cm]?[jt]sx?$/, { literal: [DOUBLE, SINGLE, TEMPLATE, REGEX].join("|"), comment: SLASHES, hasEitherQuote: true }],
  [/\.go$/, { literal: [DOUBLE, CHARACTER, raw`\x60[^\x60]*(?:\x60|$)`].join("|"), comment: SLASHES }],
  [/\.rs$/, { literal: raw`r#+"[^]*?(?:"#+|$)|"(?:[^"\\]|\\[^])*(?:"|$)|${CHARACTER}`, comment: SLASHES }],
  [/\.(?:java|kt|cs|swift|c|cc|cpp|h|hpp)$/, { literal: [TRIPLE, DOUBLE, CHARACTER].join("|"), comment: SLASHES }],
  [
    /\.py$/,
    {
      literal: [TRIPLE, DOUBLE, SINGLE].join("|"),
      comment: `#.*|${DOCSTRING}`,
      hasEitherQuote: true,
      hasIndentation: true,
    },
  ],
];

/**
 * Comments that a compiler or a runner acts on.
 * Rust and Python run the examples in documentation, and Go their output.
 */
const DIRECTIVE = anyOf(
  /^(?:\/\/(?:go:|export | ?\+build|\/ ?<)|#!)/,
  /@(?:ts-|jsx|(?:jest|vitest)-environment)|#include|\bcoding[:=]|(?:istanbul|[cv]8) ignore|no cover|>>> /,
);
const HAS_EXAMPLES = /^\s{0,40}\/\/(?:[/!] ?```| (?:Unordered o|O)utput:)/m;

/** What stands outside comments and literals, in words, line breaks and single marks. */
const TOKEN = raw`[\w$]+|\n[ \t]*|\S`;

function syntaxOf(path: string): Syntax | undefined {
  return SYNTAXES.find(([extension]) => extension.test(path))?.[1];
}

/** Text in a language that is not known here is left as it is. */
export function withoutComments(path: string, text: string): string {
  const syntax = syntaxOf(path);
  if (syntax === undefined) return text;
  const hasExamples = HAS_EXAMPLES.test(text);
  const isKept = (comment: string) =>
    DIRECTIVE.test(comment) || (hasExamples && (path.endsWith(".go") || /^\/\/[/!]/.test(comment)));
  return text.replace(new RegExp(`(${syntax.comment})|${syntax.literal}`, "g"), (found, comment?: string) =>
    comment === undefined || isKept(comment) ? found : "",
  );
}

/** Keeps only the quotes of each string, so that what a test merely quotes is not taken for its code. */
export function withoutStrings(path: string, code: string): string {
  const literal = syntaxOf(path)?.literal;
  return literal ? code.replace(new RegExp(literal, "g"), (found) => `${found[0]}${found.at(-1)}`) : code;
}

/** Each line break is one token, with the indentation that follows it. */
export function tokenPattern(path: string): RegExp {
  return new RegExp(`${syntaxOf(path)?.literal ?? `${DOUBLE}|${SINGLE}`}|${TOKEN}`, "g");
}

/** The tokens of code without comments, less all that a formatter may change. */
export function essentialTokens(path: string, code: string): string[] {
  const syntax = syntaxOf(path);
  const tokens = code.match(tokenPattern(path)) ?? [];
  const kept: string[] = [];
  const indents = [0];
  let depth = 0;
  for (const [at, token] of tokens.entries()) {
    const next = tokens[at + 1] ?? "\n";
    if (/^[([{]$/.test(token)) depth++;
    if (/^[)\]}]$/.test(token)) depth--;
    // A formatter puts brackets around an arrow function's only parameter.
    const isArrow = token === "=" && next === ">" && syntax?.hasEitherQuote;
    if (isArrow && kept.at(-3) === "(" && kept.at(-1) === ")") kept.splice(-3, 3, kept.at(-2) ?? "");
    if (token.startsWith("\n")) {
      if (next.startsWith("\n")) continue;
      if (syntax?.hasIndentation && depth <= 0) kept.push(`\n${levelOf(token.length - 1, indents)}`);
      else if (kept.at(-1) === "return") kept.push(";");
      if (kept.at(-1) === "," && /^[)\]}]$/.test(next)) kept.pop();
    } else if (token === ";" && path.endsWith(".rs")) kept.push(token);
    else if (token !== ";" || !next.startsWith("\n")) {
      kept.push(syntax?.hasEitherQuote ? token.replace(/^'([^"]*)'$/, '"$1"') : token);
    }
  }
  return kept[0] === "\n1" ? kept.slice(1) : kept;
}

/** How many blocks deep a line of this indentation lies. `indents` holds those of the blocks around it. */
function levelOf(width: number, indents: number[]): number {
  while (width < (indents.at(-1) ?? 0)) indents.pop();
  if (width > (indents.at(-1) ?? 0)) indents.push(width);
  return indents.length;
}

export function isReadable(path: string): boolean {
  return syntaxOf(path) !== undefined;
}

/** Whether an edit of part of a file changes only comments and layout. */
export function isSameCode(path: string, before: string, after: string): boolean {
  const essence = (text: string) => essentialTokens(path, withoutComments(path, text)).join(" ");
  // A transcript may have cut both texts short at the same place.
  if (before === after) return false;
  if (holdsVersion(path)) return withoutVersion(path, before) === withoutVersion(path, after);
  return isReadable(path) && essence(before) === essence(after);
}

/** Where manifests and lock files give the project's own version, as opposed to a dependency's. */
const OWN_VERSIONS: [file: RegExp, version: RegExp][] = [
  [/\/package\.json$/, /^[ \t]*"version": ?"[^"\n]*"/m],
  [/\/(?:Cargo|pyproject)\.toml$/, /^version(?<!^\[.*dependencies.*\n(?:[^[\n].*\n|\n){0,20}version) ?= ?".*/gm],
  [/\/(?:Cargo|uv)\.lock$/, /^version = ".*$(?!\nsource = (?!\{ (?:editable|virtual)))/gm],
];

export function holdsVersion(path: string): boolean {
  return OWN_VERSIONS.some(([file]) => file.test(path));
}

/** Whether a manifest has lost a version number, as it does when a dependency is upgraded or removed. */
export function losesVersion(path: string, before: string, now: string): boolean {
  const versionsIn = (text: string) => withoutVersion(path, text).match(/\d+(?:\.\d+)+|(?<=["^~=])\d+(?=")/g) ?? [];
  const wanted = versionsIn(before);
  return versionsIn(now).reduce((kept, version) => kept + Number(version === wanted[kept]), 0) < wanted.length;
}

/** A release changes nothing in such a file but these lines. */
export function withoutVersion(path: string, text: string): string {
  const version = OWN_VERSIONS.find(([file]) => file.test(path))?.[1] ?? "";
  return text.replace(version, "").replace(/\n\s*/g, "");
}
