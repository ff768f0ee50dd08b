// One reason for the guard to speak up about a call.
import type { Line } from "../contract/contract.ts";
import type { Effect, Step } from "../effects/effect.ts";
import type { Reason } from "./decision.ts";

export interface Finding {
  decision: "remind" | "ask" | "block";
  reason: Reason;
  step: Step;
  /** Absent when the rule is about the tool or the command as a whole. */
  effect?: Effect;
  /** The line of the contract that it meets. */
  line?: Line;
  /** What to cite where no single line says it: a fault, or the whole include list. */
  cause?: string;
  /** An earlier finding of the call already says the same. */
  isRepeat?: boolean;
}
