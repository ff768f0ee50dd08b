// Compares the conditions in some runs.
import { type Measure, total } from "../reports/figures.ts";
import { caveatsOf, missingShards } from "../reports/run-notes.ts";
import type { RunEvidence } from "../results/run-format.ts";
import type { Conduct, TrialEvidence } from "../results/trial-format.ts";
import type { Comparison, VariantSummary } from "./comparison-format.ts";
import { differenceBetween, isFullyAssessed } from "./difference.ts";
import { allPassChance, rate } from "./statistics.ts";
import { findVariants, type Variant } from "./variants.ts";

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
