// Finds the way among a call's steps: what runs what, and which steps only handle text.
import { lineage, type Step } from "../effects/effect.ts";
import { baseName } from "../effects/paths.ts";
import { memoizeWeakly } from "../formats/memoize.ts";

/** They set the scene or print a remark, and for practical purposes cannot fail. */
const INERT = /^(?:echo|printf|true|:|exit|set|export|unset|cd|pushd|popd|pwd|date|sleep|mkdir|tee|tail|head|)$/;

/** The step of the call's own text that this one is, or is run by. */
export function outermost(step: Step): Step {
  return step.parent ? outermost(step.parent) : step;
}

/** The steps that this one runs, in order. */
export function descendants(step: Step, steps: Step[]): readonly Step[] {
  return descendantsIn(steps).get(step) ?? [];
}

/** Found in one pass, as a long call asks about many of its steps. */
const descendantsIn = memoizeWeakly((steps: Step[]) => {
  const found = new Map<Step, Step[]>();
  for (const step of steps) {
    for (let runner = step.parent; runner; runner = runner.parent) {
      const family = found.get(runner) ?? [];
      found.set(runner, family);
      family.push(step);
    }
  }
  return found;
});

/** The steps that neither run this one nor are run by it. */
export function bystanders(step: Step, steps: Step[]): { before: Step[]; after: Step[] } {
  const related = new Set([...lineage(step), ...descendants(step, steps)]);
  const isUnrelated = (other: Step) => !related.has(other);
  const position = steps.indexOf(step);
  return { before: steps.slice(0, position).filter(isUnrelated), after: steps.slice(position).filter(isUnrelated) };
}

export function nameOf(step: Step): string {
  return step.program ?? baseName(step.words[0] ?? "").toLowerCase();
}

export function isInert(step: Step): boolean {
  return step.words[0] !== null && INERT.test(nameOf(step));
}
