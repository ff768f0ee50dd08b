// Whether one rule applies to a step or to one of its effects.
import { expandBraces, type PathGlob } from "../contract/glob.ts";
import { fitOf } from "../contract/glob-match.ts";
import { DEFAULT_BRANCH, foldCommand, isServer } from "../contract/grammar.ts";
import type { Filter, FilterKind, Rule } from "../contract/rule.ts";
import { argumentsOf, isCommand, isDoneByHand, onlyShows } from "../effects/command-match.ts";
import type { Effect, Step } from "../effects/effect.ts";
import { matchesText } from "../effects/shell/globs.ts";
import type { ToolCall } from "../effects/tool-call.ts";
import { type Layout, type Overlap, overlap, realTarget } from "./path-overlap.ts";

export type Match = "yes" | "unresolved" | "no";

/** What a rule is held against. A rule about a tool or a command has no effect. */
interface Subject {
  step: Step;
  effect?: Effect;
  places: Layout;
}

/** `moot`: the qualifier has nothing to say here, with or without `!`, so the rule does not apply. */
type Answer = Overlap | "moot";

const MAX_NAME_LENGTH = 255;

export function matchEffect(rule: Rule, effect: Effect, step: Step, places: Layout): Match {
  return rule.kind === "action" && rule.tag === effect.tag ? matchFilters(rule, { step, effect, places }) : "no";
}

/** For rules that name a tool or a command, not an effect. */
export function matchStep(rule: Rule, call: ToolCall, step: Step, isFirst: boolean, places: Layout): Match {
  return isNamedBy(rule, call, step, isFirst) ? matchFilters(rule, { step, places }) : "no";
}

function isNamedBy(rule: Rule, call: ToolCall, step: Step, isFirst: boolean): boolean {
  if (rule.kind === "tool") return isTool(rule.tool, call.tool.toLowerCase());
  if (rule.kind === "command") return rule.commands.some((command) => isCommand(command, step)) && !onlyShows(step);
  if (rule.kind !== "command-prefix" || call.kind !== "shell") return false;
  const spellings = spellingsOf.get(step) ?? spellStep(step, isFirst ? call.command : "");
  spellingsOf.set(step, spellings);
  return spellings.some((spelling) => spelling.startsWith(rule.prefix));
}

/** Codex writes the hyphens in a server's name as underscores. */
function isTool(pattern: string, tool: string): boolean {
  if (pattern === tool) return true;
  const wanted = isServer(pattern) ? `${pattern}__*` : pattern;
  return matchesText(wanted.replaceAll("-", "_"), tool.replaceAll("-", "_"));
}

const spellingsOf = new WeakMap<Step, string[]>();

function spellStep({ text, words, operation = "" }: Step, wholeLine: string): string[] {
  const [name, ...args] = words.map((word) => word ?? "\0");
  return [wholeLine, text, [name?.replace(/^.*[\\/]/s, ""), ...args].join(" "), operation].map(foldCommand);
}

function matchFilters({ filters }: Rule, subject: Subject): Match {
  let match: Match = "yes";
  for (const filter of filters) {
    const found = matchFilter(filter, subject);
    if (found === "no") return found;
    if (found === "unresolved") match = found;
  }
  return match;
}

function matchFilter<Kind extends FilterKind>(filter: Filter<Kind>, subject: Subject): Match {
  const found = ANSWERS[filter.kind](filter, subject);
  if (found === "moot") return "no";
  if (filter.isNegated) {
    if (found === "all") return "no";
    // A target that cannot be told is never excused, but a message that cannot be read may well be in order.
    return found === "maybe" && filter.kind === "arg" ? "unresolved" : "yes";
  }
  if (found === "all" || found === "some") return "yes";
  // What a commit, a build or a formatter really wrote is checked when the turn ends.
  const isCheckedLater = subject.effect?.tag === "write" && subject.effect.path?.reach === "within";
  return found === "maybe" && !isCheckedLater ? "unresolved" : "no";
}

const holds = (isTrue: boolean): Overlap => (isTrue ? "all" : "none");

