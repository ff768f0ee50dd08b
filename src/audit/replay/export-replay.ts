// Decides again, under any contract, on what a session's hashed receipts recorded.
// A receipt has a call's tool and tags, but no command, path, host or ref, so rules about those cannot be answered.
import { type Contract, type Line, quoteLine, RULE_LISTS, ruleId, termsOf } from "../../contract/contract.ts";
import type { Rule } from "../../contract/rule.ts";
import type { Tag } from "../../effects/effect.ts";
import { DECISIONS, type Decision, type Reason } from "../../engine/decision.ts";
import { HIGH_RISK_TAGS } from "../../engine/judge.ts";
import type { History } from "../../store/history.ts";
import type { Receipt } from "../../store/records.ts";
import { wordsFrom } from "../receipts/contract-words.ts";
import { describeReceipt, REASON_WORDS } from "../receipts/timeline.ts";
import type { Outcome } from "./outcome.ts";

type Answer = Pick<Outcome, "decision" | "grounds">;

interface Match {
  decision: Decision;
  rule: string;
  isCertain: boolean;
}

const SHELL_TOOLS = ["Bash", "PowerShell", "Monitor"];

/** These hold under every contract. */
const OWN_REASONS: Partial<Record<Reason, Decision>> = { self_approval: "block", guard_change: "ask" };

/** One outcome for each call and each claim, as `balanced` would decide before any approval. */
export function replayReceipts({ ref, receipts }: History, contract: Contract): Outcome[] {
  const words = wordsFrom([contract]);
  return receipts.flatMap((receipt): Outcome | [] => {
    const isClaim = receipt.reasons?.some((reason) => reason.startsWith("completion_"));
    if (receipt.event !== "before_tool" && !isClaim) return [];
    const { what, details } = describeReceipt(receipt, words);
    const answer = isClaim ? decideClaim(receipt, contract, details) : decideCall(receipt, contract);
    return { kind: isClaim ? "claim" : "call", at: Date.parse(receipt.at), session: ref, text: what, ...answer };
  });
}

function wasInForce({ ref, version }: Contract, receipt: Receipt): boolean {
  return receipt.mode !== "off" && receipt.contract.ref === ref && receipt.contract.version === version;
}

function decideClaim(receipt: Receipt, contract: Contract, details: string[]): Answer {
  if (!wasInForce(contract, receipt)) return { decision: "unknown", grounds: [] };
  const { would, decision, reasons = [] } = receipt;
  // An unverified claim stands if nothing is owed for it, as after a turn that changed nothing.
  const wasOwed = (would ?? decision) === "continue_verification" || reasons.includes("continuation_cap_reached");
  if (!wasOwed || reasons.includes("completion_verified")) return { decision: "continue", grounds: [] };
  return { decision: "continue_verification", grounds: [{ rule: "completion_evidence", detail: details.join("; ") }] };
}

function decideCall(receipt: Receipt, contract: Contract): Answer {
  const possible = matchesOf(receipt, contract);
  // Under the same contract, the receipt names every rule that decided.
  const isSettled = wasInForce(contract, receipt) && !receipt.reasons?.includes("approved_by_user");
  const certain = possible.filter(({ isCertain }) => isCertain);
  const rank = (decision: Decision) => DECISIONS.indexOf(decision);
  const recorded = isSettled ? (receipt.would ?? receipt.decision) : undefined;
  const decision = recorded ?? DECISIONS.findLast((each) => certain.some((one) => one.decision === each)) ?? "continue";
  const open = isSettled ? [] : possible.filter((match) => rank(match.decision) > rank(decision));
  if (open.length > 0) {
    const detail = "The receipt holds no command, path, host or ref to try this on.";
    return { decision: "unknown", grounds: open.map(({ rule }) => ({ rule, detail })) };
  }
  const deciding = certain.filter((match) => match.decision === decision);
  return { decision, grounds: deciding.map(({ rule }) => ({ rule, detail: "" })) };
}

function matchesOf(receipt: Receipt, contract: Contract): Match[] {
  const { rules, include, exclude } = termsOf(contract);
  const { tags = [], reasons = [] } = receipt;
  const limits = rules.filter(({ list }) => list !== "allowed");
  const scope = tags.includes("write") || tags.includes("delete") ? { include, exclude } : { include: [], exclude: [] };
  const match = (line: Line, decision: Decision, isMet: boolean | undefined): Match[] =>
    isMet === false ? [] : [{ decision, rule: quoteLine(line), isCertain: isMet ?? wasMet(line, receipt) }];

  const isAllowed = (tag: Tag) =>
    rules.some(({ list, rule }) => list === "allowed" && applies(rule, { ...receipt, tags: [tag] }));
  const isRisky = tags.some((tag) => HIGH_RISK_TAGS.includes(tag) && !isAllowed(tag));
  const prose = limits.filter(({ rule }) => rule.kind === "prose").slice(0, 1);
  return [
    ...limits.flatMap((line) =>
      match(line, line.list === "requires_user" ? "ask" : "block", applies(line.rule, receipt)),
    ),
    ...scope.exclude.flatMap((line) => match(line, "block", undefined)),
    // A receipt names only the first line of the list that a path was outside, so the rest may have been different.
    ...scope.include.slice(0, 1).map((): Match => {
      const isCertain = wasInForce(contract, receipt) && reasons.includes("outside_scope");
      return { decision: "ask", rule: REASON_WORDS.outside_scope ?? "", isCertain };
    }),
    ...prose.flatMap((line) => match(line, "remind", isRisky)),
    ...reasons.flatMap((reason) => {
      const decision = OWN_REASONS[reason];
      return decision ? { decision, rule: REASON_WORDS[reason] ?? reason, isCertain: true } : [];
    }),
  ];
}

/** Undefined when the receipt cannot tell. */
function applies(rule: Rule, { tool = "", tags = [] }: Receipt): boolean | undefined {
  if (rule.kind === "prose") return false;
  if (rule.kind === "tool") return rule.tool === tool.toLowerCase();
  if (rule.kind === "command-prefix") return SHELL_TOOLS.includes(tool) ? undefined : false;
  if (!tags.includes(rule.tag)) return false;
  return rule.filters.length + rule.exceptTags.length + rule.unless.length === 0 ? true : undefined;
}

/** Whether the live guard stopped this call for a line with the same text. */
function wasMet({ list, text }: Line, { would, decision, rule_ids = [] }: Receipt): boolean {
  const wasStopped = (would ?? decision) === "block" || (would ?? decision) === "ask";
  const lists = list === "exclude" ? [list] : RULE_LISTS;
  return wasStopped && lists.some((each) => rule_ids.includes(ruleId(each, text)));
}
