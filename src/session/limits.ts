// The session's own layer of policy: what the user ruled out in their messages, and what the agent has added to that.
import { lineFault } from "../contract/bind.ts";
import { type Contract, FIELDS, type Line, type ListName } from "../contract/contract.ts";
import { listFor } from "../contract/edit.ts";
import { parsePathGlob } from "../contract/glob.ts";
import type { Layer } from "../contract/policy.ts";
import { parseRequirement } from "../contract/requirement.ts";
import { parseScopeEntry, parseUnaskedRule } from "../contract/rule.ts";
import type { Step } from "../effects/effect.ts";
import type { Mode } from "../engine/decision.ts";
import { overlap, realTarget } from "../engine/path-overlap.ts";
import type { Places } from "../engine/places.ts";
import type { Finding } from "../engine/ruling.ts";
import { excerpt } from "../formats/printable.ts";
import { sha256 } from "../formats/sha256.ts";
import { UserError } from "../formats/user-error.ts";
import { signed } from "./notices.ts";
import type { Conclusion } from "./outcome.ts";
import { describeLimit, rulesOf } from "./requests/limits.ts";
import type { Limit } from "./requests/request.ts";
import { type HeardLimits, type Word, wordOf } from "./word.ts";
import type { Context } from "./world.ts";

const MAX_TIGHTENINGS = 20;

/**
 * Explicit lines are enforced, and limits in prose follow the mode in force. Each source is a layer of its own, so
 * that a later `include` narrows an earlier one and never widens it.
 */
export function sessionLayers(context: Context, agent: string | undefined, modeInForce: Mode): Layer[] {
  const { forbid, only, limits, delegated, tightened = [] } = wordOf(context);
  const inProse = [...limits, ...(delegated[agent ?? ""] ?? [])].flatMap(rulesOf);
  const explicit = [[...linesIn("forbidden", forbid), ...linesIn("include", only)], ...tightened];
  const layers = explicit.filter((lines) => lines.length > 0).map((lines) => layerOf(lines, "balanced"));
  if (inProse.length === 0) return layers;
  return [...layers, { ...layerOf(linesIn("requires_user", inProse), modeInForce), isFromProse: true }];
}

function linesIn(list: ListName, texts: string[]): Line[] {
  return texts.map((text) => ({ list, text }));
}

/** Its lines were checked when they were given, so no hook need load the validator. */
function layerOf(lines: Line[], mode: Mode): Layer {
  const of = (wanted: ListName) => lines.flatMap(({ list, text }) => (list === wanted ? text : []));
  const evidence = of("evidence").map((requirement) => {
    return { requirement, acceptable_sources: [parseRequirement(requirement)?.kind ?? "user"] };
  });
  const fields: Contract["fields"] = {
    objective: "Whatever the user asks for.",
    primary_object: "This session",
    delivery_surface: ["This workspace"],
    scope: { include: of("include"), exclude: of("exclude") },
    must_and_must_not: { must: of("must"), must_not: of("must_not") },
    authorization: { allowed: [], requires_user: of("requires_user"), forbidden: of("forbidden") },
    completion_evidence: evidence,
  };
  const hash = sha256(JSON.stringify(fields));
  const contract = {
    fields,
    provider: "task-contract-lite",
    ref: `lite:${hash.slice(0, 20)}`,
    version: 1,
    sha256: hash,
  } as const;
  return { name: "session", file: "", binding: { status: "bound", contract }, mode };
}

/**
 * "Don't edit anything" is about the work:
 * not about test runs, builds, empty folders, git's own files or the host's notes.
 */
export function isBesideTheWork({ effect, step }: Finding, places: Places): boolean {
  const target = effect?.tag === "write" ? realTarget(effect, step.effects, places) : undefined;
  if (!target) return target === null;
  if (step.program === "mkdir" || /\/\.git(?:\/|$)/.test(target.path)) return true;
  // What a build or a formatter really changed is seen when the turn ends.
  if (target.reach === "within") return step.program !== "git" || effect?.path?.path !== places.siteOf(target.path);
  const isNote = places.hostFiles.some((glob) => overlap(parsePathGlob(glob), target, places) === "all");
  return isNote || places.gitIgnored([target.path]).size > 0;
}

