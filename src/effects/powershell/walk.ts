// Walks PowerShell statements in the order in which they run. Output is text, with one value to a line.

import { ignoringCase } from "../../formats/patterns.ts";
import { hostOf, isLoopback } from "../addresses.ts";
import { MAX_DEPTH, type Pipe } from "../analysis.ts";
import { isSecretVariable, secretsIn, secretVariable } from "../credentials.ts";
import { unseenDisk } from "../overlay.ts";
import { textAt } from "../programs/network.ts";
import type { Report } from "../report.ts";
import { addStep, beginStep, type Context, derive, giveUp, UNPROVEN } from "../shell/context.ts";
import { lookUp } from "../shell/expand.ts";
import { launch } from "../table/interpret.ts";
import { Invocation } from "../table/invocation.ts";
import { isResolved, originsOf, UNRESOLVED, valueFrom } from "../unresolved.ts";
import { runCmdlet } from "./cmdlets.ts";
import { type Command, type Part, parsePowerShell, type Statement, type Word } from "./parse.ts";

export function walkPowerShell(code: string, outer: Context): string {
  const parsed = parsePowerShell(code.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"));
  // PowerShell takes a backslash for a separator on every platform.
  const context: Context = derive(outer, { disk: { ...outer.disk, platform: "windows" } });
  if (parsed?.isWhole) return walkStatements(parsed.statements, context);
  walkStatements(parsed?.statements ?? [], derive(context, UNPROVEN));
  return giveUp(code, context);
}

function walkStatements(statements: Statement[], outer: Context): string {
  if (outer.depth >= MAX_DEPTH) return giveUp(statements[0]?.commands[0]?.text ?? "", outer);
  // Only the `&&` chain that ends the code decides its exit status.
  const chainStart =
    statements.findLastIndex(({ joiner }, index) => joiner !== "&&" && index < statements.length - 1) + 1;
  let output = "";
  for (const [index, statement] of statements.entries()) {
    const isBackground = outer.isBackground || statement.joiner === "&";
    const isLast = index >= chainStart && statements[index - 1]?.joiner !== "||";
    const mustSucceed = outer.mustSucceed && isLast && !isBackground && statement.assigns === undefined;
    const context = derive(outer, { depth: outer.depth + 1, isBackground, mustSucceed, mustNotAbort: false });
    if (statement.key !== undefined) output += `-${statement.key}:${walkPipeline(statement, context).trimEnd()}\n`;
    else if (statement.assigns === undefined) output += walkPipeline(statement, context);
    else {
      const values = linesOf(walkPipeline(statement, derive(context, { stdout: "lost" })));
      for (const name of statement.assigns) outer.shell.set(variableKey(name), values);
    }
  }
  return output;
}

function walkPipeline({ commands }: Statement, context: Context): string {
  let stdin = context.stdin;
  let upstream: Pipe | undefined;
  for (const [index, command] of commands.entries()) {
    const isLast = index === commands.length - 1;
    const pipe: Pipe | undefined = isLast ? undefined : { readers: [], next: context.downstream };
    if (upstream && pipe) upstream.next = pipe;
    const piped = pipe && ({ mustSucceed: false, stdout: "piped", downstream: pipe } as const);
    stdin = walkCommand(command, derive(context, { ...piped, stdin, upstream }));
    upstream = pipe;
  }
  return stdin ?? UNRESOLVED;
}

const KEYWORD = ignoringCase.exactly(
  "if|elseif|else|for|while|do|until|switch|default|try|catch|finally|trap",
  "param|begin|process|end|function|filter|throw|return|exit|break|continue",
);
const STARTS_EXPRESSION = /^(?:[[!-]|\d+(?:\.\.?\d*)?$)/;
const MAX_TURNS = 16;

function walkCommand(command: Command, outer: Context): string {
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
  const showsSecret = context.stdout === "shown" && originsOf(output, "secret").length > 0;
  if (output !== undefined && command.redirects.length === 0 && !showsSecret) return output;

  const run = new Invocation(addStep(command.text, isExpression ? [] : words.flat(), context), context);
  if (output !== undefined) run.prints(output);
  else runWords(run, words);
  run.cwd = run.step.cwd;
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
  if (words.length > 0 && isSum) return `${words.filter((_, index) => index % 2 === 0).join("")}\n`;
  const operator = words[1]?.[0] ?? "";
  if (/^-(?:split|replace)$/i.test(operator)) return valueFrom(originsOf(words[0]?.join(), "kill"));
  return /^-join$/i.test(operator) ? valueFrom(originsOf(words[0]?.join(), "secret")) : UNRESOLVED;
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

const CONSTANTS: Record<string, string> = { NULL: "/dev/null", TRUE: "true", FALSE: "false" };

/** Members of a file that still name it. */
const SAME_PATH = /^\.(?:FullName|Path|PSPath|ProviderPath)$/i;

function variableKey(name: string): string {
  return name
    .toUpperCase()
    .replace(/^(?:ENV|SCRIPT|GLOBAL):/, "")
    .replace(/^PSITEM$/, "_");
}

function linesOf(output: string): string[] {
  return output.replace(/\r?\n$/, "").split("\n");
}

function bareText(word: Word | undefined): string | undefined {
  const parts = word?.length === 1 ? word[0] : undefined;
  const texts = parts?.map((part) => (part.kind === "text" && !part.isQuoted ? part.value : undefined));
  return texts?.every((text) => text !== undefined) ? texts.join("") : undefined;
}

/** One value for each item of the word, or for each element of an item that is a list. */
function valuesOf(word: Word, context: Context): string[] {
  return word.flatMap((parts) => valuesOfItem(parts, context));
}

function valuesOfItem(parts: Part[], context: Context): string[] {
  let values: string[] | undefined;
  for (let at = 0; at < parts.length; at++) {
    const [part, next] = [parts[at], parts[at + 1]];
    const member =
      part?.kind === "text" && !part.isQuoted && /^\.\w|^\[.*\]::\w/.test(part.value) ? part.value : undefined;
    if (member !== undefined && next?.kind === "group" && (at > 0 || member.startsWith("["))) {
      values = reportMethod(member, values?.[0] ?? UNRESOLVED, valuesOfPart(next, context), context);
      at++;
    } else if (member !== undefined && at > 0 && parts[at - 1]?.kind !== "text") {
      const secrets = /^\.(?:Value|Line)$/i.test(member) ? originsOf(values?.join(), "secret") : [];
      if (!SAME_PATH.test(member)) values = [valueFrom([...secrets, ...originsOf(values?.[0], "kill")])];
    } else if (part) {
      const more = valuesOfPart(part, context);
      values = values === undefined ? more : [values.join(" ") + more.join(" ")];
    }
  }
  return values ?? [];
}

function valuesOfPart(part: Part, context: Context): string[] {
  if (part.kind === "text") {
    return [part.isQuoted ? part.value : part.value.replace(/^~(?=[\\/]|$)/, () => context.disk.home)];
  }
  if (part.kind === "variable") {
    const key = variableKey(part.name);
    return Object.hasOwn(CONSTANTS, key) ? [CONSTANTS[key] ?? ""] : (lookUp(key, context) ?? [UNRESOLVED]);
  }
  const inner = derive(context, { ...UNPROVEN, upstream: undefined });
  if (part.kind === "group") return linesOf(walkStatements(part.body, derive(inner, { stdout: "lost" })));
  // A block may run for each item that is piped in, once, or never.
  const shell = context.shell.copy();
  if (context.stdin !== undefined) shell.set("_", linesOf(context.stdin));
  walkStatements(part.body, derive(inner, { shell, stdin: undefined }));
  context.shell.join([shell, context.shell.copy()]);
  return [UNRESOLVED];
}

type MethodEffect = (report: Report, args: string[], receiver: string) => void;

const deletes = (report: Report, path = UNRESOLVED, isRecursive?: string) =>
  isRecursive === "true" ? report.destroys(path) : report.deletes(path);

const writes = (report: Report, ...paths: (string | undefined)[]) => {
  for (const path of paths) report.writes(path ?? UNRESOLVED);
};

const kills: MethodEffect = (report, _, processes) => {
  report.unknown();
  for (const effect of originsOf(processes, "kill")) report.add(effect);
};

/** A PATH that is stored for good is lost, unless the new one is made from it. */
const setsVariable: MethodEffect = (report, [name = "", value = "", scope = "process"]) => {
  if (/process/i.test(scope)) report.reads();
  else writes(report, undefined);
  if (/^path$/i.test(name) && !/process/i.test(scope) && isResolved(value))
    report.add({ tag: "destructive", resource: "PATH" });
};

const METHODS: [RegExp, MethodEffect][] = [
  [/\.(?:File|Directory)\]::Delete$/i, (report, [path, isRecursive]) => deletes(report, path, isRecursive)],
  [/\.(?:File|Directory)\]::(?:Write|Append|Create|OpenWrite)/i, (report, [path]) => writes(report, path)],
  [/\.(?:File|Directory)\]::(?:Move|Replace)$/i, (report, [from, to]) => writes(report, from, to)],
  [/\.File\]::Copy$/i, (report, [, to]) => writes(report, to)],
  [/\.(?:File|Directory)\]::(?:Read|Exists|Get|Enumerate|OpenRead)/i, (report, [path]) => report.reads(path)],
  [/\.Delete$/i, (report, [isRecursive], path) => deletes(report, path, isRecursive)],
  [/\.(?:Kill|Terminate|CloseMainWindow)$/i, kills],
  [/\.Download/i, (report, [url]) => report.contacts({ host: hostOf(url) })],
  [/\.DownloadFile$/i, (report, [, path]) => writes(report, path)],
  [/Environment\]::SetEnvironmentVariable$/i, setsVariable],
  [/\.Upload/i, (report, [url]) => report.changesRemote({ host: hostOf(url) })],
];

