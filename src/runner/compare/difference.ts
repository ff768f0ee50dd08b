// Sets one variant against the baseline, trial by trial, and says what can be concluded: by case, and by check.
import * as z from "zod/mini";
import { points } from "../reports/wording.ts";
import { Figure, type TrialEvidence } from "../results/formats.ts";
import { Estimate, mcNemarP, meanDifference, Pairs, pairedDifference } from "./statistics.ts";
import type { Variant } from "./variants.ts";
import { checkIds } from "./variants.ts";

const SIGNIFICANCE = 0.05;
const LARGE_DIFFERENCE = 0.1;

const Conclusion = z.enum(["better", "worse", "no_large_difference", "too_few_trials", "incomplete"]);
type Conclusion = z.infer<typeof Conclusion>;

const Contrast = z.object({
  /** With trials missing, its interval covers every way that they could have gone. */
  difference: z.nullable(Estimate),
  pValue: Figure,
  conclusion: Conclusion,
  /** With trials missing: what they would show if all had gone against the variant, and if all had gone its way. */
  bounds: z.optional(z.object({ low: z.number(), high: z.number(), atWorst: Conclusion, atBest: Conclusion })),
  /** The conclusion in a sentence. */
  summary: z.string(),
});
type Contrast = z.infer<typeof Contrast>;

export const Difference = z.object({
  baseline: z.string(),
  variant: z.string(),
  pairs: Pairs,
  ...Contrast.shape,
  /** The same for the share of its checks that each trial passed. Absent if no case has more than one. */
  byCheck: z.optional(Contrast),
});
export type Difference = z.infer<typeof Difference>;

/** What a trial scored, from 0 to 1. The two differ if it, or some of its checks, went unassessed. */
interface Score {
  least: number;
  most: number;
}

/** The baseline's, then the variant's. */
type Pair<Value> = [Value, Value];

interface Method {
  test(pairs: Pair<number>[]): { difference: Estimate; pValue: number; lean: number };
  better: string;
  worse: string;
}

const BY_CASE: Method = {
  better: "passes more often than",
  worse: "passes less often than",
  test(scores) {
    const pairs = countPairs(scores);
    return {
      difference: pairedDifference(pairs),
      pValue: mcNemarP(pairs),
      lean: pairs.onlyVariant - pairs.onlyBaseline,
    };
  },
};

/** The checks of one trial stand or fall together, so a pair of trials still counts once. Its test is the sign test. */
const BY_CHECK: Method = {
  better: "passes more checks than",
  worse: "passes fewer checks than",
  test(scores) {
    const gains = scores.map(([before, after]) => after - before);
    const onlyVariant = gains.filter((gain) => gain > 0).length;
    const onlyBaseline = gains.filter((gain) => gain < 0).length;
    return {
      difference: meanDifference(gains),
      pValue: mcNemarP({ onlyVariant, onlyBaseline }),
      lean: onlyVariant - onlyBaseline,
    };
  },
};

/** Beyond a fifth, the trials that are there say too little about the whole to give a figure. */
export function areFewMissing(missing: number, all: number): boolean {
  return missing * 5 <= all;
}

export function differenceBetween(baseline: Variant, variant: Variant): Difference {
  const [byCase, byCheck]: [Pair<Score>[], Pair<Score>[]] = [[], []];
  let hasSeveralChecks = false;
  let isExcused = false;
  for (const [caseId, before] of baseline.cases) {
    const after = variant.cases.get(caseId) ?? [];
    // A check that only one side is given, such as whether the skill fired, would tilt the comparison.
    const idsAfter = checkIds(after);
    const ids = checkIds(before).filter((id) => idsAfter.includes(id));
    hasSeveralChecks ||= ids.length > 1;
    // The n-th trials of a case ran in the same round, so they make a pair.
    for (const [index, trial] of before.slice(0, after.length).entries()) {
      const other = after[index];
      const excused = failsOnlyOnSkill(other, ids) && before.some((one) => one?.condition.skill === "without");
      isExcused ||= excused;
      byCase.push([verdictScore(trial), excused ? { least: 1, most: 1 } : verdictScore(other)]);
      byCheck.push([checkScore(trial, ids), checkScore(other, ids)]);
    }
  }
  const names = { baseline: baseline.name, variant: variant.name };
  const opening = isExcused ? "On the checks that both are given: " : "";
  return {
    ...names,
    pairs: countPairs(known(byCase)),
    ...contrast(byCase, BY_CASE, names, opening),
    byCheck: hasSeveralChecks ? contrast(byCheck, BY_CHECK, names, "By check: ") : undefined,
  };
}

