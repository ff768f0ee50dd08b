// Words the guard's questions, and what stands granted, for the person who reads them.
import type { ToolCall } from "../effects/tool-call.ts";
import { below } from "../engine/path-overlap.ts";
import type { Places } from "../engine/places.ts";
import type { Finding, Ruling } from "../engine/ruling.ts";
import { describeStake, withStakesJoined } from "../engine/stake.ts";
import { describeEffect, distinctFindings, explainRuling } from "../engine/wording.ts";
import { excerpt } from "../formats/printable.ts";
import type { Answer } from "../hosts/host-event.ts";
import { explaining } from "./acts.ts";
import type { Approval } from "./approvals.ts";
import { type Grant, lastsForSession } from "./grants.ts";
import type { Conclusion } from "./outcome.ts";
import type { Context } from "./world.ts";

const MAX_PARTS = 4;
const UNSTORED = "Nothing is stored, so there is no approval code: the user can run it, or change the contract.";

/** What a grant covers, and the word that leads to its target. */
const COVERS: Record<Grant["operation"], [what: string, preposition: string]> = {
  commit: ["commits", "on"],
  push: ["pushes", "of"],
  force_push: ["force pushes", "of"],
  open_pull_request: ["opening a pull request", "from"],
  edit_pull_request: ["edits of a pull request", ""],
  close_pull_request: ["closing a pull request", ""],
  merge: ["merging a pull request", ""],
  merge_branch: ["merging into the branch at hand", ""],
  restart: ["restarting a service", "on"],
  comment: ["comments", "on"],
  approve: ["approving a pull request", ""],
  open_issue: ["opening an issue", "in"],
  edit_issue: ["edits of an issue", ""],
  rerun_checks: ["rerunning checks", "in"],
  skip_checks: ["skipping checks", "for"],
  release: ["releasing", "to"],
  deploy: ["deploying", "to"],
  change_server: ["changes", "to"],
  change_service: ["changes", "to"],
  delete: ["deleting", ""],
  discard: ["discarding changes", "to"],
  reset: ["a hard reset", "of"],
  kill: ["ending processes", "named"],
  secret: ["showing", ""],
  install_global: ["installing", ""],
  run: ["a command that you named", ""],
  other: ["the same again", "on"],
};

export function wordQuestion(context: Context, ruling: Ruling, question: NonNullable<Conclusion["question"]>): Answer {
  const { approval, isDialog, caveats = [] } = question;
  const places = context.world.placesOf();
  const inChat = () =>
    explainRuling(
      sharpened(ruling),
      places,
      [...caveats, approval ? howToApprove(approval, context) : UNSTORED].join(" "),
    );
  const advice = "Put the question to the user in your own words, wait for their answer, then repeat this exact call.";
  if (!isDialog) return { refuse: inChat(), toModel: approval && advice };
  // With nobody to see a dialog, the host refuses the call and hands the question to the agent.
  const isUnattended = context.world.user.isUnattended ?? context.state.word?.isUnattended;
  // If that is not known, a question whose yes is not remembered keeps the code, which can make it last.
  const isOfLimit = ruling.findings.some(({ layer }) => layer?.isFromProse);
  if (isUnattended ?? !(approval?.isRemembered || isOfLimit)) return { ask: inChat(), toModel: approval && advice };
  const lines = [`${question.line}.`, ...caveats, groundsOf(ruling), describeYes(approval?.grants)];
  const fallback = approval && `If no dialog can be shown and the call is refused: ${howToApprove(approval, context)}`;
  return { ask: lines.filter(Boolean).join("\n"), toModel: isUnattended === undefined ? fallback : undefined };
}

/** A step is told once, so what the user ruled out comes first, and a force push is not passed off as publishing. */
function sharpened(ruling: Ruling): Ruling {
  const findings = ruling.findings.map((finding) => {
    const [best] = finding.effect ? explaining(finding.step, finding.effect) : [];
    return best?.tag === "force_push" ? { ...finding, effect: best } : finding;
  });
  const rank = ({ layer }: Finding) => Number(!layer?.isFromProse);
  return { ...ruling, findings: findings.toSorted((one, other) => rank(one) - rank(other)) };
}

