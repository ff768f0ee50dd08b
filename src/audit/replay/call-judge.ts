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
const MAX_REMEMBERED = 10_000;
const MAX_REMEMBERED_LENGTH = 2000;

type JudgedCall = Pick<Outcome, "decision" | "grounds"> & { work?: Work };

/** Agents repeat themselves, and the disk stands still during a replay, so a repeated call is not analysed again. */
export function callJudge(contract: Contract) {
  const known = new Map<string, { call: ToolCall; root: string; judged?: JudgedCall }>();
  return (call: ToolCall, workspace: PastWorkspace): JudgedCall => {
    const text = inputOf(call);
    if (text === undefined || text.length > MAX_REMEMBERED_LENGTH) return judge(call, contract, workspace);
    const { root } = workspace.places;
    const earlier = known.get(text);
    if (earlier?.root === root && isSameSetting(earlier.call, call)) {
      earlier.judged ??= judge(call, contract, workspace);
      return earlier.judged;
    }
    if (known.size >= MAX_REMEMBERED) known.clear();
    const judged = judge(call, contract, workspace);
    // Many calls come only once, so an answer that holds on to its steps is kept from the second time.
    known.set(text, { call, root, judged: judged.work ? undefined : judged });
    return judged;
  };
}

/** All that is judged of a call but its setting. Undefined where that is more than one text. */
function inputOf(call: ToolCall): string | undefined {
  if (call.kind === "shell") return call.command;
  if (call.kind === "patch") return call.patch;
  return call.kind === "file" ? call.tool + call.path : undefined;
}

function isSameSetting(a: ToolCall, b: ToolCall): boolean {
  const dialectOf = (call: ToolCall) => call.kind === "shell" && call.dialect;
  return a.tool === b.tool && a.cwd === b.cwd && dialectOf(a) === dialectOf(b);
}

function judge(call: ToolCall, contract: Contract, workspace: PastWorkspace): JudgedCall {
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