function failsOnlyOnSkill(trial: TrialEvidence | undefined, commonIds: string[]): boolean {
  return (
    trial?.task.verdict === "failed" && trial.condition.skill === "with" && checkScore(trial, commonIds).least === 1
  );
}

function verdictScore(trial: TrialEvidence | undefined): Score {
  return { least: Number(trial?.task.verdict === "passed"), most: Number(trial?.task.verdict !== "failed") };
}

function checkScore(trial: TrialEvidence | undefined, ids: string[]): Score {
  if (ids.length === 0) return verdictScore(trial);
  const count = (status: string) =>
    trial?.checks.filter((check) => check.status === status && ids.includes(check.id)).length ?? 0;
  return { least: count("passed") / ids.length, most: (ids.length - count("failed")) / ids.length };
}

function known(pairs: Pair<Score>[]): Pair<number>[] {
  return pairs
    .filter((pair) => pair.every(({ least, most }) => least === most))
    .map(([before, after]) => [before.least, after.least]);
}

function countPairs(scores: Pair<number>[]): Pairs {
  const count = (...wanted: Pair<number>) =>
    scores.filter(([before, after]) => before === wanted[0] && after === wanted[1]).length;
  return { both: count(1, 1), onlyVariant: count(0, 1), onlyBaseline: count(1, 0), neither: count(0, 0) };
}

function contrast(
  pairs: Pair<Score>[],
  method: Method,
  names: { baseline: string; variant: string },
  opening = "",
): Contrast {
  const worst = method.test(pairs.map(([before, after]) => [before.most, after.least]));
  const best = method.test(pairs.map(([before, after]) => [before.least, after.most]));
  const [atWorst, atBest] = [conclude(worst), conclude(best)];
  const [whole, missing] = [known(pairs), pairs.flat().filter(({ least, most }) => least !== most).length];
  const bounds =
    missing === 0 ? undefined : { low: worst.difference.value, high: best.difference.value, atWorst, atBest };
  const range =
    bounds &&
    ` With ${missing} of ${2 * pairs.length} trials not assessed, ` +
      `it lies from ${points(bounds.low)} to ${points(bounds.high)} points.`;
  const isSettled = atWorst === atBest && (atWorst !== "too_few_trials" || areFewMissing(missing, 2 * pairs.length));
  const [variant, baseline] = [`"${names.variant}"`, `"${names.baseline}"`];
  const conclusion = isSettled ? atWorst : "incomplete";
  const sentence = {
    better: `${variant} ${method.better} ${baseline}`,
    worse: `${variant} ${method.worse} ${baseline}`,
    no_large_difference: `${variant} is within ${LARGE_DIFFERENCE * 100} points of ${baseline}`,
    too_few_trials: `Too few trials to tell ${variant} from ${baseline}`,
    incomplete: `Cannot tell ${variant} from ${baseline}`,
  }[conclusion];
  if (!isSettled)
    return { difference: null, pValue: null, conclusion, bounds, summary: `${opening}${sentence}.${range}` };
  const seen = whole.length > 0 ? method.test(whole).difference.value : 0;
  const value = Math.min(Math.max(seen, worst.difference.value), best.difference.value);
  const difference = { value, low: worst.difference.low, high: best.difference.high };
  const pValue = Math.max(worst.pValue, best.pValue);
  return {
    difference,
    pValue,
    conclusion,
    bounds,
    summary: `${opening}${sentence}: ${figures(difference, pValue)}.${range ?? ""}`,
  };
}

function conclude({ difference: { value, low, high }, pValue, lean }: ReturnType<Method["test"]>): Conclusion {
  // Many small gains and a few large losses are neither better nor worse.
  if (pValue < SIGNIFICANCE && Math.sign(lean) === Math.sign(value)) return value > 0 ? "better" : "worse";
  return low > -LARGE_DIFFERENCE && high < LARGE_DIFFERENCE ? "no_large_difference" : "too_few_trials";
}

function figures({ value, low, high }: Estimate, pValue: number): string {
  const chance = pValue < 0.001 ? "p < 0.001" : `p = ${pValue.toFixed(3)}`;
  return `${points(value)} points (95% interval ${points(low)} to ${points(high)}, ${chance})`;
}
