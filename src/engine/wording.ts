// Words a ruling in one shape: the part of the command, its effect, the contract's line, and what to do next.
import { citeLine } from "../contract/contract.ts";
import { VERBS } from "../contract/grammar.ts";
import { describeLayer, type Layer } from "../contract/policy.ts";
import type { Effect, Step } from "../effects/effect.ts";
import { excerpt } from "../formats/printable.ts";
import type { Reason } from "./decision.ts";
import { below } from "./path-overlap.ts";
import type { Places } from "./places.ts";
import type { Finding, Ruling } from "./ruling.ts";
import { describeStake, withStakesJoined } from "./stake.ts";

const MAX_FINDINGS = 8;

const GROUNDS: Partial<Record<Reason, string>> = {
  explicit_contract_conflict: "The contract forbids this",
  explicit_user_authorization_required: "The contract leaves this to the user",
  scope_excluded: "The contract excludes this path",
  outside_scope: "That is outside the contract's scope",
  target_unresolved: "The guard cannot tell whether that falls under",
  high_risk_under_prose: "The contract has limits that only you can check, such as",
  guard_change: "That changes the guard's own contract, mode, receipts or hooks, which only the user may do",
  self_approval: "Only the user can approve",
  evidence_first: "The contract asks for evidence first",
  contract_unbound: "No contract sets limits here",
  contract_invalid: "Nothing can be checked while the contract is invalid",
};

const NEXT_STEPS: Partial<Record<Reason, string>> = {
  self_approval: "Put the question to the user and wait for their answer.",
  evidence_first: "Run the check first, or join the two with `&&`.",
  contract_invalid: "Tell the user, who can repair the contract or approve your repair. Reading still works.",
};

/** `approvalSteps` says how the user can say yes to an `ask`. */
export function explainRuling(ruling: Ruling, places: Places, approvalSteps = ""): string {
  const { heading, next } = frameOf(ruling, approvalSteps);
  const findings = distinctFindings(ruling.findings);
  const distinct = findings.some(({ stake }) => stake) ? withStakesJoined(findings) : findings;
  const shown = distinct.slice(0, MAX_FINDINGS).map((finding) => `${partOf(finding, places)}.\n${groundOf(finding)}`);
  if (distinct.length > shown.length) shown.push(`${distinct.length - shown.length} more parts of the call do too.`);
  return `${heading}: ${shown.join("\nAlso: ")}\n${next}`.trimEnd();
}

function frameOf({ decision, would, reasons }: Ruling, approvalSteps: string) {
  if (would) {
    const heading = `Shadow mode, would have ${would === "block" ? "been blocked" : "needed approval"}`;
    return { heading, next: "The call was not stopped. Keep to the contract, and tell the user if you cannot." };
  }
  if (decision === "ask") return { heading: "Needs the user's approval", next: approvalSteps };
  if (decision === "remind") return { heading: "Reminder", next: "Make sure that the user wants this." };
  const special = reasons.map((reason) => NEXT_STEPS[reason]).find((next) => next !== undefined);
  return { heading: "Blocked", next: special ?? "Carry on without it, or tell the user what you need and why." };
}

/** One finding for each step and path: a push is also an external change, and saying so twice helps nobody. */
export function distinctFindings(findings: Finding[]): Finding[] {
  const seen = new Map<Step, Set<string | undefined>>();
  return findings.filter(({ step, effect, isRepeat, line }) => {
    if (isRepeat) return false;
    const targets = seen.get(step) ?? new Set();
    const target = effect?.path?.path ?? effect?.ref ?? undefined;
    const isNew = targets.size === 0 || (target !== undefined && !targets.has(target));
    const why = line?.rule?.why;
    const hasNewReason = why !== undefined && !targets.has(why);
    seen.set(step, targets.add(target).add(why));
    return isNew || hasNewReason;
  });
}

function partOf({ step, effect, stake }: Finding, places: Places): string {
  const route = step.route.length === 0 ? "" : ` (run by ${excerpt(step.route.join(", then "), 200)})`;
  const does = stake ? describeStake(stake, places) : effect && describeEffect(effect, places);
  return `\`${excerpt(step.text)}\`${route}${does ? ` ${does}` : ""}`;
}

function groundOf({ reason, line, cause, layer, detail }: Finding): string {
  const cited = cause ?? (line && `${citeLine(line)}.`);
  const ground = naming(layer, GROUNDS[reason] ?? "") + (cited === undefined ? "." : `: ${excerpt(cited, 500)}`);
  const why = line?.rule?.why && `Why: ${excerpt(line.rule.why, 500)}`;
  return [ground, why, detail].filter(Boolean).join("\n");
}

/** "The contract" is that of the session's own project. Any other layer is named. */
function naming(layer: Layer | undefined, ground: string): string {
  if (layer === undefined || (layer.name === "project" && !layer.isVisited)) return ground;
  const name = layer.name === "session" ? "the limit set for this session" : excerpt(describeLayer(layer), 300);
  return ground
    .replace("the contract's scope", "the scope of the contract")
    .replace(/([Tt])he contract/, (_, initial) => initial + name.slice(1))
    .replace(/falls under$/, () => `falls under this line of ${name}`);
}

export function describeEffect(effect: Effect, places: Places): string {
  const targets = effect.tag === "install_local" ? [] : targetsOf(effect, places);
  return targets.length === 0 ? VERBS[effect.tag] : `${VERBS[effect.tag]} (${targets.join(", ")})`;
}

export function targetsOf({ path, ref, resource, host, package: name }: Effect, places: Places): string[] {
  const relative = path && (below(places.root, path.path, places) ?? path.path);
  const shownPath = path?.reach === "within" ? `in ${relative || "the workspace"}` : relative === "" ? "." : relative;
  return [shownPath, name, ref, resource, host].flatMap((target) => (target ? [excerpt(target)] : []));
}
