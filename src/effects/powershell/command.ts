// Walks one PowerShell command: a keyword, an expression, a cmdlet, or a program of the catalogue.

import { hostOf, isLoopback } from "../addresses.ts";
import { unseenDisk } from "../overlay.ts";
import { addStep, type Context, derive, UNPROVEN } from "../shell/context.ts";
import { lookUp } from "../shell/parameters.ts";
import { Invocation } from "../table/invocation.ts";
import { launch } from "../table/launch.ts";
import { UNRESOLVED } from "../unresolved.ts";
import { runCmdlet } from "./parameters.ts";
import type { Command, Word } from "./syntax.ts";
import { bareText, linesOf, valuesOf, variableKey } from "./values.ts";
import { walkStatements } from "./walk.ts";

const KEYWORD =
  /^(?:if|elseif|else|for|while|do|until|switch|default|try|catch|finally|trap|param|begin|process|end|function|filter|throw|return|exit|break|continue)$/i;
const STARTS_EXPRESSION = /^(?:[[!-]|\d+(?:\.\.?\d*)?$)/;
const MAX_TURNS = 16;

export function walkCommand(command: Command, outer: Context): string {
  const context = withStreams(command, outer);
  const [head, ...rest] = command.words;
  const [first] = head?.[0] ?? [];
  const name = first?.kind === "text" && !first.isQuoted ? first.value : undefined;
  const isCall = name === "&" || name === ".";
  if (/^foreach$/i.test(name ?? "") && outer.stdin === undefined) return walkForeach(command, context);
  if (KEYWORD.test(name ?? "")) return walkKeyword(name ?? "", command, context);

  const isExpression =
    name === undefined || STARTS_EXPRESSION.test(name) || (isCall && rest[0]?.[0]?.[0]?.kind === "block");
  const place = placeOfBlocks(command, context);
  const words = (isCall ? rest : command.words).flatMap((word) => splatted(word, context) ?? [valuesOf(word, place)]);
  const output = isExpression ? valueOfExpression(words) : undefined;
  if (output !== undefined && command.redirects.length === 0) return output;

  const run = new Invocation(addStep(command.text, isExpression ? [] : words.flat(), context), context);
  if (output !== undefined) run.prints(output);
  else runWords(run, words);
  run.cwd = run.startCwd;
  for (const { operator, target } of command.redirects) {
    for (const word of valuesOf(target, context)) run.writes(word, "file", operator === ">" ? run.output : UNRESOLVED);
  }
  return run.output;
}

/** With a computer or a session, `Invoke-Command` runs its block on that other system. */
function placeOfBlocks({ words }: Command, context: Context): Context {
  if (!/^(?:invoke-command|icm)$/i.test(bareText(words[0]) ?? "")) return context;
  const at = words.findIndex((word) => /^-(?:computer\w*|cn|session)$/i.test(bareText(word) ?? ""));
  const host = hostOf(bareText(words[at + 1]));
  if (at === -1 || isLoopback(host)) return context;
  return derive(context, { elsewhere: { kind: "remote", host }, disk: unseenDisk(context.disk) });
}

/** `@name` stands for the parameters in a hash table, each kept as `-Name:value`, or for a list's items. */
function splatted(word: Word, context: Context): string[][] | undefined {
  const name = /^@(\w+)$/.exec(bareText(word) ?? "")?.[1];
  return name === undefined ? undefined : lookUp(variableKey(name), context)?.map((value) => [value]);
}

function runWords(run: Invocation, words: string[][]): void {
  const [given = UNRESOLVED, ...args] = words.flat();
  const [name = given] = run.context.shell.get(`alias ${given.toLowerCase()}`) ?? [];
  // A function's body is walked where it is defined.
  if (run.context.shell.get(`function ${name.toLowerCase()}`)) run.reads();
  else if (!runCmdlet(run, name, words.slice(1))) launch(run, [name.replaceAll("\\", "/"), ...args]);
}

function valueOfExpression(words: string[][]): string {
  const isSum = words.every((word, index) => index % 2 === 0 || word[0] === "+");
  if (words.length === 1) return `${words[0]?.join("\n")}\n`;
  return words.length > 0 && isSum ? `${words.filter((_, index) => index % 2 === 0).join("")}\n` : UNRESOLVED;
}

function withStreams({ redirects }: Command, outer: Context): Context {
  const context = derive(outer);
  for (const { operator } of redirects) if (/^[1*]?>>?$/.test(operator)) context.stdout = "lost";
  for (const { operator } of redirects) {
    if (/^[2*]>/.test(operator)) context.stderr = operator.endsWith("&1") ? context.stdout : "lost";
  }
  return context;
}

function walkKeyword(name: string, { words }: Command, context: Context): string {
  if (/^(?:function|filter)$/i.test(name)) {
    const [part] = words[1]?.[0] ?? [];
    if (part?.kind === "text") context.shell.set(`function ${part.value.toLowerCase()}`, []);
  }
  for (const word of words) valuesOf(word, context);
  if (/^(?:exit|return)$/i.test(name) && !/^[1-9]/.test(bareText(words[1]) ?? "")) {
    context.shell.mayHaveLeft.add("shell");
  }
  return UNRESOLVED;
}

/** `foreach ($name in LIST) { … }` */
function walkForeach(command: Command, context: Context): string {
  const parts = command.words.flat(2);
  const [header] = parts.flatMap((part) => (part.kind === "group" ? part.body : []));
  const [source, ...later] = header?.commands ?? [];
  const [variable] = source?.words[0]?.[0] ?? [];
  if (!header || !source || variable?.kind !== "variable") return walkKeyword("foreach", command, context);
  const list = { ...header, commands: [{ ...source, words: source.words.slice(2) }, ...later] };
  const values = linesOf(walkStatements([list], derive(context, { ...UNPROVEN, stdout: "lost" })));
  const isAffordable =
    values.length <= MAX_TURNS && context.analysis.affords((values.length - 1) * command.text.length);
  const body: Word = [parts.filter((part) => part.kind === "block")];
  for (const value of isAffordable ? values : [UNRESOLVED]) {
    context.shell.set(variableKey(variable.name), [value]);
    valuesOf(body, context);
  }
  return UNRESOLVED;
}
