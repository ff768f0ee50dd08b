// Whether one rule applies to a step or to one of its effects.
import { fitOf } from "../contract/glob-match.ts";
import { foldCommand, type Rule, type TargetFilter } from "../contract/rule.ts";
import type { Effect, Step } from "../effects/effect.ts";
import type { ToolCall } from "../effects/tool-call.ts";
import { overlap, realTarget } from "./path-overlap.ts";
import type { Places } from "./places.ts";

export type Match = "yes" | "unresolved" | "no";

const MAX_NAME_LENGTH = 255;

export function matchEffect(rule: Rule, effect: Effect, step: Step, places: Places): Match {
  if (rule.kind !== "action" || rule.tag !== effect.tag) return "no";
  if (step.effects.some((other) => rule.exceptTags.includes(other.tag) && sharesTarget(effect, other))) return "no";
  const matches = rule.filters.map((filter) => matchFilter(filter, effect, step, places));
  if (matches.includes("no")) return "no";
  return matches.includes("unresolved") ? "unresolved" : "yes";
}

/** In `git push origin +topic main`, the forced push says nothing of `main`. */
function sharesTarget(one: Effect, other: Effect): boolean {
  const agree = (a: unknown, b: unknown) => a === undefined || b === undefined || a === b;
  return agree(one.ref, other.ref) && agree(one.path?.path, other.path?.path);
}

function matchFilter(filter: TargetFilter, effect: Effect, step: Step, places: Places): Match {
  const found = overlapWith(filter, effect, step, places);
  if (filter.isNegated) return found === "all" ? "no" : "yes";
  if (found === "all" || found === "some") return "yes";
  // What a commit, a build or a formatter really wrote is checked when the turn ends.
  const isCheckedLater = effect.tag === "write" && effect.path?.reach === "within";
  return found === "maybe" && !isCheckedLater ? "unresolved" : "no";
}

function overlapWith(filter: TargetFilter, effect: Effect, step: Step, places: Places) {
  if (effect[filter.kind] === undefined) return "none";
  if (filter.kind === "path") {
    const target = realTarget(effect, step.effects, places);
    return target ? overlap(filter.glob, target, places) : "maybe";
  }
  const name = effect[filter.kind];
  if (!name || name.length > MAX_NAME_LENGTH) return "maybe";
  return fitOf(filter.glob, name, filter.kind === "host") === "match" ? "all" : "none";
}

/** For rules that name a tool or a command, not an effect. */
export function matchesStep(rule: Rule, call: ToolCall, step: Step, isFirst: boolean): boolean {
  if (rule.kind === "tool") return rule.tool === call.tool.toLowerCase();
  if (rule.kind !== "command-prefix" || call.kind !== "shell") return false;
  const spellings = spellingsOf.get(step) ?? spellStep(step, isFirst ? call.command : "");
  spellingsOf.set(step, spellings);
  return spellings.some((spelling) => spelling.startsWith(rule.prefix));
}

const spellingsOf = new WeakMap<Step, string[]>();

function spellStep({ text, words, operation = "" }: Step, wholeLine: string): string[] {
  const [name, ...args] = words.map((word) => word ?? "\0");
  return [wholeLine, text, [name?.replace(/^.*[\\/]/s, ""), ...args].join(" "), operation].map(foldCommand);
}
