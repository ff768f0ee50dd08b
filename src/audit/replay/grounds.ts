// Says why a call or a claim was noticed: under which rule, and as what kind of operation.
import { quoteLine } from "../../contract/contract.ts";
import type { Step } from "../../effects/effect.ts";
import type { Places } from "../../engine/places.ts";
import type { Finding } from "../../engine/ruling.ts";
import { describeEffect } from "../../engine/wording.ts";
import type { Standing } from "../../evidence/standing.ts";
import { describeState } from "../../evidence/wording.ts";
import { excerpt } from "../../formats/printable.ts";
import { type Act, actsOf, explaining, isService, nameOf } from "../../session/acts.ts";
import { REASON_WORDS } from "../receipts/timeline.ts";
import type { Ground } from "./report-format.ts";

const MAX_GROUNDS = 8;

type Operation = Pick<Ground, "operation" | "allowance">;

/** Each reads after a count. What cannot be undone has no allowance, so it is never suggested. */
const OPERATIONS: Partial<Record<Act["operation"], Operation>> = {
  commit: { operation: "commit(s)", allowance: "commit" },
  open_pull_request: { operation: "pull request(s) opened", allowance: "pull_request" },
  edit_pull_request: { operation: "pull request(s) edited", allowance: "pull_request" },
  close_pull_request: { operation: "pull request(s) closed", allowance: "pull_request" },
  merge: { operation: "pull request(s) merged", allowance: "merge" },
  comment: { operation: "comment(s)", allowance: "comment" },
  approve: { operation: "pull request(s) approved" },
  open_issue: { operation: "issue(s) opened", allowance: "comment" },
  edit_issue: { operation: "issue(s) edited", allowance: "comment" },
  skip_checks: { operation: "call(s) with checks skipped" },
  release: { operation: "release(s)" },
  discard: { operation: "discard(s) of uncommitted changes" },
  reset: { operation: "hard reset(s)" },
  kill: { operation: "kill(s) of other processes" },
};

const CLAIMS: Partial<Record<Standing["state"], string>> = {
  fail: "claim(s) after a failing check",
  stale: "claim(s) with edits after the last check",
  partial: "claim(s) after only part of the check",
  not_shown: "claim(s) after a check whose result was hidden",
  missing: "claim(s) with no check",
};

/** The first finding for each rule and operation. */
export function groundsOfCall(findings: Finding[], places: Places): Ground[] {
  const grounds = new Map<string, Ground>();
  for (const finding of findings) {
    if (grounds.size === MAX_GROUNDS) break;
    const { reason, line, step, effect, layer } = finding;
    const rule = line && reason !== "outside_scope" ? quoteLine(line) : (REASON_WORDS[reason] ?? reason);
    const { operation, allowance } = operationOf(finding);
    if (grounds.has(rule + operation)) continue;
    const route = step.route.length > 0 ? ` (run by ${step.route.join(", then ")})` : "";
    const [best] = effect ? explaining(step, effect) : [];
    const isLiftable = line?.list === "requires_user" && layer?.name !== "session";
    grounds.set(rule + operation, {
      rule,
      name: nameOfRule(finding, rule),
      operation,
      allowance: isLiftable ? allowance : undefined,
      detail: `\`${step.text}\`${route}${best ? ` ${describeEffect(best, places)}` : ""}`,
    });
  }
  return [...grounds.values()];
}

export function groundOfClaim(standing: Standing, places: Places): Ground {
  const { requirement, state, record } = standing;
  const command = record?.command?.replace(`cd ${places.root} && `, "");
  const run = command === undefined ? "" : `\`${excerpt(command, 300)}\` did not count: `;
  return {
    rule: quoteLine({ list: "evidence", text: requirement.text }),
    name: requirement.observable?.kind === "test" ? "Tests" : excerpt(requirement.text),
    operation: CLAIMS[state] ?? "claim(s) without the evidence",
    detail: run + describeState(standing, places),
  };
}

function nameOfRule({ reason, line, layer }: Finding, rule: string): string {
  if (reason === "guard_change") return "Changing the guard or a host's settings";
  return layer?.name === "session" ? "A limit set in that session" : (line?.rule?.name ?? shortRule(rule));
}

/** `authorization.forbidden "action:publish"` as `forbidden: action:publish`. */
export function shortRule(rule: string): string {
  return rule.replace(/^\w+\.(\w+) "(.*)"$/s, "$1: $2");
}

function operationOf({ step, effect }: Finding): Operation {
  const [act] = actsOf(step, effect);
  if (act?.operation === "push" || act?.operation === "force_push") return pushOf(act);
  const known = act && OPERATIONS[act.operation];
  if (known) return known;
  if (effect?.tag === "write") return { operation: "edit(s)" };
  if (effect?.tag === "secret") return { operation: "secret(s) revealed" };
  if (act?.operation === "delete" && effect?.path) return { operation: "deletion(s) of files" };
  const name = excerpt(nameOf(step), 60);
  const isRepeatable = /^(?:change_server|rerun_checks|deploy|install_global)$/.test(act?.operation ?? "");
  const host = act?.operation === "change_server" && !isService(step) ? act.host : undefined;
  if (host && /^[\w.-]+$/.test(host)) {
    return { operation: `change(s) to ${excerpt(host, 60)}`, allowance: `external_side_effect host:${host}` };
  }
  return { operation: `call(s) of ${name}`, allowance: isRepeatable ? ruleFor(step, name) : undefined };
}

function pushOf({ operation, target, effect }: Act): Operation {
  const isDefault = effect?.isDefaultBranch === true && target !== undefined;
  const where = isDefault ? `to ${excerpt(target, 60)}` : "of a branch";
  if (operation === "force_push") return { operation: `force push(es) ${where}` };
  return { operation: `push(es) ${where}`, allowance: isDefault ? `push ref:${target}` : "push !ref:$DEFAULT" };
}

/** The narrowest rule that meets this call and its like. */
function ruleFor({ program, words }: Step, name: string): string | undefined {
  if (!/^[\w .:-]+$/.test(name)) return undefined;
  if (program === undefined) return words.length === 0 ? `tool:${name}` : undefined;
  return name.includes(" ") ? `command:"${name}"` : undefined;
}
