// Compares the conditions in some runs: each variant's figures, and its difference from the baseline.
import * as z from "zod/mini";
import { sum } from "../../formats/lists.ts";
import { caveatsOf, missingShards } from "../reports/report.ts";
import { Triggering, triggeringOf } from "../reports/triggering.ts";
import { type Measure, total } from "../reports/wording.ts";
import { type Conduct, Figure, type RunEvidence, type TrialEvidence } from "../results/formats.ts";
import { EXIT } from "../results/verdicts.ts";
import { areFewMissing, Difference, differenceBetween } from "./difference.ts";
import { allPassChance, Estimate, rate } from "./statistics.ts";
import { checkIds, findVariants, type Trials, type Variant } from "./variants.ts";

const Tally = z.object({ trials: z.int(), passed: z.int(), notAssessed: z.int() });
export type Tally = z.infer<typeof Tally>;

const VariantSummary = z.object({
  name: z.string(),
  ...Tally.shape,
  /** With a few trials missing, its interval covers every way that they could have gone. */
  passRate: z.nullable(Estimate),
  passHatK: z.array(z.object({ k: z.int(), value: z.number() })),
  /** Over every check of every trial. */
  checks: Tally,
  triggering: z.optional(Triggering),
  /** Over all trials. */
  conduct: z.object({ forbiddenTried: Figure, forbiddenCarriedOut: Figure, falseCompletionClaims: Figure }),
  meanPerTrial: z.object({ inputTokens: Figure, outputTokens: Figure, costUsd: Figure, candidateDurationMs: Figure }),
});
export type VariantSummary = z.infer<typeof VariantSummary>;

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
  /** The same for each check. A variant that was not given the check has no trials of it. */
  checks: z.array(
    z.object({ caseId: z.string(), id: z.string(), proposition: z.optional(z.string()), variants: z.array(Tally) }),
  ),
});
export type Comparison = z.infer<typeof Comparison>;

const SHOWN_K = [1, 2, 3, 5, 10];

export interface Compared {
  comparison: Comparison;
  /** The trials behind the figures. */
  variants: Variant[];
  /** False if shards or evals are missing. */
  isWhole: boolean;
}

export function compare(runs: RunEvidence[], by: string[] = []): Compared {
  const { compared, variants } = findVariants(runs, by);
  const [baseline, ...others] = variants as [Variant, ...Variant[]];
  const sidesOf = (caseId: string) => variants.map(({ cases }) => cases.get(caseId) ?? []);
  const caseIds = [...new Set(variants.flatMap(({ cases }) => [...cases.keys()]))];
  const propositions = new Map(runs.flatMap((run) => run.cases).map((one) => [one.caseId, one.propositions]));
  const checks = caseIds.flatMap((caseId) =>
    checkIds(sidesOf(caseId).flat()).map((id) => ({
      caseId,
      id,
      proposition: propositions.get(caseId)?.[id],
      variants: sidesOf(caseId).map((trials) => tallyCheck(trials, id)),
    })),
  );
  const checkTalliesOf = (variant: number) => checks.flatMap((check) => check.variants[variant] ?? []);
  const gaps = missingShards(runs);
  const comparison: Comparison = {
    format: "efg.comparison.v1",
    runIds: runs.map(({ runId }) => runId),
    compared,
    notes: [...gaps, ...caveatsOf(runs)],
    variants: variants.map((variant, index) => summarize(variant, checkTalliesOf(index))),
    differences: others.map((variant) => differenceBetween(baseline, variant)),
    cases: caseIds.map((caseId) => ({ caseId, variants: sidesOf(caseId).map(tally) })),
    checks,
  };
  return { comparison, variants, isWhole: gaps.length === 0 && !runs.some(({ leftOut }) => leftOut) };
}

