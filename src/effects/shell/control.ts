// Walks conditionals, loops and `a && b || c`, and works out which of their commands the call's success proves.
import type {
  AndOr,
  ArithmeticFor,
  Case,
  CompoundList,
  For,
  If,
  PipelineNode,
  Select,
  TestExpression,
  While,
  Word,
} from "unbash";
import { isResolved, UNRESOLVED } from "../unresolved.ts";
import { type Context, derive, isProven, UNPROVEN } from "./context.ts";
import { type Ending, endingOf } from "./endings.ts";
import { expandPattern, expandText, expandWords, walkSubstitutions } from "./expand.ts";
import { matchesGlob } from "./globs.ts";
import { walkList, walkNode } from "./walk.ts";

/** What a turn of a loop costs beyond its text, so that short bodies cannot multiply without end. */
const TURN_COST = 64;

interface Branch {
  walk(context: Context): unknown;
  ending: Ending;
}

/** Walks branches of which at most one runs, or exactly one when they are exhaustive. */
function walkBranches(branches: Branch[], context: Context, isExhaustive = false): string {
  const goingOn = isExhaustive ? [] : [context.shell.copy()];
  const ended = [];
  for (const { walk, ending } of branches) {
    const shell = context.shell.copy();
    walk(derive(context, { ...UNPROVEN, shell }));
    if (ending === "aborts" || ending === "leaves") ended.push(shell);
    else goingOn.push(shell);
  }
  context.shell.join(goingOn, ended);
  return UNRESOLVED;
}

function branchOf(body: CompoundList): Branch {
  return { walk: (context) => walkList(body.commands, context), ending: endingOf(body) };
}

/** A script on disk often serves several purposes, and its arguments choose one. What the agent typed counts whole. */
function mayRuleOut(context: Context): boolean {
  return context.route.length > 0 && !context.isRepeated;
}

export function walkIf(node: If, context: Context): string {
  const branches: Branch[] = [];
  for (const arm of [node, ...node.elif]) {
    const truth = mayRuleOut(context) ? truthOf(arm.clause, context) : undefined;
    if (truth === true && branches.length === 0) return walkList(arm.then.commands, context);
    if (truth === false) continue;
    walkCondition(arm.clause, arm === node ? node : undefined, context);
    branches.push(branchOf(arm.then));
  }
  if (branches.length === 0) return walkList(node.else?.commands ?? [], context);
  if (node.else) branches.push(branchOf(node.else));
  return walkBranches(branches, context, node.else !== undefined);
}

/** `if check; then …; else exit 1; fi` and `if ! check; then exit 1; fi` both prove the check. */
function walkCondition(clause: CompoundList, owner: If | undefined, outer: Context): void {
  const context = derive(outer, { ...UNPROVEN, ignoresErrexit: true });
  const [first] = clause.commands;
  const test = clause.commands.length === 1 && first?.command.type === "Pipeline" ? first.command : undefined;
  const isNegated = test?.prefixes.length === 1 && test.prefixes[0]?.type === "Negation";
  const onFailure = isNegated ? owner?.then : owner?.elif.length === 0 && owner.else;
  const mustSucceed = outer.mustNotAbort && !!onFailure && endingOf(onFailure) === "aborts";
  const statements = first && isNegated ? [{ ...first, command: { ...test, prefixes: [] } }] : clause.commands;
  walkList(statements, derive(context, { mustSucceed }));
}

export function walkCase(node: Case, context: Context): string {
  const subject = expandText(node.word, context);
  const patterns = node.items.map((item) => item.pattern.map((word) => expandPattern(word, context)));
  const fallsThrough = node.items.some((item) => item.terminator === ";&" || item.terminator === ";;&");
  if (mayRuleOut(context) && !fallsThrough && [subject, ...patterns.flat()].every(isResolved)) {
    const chosen = node.items.find((_, index) => patterns[index]?.some((pattern) => matchesGlob(subject, pattern)));
    return walkList(chosen?.body.commands ?? [], context);
  }
  return walkBranches(
    node.items.map((item) => branchOf(item.body)),
    context,
  );
}

export function walkFor(node: For, context: Context): string {
  const { shell, analysis } = context;
  const values = node.wordlist ? expandWords(node.wordlist, context) : (shell.positional?.slice(1) ?? [UNRESOLVED]);
  const isAffordable = analysis.affords((values.length - 1) * (node.end - node.body.pos + TURN_COST));
  const turns = isAffordable && values.length > 0 ? values : [UNRESOLVED];
  const isCertain = turns.every(isResolved);
  let output = "";
  for (const [index, value] of turns.entries()) {
    shell.set(node.name.value, [value]);
    const mustSucceed = context.mustSucceed && index === turns.length - 1;
    const turn = isCertain ? derive(context, { mustSucceed }) : derive(context, { ...UNPROVEN, isRepeated: true });
    output += walkList(node.body.commands, turn);
  }
  shell.mayHaveLeft.delete("loop");
  return output;
}

/** A loop whose turns cannot be counted is walked once. */
export function walkLoop(node: While | Select | ArithmeticFor, context: Context): string {
  const walk = (branch: Context) => {
    const turn = { ...branch, isRepeated: true };
    if (node.type === "While") walkList(node.clause.commands, turn);
    else if (node.type === "Select") {
      expandWords(node.wordlist ?? [], turn);
      turn.shell.set(node.name.value, [UNRESOLVED]);
    } else for (const part of [node.initialize, node.test, node.update]) if (part) walkSubstitutions(part, turn);
    walkList(node.body.commands, turn);
    turn.shell.mayHaveLeft.delete("loop");
  };
  return walkBranches([{ walk, ending: undefined }], context);
}

function wordsOf(test: TestExpression): (Word | string)[] {
  if (test.type === "TestUnary") return [test.operator, test.operand];
  return test.type === "TestBinary" ? [test.left, test.operator, test.right] : [];
}

function comparedWords(clause: CompoundList): (Word | string)[] {
  const node = clause.commands.length === 1 ? clause.commands[0]?.command : undefined;
  if (node?.type === "TestCommand") return wordsOf(node.expression);
  if (node?.type !== "Command" || !["[", "test"].includes(node.name?.text ?? "")) return [];
  return node.args.filter((word): word is Word => word.type === "Word" && word.text !== "]");
}

/** `undefined` unless the answer is certain. */
function truthOf(clause: CompoundList, context: Context): boolean | undefined {
  const words = comparedWords(clause);
  // A default stands in for a variable of the environment, which may well be set.
  const isPlain = (word: Word | string) => typeof word === "string" || !/[(`*?[]|\$\{\D\w*:?[-=]/.test(word.text);
  if (!words.every(isPlain)) return undefined;
  const values = words.map((word) => (typeof word === "string" ? word : expandText(word, context)));
  if (!values.every(isResolved)) return undefined;
  const [first, second, third] = values;
  if (values.length === 2 && (first === "-z" || first === "-n")) return (second === "") === (first === "-z");
  if (values.length === 3 && ["=", "==", "!="].includes(second ?? "")) return (first === third) !== (second === "!=");
  return undefined;
}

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
