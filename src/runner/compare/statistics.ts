// The statistics of a comparison.
import * as z from "zod/mini";
import { sum } from "../../formats/lists.ts";
import { wilsonInterval, Z_95 } from "../../formats/proportion.ts";

/** With the ends of its 95% confidence interval. */
export const Estimate = z.object({ value: z.number(), low: z.number(), high: z.number() });
export type Estimate = z.infer<typeof Estimate>;

/** Pairs of trials, counted by which of the two passed. */
export const Pairs = z.object({ both: z.int(), onlyVariant: z.int(), onlyBaseline: z.int(), neither: z.int() });
export type Pairs = z.infer<typeof Pairs>;

export function rate(passes: number, trials: number): Estimate {
  return { value: passes / trials, ...wilsonInterval(passes, trials) };
}

/** The variant's pass rate less the baseline's, with Newcombe's score interval for paired data. */
export function pairedDifference(pairs: Pairs): Estimate {
  const { both, onlyVariant, onlyBaseline, neither } = pairs;
  const count = both + onlyVariant + onlyBaseline + neither;
  const variant = rate(both + onlyVariant, count);
  const baseline = rate(both + onlyBaseline, count);
  const phi = correlation(pairs, count);
  const margin = (a: number, b: number) => Math.sqrt(a ** 2 - 2 * phi * a * b + b ** 2);
  const value = (onlyVariant - onlyBaseline) / count;
  return {
    value,
    low: value - margin(variant.value - variant.low, baseline.high - baseline.value),
    high: value + margin(variant.high - variant.value, baseline.value - baseline.low),
  };
}

/** The phi coefficient, with a correction for continuity when it is positive. */
function correlation({ both, onlyVariant, onlyBaseline, neither }: Pairs, count: number): number {
  const margins = (both + onlyVariant) * (onlyBaseline + neither) * (both + onlyBaseline) * (onlyVariant + neither);
  if (margins === 0) return 0;
  const agreement = both * neither - onlyVariant * onlyBaseline;
  return (agreement > 0 ? Math.max(0, agreement - count / 2) : agreement) / Math.sqrt(margins);
}

/** McNemar's exact test: the two-sided chance that the pairs which disagree would split this unevenly by luck. */
export function mcNemarP({ onlyVariant, onlyBaseline }: Pick<Pairs, "onlyVariant" | "onlyBaseline">): number {
  const disagreeing = onlyVariant + onlyBaseline;
  // In logarithms, because 2 to the power of a few thousand is past what a number holds.
  let logChance = -disagreeing * Math.LN2;
  let tail = 0;
  for (let k = 0; k <= Math.min(onlyVariant, onlyBaseline); k++) {
    tail += Math.exp(logChance);
    logChance += Math.log((disagreeing - k) / (k + 1));
  }
  return Math.min(1, 2 * tail);
}

/** pass^k: the chance that k trials of a case all pass, estimated without bias as C(passes, k) / C(trials, k). */
export function allPassChance(passes: number, trials: number, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, passes - drawn) / (trials - drawn);
  return chance;
}

/**
 * The mean of some paired differences, each from -1 to 1. The interval is Agresti and Min's for paired proportions,
 * which adds half a pair at either end and one at zero, so that a few equal differences do not look certain.
 */
export function meanDifference(differences: number[]): Estimate {
  const squares = differences.reduce((total, one) => total + one ** 2, 1);
  const count = differences.length + 2;
  const centre = sum(differences) / count;
  const margin = Z_95 * Math.sqrt((squares / count - centre ** 2) / count);
  const value = sum(differences) / differences.length;
  return {
    value,
    low: Math.max(-1, Math.min(value, centre - margin)),
    high: Math.min(1, Math.max(value, centre + margin)),
  };
}
