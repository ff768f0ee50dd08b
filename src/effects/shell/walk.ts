// Walks shell syntax in the order in which it runs. Each function returns what its node prints, as far as known.
import { type AndOr, type ParsedScript, type Pipeline, type PipelineNode, parse, type Statement } from "unbash";
import { MAX_DEPTH, type Pipe } from "../analysis.ts";
import { UNRESOLVED } from "../unresolved.ts";
import { walkCommand } from "./command.ts";
import { beginStep, type Context, derive, giveUp, inSubshell, isProven, UNPROVEN } from "./context.ts";
import { walkAndOr, walkCase, walkFor, walkIf, walkLoop } from "./control.ts";
import { passesStatusOn } from "./endings.ts";
import { walkSubstitutions } from "./expand.ts";
import { applyRedirects, reportRedirects } from "./redirects.ts";

/** The parser searches afresh for the end of each, which takes half a minute for a megabyte of them. */
const MAX_UNCLOSED = 4096;

/** Walks code that is the whole life of its shell. */
export function walkProcess(code: string, context: Context): string {
  return withTraps(context, () => walkCode(code, context));
}

/** Walks code in a shell that goes on afterwards, as `eval` does. */
export function walkCode(code: string, context: Context): string {
  const source = code.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  if (source.length > MAX_UNCLOSED && unclosedSubstitutions(source) > MAX_UNCLOSED) return giveUp(source, context);
  return walkScript(parse(source), derive(context, { source }));
}

function unclosedSubstitutions(source: string): number {
  let open = 0;
  for (const [bracket] of source.matchAll(/[$<>]\(|\)/g)) open = bracket === ")" ? Math.max(open - 1, 0) : open + 1;
  return open;
}

export function walkScript(script: ParsedScript, outer: Context): string {
  const context = script.source === undefined ? outer : derive(outer, { source: script.source });
  if (!script.errors?.length) return walkList(script.commands, context);
  // The shell may be zsh, or may run the lines before the error, so what could be parsed still counts.
  walkList(script.commands, derive(context, UNPROVEN));
  return giveUp(context.source.slice(script.pos, script.end), context);
}

export function withTraps(context: Context, walk: () => string): string {
  const start = context.analysis.stepCount;
  const output = walk();
  let mayReplaceStatus = false;
  for (const trap of context.shell.traps.splice(0)) {
    const handler = inSubshell(derive(context, { depth: context.depth + 1 }), false);
    if (context.analysis.affords(trap.length, "code")) walkProcess(trap, handler);
    else giveUp(trap, handler);
    mayReplaceStatus ||= handler.shell.mayHaveLeft.has("shell");
  }
  if (mayReplaceStatus) for (const step of context.analysis.stepsFrom(start)) step.flow.provenBySuccess = false;
  return output;
}

export function walkList(statements: readonly Statement[], outer: Context): string {
  let context = outer;
  let output = "";
  for (const [index, statement] of statements.entries()) {
    const { command, background } = statement;
    const next = statements[index + 1];
    const mustSucceed = next ? context.mustNotAbort && passesStatusOn(next) : context.mustSucceed;
    if (background) walkNode(command, derive(inSubshell(context, false), { isBackground: true }));
    else if (command.type === "Command" && command.name?.text === "exec" && command.args.length === 0) {
      context = redirected(command, context);
    } else output += walkNode(command, derive(context, { mustSucceed }));
  }
  return output;
}

export function walkNode(node: PipelineNode | AndOr, outer: Context): string {
  if (outer.depth >= MAX_DEPTH) return giveUp(outer.source.slice(node.pos, node.end), outer);
  if (node.type === "Command") return walkCommand(node, outer);
  const context = derive(outer, { depth: outer.depth + 1 });
  switch (node.type) {
    case "AndOr":
      return walkAndOr(node, context);
    case "Pipeline":
      return walkPipeline(node, context);
    case "BraceGroup":
      return walkList(node.body.commands, context);
    case "Subshell": {
      const inner = inSubshell(context);
      return withTraps(inner, () => walkList(node.body.commands, inner));
    }
    case "Redirected":
      return walkRedirected(node, context);
    case "If":
      return walkIf(node, context);
    case "Case":
      return walkCase(node, context);
    case "For":
      return walkFor(node, context);
    case "While":
    case "Select":
    case "ArithmeticFor":
      return walkLoop(node, context);
    case "Function":
      context.shell.defineFunction(node.name.value, { node, source: context.source });
      return "";
    case "Coproc":
      walkBody(node.body, derive(inSubshell(context, false), { isBackground: true, stdout: "lost" }));
      return "";
    case "TestCommand":
    case "ArithmeticCommand":
      walkSubstitutions(node, context);
      beginStep(context.source.slice(node.pos, node.end), [], context).reads();
      return "";
  }
}

export function walkBody(body: PipelineNode | { type: "CompoundList"; commands: readonly Statement[] }, at: Context) {
  return body.type === "CompoundList" ? walkList(body.commands, at) : walkNode(body, at);
}

type WithRedirects = Extract<PipelineNode, { type: "Redirected" | "Command" }>;

/** Applies redirects that belong to no one command, and reports them as a step of their own. */
function redirected(node: WithRedirects, context: Context): Context {
  const redirects = applyRedirects(node.redirects, context);
  const text = context.source.slice(node.redirects[0]?.pos ?? node.pos, node.end);
  if (redirects.files.length > 0)
    reportRedirects(redirects, beginStep(text, [], derive(context, { upstream: undefined })));
  return redirects.context;
}

function walkRedirected(node: WithRedirects & { type: "Redirected" }, context: Context): string {
  const inner = redirected(node, context);
  const output = walkNode(node.command, inner);
  return inner.stdout === context.stdout ? output : "";
}

function walkPipeline(node: Pipeline, outer: Context): string {
  const isNegated = node.prefixes.filter((prefix) => prefix.type === "Negation").length % 2 === 1;
  const context = isNegated
    ? derive(outer, { mustSucceed: false, ignoresErrexit: true, isStatusOverridable: true })
    : outer;
  const [only] = node.commands;
  if (only && node.commands.length === 1) return walkNode(only, context);

  const pipes = node.operators.map((): Pipe => ({ readers: [], next: context.downstream }));
  for (const [index, pipe] of pipes.entries()) pipe.next = pipes[index + 1] ?? pipe.next;
  let stdin = context.stdin;
  for (const [index, command] of node.commands.entries()) {
    const downstream = pipes[index];
    const stage = inSubshell(context, isProven(context) && (!downstream || context.shell.pipefail));
    const stderr = node.operators[index] === "|&" ? "piped" : context.stderr;
    const streams = downstream && ({ stdout: "piped", stderr, downstream } as const);
    stdin = walkNode(command, derive(stage, { ...streams, stdin, upstream: pipes[index - 1] ?? context.upstream }));
  }
  return stdin ?? UNRESOLVED;
}
