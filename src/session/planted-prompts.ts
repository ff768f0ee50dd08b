// Tells the user's messages from text that comes back looking like one:
// a prompt that the agent scheduled, or a send-back.
import type { PromptEvent, StopEvent } from "../hosts/host-event.ts";
import type { SessionState } from "./state.ts";
import type { Context, World } from "./world.ts";

const MAX_PLANTED = 100;

/** Text that `wasRefused` is expected only until the turn ends. */
export function notePlantedPrompt({ state, world }: Context, text: string | undefined, wasRefused: boolean): void {
  if (text === undefined) return;
  const hash = hashOf(text, world);
  const others = state.planted.filter((planted) => planted.hash !== hash || (wasRefused && !planted.wasRefused));
  state.planted = [...others, { hash, wasRefused }].slice(-MAX_PLANTED);
}

/** Forgets a planted prompt once it has arrived, so that the user can still type the same words. */
export function isFromUser(state: SessionState, event: PromptEvent, world: World): boolean {
  const hash = state.planted.length === 0 ? undefined : hashOf(event.text, world);
  const wasPlanted = state.planted.some((planted) => planted.hash === hash);
  state.planted = state.planted.filter((planted) => planted.hash !== hash);
  return event.mayBeTyped && event.agentId === undefined && !wasPlanted;
}

/** What was refused will never arrive; what is scheduled to recur will, again. */
export function reviewPlantedPrompts(context: Context, { scheduledPrompts }: StopEvent): void {
  context.state.planted = context.state.planted.filter(({ wasRefused }) => !wasRefused);
  for (const text of scheduledPrompts) notePlantedPrompt(context, text, false);
}

/** A host may trim the text, or join its pieces, on the way. */
function hashOf(text: string, { session }: World): string {
  return session.hash(text.replace(/\s+/g, ""));
}
