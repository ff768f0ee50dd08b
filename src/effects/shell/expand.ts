// Expands words as the shell would, and walks the commands that are substituted into them.

import {
  forEachChild,
  type ParameterExpansionPart,
  type ParameterOperation,
  type ParsedScript,
  parse,
  type SyntaxNode,
  type Word,
  type WordPart,
} from "unbash";
import { MAX_DEPTH } from "../analysis.ts";
import { isSecretVariable, secretVariable } from "../credentials.ts";
import { isResolved, originsOf, splitName, UNRESOLVED } from "../unresolved.ts";
import { braceAlternatives } from "./braces.ts";
import { type Context, derive, giveUp, inSubshell } from "./context.ts";
import { escapeGlob, expandGlob, matchesGlob, unescapeGlob } from "./globs.ts";
import { walkScript, withTraps } from "./walk.ts";

/** The name that `<(…)` stands for. What the commands print can be read from it. */
const SUBSTITUTED_FILE = "/dev/fd/63";
const BRACE_COST = 64;

/** A run of a word's text. Globs and splitting apply by where it came from. */
type Piece = { kind: "quoted" | "glob" | "unquoted"; text: string } | { kind: "break"; text: " " };

export function expandWords(words: readonly Word[], context: Context): string[] {
  return words.flatMap((word) => expandWord(word, context));
}

/** Expands without splitting or globs, as in an assignment. `isProven` passes on to a substitution's last command. */
export function expandText(word: Word, context: Context, isProven = false): string {
  return textOf(piecesOfWord(word, context, isProven));
}

export function expandParts(parts: readonly WordPart[], context: Context): string {
  return textOf(parts.flatMap((part) => piecesOfPart(part, context, false)));
}

export function expandPattern(word: Word, context: Context): string {
  if (word.parts === undefined) return /['"]/.test(word.text) ? escapeGlob(word.value) : word.text;
  return piecesOfWord(word, context, false)
    .map(({ kind, text }) => (kind === "quoted" ? escapeGlob(text) : text))
    .join("");
}

/** Walks every command substituted anywhere below a node whose value does not matter. */
export function walkSubstitutions(root: SyntaxNode, context: Context): void {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const children: SyntaxNode[] = [];
    if ("script" in node) substitute(node, context, false);
    else forEachChild(node, (child) => void children.push(child));
    for (const child of children.reverse()) pending.push(child);
  }
}

function textOf(pieces: Piece[]): string {
  return pieces.map((piece) => piece.text).join("");
}

export function expandWord(word: Word, context: Context): string[] {
  if (word.parts === undefined && !word.text.startsWith("~")) return [word.value];
  const braces = word.parts?.find((part) => part.type === "BraceExpansion");
  if (braces) return expandBraces(word, braces, context);
  const pieces = piecesOfWord(word, context, false);
  if (pieces.length > 0 && pieces.every(({ kind }) => kind === "quoted")) return [textOf(pieces)];
  return fieldsOf(pieces).flatMap((field) => expandGlob(field, context));
}

/** Braces expand before all else, on the text of the word. */
function expandBraces(word: Word, braces: WordPart, outer: Context): string[] {
  const before = word.text.slice(0, braces.pos - word.pos);
  const after = word.text.slice(braces.end - word.pos);
  const alternatives = braceAlternatives(braces.text);
  const cost = (alternatives?.length ?? 0) * (before.length + after.length + BRACE_COST) + braces.text.length;
  if (alternatives === undefined || outer.depth >= MAX_DEPTH || !outer.analysis.affords(cost)) {
    return [textOf(piecesOfWord(word, outer, false))];
  }
  const source = `: ${alternatives.map((alternative) => before + alternative + after).join(" ")}`;
  const command = parse(source).commands[0]?.command;
  const words = command?.type === "Command" ? command.args.filter((argument) => argument.type === "Word") : [];
  return expandWords(words, derive(outer, { source, depth: outer.depth + 1 }));
}

