// Finds the way among a call's steps: what runs what, and which steps only handle text.
import type { Step } from "../effects/effect.ts";
import { programName } from "./runners/catalogue.ts";

/** They set the scene or print a remark, and for practical purposes cannot fail. */
const INERT = /^(?:echo|printf|true|:|exit|set|export|unset|cd|pushd|popd|pwd|date|sleep|mkdir|tee|tail|head|)$/;

/** The step and everything that runs it, outermost first. */
export function lineage(step: Step): Step[] {
  return step.parent ? [...lineage(step.parent), step] : [step];
}

/** The steps that this one runs, in order. */
export function descendants(step: Step, steps: Step[]): Step[] {
  return steps.filter((other) => other !== step && lineage(other).includes(step));
}

/** The steps that neither run this one nor are run by it. */
export function bystanders(step: Step, steps: Step[]): Step[] {
  const related = new Set([...lineage(step), ...descendants(step, steps)]);
  return steps.filter((other) => !related.has(other));
}

export function nameOf(step: Step): string {
  return programName(step.words);
}

export function isInert(step: Step): boolean {
  return step.words[0] !== null && INERT.test(nameOf(step));
}
