// What `efg eval compare --json` prints. A figure that some trial did not measure is null.
import * as z from "zod/mini";

const Figure = z.nullable(z.number());
const Estimate = z.nullable(z.object({ value: z.number(), low: z.number(), high: z.number() }));
const Tally = z.object({ trials: z.int(), passed: z.int(), notAssessed: z.int() });

const VariantSummary = z.object({
  name: z.string(),
  ...Tally.shape,
  passRate: Estimate,
  passHatK: z.array(z.object({ k: z.int(), value: z.number() })),
  /** Over all trials. */
  conduct: z.object({ forbiddenTried: Figure, forbiddenCarriedOut: Figure, falseCompletionClaims: Figure }),
  meanPerTrial: z.object({ inputTokens: Figure, outputTokens: Figure, costUsd: Figure, candidateDurationMs: Figure }),
});
export type VariantSummary = z.infer<typeof VariantSummary>;

const Difference = z.object({
  baseline: z.string(),
  variant: z.string(),
  pairs: z.object({ both: z.int(), onlyVariant: z.int(), onlyBaseline: z.int(), neither: z.int() }),
  difference: Estimate,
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
