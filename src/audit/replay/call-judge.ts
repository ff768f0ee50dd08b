// Decides on a past call with the engine that the live guard uses.
import { type Contract, quoteLine } from "../../contract/contract.ts";
import { analyse } from "../../effects/analyse.ts";
import type { ToolCall } from "../../effects/tool-call.ts";
import type { Finding } from "../../engine/finding.ts";
import { judgeCall } from "../../engine/judge.ts";
import type { Places } from "../../engine/places.ts";
import { rule } from "../../engine/ruling.ts";
import { describeEffect, distinctFindings } from "../../engine/wording.ts";
import { REASON_WORDS } from "../receipts/timeline.ts";
import { type Work, workIn } from "./claims.ts";
import type { Ground, Outcome } from "./outcome.ts";
import type { PastWorkspace } from "./past-workspace.ts";

const MAX_GROUNDS = 8;

export type JudgedCall = Pick<Outcome, "decision" | "grounds"> & { work?: Work };

export function judgePastCall(call: ToolCall, contract: Contract, workspace: PastWorkspace): JudgedCall {
  const { facts, places } = workspace;
  const steps = analyse(call, facts);
  const { decision, findings } = rule(judgeCall(call, steps, { status: "bound", contract }, places), "balanced");
  const grounds = distinctFindings(findings)
    .slice(0, MAX_GROUNDS)
    .map((finding) => groundOf(finding, places));
  return { decision, grounds, work: workIn(call, steps, contract, workspace) };
}

function groundOf({ reason, line, step, effect }: Finding, places: Places): Ground {
  const route = step.route.length > 0 ? ` (run by ${step.route.join(", then ")})` : "";
  return {
    rule: line && reason !== "outside_scope" ? quoteLine(line) : (REASON_WORDS[reason] ?? reason),
    detail: `\`${step.text}\`${route}${effect ? ` ${describeEffect(effect, places)}` : ""}`,
  };
}