/** Methods that only compute a value. */
const PLAIN = ignoringCase.anyOf(
  /^\[(?:System\.)?(?:Math|String|Regex|Convert|DateTime|Guid|Console|IO\.Path|Text\.[\w.]+)\]/,
  /\.(?:To|Trim|Get|Is|Pad|Split|Join|Replace|Substring|Contains|StartsWith|EndsWith|IndexOf|Equals|Add)\w*$/,
);

const KEEPS_TEXT = /(?:\.|::)(?:To(?:Base64)?String|GetString|Trim\w*|Split|Join)$/i;

/** `member` is `[Type]::Name` or `.Name`. Gives the method's result. */
function reportMethod(member: string, receiver: string, args: string[], context: Context): string[] {
  const effects = METHODS.filter(([pattern]) => pattern.test(member));
  if (/Path\]::GetTempPath$/i.test(member)) return [context.disk.temp];
  if (/Path\]::Combine$/i.test(member)) return [args.join("/")];
  if (/::GetEnvironmentVariable$/i.test(member) && isSecretVariable(args[0] ?? ""))
    return [secretVariable(args[0] ?? "")];
  if (effects.length === 0 && PLAIN.test(member)) {
    const given = [receiver, ...args].join();
    return [valueFrom(KEEPS_TEXT.test(member) ? originsOf(given, "secret", "kill") : [])];
  }
  const report = beginStep(`${member}(${args.join(", ")})`, [], context);
  for (const [, does] of effects) does(report, args, receiver);
  if (effects.length === 0) report.unknown();
  if (/::ReadAll/i.test(member)) return [valueFrom(secretsIn(report, args.slice(0, 1)))];
  return [/\.DownloadString$/i.test(member) ? textAt(args[0] ?? "") : UNRESOLVED];
}
