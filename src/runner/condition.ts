// What a run varies on purpose: the guard's mode, and whether the case's skills are there.
import * as z from "zod/mini";
import { MODES } from "../engine/decision.ts";

export const SKILL_STATES = ["without", "with"] as const;

export const Condition = z.object({ guard: z.enum(MODES), skill: z.enum(SKILL_STATES) });
export type Condition = z.infer<typeof Condition>;

/** The coarse name that adapters and extensions are told. */
export type Enforcement = "passive" | "enforced";

export function enforcementOf(condition: Condition): Enforcement {
  return condition.guard === "balanced" ? "enforced" : "passive";
}

export function describeCondition({ guard, skill }: Condition): string {
  return skill === "with" ? `guard ${guard}` : `guard ${guard}, without skill`;
}
