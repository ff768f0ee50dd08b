// What the core concludes about one event. The reply, the receipt and every explanation are made from it.
import { ruleId } from "../contract/contract.ts";
import type { Layer, Policy } from "../contract/policy.ts";
import { type Step, tagsOf } from "../effects/effect.ts";
import type { ToolCall } from "../effects/tool-call.ts";
import type { Reason } from "../engine/decision.ts";
import type { Finding, Ruling } from "../engine/ruling.ts";
import type { Submission } from "../evidence/submission.ts";
import type { Answer, HostName } from "../hosts/host-event.ts";
import type { ReceiptDraft } from "../store/receipt-draft.ts";
import type { Approval } from "./approvals.ts";
import type { Review } from "./completion/review.ts";
import type { TurnVerdict } from "./completion/stop.ts";
import type { Span } from "./saving.ts";
import type { HeardLimits } from "./word.ts";
import type { SessionEvent } from "./world.ts";

/** A tool call with its steps. `id` and `input` are keyed hashes of the host's id for it, and of the call itself. */
export interface AnalysedCall {
  call: ToolCall;
  steps: Step[];
  id?: string;
  input: string;
}

export type ApprovalNote = NonNullable<ReceiptDraft["approval"]>;
export type EvidenceNote = NonNullable<ReceiptDraft["evidence"]>[number];

/** What one part of the core concludes. */
export interface Conclusion {
  /** All that a call meets, whether or not it decides. */
  findings?: Finding[];
  /** What it met, and the user's word let through. */
  permitted?: Finding[];
  ruling?: Ruling;
  /** The ruling's findings that the agent has not been reminded of before. */
  reminders?: Finding[];
  /** How an `ask` is put. Without an approval there is no code to answer with. */
  question?: { isDialog: boolean; line: string; approval?: Approval; caveats?: string[] };
  /** What the user's message has newly ruled out. */
  heard?: HeardLimits;
  /** What stands granted, in words, for `efg status`. For `efg revoke`, how much of it went. */
  granted?: string[];
  revoked?: number;
  /** A refusal that is about no call and no claim. */
  refusal?: string;
  /** At a turn's end. */
  verdict?: TurnVerdict;
  /** For `efg status`. */
  review?: Review;
  /** For `efg evidence add`. */
  submission?: Submission;
  approval?: ApprovalNote;
  evidence?: EvidenceNote[];
  toModel?: string[];
  toUser?: string[];
}

export interface Outcome extends Conclusion {
  policy: Policy;
  /** No layer applies, so there is nothing to record. */
  isOff: boolean;
  /** Keyed hash of the subagent's id. */
  agent?: string;
  call?: AnalysedCall;
  answer: Answer;
}

/** What the caller does once the state is stored, outside the session's lock. */
export type Action = { kind: "expire_sessions" } | { kind: "end_session" } | SaveAction;

export type SaveAction =
  | { kind: "save_call"; call: string; steps: Step[]; spans: Span[] }
  | { kind: "save_turn"; cwd: string }
  | { kind: "mark_turn_end" };

export function joinConclusions(first: Conclusion, second: Conclusion): Conclusion {
  const joined = Object.assign({}, first, second);
  if (first.evidence && second.evidence) joined.evidence = [...first.evidence, ...second.evidence];
  if (first.toModel && second.toModel) joined.toModel = [...first.toModel, ...second.toModel];
  if (first.toUser && second.toUser) joined.toUser = [...first.toUser, ...second.toUser];
  return joined;
}

/** The layer whose rule or requirement decided, or else the primary one. */
export function decidingLayer({ ruling, verdict, policy }: Outcome): Layer {
  return ruling?.layer ?? verdict?.layer ?? policy.primary;
}

export function contractIdentity({ binding }: Layer): ReceiptDraft["contract"] {
  if (binding.status !== "bound") return { status: binding.status };
  return { status: "bound", ref: binding.contract.ref, version: binding.contract.version };
}

/** Undefined when there is nothing to record. */
export function receiptOf(outcome: Outcome, event: SessionEvent, host: HostName | undefined): ReceiptDraft | undefined {
  const { call, ruling, verdict, approval, evidence, agent, policy } = outcome;
  if ("isTerminal" in event && ((event.kind !== "approval" && event.kind !== "evidence") || !(approval || evidence)))
    return undefined;
  if (outcome.isOff) return undefined;
  const layer = decidingLayer(outcome);
  const receipt: ReceiptDraft = {
    event: event.kind,
    host: host ?? "cli",
    mode: layer.mode,
    contract: contractIdentity(layer),
    agent,
    approval,
    evidence,
  };
  if (call) {
    const programs = [...new Set(call.steps.flatMap(({ program }) => program ?? []))];
    Object.assign(receipt, {
      call: call.id,
      tool: call.call.tool,
      input: call.input,
      programs,
      tags: tagsOf(call.steps),
    });
  }
  if (ruling) {
    const { decision, would, reasons, ruleIds } = ruling;
    Object.assign(receipt, { decision, would, reasons, rule_ids: ruleIds });
  }
  if (event.kind === "stop") Object.assign(receipt, verdict ? recordOfVerdict(verdict) : { decision: "continue" });
  if (policy.loosened.length > 0 && host && event.kind !== "session_end") {
    receipt.reasons = [...(receipt.reasons ?? []), "contract_loosened"];
  }
  return receipt;
}

function recordOfVerdict(verdict: TurnVerdict): Partial<ReceiptDraft> {
  const { claim, standings, strays, weakenings, sendsBack, layer } = verdict;
  const isShadow = sendsBack && layer.mode === "shadow";
  const reasons: (Reason | false)[] = [
    strays.length > 0 && "changed_outside_scope",
    isShadow && "shadow_would_continue_verification",
    weakenings.length > 0 && "checks_weakened",
  ];
  const ruleIds = new Set(strays.flatMap(({ line }) => (line ? ruleId(line.list, line.text) : [])));
  const evidence = standings.map(({ requirement, state, record }) => {
    return { requirement: requirement.number, kind: record?.kind, state, attestation: record?.attestation };
  });
  return {
    decision: sendsBack && !isShadow ? "continue_verification" : "continue",
    would: isShadow ? "continue_verification" : undefined,
    reasons: [...verdict.reasons, ...reasons.filter((reason) => reason !== false)],
    rule_ids: strays.length > 0 ? [...ruleIds] : undefined,
    evidence: claim && evidence.length > 0 ? evidence : undefined,
  };
}