function howToApprove({ code, operations, isRemembered }: Approval, { world }: Context): string {
  const inTerminal = world.efgCommand(["approve", code]);
  const ways =
    `To allow it, the user answers yes, or sends \`efg approve ${code}\`, ` +
    `or runs \`${inTerminal}\` in their own terminal.`;
  if (isRemembered || operations.length === 0) return ways;
  return `${ways} \`efg approve ${code} --session\` allows the same operation on the same target for this session.`;
}

/** The programs and what they do, without the rest of the command. */
export function describeCall(findings: Finding[], call: ToolCall, places: Places): string {
  const hasStake = findings.some(({ stake }) => stake);
  const joined = hasStake ? withStakesJoined(findings) : findings;
  const described = distinctFindings(joined).map(({ step, effect, stake }) => {
    const name = step.operation ?? step.program ?? call.tool;
    const [best = effect] = effect ? explaining(step, effect) : [];
    const route = step.route.length > 0 ? `, run by ${step.route.at(-1)},` : "";
    if (stake) return `${name}${route} ${describeStake(stake, places)}`;
    return best ? `${name}${route} ${describeEffect(best, places)}` : excerpt(step.text, 80);
  });
  const parts = [...new Set(described)];
  const more = parts.length > MAX_PARTS ? `; and ${parts.length - MAX_PARTS} more` : "";
  const line = parts.slice(0, MAX_PARTS).join("; ");
  // A stake ends with whether it is saved, which must not be cut off.
  return (hasStake ? line : excerpt(line, 300)) + more;
}

function groundsOf({ findings, reasons }: Ruling): string {
  const details = findings.flatMap(({ detail }) => detail ?? []);
  if (reasons.includes("guard_change")) {
    return ["That changes the guard's own contract, mode, receipts or hooks.", ...new Set(details)].join("\n");
  }
  const rules = findings.filter(({ line }) => line?.list === "requires_user");
  if (rules.length === 0) return "That is outside the contract's scope.";
  if (rules.some(({ layer }) => layer?.name === "session")) return "That was ruled out for this session.";
  const names = new Set(distinctFindings(rules).map(({ line }) => line?.rule?.name ?? line?.text));
  return `Your contract leaves this to you: ${excerpt([...names].join("; "), 200)}.`;
}

/** What a yes covers beyond the call itself, where that is more than the same call again. */
export function describeYes(grants: Grant[] = []): string {
  const [first] = grants.filter(({ operation }) => /push|comment|edit_|change_server/.test(operation));
  return first ? `A yes also covers further ${describeGrant(first)}.` : "";
}

/** One line for each thing that stands granted in the session's project. */
export function describeGranted({ state, world }: Context): string[] {
  const places = world.placesOf();
  const { grants = [], allow = [] } = state.word ?? {};
  const standing = world.user.allowances().filter(({ root = places.root }) => root === places.root);
  const lines = [
    ...standing.map(({ rule, root }) => `${rule} (${root ? "always allowed here" : "allowed for this run"})`),
    ...allow.map((rule) => `${rule} (allowed for this session)`),
    ...grants.map(
      (grant) => `${describeGrant(grant, places)} (you ${grant.source === "request" ? "asked" : "said yes"})`,
    ),
  ];
  return [...new Set(lines)].map((line) => excerpt(line, 300));
}

function describeGrant(grant: Grant, places?: Places): string {
  const { operation, use, names } = grant;
  const [what, preposition] = COVERS[operation];
  const place = /server|issue|checks|deploy|release/.test(operation) ? (use?.resource ?? use?.host) : undefined;
  const target = operation === "run" ? "" : (use?.target ?? place ?? names.join(", "));
  const shown = (places && below(places.root, target, places)) ?? target.replace(/^(?=\d+$)/, "#");
  const fallback = operation === "change_server" ? "to one server" : "";
  const aimed = shown === "" ? fallback : `${preposition} ${excerpt(shown, 100)}`.trim();
  return [what, aimed, `in this ${lastsForSession(grant) ? "session" : "turn"}`].filter(Boolean).join(" ");
}