/** Splits at the blanks in unquoted values, and gives each field as a glob pattern. */
function fieldsOf(pieces: Piece[]): string[] {
  const fields: (string | undefined)[] = [undefined];
  const append = (text: string) => {
    fields[fields.length - 1] = (fields.at(-1) ?? "") + text;
  };
  for (const { kind, text } of pieces) {
    if (kind === "quoted") append(escapeGlob(text));
    else if (kind === "glob") append(text);
    else {
      for (const [index, field] of text.split(/[ \t\n]+/).entries()) {
        if (index > 0) fields.push(undefined);
        if (field !== "") append(field.replaceAll("\\", "\\\\"));
      }
    }
  }
  return fields.filter((field) => field !== undefined);
}

function piecesOfWord(word: Word, context: Context, isProven: boolean): Piece[] {
  const pieces = word.parts?.flatMap((part) => piecesOfPart(part, context, isProven)) ?? [quoted(word.value)];
  const [tilde] = /^~[\w+.-]*(?=\/|$)/.exec(word.text) ?? [];
  const [first, ...rest] = pieces;
  if (tilde === undefined || first === undefined) return pieces;
  const name = { "~": "HOME", "~+": "PWD", "~-": "OLDPWD" }[tilde];
  const folder = (name && expandParameter(name, context)?.[0]) ?? UNRESOLVED;
  return [quoted(folder + first.text.slice(tilde.length)), ...rest];
}

function quoted(text: string): Piece {
  return { kind: "quoted", text };
}

function elements(values: string[]): Piece[] {
  const pieces = values.flatMap((text): Piece[] => [
    { kind: "break", text: " " },
    { kind: "unquoted", text },
  ]);
  return pieces.slice(1);
}

function piecesOfPart(part: WordPart, context: Context, isProven: boolean): Piece[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [quoted(part.value)];
    case "Glob":
      if (/[$`]/.test(part.text)) walkSubstitutions(part, context);
      return [{ kind: "glob", text: part.text }];
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts
        .flatMap((child) => piecesOfPart(child, context, isProven))
        .map((piece) => (piece.kind === "break" ? piece : quoted(piece.text)));
    case "SimpleExpansion":
      return elements(expandParameter(part.text.slice(1), context) ?? [UNRESOLVED]);
    case "ParameterExpansion":
      if (context.depth >= MAX_DEPTH) return [quoted(giveUp(part.text, context))];
      return elements(expandBraced(part, derive(context, { depth: context.depth + 1 })));
    case "CommandExpansion":
      return elements([substitute(part, context, isProven).trimEnd()]);
    case "ProcessSubstitution":
      context.disk.wroteFile(SUBSTITUTED_FILE, substitute(part, context, false));
      return [quoted(SUBSTITUTED_FILE)];
    case "BraceExpansion":
      walkSubstitutions(part, context);
      return [quoted(/[$`]|\.\./.test(part.text) ? UNRESOLVED : part.text)];
    case "ArithmeticExpansion":
    case "ExtendedGlob":
      walkSubstitutions(part, context);
      return [quoted(UNRESOLVED)];
  }
}

interface Substitution {
  text: string;
  script: ParsedScript | undefined;
}

function substitute(node: Substitution, outer: Context, isProven: boolean): string {
  // Each level of nesting is scanned afresh by the parser.
  const script = outer.depth < MAX_DEPTH && outer.analysis.affords(node.text.length, "code") && node.script;
  if (!script) return giveUp(node.text, outer);
  const inner = inSubshell(outer, isProven);
  const context: Context = derive(inner, { depth: outer.depth + 1, stdout: "lost", upstream: undefined });
  context.shell.errexit = false;
  return withTraps(context, () => walkScript(script, context));
}

const MAX_TRIMMED_LENGTH = 256;

function specialParameter(name: string, { shell, disk }: Context): string[] | undefined {
  const { positional } = shell;
  if (/^\d+$/.test(name)) return positional && [positional[Number(name)] ?? ""];
  if (name === "@" || name === "*") return positional?.slice(1);
  if (name === "#") return positional?.every(isResolved) ? [String(positional.length - 1)] : undefined;
  if (name === "PWD") return [shell.cwd ?? UNRESOLVED];
  if (name === "HOME" || name === "USERPROFILE") return [disk.home];
  if (name === "TMPDIR" || (disk.platform === "windows" && /^TE?MP$/.test(name))) return [disk.temp];
  if (name === "IFS") return [" "];
  const folder = disk.variable(name);
  if (folder !== undefined) return [folder];
  return isSecretVariable(name) ? [secretVariable(name)] : undefined;
}

