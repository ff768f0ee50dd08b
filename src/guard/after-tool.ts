// Takes note of a tool call that has run.
import type { Step } from "../effects/effect.ts";
import type { AfterToolEvent, Answer } from "../hosts/host-event.ts";
import type { Context } from "./context.ts";
import { describeCall, findOpenCall } from "./open-calls.ts";
import { notePlantedPrompt } from "./planted-prompts.ts";

export function afterTool(context: Context, event: AfterToolEvent, steps: Step[]): Answer {
  describeCall(context, event, steps);
  notePlantedPrompt(context, event.plantedPrompt, false);
  closeCall(context, event);
  return {};
}

function closeCall({ state, session, receipt }: Context, { callId }: AfterToolEvent): void {
  const closed = findOpenCall(state, callId, session);
  if (closed === undefined) return;
  state.openCalls = state.openCalls.filter(({ id }) => id !== closed.id);
  if (closed.approval?.changesGuard) state.turn.mayChangeSettings = true;
  const code = closed.approval?.code;
  if (code === undefined) return;
  // It ran, so the user said yes in the host's dialog.
  state.approvals = state.approvals.filter((approval) => approval.code !== code || approval.state === "session");
  receipt.approval = { code, state: "used", scope: "once" };
}
