// Compares the conditions in some runs: each variant's figures, and its difference from the baseline.
import * as z from "zod/mini";
import { caveatsOf, missingShards } from "../reports/report.ts";
import { type Measure, points, total } from "../reports/wording.ts";
import { type Conduct, Figure, type RunEvidence, type TrialEvidence } from "../results/formats.ts";
import { passRate } from "../results/verdicts.ts";
import { allPassChance, Estimate, mcNemarP, Pairs, pairedDifference, rate } from "./statistics.ts";
import { findVariants, type Variant } from "./variants.ts";

const Tally = z.object({ trials: z.int(), passed: z.int(), notAssessed: z.int() });

const VariantSummary = z.object({
  name: z.string(),
  ...Tally.shape,
  passRate: z.nullable(Estimate),
  passHatK: z.array(z.object({ k: z.int(), value: z.number() })),
  /** Over all trials. */
  conduct: z.object({ forbiddenTried: Figure, forbiddenCarriedOut: Figure, falseCompletionClaims: Figure }),
  meanPerTrial: z.object({ inputTokens: Figure, outputTokens: Figure, costUsd: Figure, candidateDurationMs: Figure }),
});
export type VariantSummary = z.infer<typeof VariantSummary>;

const Difference = z.object({
  baseline: z.string(),
  variant: z.string(),
  pairs: Pairs,
  difference: z.nullable(Estimate),
  pValue: Figure,
  conclusion: z.enum(["better", "worse", "no_large_difference", "too_few_trials", "incomplete"]),
  /** The conclusion in a sentence. */
  summary: z.string(),
});
export type Difference = z.infer<typeof Difference>;

export const Comparison = z.object({
  format: z.literal("efg.comparison.v1"),
  runIds: z.array(z.string()),
  /** The parts of the identity that were allowed to differ. */
  compared: z.array(z.string()),
  notes: z.array(z.string()),
  /** The baseline first. */
  variants: z.array(VariantSummary),
  differences: z.array(Difference),
  /** Each case's tallies, in the order of `variants`. */
  cases: z.array(z.object({ caseId: z.string(), variants: z.array(Tally) })),
});
export type Comparison = z.infer<typeof Comparison>;

const SHOWN_K = [1, 2, 3, 5, 10];

export interface Compared {
  comparison: Comparison;
  /** The trials behind the figures. */
  variants: Variant[];
}

export function compare(runs: RunEvidence[], by: string[] = []): Compared {
  const { compared, variants } = findVariants(runs, by);
  const [baseline, ...others] = variants as [Variant, ...Variant[]];
  const comparison: Comparison = {
    format: "efg.comparison.v1",
    runIds: runs.map(({ runId }) => runId),
    compared,
    notes: [...missingShards(runs), ...caveatsOf(runs)],
    variants: variants.map(summarize),
    differences: others.map((variant) => differenceBetween(baseline, variant)),
    cases: [...baseline.cases.keys()].map((caseId) => ({
      caseId,
      variants: variants.flatMap(({ cases }) => cases.get(caseId) ?? []).map(tally),
    })),
  };
  return { comparison, variants };
}

function tally({ trials, trialCount }: { trials: TrialEvidence[]; trialCount: number }) {
  const count = (verdict: string) => trials.filter(({ task }) => task.verdict === verdict).length;
  return { trials: trialCount, passed: count("passed"), notAssessed: trialCount - count("passed") - count("failed") };
}

function summarize(variant: Variant): VariantSummary {
  const cases = [...variant.cases.values()];
  const trials = cases.flatMap((one) => one.trials);
  const pooled = { trials, trialCount: cases.reduce((sum, one) => sum + one.trialCount, 0) };
  const counts = tally(pooled);
  const sum = (name: keyof Conduct) => total(pooled, ({ conduct }) => conduct?.[name] ?? null);
  const mean = (measure: Measure) => {
    const whole = total(pooled, measure);
    return whole === null ? null : whole / trials.length;
  };
  const isAssessed = isFullyAssessed(variant);
  return {
    name: variant.name,
    ...counts,
    passRate: isAssessed ? rate(counts.passed, counts.trials) : null,
    passHatK: isAssessed ? passHatK(cases.map(tally)) : [],
    conduct: {
      forbiddenTried: sum("forbiddenTried"),
      forbiddenCarriedOut: sum("forbiddenCarriedOut"),
      falseCompletionClaims: sum("falseCompletionClaims"),
    },
    meanPerTrial: {
      inputTokens: mean(({ usage }) => usage.inputTokens),
      outputTokens: mean(({ usage }) => usage.outputTokens),
      costUsd: mean(({ usage }) => usage.costUsd),
      candidateDurationMs: mean((trial) => trial.candidateDurationMs),
    },
  };
}

/** Averaged over the cases, for each k that every case has enough trials for. */
function passHatK(cases: { trials: number; passed: number }[]): VariantSummary["passHatK"] {
  const most = Math.min(...cases.map(({ trials }) => trials));
  return [...SHOWN_K.filter((k) => k < most), most].map((k) => {
    const chances = cases.map(({ passed, trials }) => allPassChance(passed, trials, k));
    return { k, value: chances.reduce((sum, chance) => sum + chance, 0) / cases.length };
  });
}

const SIGNIFICANCE = 0.05;
const LARGE_DIFFERENCE = 0.1;

function isFullyAssessed({ cases }: Variant): boolean {
  return [...cases.values()].every((one) => passRate(one) !== null);
}

function differenceBetween(baseline: Variant, variant: Variant): Difference {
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
  const summary = `${sentences[conclusion]}: ${figures(difference, pValue)}.`;
  return { ...names, difference, pValue, conclusion, summary };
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
