// Analyses a tool call for the callers that wait on the result.
import { analyse } from "../effects/analyse.ts";
import type { Step } from "../effects/effect.ts";
import type { Facts } from "../effects/facts.ts";
import type { ToolCall } from "../effects/tool-call.ts";

export async function analyseCall(call: ToolCall, facts: Facts): Promise<Step[]> {
  return analyse(call, facts);
}
