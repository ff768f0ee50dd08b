// Judges a call's steps against every layer of the policy.
import { type Contract, type RuleList, type Terms, termsOf } from "../contract/contract.ts";
import { type Layer, type Policy, strictestOf } from "../contract/policy.ts";
import type { Rule } from "../contract/rule.ts";
import { isCommand } from "../effects/command-match.ts";
import { type Effect, isFinerTag, type Step, type Tag } from "../effects/effect.ts";
import type { ToolCall } from "../effects/tool-call.ts";
import { below, realTarget } from "./path-overlap.ts";
import type { Places } from "./places.ts";
import { type Match, matchEffect, matchStep } from "./rule-match.ts";
import type { Finding } from "./ruling.ts";
import { checkScope, withoutIgnoredOutput } from "./scope.ts";
import { checkSelfProtection } from "./self-protection.ts";

export const HIGH_RISK_TAGS: Tag[] = ["delete", "destructive", "install_local", "publish", "external_side_effect"];

const OUTCOMES: Record<Exclude<RuleList, "allowed">, Pick<Finding, "decision" | "reason">> = {
  forbidden: { decision: "block", reason: "explicit_contract_conflict" },
  must_not: { decision: "block", reason: "explicit_contract_conflict" },
  requires_user: { decision: "ask", reason: "explicit_user_authorization_required" },
};
const DOUBT = { decision: "remind", reason: "target_unresolved" } as const;

/** A conflict in the contract makes it invalid, and these take the conflict away. */
const ABORTS = ["merge", "rebase", "cherry-pick", "revert", "am"].map((name) => ["git", name, "--abort"]);

/** Whether the user's word, or a saved copy, lifts the rule behind a finding. The next rule is then tried. */
export type Excuse = (finding: Finding) => boolean;

/** What one layer judges with. */
interface Judging {
  terms: Terms;
  places: Places;
  layer?: Layer;
  isExcused?: Excuse;
}

export function judgeCall(
  call: ToolCall,
  steps: Step[],
  { layers }: Policy,
  placesOf: (layer?: Layer) => Places,
  isExcused?: Excuse,
): Finding[] {
  const keeper = strictestOf(layers.filter(({ binding, isVisited }) => binding.status === "bound" && !isVisited));
  return layers.flatMap((layer) => {
    const { binding, isVisited } = layer;
    const places = placesOf(layer);
    // Of several findings on one path the user is shown the first, and a change to the guard matters most.
    const protects = layer === keeper || (isVisited && binding.status === "bound");
    const findings = protects
      ? steps.flatMap((step) => checkSelfProtection(call, step, placesOf(isVisited ? layer : undefined)))
      : [];
    const all = findings
      .concat(judgeUnder(layer, call, steps, places, isExcused))
      .filter((finding) => !isVisited || isAboutProject(finding, places));
    for (const finding of all) finding.layer = layer;
    return all;
  });
}

/** Whether it is about a file of the project, or else about a command that runs there. */
function isAboutProject({ step, effect }: Finding, places: Places): boolean {
  const target = effect && realTarget(effect, step.effects, places);
  const isOwn = (path: string | null | undefined) =>
    !!path && below(places.root, places.realPath(path), places) !== undefined;
  return isOwn(target?.path) || isOwn(step.movedTo ?? step.cwd);
}

function judgeUnder(layer: Layer, call: ToolCall, steps: Step[], places: Places, isExcused?: Excuse): Finding[] {
  const { binding } = layer;
  if (binding.status === "unbound") return steps.flatMap(remindWithoutContract);
  if (binding.status === "invalid")
    return steps.flatMap((step) => refuseUntilRepaired(call, step, binding.faults, places));
  const judging = { terms: termsOf(binding.contract), places, layer, isExcused };
  const all = steps.flatMap((step, index) => {
    const named = applyRules(judging, { step }, (rule) => matchStep(rule, call, step, index === 0, places));
    const findings = step.effects.flatMap((effect) => judgeEffect(judging, effect, step));
    if (named.finding) {
      // A rule about the tool meets every step, so that approving one for the session lets no other through.
      const rule = named.finding.line?.rule;
      findings.unshift({ ...named.finding, isRepeat: rule?.kind === "tool" && rule.filters.length === 0 && index > 0 });
    }
    return named.isLetThrough ? findings.filter(({ reason }) => reason !== "high_risk_under_prose") : findings;
  });
  return withoutIgnoredOutput(all, places);
}

