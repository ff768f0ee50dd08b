// Turns findings into one decision: the strictest wins, and the mode says how much of it is enforced.
import { ruleId } from "../contract/contract.ts";
import { DECISIONS, type Decision, type Mode, type Reason } from "./decision.ts";
import type { Finding } from "./finding.ts";

export interface Ruling {
  decision: Decision;
  /** In `shadow`, what `balanced` would have decided. */
  would?: "ask" | "block";
  /** The findings behind it. */
  findings: Finding[];
  reasons: Reason[];
  ruleIds: string[];
}

export function rule(all: Finding[], mode: Mode): Ruling {
  const strictest = DECISIONS.findLast((decision) => all.some((finding) => finding.decision === decision));
  if (strictest === undefined || mode === "off")
    return { decision: "continue", findings: [], reasons: [], ruleIds: [] };
  const findings = all.filter(({ decision }) => decision === strictest);
  const reasons = [...new Set(findings.map(({ reason }) => reason))];
  const lines = new Set(findings.map(({ line }) => line));
  const ruleIds = [...new Set([...lines].flatMap((line) => (line ? [ruleId(line.list, line.text)] : [])))];
  if (mode === "shadow" && (strictest === "ask" || strictest === "block")) {
    return {
      decision: "remind",
      would: strictest,
      findings,
      reasons: [...reasons, `shadow_would_${strictest}`],
      ruleIds,
    };
  }
  return { decision: strictest, findings, reasons, ruleIds };
}
