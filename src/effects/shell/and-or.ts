// Walks `a && b || c`, and works out which of its commands the call's success proves.
import type { AndOr, PipelineNode } from "unbash";
import { UNRESOLVED } from "../unresolved.ts";
import { type Context, derive, isProven } from "./context.ts";
import { walkBranches } from "./control.ts";
import { endingOf } from "./endings.ts";
import { walkNode } from "./walk.ts";

/** For each command of `a && b || c`, whether the call's success proves that the list had succeeded up to there. */
function provenPrefixes(node: AndOr, context: Context): boolean[] {
  const proven = node.commands.map(() => context.mustSucceed);
  const failureEndsCall = context.mustNotAbort && node.operators.indexOf("||") === node.operators.length - 1;
  for (let index = node.commands.length - 1; index > 0; index--) {
    const isNeeded = proven[index] === true;
    const right = node.commands[index];
    const ending = right && node.operators[index - 1] === "||" ? endingOf(right) : undefined;
    if (node.operators[index - 1] === "&&") proven[index - 1] = isNeeded;
    else if (ending === "aborts") proven[index - 1] = isNeeded || failureEndsCall;
    else proven[index - 1] = ending === "fails" && (isNeeded || (right === node.commands.at(-1) && isProven(context)));
  }
  return proven;
}

export function walkAndOr(node: AndOr, outer: Context): string {
  const { shell } = outer;
  const { errexit, pipefail } = shell;
  const proven = provenPrefixes(node, outer);
  // `mkdir a && cd a` is taken to succeed, but what follows a test is as likely not to happen.
  const isConditional = isTest(node.commands[0]) && !proven.at(-1);
  const isStatusOverridable = outer.isStatusOverridable || node.operators.includes("||");
  const context = derive(outer, { isStatusOverridable, shell: isConditional ? shell.copy() : shell });
  if (isConditional) for (const left of shell.mayHaveLeft) context.shell.mayHaveLeft.add(left);
  let output = "";
  for (const [index, command] of node.commands.entries()) {
    const ignoresErrexit = context.ignoresErrexit || index < node.commands.length - 1;
    const mustSucceed = proven[index] === true;
    const mustNotAbort = context.mustNotAbort && (index === 0 || mustSucceed);
    if (node.operators[index - 1] === "||") walkFallback(command, derive(context, { ignoresErrexit }));
    else output += walkNode(command, derive(context, { mustSucceed, mustNotAbort, ignoresErrexit }));
  }
  if (isConditional) shell.join([context.shell, shell.copy()]);
  // An option that was switched on within the list may never have been.
  shell.errexit &&= errexit;
  shell.pipefail &&= pipefail;
  return isConditional ? UNRESOLVED : output;
}

function isTest(node: PipelineNode | undefined): boolean {
  return node?.type === "TestCommand" || (node?.type === "Command" && /^(?:\[|test|grep)$/.test(node.name?.text ?? ""));
}

function walkFallback(node: PipelineNode, context: Context): void {
  const ending = endingOf(node);
  const walk = (branch: Context) => {
    walkNode(node, branch);
    // A bare `exit` here passes on the failure before it.
    if (ending === "aborts" && node.type === "Command") branch.shell.mayHaveLeft.clear();
  };
  walkBranches([{ walk, ending }], context);
}
