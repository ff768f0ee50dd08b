// Answers the end of a turn.
import type { Answer, StopEvent } from "../hosts/host-event.ts";
import type { Context } from "./context.ts";
import { reviewPlantedPrompts } from "./planted-prompts.ts";

export function stop(context: Context, event: StopEvent): Answer {
  reviewPlantedPrompts(context, event);
  context.receipt.decision = "continue";
  const answer: Answer = {};
  context.state.turn.isOver = answer.refuse === undefined;
  return answer;
}