/** How far each qualifier holds, before any `!`. */
const ANSWERS: { [Kind in FilterKind]: (filter: Filter<Kind>, subject: Subject) => Answer } = {
  path({ value }, { effect, step, places }) {
    const target = effect && realTarget(effect, step.effects, places);
    if (target === undefined) return "none";
    return target ? overlap(value, target, places) : "maybe";
  },
  file({ value }, { effect, step, places }) {
    const target = effect && realTarget(effect, step.effects, places);
    if (target === undefined) return "none";
    if (target === null || target.reach === "within") return "maybe";
    const kind = places.kindOf(target.path);
    // `mkdir -p` neither makes a file nor changes one.
    if (kind === "folder" && target.reach === "file") return "moot";
    if (value === "tracked") return holds(kind !== undefined && places.isGitTracked(target.path));
    return holds((kind === undefined) === (value === "new"));
  },
  host: ({ value }, { effect }) => ofName(effect?.host, (host) => fitOf(value, host, true) === "match"),
  ref({ value }, { effect, step }) {
    const isDefault = (ref: string) => effect?.isDefaultBranch === true || step.branches?.()?.default === ref;
    return ofName(effect?.ref, (ref) => isBranch(value, ref, isDefault));
  },
  package: ({ value }, { effect }) =>
    ofName(effect?.package, (name) => value.some((pattern) => matchesText(pattern, name.toLowerCase()))),
  action: ({ value }, { effect, step }) =>
    holds(step.effects.some((other) => other.tag === value && effect !== undefined && sharesTarget(effect, other))),
  command({ value }, { step }) {
    for (let each: Step | undefined = step; each; each = each.parent) {
      for (const command of value) if (isCommand(command, each)) return "all";
    }
    return "none";
  },
  arg({ text: written, value }, { step }) {
    const options = expandBraces(written).filter((pattern) => pattern.startsWith("-"));
    if (options.some((option) => isCommand(["*", option], step))) return "all";
    const texts = argumentsOf(step).map((text) => text.trim().toLowerCase());
    if (value.some((pattern) => texts.some((text) => matchesText(pattern, text)))) return "all";
    return step.words.includes(null) ? "maybe" : "none";
  },
  in: ({ value }, { step, places }) => ofFolder(value, step.movedTo === undefined ? step.cwd : step.movedTo, places),
  branch({ value }, subject) {
    const branches = branchesOf(subject);
    if (branches === undefined) return "moot";
    // During a rebase no branch is checked out, and a rule about branches must not stop it.
    if (branches.current === null) return branches.default === null ? "maybe" : "moot";
    return ofName(branches.current, (name) => isBranch(value, name, () => name === branches.default));
  },
  worktree({ value }, subject) {
    const isLinked = branchesOf(subject)?.isLinked;
    return isLinked === undefined ? "moot" : holds(isLinked === (value === "linked"));
  },
  by: (_, { step, effect }) => holds(isDoneByHand(step, effect)),
};

function ofName(name: string | null | undefined, matches: (name: string) => boolean): Overlap {
  if (name === undefined) return "none";
  return !name || name.length > MAX_NAME_LENGTH ? "maybe" : holds(matches(name));
}

function ofFolder(glob: PathGlob, folder: string | null, places: Layout): Overlap {
  return folder === null ? "maybe" : overlap(glob, { path: places.realPath(folder), reach: "file" }, places);
}

function isBranch(glob: string, name: string, isDefault: (name: string) => boolean): boolean {
  if (!glob.includes(DEFAULT_BRANCH)) return fitOf(glob, name) === "match";
  return expandBraces(glob).some((each) => (each === DEFAULT_BRANCH ? isDefault(name) : fitOf(each, name) === "match"));
}

/** A file counts in the checkout that holds it, wherever the step runs. */
function branchesOf({ step, effect }: Subject) {
  // A rule against changes on main must leave the way off it open, and a fetch or a pull is no work on it.
  const isUpkeep = effect?.tag === "write" && effect.path?.reach === "within" && step.program === "git";
  if (isUpkeep && !step.effects.some(({ tag }) => tag === "commit")) return undefined;
  return step.branches?.(effect?.path?.path);
}

/** In `git push origin +topic main`, the forced push says nothing of `main`. */
function sharesTarget(one: Effect, other: Effect): boolean {
  const agree = (a: unknown, b: unknown) => a === undefined || b === undefined || a === b;
  return agree(one.ref, other.ref) && agree(one.path?.path, other.path?.path);
}