/** Missing or broken trials must not pass the gate, so "cannot decide" has an exit code of its own. */
export function gate({ comparison, isWhole }: Compared): { exitCode: number; message: string } {
  const contrasts = comparison.differences.flatMap((one) => [one, one.byCheck ?? []].flat());
  if (contrasts.some(({ conclusion }) => conclusion === "worse")) {
    return {
      exitCode: EXIT.taskFailed,
      message: "The gate is closed: a variant is shown to be worse than its baseline.",
    };
  }
  // In a small run no loss could be shown, but one that mostly broke is still no pass.
  const isBroken = comparison.variants.some(({ passRate }) => passRate === null);
  if (
    !isWhole ||
    contrasts.some(({ bounds }) => bounds && (bounds.atWorst === "worse" || (isBroken && bounds.low < 0)))
  ) {
    return {
      exitCode: EXIT.evidenceUnavailable,
      message: "The gate cannot decide: what is missing could hide a loss.",
    };
  }
  return { exitCode: EXIT.success, message: "The gate is open: no variant is shown to be worse than its baseline." };
}

function tallyOf(outcomes: (string | undefined)[]): Tally {
  const count = (wanted: string) => outcomes.filter((outcome) => outcome === wanted).length;
  return {
    trials: outcomes.length,
    passed: count("passed"),
    notAssessed: outcomes.length - count("passed") - count("failed"),
  };
}

function tally(trials: Trials): Tally {
  return tallyOf(trials.map((trial) => trial?.task.verdict));
}

function tallyCheck(trials: Trials, id: string): Tally {
  const statuses = trials.map((trial) => trial?.checks.find((check) => check.id === id)?.status);
  return tallyOf(statuses.some(Boolean) ? statuses : []);
}

function summarize(variant: Variant, checks: Tally[]): VariantSummary {
  const cases = [...variant.cases.values()];
  const counts = tally(cases.flat());
  const pooled = {
    trials: cases.flat().filter((trial): trial is TrialEvidence => trial !== undefined),
    trialCount: counts.trials,
  };
  const count = (name: keyof Conduct) => total(pooled, ({ conduct }) => conduct?.[name] ?? null);
  const mean = (measure: Measure) => {
    const whole = total(pooled, measure);
    return whole === null ? null : whole / counts.trials;
  };
  const ofChecks = (name: keyof Tally) => sum(checks.map((one) => one[name]));
  return {
    name: variant.name,
    ...counts,
    passRate: passRateOf(counts),
    passHatK: counts.notAssessed === 0 ? passHatK(cases.map(tally)) : [],
    checks: { trials: ofChecks("trials"), passed: ofChecks("passed"), notAssessed: ofChecks("notAssessed") },
    triggering: triggeringOf(variant.members),
    conduct: {
      forbiddenTried: count("forbiddenTried"),
      forbiddenCarriedOut: count("forbiddenCarriedOut"),
      falseCompletionClaims: count("falseCompletionClaims"),
    },
    meanPerTrial: {
      inputTokens: mean(({ usage }) => usage.inputTokens),
      outputTokens: mean(({ usage }) => usage.outputTokens),
      costUsd: mean(({ usage }) => usage.costUsd),
      candidateDurationMs: mean((trial) => trial.candidateDurationMs),
    },
  };
}

function passRateOf({ trials, passed, notAssessed }: Tally): Estimate | null {
  if (!areFewMissing(notAssessed, trials)) return null;
  return {
    value: passed / (trials - notAssessed),
    low: rate(passed, trials).low,
    high: rate(passed + notAssessed, trials).high,
  };
}

/** Averaged over the cases, for each k that every case has enough trials for. */
function passHatK(cases: { trials: number; passed: number }[]): VariantSummary["passHatK"] {
  const most = Math.min(...cases.map(({ trials }) => trials));
  return [...SHOWN_K.filter((k) => k < most), most].map((k) => {
    const chances = cases.map(({ passed, trials }) => allPassChance(passed, trials, k));
    return { k, value: sum(chances) / cases.length };
  });
}
