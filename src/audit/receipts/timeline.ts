// A session's receipts in words, for the terminal and for the page.
import type { Decision, Reason } from "../../engine/decision.ts";
import type { Receipt } from "../../store/records.ts";
import type { ContractWords } from "./contract-words.ts";

export interface TimelineRow {
  receipt: Receipt;
  /** What happened, such as `Bash: npm (write, install_local)`. */
  what: string;
  /** Empty when the event was only observed. */
  outcome: string;
  /** The rules, reasons, approvals and evidence behind it. */
  details: string[];
}

const EVENTS: Record<Receipt["event"], string> = {
  session_start: "Session started",
  prompt: "New prompt",
  before_tool: "",
  permission_request: "Permission asked for",
  after_tool: "Finished",
  settings_change: "Host settings changed",
  subagent_start: "Subagent started",
  subagent_stop: "Subagent stopped",
  compaction: "Context compacted",
  stop: "Turn ended",
  session_end: "Session ended",
  approval: "Approval",
  evidence: "Evidence",
};

export const OUTCOMES: Record<Decision, string> = {
  continue: "went on",
  remind: "reminded",
  ask: "asked",
  block: "blocked",
  continue_verification: "sent back",
};

export const SHADOW_OUTCOMES: Partial<Record<Decision, string>> = {
  ask: "would ask",
  block: "would block",
  continue_verification: "would send back",
};

/** A reason that is absent here is already told by the outcome, the rule or the approval. */
export const REASON_WORDS: Partial<Record<Reason, string>> = {
  outside_scope: "outside the contract's scope",
  guard_change: "changes the guard's own contract, mode, receipts or hooks",
  self_approval: "the agent tried to give an approval itself",
  target_unresolved: "its target could not be resolved",
  high_risk_under_prose: "high risk, under limits written as prose",
  evidence_first: "the evidence that must come first was lacking",
  contract_unbound: "no contract was bound",
  contract_invalid: "the contract was invalid",
  contract_loosened: "the contract or mode was loosened during the turn",
  guard_failure: "the guard could not check it",
  approved_by_user: "approved by the user",
  requested_by_user: "the user asked for it",
  allowed_by_user: "allowed by the user",
  completion_verified: "completion was claimed, and verified",
  completion_unverified: "completion was claimed, but not verified",
  continuation_cap_reached: "the agent had already been sent back as often as allowed",
  checks_weakened: "tests or checks were weakened",
  changed_outside_scope: "files changed outside the scope",
};

export function timelineOf(receipts: Receipt[], words: ContractWords): TimelineRow[] {
  return receipts.map((receipt, index) => {
    const row = describeReceipt(receipt, words);
    return { ...row, details: [...changesSince(receipts[index - 1], receipt), ...row.details] };
  });
}

export function describeReceipt(receipt: Receipt, words: ContractWords): TimelineRow {
  const { reasons = [], rule_ids = [], approval, evidence = [] } = receipt;
  const details = [
    ...reasons.flatMap((reason) => REASON_WORDS[reason] ?? []),
    ...rule_ids.map(words.rule),
    ...(approval ? [describeApproval(approval)] : []),
    ...evidence.map(({ requirement, state, attestation }) => {
      const how = attestation ? ` (${spaced(attestation)})` : "";
      return `${words.requirement(receipt, requirement)}: ${spaced(state)}${how}`;
    }),
  ];
  return { receipt, what: describeEvent(receipt), outcome: outcomeOf(receipt), details };
}

export function outcomeOf({ would, decision }: Receipt): string {
  return (would && SHADOW_OUTCOMES[would]) ?? (decision && OUTCOMES[decision]) ?? "";
}

const spaced = (code: string) => code.replaceAll("_", " ");

function describeEvent({ event, host, agent, tool, programs = [], tags = [] }: Receipt): string {
  return [
    EVENTS[event],
    tool && ` ${tool}`,
    programs.length > 0 && `: ${programs.join(", ")}`,
    tags.length > 0 && ` (${tags.join(", ")})`,
    agent && ` [subagent ${agent.slice(0, 6)}]`,
    host === "cli" && " [in a terminal]",
  ]
    .filter(Boolean)
    .join("")
    .trim();
}

function describeApproval({ code, state, scope }: NonNullable<Receipt["approval"]>): string {
  return `approval ${code} ${state}${scope === "session" ? ", for the session" : ""}`;
}

/** The mode and contract are told at the start, and again when they change. */
function changesSince(before: Receipt | undefined, now: Receipt): string[] {
  const terms = ({ mode, contract }: Receipt) => {
    const bound = `contract ${contract.ref} version ${contract.version}`;
    return `${mode} mode, ${contract.status === "bound" ? bound : `contract ${contract.status}`}`;
  };
  return before && terms(before) === terms(now) ? [] : [terms(now)];
}

/** Leaves out the ends of calls that add nothing to the row for their start. */
export function withoutRoutine(rows: TimelineRow[]): TimelineRow[] {
  const started = new Set(rows.flatMap(({ receipt }) => (receipt.event === "before_tool" && receipt.call) || []));
  const isRoutine = ({ receipt, outcome, details }: TimelineRow) =>
    receipt.event === "after_tool" && started.has(receipt.call ?? "") && outcome === "" && details.length === 0;
  return rows.filter((row) => !isRoutine(row));
}
