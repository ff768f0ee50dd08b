// Judges a call's steps against every layer of the policy.
import { type Binding, type Contract, type RuleList, type Terms, termsOf } from "../contract/contract.ts";
import { type Layer, type Policy, strictestOf } from "../contract/policy.ts";
import { type Effect, isFinerTag, type Step, type Tag } from "../effects/effect.ts";
import type { ToolCall } from "../effects/tool-call.ts";
import { below, realTarget } from "./path-overlap.ts";
import type { Places } from "./places.ts";
import { matchEffect, matchesStep } from "./rule-match.ts";
import type { Finding } from "./ruling.ts";
import { checkScope, withoutIgnoredOutput } from "./scope.ts";
import { checkSelfProtection } from "./self-protection.ts";

export const HIGH_RISK_TAGS: Tag[] = ["delete", "destructive", "install_local", "publish", "external_side_effect"];

const OUTCOMES: Record<Exclude<RuleList, "allowed">, Pick<Finding, "decision" | "reason">> = {
  forbidden: { decision: "block", reason: "explicit_contract_conflict" },
  must_not: { decision: "block", reason: "explicit_contract_conflict" },
  requires_user: { decision: "ask", reason: "explicit_user_authorization_required" },
};

export function judgeCall(
  call: ToolCall,
  steps: Step[],
  { layers }: Policy,
  placesOf: (layer?: Layer) => Places,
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
      .concat(judgeUnder(binding, call, steps, places))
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

function judgeUnder(binding: Binding, call: ToolCall, steps: Step[], places: Places): Finding[] {
  if (binding.status === "unbound") return steps.flatMap(remindWithoutContract);
  if (binding.status === "invalid")
    return steps.flatMap((step) => refuseUntilRepaired(call, step, binding.faults, places));
  const terms = termsOf(binding.contract);
  const all = steps.flatMap((step, index) => {
    const named = terms.rules.find(({ rule }) => matchesStep(rule, call, step, index === 0));
    const findings = step.effects.flatMap((effect) => judgeEffect(terms, effect, step, places));
    if (named && named.list !== "allowed") {
      // A rule about the tool meets every step, so that approving one for the session lets no other through.
      const isRepeat = named.rule.kind === "tool" && index > 0;
      findings.unshift({ ...OUTCOMES[named.list], step, line: named, isRepeat });
    }
    return named?.list === "allowed" ? findings.filter((f) => f.reason !== "high_risk_under_prose") : findings;
  });
  return withoutIgnoredOutput(all, places);
}

/** What the contract says about a file that git has seen change, by whatever route. */
export function judgeChangedFile(contract: Contract, path: string, places: Places): Finding | undefined {
  const effect: Effect = { tag: "write", path: { path, reach: "file" } };
  const findings = judgeEffect(termsOf(contract), effect, toolStep(path, [effect]), places);
  return findings.find(({ decision }) => decision !== "remind");
}

/** A step of which nothing is known but its effects. */
export function toolStep(text: string, effects: Effect[]): Step {
  const flow = { provenBySuccess: false, isBackground: false, stdout: "lost", stderr: "lost" } as const;
  return { text, words: [], cwd: null, route: [], effects, flow: { ...flow, pipedInto: [] } };
}

function judgeEffect(terms: Terms, effect: Effect, step: Step, places: Places): Finding[] {
  const findings = [applyRules(terms, effect, step, places), checkScope(terms, effect, step, places)];
  return findings.filter((finding) => finding !== undefined);
}

function applyRules({ rules }: Terms, effect: Effect, step: Step, places: Places): Finding | undefined {
  let doubt: Finding | undefined;
  for (const line of rules) {
    const match = matchEffect(line.rule, effect, step, places);
    if (match === "no") continue;
    if (line.list === "allowed") return doubt;
    if (match === "yes") return { ...OUTCOMES[line.list], step, effect, line };
    doubt ??= { decision: "remind", reason: "target_unresolved", step, effect, line };
  }
  if (doubt || !HIGH_RISK_TAGS.includes(effect.tag)) return doubt;
  const prose = rules.find(({ rule, list }) => rule.kind === "prose" && list !== "allowed");
  return prose && { decision: "remind", reason: "high_risk_under_prose", step, effect, line: prose };
}

function remindWithoutContract(step: Step): Finding[] {
  const effect = step.effects.find(({ tag }) => HIGH_RISK_TAGS.includes(tag));
  return effect ? [{ decision: "remind", reason: "contract_unbound", step, effect }] : [];
}

function refuseUntilRepaired(call: ToolCall, step: Step, faults: string[], places: Places): Finding[] {
  const protections = checkSelfProtection(call, step, places);
  const repairs = new Set(protections.map(({ effect }) => effect));
  const effect = step.effects.find(
    (effect) => effect.tag !== "read" && !isFinerTag(effect.tag) && !repairs.has(effect),
  );
  if (effect === undefined || repairs.has(undefined)) return protections;
  return [...protections, { decision: "block", reason: "contract_invalid", step, effect, cause: faults[0] }];
}