/** Ends the limits in prose that have one of these rules: the user's, and those of that subagent alone. */
export function endLimitsInProse(word: Word, rules: string[], agent: string | undefined): void {
  const stands = (limit: Limit) => !rulesOf(limit).some((rule) => rules.includes(rule));
  word.limits = word.limits.filter(stands);
  const delegated = word.delegated[agent ?? ""];
  if (agent !== undefined && delegated) word.delegated[agent] = delegated.filter(stands);
}

/** One line for the user on what their message has ruled out. */
export function echoLimits(heard: HeardLimits): Conclusion {
  const parts = describeLimits(heard, []);
  return parts === "" ? {} : { toUser: [signed(`holding to ${parts}.`)] };
}

/** One line for the model on all that stands ruled out. */
export function recallLimits(context: Context, agent?: string): string | undefined {
  const word = wordOf(context);
  const limits = [...word.limits, ...(word.delegated[agent ?? ""] ?? [])];
  const parts = describeLimits({ ...word, limits }, word.tightened?.flat() ?? []);
  return parts === "" ? undefined : `Limits for this session: ${parts}.`;
}

function describeLimits(
  { limits, forbid, only }: { limits: Limit[]; forbid: string[]; only: string[] },
  added: Line[],
) {
  const leads: Partial<Record<ListName, string>> = {
    forbidden: "never",
    must_not: "never",
    requires_user: "ask before",
    include: "changes only in",
    exclude: "no changes in",
  };
  const lines = [
    ...linesIn("forbidden", forbid),
    ...linesIn("include", only.length > 0 ? [only.join(", ")] : []),
    ...added,
  ];
  const parts = [...limits.map(describeLimit), ...lines.map(({ list, text }) => `${leads[list] ?? "needs"} ${text}`)];
  return excerpt(parts.join("; "), 1000);
}

/** The lines that `efg rule add --session` is given. Throws a `UserError` for one that is faulty or would loosen. */
export function linesToAdd(texts: string[], options: { list?: string; ask?: unknown }): Line[] {
  return texts.map((text) => {
    const list = listFor(text, options);
    if (list === "allowed" || !(list in FIELDS)) throw new UserError("a session's layer can only be tightened.");
    const parsers = {
      include: parseScopeEntry,
      exclude: parseScopeEntry,
      evidence: parseRequirement,
      requires_user: undefined,
    };
    const fault = lineFault(text, list in parsers ? parsers[list as keyof typeof parsers] : parseUnaskedRule);
    if (fault !== undefined) throw new UserError(fault);
    return { list, text: text.trim() };
  });
}

export function tighten(context: Context, lines: Line[]): Conclusion {
  const word = wordOf(context);
  const { tightened = [] } = word;
  // The command and the hook that follows it may both get here.
  if (tightened.some((earlier) => JSON.stringify(earlier) === JSON.stringify(lines))) return {};
  if (tightened.length === MAX_TIGHTENINGS)
    throw new UserError(`a session takes at most ${MAX_TIGHTENINGS} additions.`);
  word.tightened = [...tightened, lines];
  return {};
}

/** The hook records what the agent adds, because the agent's shell may not write to the state folder. */
export function takeTightenings(context: Context, steps: Step[]): Conclusion {
  const added = steps.flatMap(({ efg }) => {
    try {
      const lines = linesToAdd(efg?.operands.slice(2) ?? [], { ...efg?.options, ask: efg && "ask" in efg.options });
      tighten(context, lines);
      return lines;
    } catch (error) {
      // The command has already told the agent what is wrong.
      if (error instanceof UserError) return [];
      throw error;
    }
  });
  const parts = describeLimits({ limits: [], forbid: [], only: [] }, added);
  return parts === "" ? {} : { toUser: [signed(`the agent set limits for this session: ${parts}.`)] };
}

/** Gives the number of explicit lines that were removed: those named, or with no name all. */
export function liftLimits(context: Context, names: string[]): number {
  const word = wordOf(context);
  const count = () => word.forbid.length + word.only.length + (word.tightened?.flat().length ?? 0);
  const before = count();
  const stays = (text: string) => names.length > 0 && !names.some((name) => text.includes(name));
  word.forbid = word.forbid.filter(stays);
  word.only = word.only.filter(stays);
  word.tightened = word.tightened
    ?.map((lines) => lines.filter(({ text }) => stays(text)))
    .filter((lines) => lines.length > 0);
  return before - count();
}