/** A parameter's elements, or `undefined` when this call did not set it and the environment may have. */
export function lookUp(name: string, context: Context): string[] | undefined {
  const elements = context.shell.get(name) ?? specialParameter(name, context);
  const size = elements?.reduce((sum, element) => sum + element.length + 1, 0) ?? 0;
  return context.analysis.affords(size) ? elements : [UNRESOLVED];
}

/** One value, or one for each element of `$@` and `${name[@]}`. */
function expandParameter(name: string, context: Context, index?: string): string[] | undefined {
  const elements = lookUp(name, context);
  if (elements === undefined || name === "@" || index === "@") return elements;
  if (name === "*" || index === "*") return [elements.join(" ")];
  if (index === undefined) return [elements[0] ?? ""];
  return [/^\d+$/.test(index) && elements.every(isResolved) ? (elements[Number(index)] ?? "") : UNRESOLVED];
}

function expandBraced(part: ParameterExpansionPart, context: Context): string[] {
  const { operation, parameter } = part;
  const values = part.prefix
    ? [UNRESOLVED]
    : expandParameter(parameter, context, part.index && expandText(part.index, context));
  if (operation === undefined) return values ?? [UNRESOLVED];
  if (operation.type !== "Default") {
    const change = changeOf(operation, context);
    return (values ?? [UNRESOLVED]).map((value) =>
      change && !value.includes(UNRESOLVED) ? change(splitName(value).word) : UNRESOLVED,
    );
  }
  const operand = expandText(operation.operand, context);
  if (operation.operator.endsWith("?")) return values ?? [UNRESOLVED];
  const isSet = values !== undefined && values.join("") !== "";
  if (operation.operator.endsWith("+")) return [values?.every(isResolved) ? (isSet ? operand : "") : UNRESOLVED];
  // A database's address is most often left unset where a default is given, and then that is what it acts on.
  const isAddress = /_UR[IL]$/.test(parameter) && originsOf(values?.[0], "secret").length > 0;
  if (isSet && !isAddress) return values;
  if (operation.operator.endsWith("=")) context.shell.set(parameter, [operand]);
  return [operand];
}

function changeOf(operation: ParameterOperation, context: Context): ((value: string) => string) | undefined {
  if (operation.type === "Remove") {
    const pattern = expandPattern(operation.operand, context);
    return isResolved(pattern) ? (value) => trimmed(value, pattern, operation.operator, context) : undefined;
  }
  if (operation.type === "Replace") {
    const pattern = expandPattern(operation.pattern, context);
    const replacement = expandText(operation.replacement, context);
    if (/[*?[]/.test(pattern) || !isResolved(pattern) || replacement.length > MAX_TRIMMED_LENGTH) return undefined;
    if (operation.operator === "/") return (value) => value.replace(unescapeGlob(pattern), () => replacement);
    if (operation.operator === "//") return (value) => value.replaceAll(unescapeGlob(pattern), () => replacement);
    return undefined;
  }
  walkSubstitutions(operation, context);
  return undefined;
}

/** `#` trims the start and `%` the end; doubled, they take the longest match. */
function trimmed(value: string, pattern: string, operator: string, context: Context): string {
  if (value.length > MAX_TRIMMED_LENGTH || !context.analysis.affords(value.length * pattern.length)) return UNRESOLVED;
  const cuts = Array.from({ length: value.length + 1 }, (_, index) => index);
  if (operator === "##" || operator === "%") cuts.reverse();
  if (operator.startsWith("#")) return value.slice(cuts.find((cut) => matchesGlob(value.slice(0, cut), pattern)));
  return value.slice(
    0,
    cuts.find((cut) => matchesGlob(value.slice(cut), pattern)),
  );
}
