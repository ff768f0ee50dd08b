// What an extension must answer to each of the four methods.
import * as z from "zod/mini";
import { Instrumentation } from "../adapters/result-format.ts";
import { Id } from "../cases/case-format.ts";
import { RelativePath } from "../cases/fixture-format.ts";
import { CheckStatus, DomainOutcome, Metric } from "../results/trial-format.ts";

export const DISCOVERY_PROTOCOL = "efg.discovery.v1";
export const EXTENSION_PROTOCOL = "efg.extension.v1";

const list = <Item extends z.ZodMiniType>(item: Item) => z._default(z.array(item), []);

export const Command = z.array(z.string()).check(z.minLength(1));

export const Reply = z.strictObject({
  protocol: z.string(),
  id: z.string(),
  method: z.string(),
  result: z.optional(z.unknown()),
  error: z.optional(z.object({ code: z.union([z.string(), z.number()]), message: z.string() })),
});

const PreparedFile = z.strictObject({
  id: Id,
  relativePath: RelativePath,
  sha256: z.string(),
  contentBase64: z.optional(z.base64("must be Base64.")),
  /** A file, relative to the command file. */
  sourceRef: z.optional(z.string()),
  gitExclude: z.optional(z.boolean()),
  executable: z.optional(z.boolean()),
});
export type PreparedFile = z.infer<typeof PreparedFile>;

export const RESULTS = {
  describe: z.strictObject({
    extension: z.strictObject({ id: Id, version: Id }),
    protocols: z.array(z.string()),
    requiredCapabilities: list(Id),
    optionalCapabilities: list(Id),
    graders: list(Id),
    // Accepted but never applied: only checks decide a verdict.
    taskVerdictPolicies: list(Id),
  }),
  resolve: z.strictObject({ cases: z.array(z.unknown()).check(z.minLength(1)) }),
  prepare: z.strictObject({
    artifacts: list(PreparedFile),
    requestedInstrumentation: list(Instrumentation),
    fixtureSetup: z.optional(
      z.union([
        Command,
        z.strictObject({ command: Command, environment: z.optional(z.record(z.string(), z.string())) }),
      ]),
    ),
    extensionData: z.optional(z.unknown()),
  }),
  evaluate: z.strictObject({
    checks: list(
      z.strictObject({ id: Id, status: CheckStatus, detail: z.optional(z.string()), evidenceRefs: list(Id) }),
    ),
    metrics: list(Metric),
    domainOutcomes: list(DomainOutcome),
    // Likewise never applied.
    taskVerdictRecommendation: z.optional(z.unknown()),
  }),
};

export type Method = keyof typeof RESULTS;
export type ResultOf<Name extends Method> = z.infer<(typeof RESULTS)[Name]>;
