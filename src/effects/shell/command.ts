// Walks one simple command: its assignments, words and redirects, then the function or program that it names.

import type { Assignment, Command, CommandArgument } from "unbash";
import { ignoringCase } from "../../formats/patterns.ts";
import { isSecretVariable, secretVariable } from "../credentials.ts";
import { launch } from "../table/interpret.ts";
import { Invocation } from "../table/invocation.ts";
import { originsOf, UNRESOLVED, valueFrom } from "../unresolved.ts";
import { addStep, type Context, derive, isProven } from "./context.ts";
import { expandText, expandWord, expandWords } from "./expand.ts";
import { quoteWords } from "./quoting.ts";
import { applyRedirects, reportRedirects } from "./redirects.ts";
import type { ShellFunction } from "./state.ts";
import { walkBody } from "./walk.ts";

const CALL_COST = 64;
const PROGRAM_VARIABLE = ignoringCase.inOrder(
  /^"?\$\{?/,
  /(shell|bash|sudo|python|py|pip|uv|node|npm|npx|pnpm|yarn|git|go|cargo|make|rm|docker|kubectl)/,
  /3?(?:_BIN|_CMD|_EXE)?\}?"?$/,
);
const SECRET_NAME = /key|token|secret|pass|pwd|credential|auth/i;

export function walkCommand(node: Command, outer: Context): string {
  const words = wordsOf(node, outer);
  const redirects = applyRedirects(node.redirects, outer);
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  if (words.length === 0) {
    for (const item of assignments) assign(item, outer, item === assignments.at(-1) && isProven(outer));
    if (node.redirects.length === 0) return "";
  }

  const { context } = redirects;
  const run = new Invocation(addStep(outer.source.slice(node.pos, node.end), words, context), context);
  for (const { name, value } of words.length > 0 ? assignments : []) {
    if (value.type === "Word") run.env.set(name, expandText(value, outer));
  }
  // The shell prints its trace before it applies the command's own redirects.
  if (outer.shell.xtrace && outer.stderr !== "lost") {
    for (const secret of originsOf([...words, ...run.env.values()].join(" "), "secret")) run.add(secret);
  }
  // `$(<file)` gives the file's text.
  if (words.length === 0) run.prints(valueFrom(context.stdout === "lost" ? originsOf(context.stdin, "secret") : []));
  else if (words[0] === UNRESOLVED) runsVariable(run, node.name?.text ?? "", words.slice(1));
  else dispatch(run, words, context);

  // The shell opens these files where it stands, whichever folder the program moves to.
  run.cwd = run.step.cwd;
  reportRedirects(redirects, run, run.output);
  return redirects.divertsStdout ? "" : run.output;
}

/** `$PYTHON -m pip` most likely runs the program that the variable is named for, though that cannot be told. */
function runsVariable(run: Invocation, spelling: string, args: string[]): void {
  const program = PROGRAM_VARIABLE.exec(spelling)?.[1]?.toLowerCase();
  run.unknown();
  if (program) run.runs([program === "shell" ? "sh" : program, ...args], { hidesStatus: true });
}

function dispatch(run: Invocation, words: string[], context: Context): void {
  const [name = "", ...rest] = words;
  const definition = context.shell.functionNamed(name);
  const alias = context.shell.aliasNamed(name);
  if (definition) callFunction(run, definition, words, context);
  else if (alias !== undefined && !context.underWay.includes(`alias ${name}`)) {
    run.runsScript(`${alias} ${quoteWords(rest)}`, { sameShell: true, once: `alias ${name}` });
  } else launch(run, words);
}

function wordsOf({ name, args }: Command, context: Context): string[] {
  if (name === undefined) return [];
  const words = expandWord(name, context);
  // The parser takes `time` for bash's keyword, but only the program of that name has such options.
  if (
    name.text.startsWith("-") &&
    /\btime\s+(?:-p\s+)?$/.test(context.source.slice(Math.max(name.pos - 16, 0), name.pos))
  )
    words.unshift("time");
  for (const argument of args) for (const word of expandArgument(argument, context)) words.push(word);
  return words;
}

/** After `export` and its kin, an assignment is one word. An array is assigned at once, as no word can hold it. */
function expandArgument(argument: CommandArgument, context: Context): string[] {
  if (argument.type === "Word") return expandWord(argument, context);
  if (argument.value.type === "Word" && !argument.append) {
    return [`${argument.name}=${withoutSecret(argument.name, expandText(argument.value, context), context)}`];
  }
  assign(argument, context, false);
  return [];
}

/** Values reach refusals through the commands that use them, so credentials from a file such as `.env` are dropped. */
function withoutSecret(name: string, value: string, context: Context): string {
  if (context.route.length === 0) return value;
  if (SECRET_NAME.test(name)) return isSecretVariable(name) ? secretVariable(name) : UNRESOLVED;
  return value.replace(/^(\w{1,30}:\/\/)[^/@]*@/, `$1${UNRESOLVED}@`);
}

function assign({ name, value, append, index }: Assignment, context: Context, proven: boolean): void {
  const before = append ? (context.shell.get(name) ?? [UNRESOLVED]) : [];
  const isAffordable = context.analysis.affords(before.length);
  const elements =
    value.type === "ArrayValue"
      ? [...(isAffordable ? before : [UNRESOLVED]), ...expandWords(value.elements, context)]
      : [(before[0] ?? "") + expandText(value, context, proven)];
  if (index) expandText(index, context);
  context.shell.set(name, index ? [UNRESOLVED] : elements.map((element) => withoutSecret(name, element, context)));
}

function callFunction(run: Invocation, { node, source }: ShellFunction, words: string[], context: Context): void {
  const key = `function ${node.name.value}`;
  if (context.underWay.includes(key) || !context.analysis.affords(node.end - node.pos + CALL_COST)) {
    run.unknown();
    return;
  }
  const { shell } = context;
  const { positional, shadowed } = shell;
  const { stepCount } = context.analysis;
  const locals = new Map<string, string[]>();
  shell.shadowed = locals;
  shell.positional = [positional?.[0] ?? UNRESOLVED, ...words.slice(1)];
  run.prints(walkBody(node.body, derive(run.innerContext({ sameShell: true, once: key }), { source })));
  if (context.analysis.stepCount === stepCount) run.reads();
  for (const [name, value] of locals) shell.set(name, value);
  shell.shadowed = shadowed;
  shell.positional = positional;
  shell.mayHaveLeft.delete("function");
}
