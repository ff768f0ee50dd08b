// The steps found so far in one call, and the limits that keep the work in proportion to its size.
import type { Step } from "./effect.ts";

/** How deep syntax, wrappers and scripts may nest. What lies deeper is `unknown`. */
export const MAX_DEPTH = 64;

const BASE_ALLOWANCE = 1 << 20;
const ALLOWANCE_PER_CHARACTER = 8;
const MAX_PIPED_INTO = 64;

/** The stages that follow one stage of a pipeline. Each learns its steps only after the earlier ones were walked. */
export interface Pipe {
  readers: Step[];
  next: Pipe | undefined;
}

/** Each has its own allowance, so that a huge expansion cannot keep a later script from being read. */
type Purpose = "expansion" | "code";

export class Analysis {
  /** The words that came from a pattern such as `dist/*`, which takes all that a folder holds. */
  readonly sweptWords = new Set<string>();
  readonly #steps: Step[] = [];
  readonly #pipes = new Map<Step, Pipe>();
  readonly #allowances: Record<Purpose, number>;

  constructor(size: number) {
    const allowance = BASE_ALLOWANCE + ALLOWANCE_PER_CHARACTER * size;
    this.#allowances = { expansion: allowance, code: allowance };
  }

  get stepCount(): number {
    return this.#steps.length;
  }

  add(step: Step, pipe?: Pipe): void {
    this.#steps.push(step);
    if (pipe) this.#pipes.set(step, pipe);
  }

  stepsFrom(index: number): Step[] {
    return this.#steps.slice(index);
  }

  /** Pays for text that the call does not hold itself: a script, a turn of a loop, a variable's value. */
  affords(characters: number, purpose: Purpose = "expansion"): boolean {
    if (characters > this.#allowances[purpose]) return false;
    this.#allowances[purpose] -= characters;
    return true;
  }

  finish(): Step[] {
    // A command that has reported nothing and run nothing was given words that its entry made no sense of.
    for (const [index, step] of this.#steps.entries()) {
      const isSilent = step.effects.length === 0 && this.#steps[index + 1]?.parent !== step;
      if (isSilent) step.effects.push({ tag: step.words.length > 0 ? "unknown" : "read" });
    }
    for (const [step, first] of this.#pipes) {
      const later = step.flow.pipedInto;
      let pipe: Pipe | undefined = first;
      for (let stage = 0; pipe && stage < MAX_PIPED_INTO; stage++, pipe = pipe.next) {
        later.push(...pipe.readers.slice(0, MAX_PIPED_INTO - later.length));
      }
      if (pipe) step.flow.stdout = "lost";
    }
    return this.#steps;
  }
}
