// Tells the user's messages from text that the agent arranged to come back looking like one.
import type { PromptEvent, StopEvent } from "../hosts/host-event.ts";
import type { Context } from "./context.ts";

const MAX_PLANTED = 100;

type Memory = Pick<Context, "state" | "session">;

export function notePlantedPrompt({ state, session }: Memory, text: string | undefined, wasRefused: boolean): void {
  if (text === undefined) return;
  const hash = hashOf(text, session);
  const others = state.planted.filter((planted) => planted.hash !== hash || (wasRefused && !planted.wasRefused));
  state.planted = [...others, { hash, wasRefused }].slice(-MAX_PLANTED);
}

/** Forgets a planted prompt once it has arrived, so that the user can still type the same words. */
export function isFromUser({ state, session }: Memory, event: PromptEvent): boolean {
  const hash = state.planted.length === 0 ? undefined : hashOf(event.text, session);
  const wasPlanted = state.planted.some((planted) => planted.hash === hash);
  state.planted = state.planted.filter((planted) => planted.hash !== hash);
  return event.mayBeTyped && event.agentId === undefined && !wasPlanted;
}

/** What was refused will never arrive; what is scheduled to recur will, again. */
export function reviewPlantedPrompts(memory: Memory, { scheduledPrompts }: StopEvent): void {
  memory.state.planted = memory.state.planted.filter(({ wasRefused }) => !wasRefused);
  for (const text of scheduledPrompts) notePlantedPrompt(memory, text, false);
}

/** A host may trim the text, or join its pieces, on the way. */
function hashOf(text: string, session: Memory["session"]): string {
  return session.hash(text.replace(/\s+/g, ""));
}