/**
 * What the contract says about a file that git has seen change.
 * Which call did it is unknown, so only its path counts.
 */
export function judgeChangedFile(
  contract: Contract,
  path: string,
  places: Places,
  tag: "write" | "delete" = "write",
): Finding | undefined {
  const effect: Effect = { tag, path: { path, reach: "file" } };
  const isExcused = ({ line }: Finding) =>
    line?.rule !== undefined && (line.rule.unless.length > 0 || line.rule.filters.some(({ kind }) => kind !== "path"));
  const findings = judgeEffect({ terms: termsOf(contract), places, isExcused }, effect, toolStep(path, [effect]));
  return findings.find(({ decision }) => decision !== "remind");
}

/** A step of which nothing is known but its effects. */
export function toolStep(text: string, effects: Effect[]): Step {
  const flow = { provenBySuccess: false, isBackground: false, stdout: "lost", stderr: "lost" } as const;
  return { text, words: [], cwd: null, route: [], effects, flow: { ...flow, pipedInto: [] } };
}

function judgeEffect(judging: Judging, effect: Effect, step: Step): Finding[] {
  const { terms, places } = judging;
  const ruled = applyRules(judging, { step, effect }, (rule) => matchEffect(rule, effect, step, places));
  const finding = ruled.finding ?? (ruled.isLetThrough ? undefined : remindOfProse(terms, effect, step));
  return [finding, checkScope(terms, effect, step, places)].filter((each) => each !== undefined);
}

/** The first rule that is met decides. `isLetThrough` says that one was met, but allows this or is lifted. */
function applyRules(
  { terms, layer, isExcused }: Judging,
  subject: Pick<Finding, "step" | "effect">,
  match: (rule: Rule) => Match,
): { finding?: Finding; isLetThrough: boolean } {
  let doubt: Finding | undefined;
  let isLetThrough = false;
  for (const line of terms.rules) {
    const found = match(line.rule);
    if (found === "no") continue;
    if (line.list === "allowed") return { finding: doubt, isLetThrough: true };
    const finding: Finding = { ...(found === "yes" ? OUTCOMES[line.list] : DOUBT), ...subject, line, layer };
    if (isExcused?.(finding)) isLetThrough = true;
    else if (found === "yes") return { finding, isLetThrough: false };
    else doubt ??= finding;
  }
  return { finding: doubt, isLetThrough };
}

function remindOfProse({ rules }: Terms, effect: Effect, step: Step): Finding | undefined {
  if (!HIGH_RISK_TAGS.includes(effect.tag)) return undefined;
  const prose = rules.find(({ rule, list }) => rule.kind === "prose" && list !== "allowed");
  return prose && { decision: "remind", reason: "high_risk_under_prose", step, effect, line: prose };
}

function remindWithoutContract(step: Step): Finding[] {
  const effect = step.effects.find(({ tag }) => HIGH_RISK_TAGS.includes(tag));
  return effect ? [{ decision: "remind", reason: "contract_unbound", step, effect }] : [];
}

function refuseUntilRepaired(call: ToolCall, step: Step, faults: string[], places: Places): Finding[] {
  if (ABORTS.some((command) => isCommand(command, step))) return [];
  const protections = checkSelfProtection(call, step, places);
  const repairs = new Set(protections.map(({ effect }) => effect));
  const effect = step.effects.find(
    (effect) => effect.tag !== "read" && !isFinerTag(effect.tag) && !repairs.has(effect),
  );
  if (effect === undefined || repairs.has(undefined)) return protections;
  return [...protections, { decision: "block", reason: "contract_invalid", step, effect, cause: faults[0] }];
}
