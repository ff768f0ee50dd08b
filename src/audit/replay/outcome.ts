// What replay decides about one call or one claim of completion.
import type { Decision } from "../../engine/decision.ts";

/** `unknown` is for what hashed receipts cannot answer. */
export type ReplayDecision = Decision | "unknown";

export interface Ground {
  /** The contract's line, or else the guard's own reason, in words. */
  rule: string;
  /** What about this call or claim meets it. */
  detail: string;
}

/** Its texts are as they were in the transcript, and must be masked before anyone sees them. */
export interface Outcome {
  kind: "call" | "claim";
  at: number;
  session: string;
  decision: ReplayDecision;
  text: string;
  grounds: Ground[];
}
