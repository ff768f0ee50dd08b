// Says what each line of a contract does, and finds those that do nothing.
import {
  type Contract,
  citeLine,
  type Line,
  linesOf,
  quoteLine,
  type RuleList,
  type Terms,
  termsOf,
} from "../../contract/contract.ts";
import { PRESETS } from "../../contract/presets.ts";
import { describeRequirement } from "../../contract/requirement.ts";
import { describeRule, parseScopeEntry, type Rule } from "../../contract/rule.ts";
import { adviceOn } from "./advice.ts";
import { gapIn } from "./gaps.ts";
import { callsThatMeet, callsThatMiss, meets } from "./made-up-calls.ts";

export interface ReviewedLine extends Line {
  /** Absent for prose. */
  sentence?: string;
  stops?: string;
  letsThrough?: string;
  /** Set when the line does not do what its writer most likely meant. */
  advice?: string;
  /** What a sound line leaves open. */
  gap?: string;
}

type RuleLine = Terms["rules"][number];

const STRICTNESS: Record<RuleList, number> = { allowed: 0, requires_user: 1, must_not: 2, forbidden: 2 };
const OPENINGS = ["Gives no reminder about", "Asks before", "Blocks"];

const PRESET_QUESTIONS = PRESETS.careful.fields.authorization.requires_user;

/** Trying every rule against every other takes quadratic time. */
const MAX_RULES_WITH_EXAMPLES = 300;

export function reviewContract(contract: Contract): ReviewedLine[] {
  const { rules } = termsOf(contract);
  const limits = rules.filter(({ list }) => list !== "allowed").slice(0, MAX_RULES_WITH_EXAMPLES);
  return [...rules, ...linesOf(contract, ["exclude", "include", "must", "evidence"])].map((line, index) => {
    const rule = index < MAX_RULES_WITH_EXAMPLES ? rules[index] : undefined;
    const tried = rule && rule.rule.kind !== "prose" ? tryRule(rule, limits) : { gap: gapIn(line, []) };
    return { ...line, sentence: sentenceOn(line), ...tried, advice: adviceOn(line, contract) ?? tried.advice };
  });
}

/** Undefined for prose. */
function sentenceOn({ list, text, rule }: Line): string | undefined {
  if (list === "must") return undefined;
  if (list === "evidence") return describeRequirement(text);
  if (list === "include" || list === "exclude") {
    const path = parseScopeEntry(text)?.text;
    return (
      path &&
      (list === "exclude"
        ? `Blocks a change in ${path}.`
        : `Asks before a change outside ${path} and the rest of this list.`)
    );
  }
  return rule && rule.kind !== "prose" ? `${OPENINGS[STRICTNESS[list]]} ${describeRule(rule)}.` : undefined;
}

function tryRule(line: RuleLine, limits: RuleLine[]): Partial<ReviewedLine> {
  const met = callsThatMeet(line.rule);
  const hider = limits.find(
    (other) => other !== line && mayHide(other, line) && met.length > 0 && met.every((call) => meets(other.rule, call)),
  );
  // A preset's question is meant to give way to a stricter rule.
  const advice = hider && !PRESET_QUESTIONS.includes(line.text) ? adviceOnHidden(line, hider) : undefined;
  if (line.list === "allowed") return { advice };
  const free = callsThatMiss(line.rule).find((call) => !limits.some(({ rule }) => meets(rule, call)));
  const tags = met[0]?.steps.flatMap(({ effects }) => effects.map(({ tag }) => tag)) ?? [];
  return { stops: met[0]?.text, letsThrough: free?.text, advice, gap: gapIn(line, tags) };
}

/** Whether `broad`, if it meets the same calls, leaves `narrow` nothing to add. */
function mayHide(broad: RuleLine, narrow: RuleLine): boolean {
  const [outer, inner] = [conditionsOf(broad.rule), conditionsOf(narrow.rule)];
  if (!outer.every((condition) => inner.includes(condition)) || !isAsGeneral(broad.rule, narrow.rule)) return false;
  const gap = STRICTNESS[broad.list] - STRICTNESS[narrow.list];
  if (gap !== 0) return gap > 0;
  // Of two equally strict rules, flag only one whose extra qualifiers achieve nothing, unless it has a `why:`.
  return inner.length > outer.length && narrow.rule.why === undefined;
}

function conditionsOf({ filters, unless }: Rule): string[] {
  return [...filters.map(({ kind, text, isNegated }) => `${isNegated ? "!" : ""}${kind}:${text}`), ...unless];
}

/** A few made-up calls stand for a whole rule only if no other call of it could have other effects. */
function isAsGeneral(broad: Rule, narrow: Rule): boolean {
  if (broad.kind === narrow.kind) return true;
  const isSpecific = narrow.kind === "command" && narrow.commands.every((words) => words.length > 1);
  return isSpecific && broad.kind === "action" && !["read", "write", "unknown"].includes(broad.tag);
}

function adviceOnHidden({ list, rule }: RuleLine, hider: RuleLine): string {
  const named = hider.rule.name === undefined ? quoteLine(hider) : `The rule ${citeLine(hider)}`;
  const cause = `${named} meets all of these calls too, so this changes nothing.`;
  if (list === "allowed") return `${cause} allowed makes no exception: add a qualifier with "!" to that rule.`;
  if (rule.kind === "command" && rule.subject !== hider.rule.subject) {
    return `${cause} Add !command:"${rule.subject}" to that rule.`;
  }
  const isOtherTag = rule.kind === "action" && hider.rule.kind === "action" && rule.tag !== hider.rule.tag;
  return `${cause} ${isOtherTag ? `Add !action:${rule.tag} to that rule.` : "Narrow that rule, or remove it."}`;
}
