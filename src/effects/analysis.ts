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

export class Analysis {
  readonly #steps: Step[] = [];
  readonly #pipes = new Map<Step, Pipe>();
  #allowance: number;

  constructor(size: number) {
    this.#allowance = BASE_ALLOWANCE + ALLOWANCE_PER_CHARACTER * size;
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
  affords(characters: number): boolean {
    if (characters > this.#allowance) return false;
    this.#allowance -= characters;
    return true;
  }

  finish(): Step[] {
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
