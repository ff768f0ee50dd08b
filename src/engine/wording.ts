// Words a ruling in one shape: the part of the command, its effect, the contract's line, and what to do next.
import { quoteLine } from "../contract/contract.ts";
import type { Effect, Step, Tag } from "../effects/effect.ts";
import { excerpt } from "../formats/printable.ts";
import type { Reason } from "./decision.ts";
import { below } from "./path-overlap.ts";
import type { Places } from "./places.ts";
import type { Finding, Ruling } from "./ruling.ts";

const MAX_FINDINGS = 8;

const VERBS: Record<Tag, string> = {
  read: "reads",
  write: "changes files",
  delete: "deletes",
  destructive: "discards work or data",
  install_local: "installs packages",
  network: "contacts another machine",
  publish: "publishes",
  external_side_effect: "changes another system",
  unknown: "does something that the guard cannot tell",
  commit: "commits",
  push: "pushes",
  force_push: "force-pushes",
  pull_request: "opens or edits a pull request",
  merge: "merges a pull request",
  comment: "posts or edits a comment or an issue",
  deploy: "releases or deploys",
  skip_checks: "skips checks",
  add_dependency: "adds a dependency",
  install_global: "installs outside the project",
  secret: "reveals a secret",
  kill: "ends processes that this session did not start",
};

const GROUNDS: Partial<Record<Reason, string>> = {
  explicit_contract_conflict: "The contract forbids this",
  explicit_user_authorization_required: "The contract leaves this to the user",
  scope_excluded: "The contract excludes this path",
  outside_scope: "That is outside the contract's scope",
  target_unresolved: "The guard cannot tell whether that falls under",
  high_risk_under_prose: "The contract has limits that only you can check, such as",
  guard_change: "That changes the guard's own contract, mode, receipts or hooks, which only the user may do",
  self_approval: "Only the user can approve",
  contract_unbound: "No contract sets limits here",
  contract_invalid: "Nothing can be checked while the contract is invalid",
};

const NEXT_STEPS: Partial<Record<Reason, string>> = {
  self_approval: "Put the question to the user and wait for their answer.",
  contract_invalid: "Tell the user, who can repair the contract or approve your repair. Reading still works.",
};

/** `approvalSteps` says how the user can say yes to an `ask`. */
export function explainRuling(ruling: Ruling, places: Places, approvalSteps = ""): string {
  const { heading, next } = frameOf(ruling, approvalSteps);
  const distinct = distinctFindings(ruling.findings);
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
  return findings.filter(({ step, effect, isRepeat }) => {
    if (isRepeat) return false;
    const targets = seen.get(step) ?? new Set();
    const target = effect?.path?.path ?? effect?.ref ?? undefined;
    const isNew = targets.size === 0 || (target !== undefined && !targets.has(target));
    seen.set(step, targets.add(target));
    return isNew;
  });
}

function partOf({ step, effect }: Finding, places: Places): string {
  const route = step.route.length === 0 ? "" : ` (run by ${excerpt(step.route.join(", then "), 200)})`;
  return `\`${excerpt(step.text)}\`${route}${effect ? ` ${describeEffect(effect, places)}` : ""}`;
}

function groundOf({ reason, line, cause }: Finding): string {
  const detail = cause ?? (line && `${quoteLine(line)}.`);
  return `${GROUNDS[reason]}${detail === undefined ? "." : `: ${excerpt(detail, 500)}`}`;
}

export function describeEffect(effect: Effect, places: Places): string {
  const targets = effect.tag === "install_local" ? [] : targetsOf(effect, places);
  return targets.length === 0 ? VERBS[effect.tag] : `${VERBS[effect.tag]} (${targets.join(", ")})`;
}

export function targetsOf({ path, ref, resource, host }: Effect, places: Places): string[] {
  const relative = path && (below(places.root, path.path, places) ?? path.path);
  const shownPath = path?.reach === "within" ? `in ${relative || "the workspace"}` : relative === "" ? "." : relative;
  return [shownPath, ref, resource, host].flatMap((target) => (target ? [excerpt(target)] : []));
}
