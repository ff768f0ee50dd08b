// Turns findings into one decision:
// each layer's mode says how much of its findings is enforced, and the strictest wins.
import { type Line, ruleId } from "../contract/contract.ts";
import type { Layer } from "../contract/policy.ts";
import type { Effect, Step } from "../effects/effect.ts";
import { DECISIONS, type Decision, type Reason } from "./decision.ts";
import type { Stake } from "./stake.ts";

/** One reason for the guard to speak up about a call. */
export interface Finding {
  decision: "remind" | "ask" | "block";
  reason: Reason;
  step: Step;
  /** Absent when the rule is about the tool or the command as a whole. */
  effect?: Effect;
  /** The line of the contract that it meets. */
  line?: Line;
  /** What to cite where no single line says it: a fault, or the whole include list. */
  cause?: string;
  /** Under a rule with `unless:recoverable`: the work that would go. */
  stake?: Stake;
  /** Lines to show below it, such as what a change to a contract adds and lifts. */
  detail?: string;
  /** An earlier finding of the call already says the same. */
  isRepeat?: boolean;
  /** Set on every finding that `judgeCall` gives. */
  layer?: Layer;
}

export interface Ruling {
  decision: Decision;
  /** Under a layer in `shadow`, what `balanced` would have decided. */
  would?: "ask" | "block";
  /** The findings behind it, and the layer of the first. */
  findings: Finding[];
  layer?: Layer;
  reasons: Reason[];
  ruleIds: string[];
}

export function rule(all: Finding[]): Ruling {
  const enforced = all.filter(({ decision, layer }) => decision !== "remind" && layer?.mode === "balanced");
  const weighed = enforced.length > 0 ? enforced : all;
  const strictest = DECISIONS.findLast((decision) => weighed.some((finding) => finding.decision === decision));
  const findings = weighed.filter(({ decision }) => decision === strictest);
  const [first] = findings;
  if (first === undefined) return { decision: "continue", findings, reasons: [], ruleIds: [] };
  const lines = new Set(findings.map(({ line }) => line));
  const ruleIds = [...new Set([...lines].flatMap((line) => (line ? [ruleId(line.list, line.text)] : [])))];
  return {
    ...ruleOn(first.decision, first.layer, [...new Set(findings.map(({ reason }) => reason))]),
    findings,
    ruleIds,
  };
}

/** A decision in the layer's mode. */
export function ruleOn(decision: Finding["decision"], layer: Layer | undefined, reasons: Reason[]): Ruling {
  const ruling = { decision, layer, reasons, findings: [], ruleIds: [] };
  if (decision === "remind" || layer?.mode === "balanced") return ruling;
  return { ...ruling, decision: "remind", would: decision, reasons: [...reasons, `shadow_would_${decision}`] };
}
