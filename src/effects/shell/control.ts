// Walks conditionals and loops. Every branch counts, unless a script's own arguments rule it out.
import type { ArithmeticFor, Case, CompoundList, For, If, Select, While } from "unbash";
import { isResolved, UNRESOLVED } from "../unresolved.ts";
import { truthOf } from "./conditions.ts";
import { type Context, derive, UNPROVEN } from "./context.ts";
import { type Ending, endingOf } from "./endings.ts";
import { expandPattern, expandText, expandWords, walkSubstitutions } from "./expand.ts";
import { matchesGlob } from "./globs.ts";
import { walkList } from "./walk.ts";

/** What a turn of a loop costs beyond its text, so that short bodies cannot multiply without end. */
const TURN_COST = 64;

interface Branch {
  walk(context: Context): unknown;
  ending: Ending;
}

/** Walks branches of which at most one runs, or exactly one when they are exhaustive. */
export function walkBranches(branches: Branch[], context: Context, isExhaustive = false): string {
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
