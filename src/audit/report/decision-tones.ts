// The colour of each decision, the same on every page.
import type { Decision } from "../../engine/decision.ts";
import type { Tone } from "./page.ts";

export const DECISION_TONES: Record<Decision, Tone> = {
  continue: "neutral",
  remind: "info",
  ask: "warn",
  block: "bad",
  continue_verification: "accent",
};
