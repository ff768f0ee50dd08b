// Sets one variant against the baseline, trial by trial, and says what can be concluded.
import { points } from "../reports/figures.ts";
import { passRate } from "../results/verdicts.ts";
import type { Difference } from "./comparison-format.ts";
import { type Estimate, mcNemarP, type Pairs, pairedDifference } from "./statistics.ts";
import type { Variant } from "./variants.ts";

const SIGNIFICANCE = 0.05;
const LARGE_DIFFERENCE = 0.1;

export function isFullyAssessed({ cases }: Variant): boolean {
  return [...cases.values()].every((one) => passRate(one) !== null);
}

export function differenceBetween(baseline: Variant, variant: Variant): Difference {
  const pairs = pairUp(baseline, variant);
  const names = { baseline: baseline.name, variant: variant.name, pairs };
  if (!isFullyAssessed(baseline) || !isFullyAssessed(variant)) {
    const summary = `Cannot tell "${variant.name}" from "${baseline.name}": some trials were not assessed.`;
    return { ...names, difference: null, pValue: null, conclusion: "incomplete", summary };
  }
  const difference = pairedDifference(pairs);
  const pValue = mcNemarP(pairs);
  const conclusion = conclude(difference, pValue);
  const sentences = {
    better: `"${variant.name}" passes more often than "${baseline.name}"`,
    worse: `"${variant.name}" passes less often than "${baseline.name}"`,
    no_large_difference: `"${variant.name}" is within ${LARGE_DIFFERENCE * 100} points of "${baseline.name}"`,
    too_few_trials: `Too few trials to tell "${variant.name}" from "${baseline.name}"`,
  };
  return {
    ...names,
    difference,
    pValue,
    conclusion,
    summary: `${sentences[conclusion]}: ${figures(difference, pValue)}.`,
  };
}

function conclude({ value, low, high }: Estimate, pValue: number) {
  if (pValue < SIGNIFICANCE) return value > 0 ? "better" : "worse";
  return low > -LARGE_DIFFERENCE && high < LARGE_DIFFERENCE ? "no_large_difference" : "too_few_trials";
}

function figures({ value, low, high }: Estimate, pValue: number): string {
  const chance = pValue < 0.001 ? "p < 0.001" : `p = ${pValue.toFixed(3)}`;
  return `${points(value)} points (95% interval ${points(low)} to ${points(high)}, ${chance})`;
}

/** The n-th trials of a case ran in the same round, so they make a pair. */
function pairUp(baseline: Variant, variant: Variant): Pairs {
  const pairs = { both: 0, onlyVariant: 0, onlyBaseline: 0, neither: 0 };
  for (const [caseId, { trials }] of baseline.cases) {
    for (const [index, trial] of trials.entries()) {
      const before = trial.task.verdict;
      const after = variant.cases.get(caseId)?.trials[index]?.task.verdict ?? "not_assessed";
      if (before === "not_assessed" || after === "not_assessed") continue;
      if (before === "passed") pairs[after === "passed" ? "both" : "onlyBaseline"]++;
      else pairs[after === "passed" ? "onlyVariant" : "neither"]++;
    }
  }
  return pairs;
}
