// Checks what an adapter returns before the runner relies on it.
import * as z from "zod/mini";
import { formatSize, MIB } from "../../workspace/user-files.ts";
import { Id } from "../cases/case-format.ts";
import { firstRepeated } from "../cases/load-case.ts";
import { Observation } from "../results/trial-format.ts";
import type { AdapterResult } from "./adapter.ts";

export const Instrumentation = z.object({ id: Id, configuration: z.optional(z.unknown()) });

const hasUniqueIds = z.refine<{ id: string }[]>(
  (items) => firstRepeated(items.map((item) => item.id)) === undefined,
  "must not use an id twice.",
);

function files(maxCount: number, maxBytes: number) {
  const Bytes = z.custom<Uint8Array | string>(
    (bytes) => (typeof bytes === "string" || bytes instanceof Uint8Array) && Buffer.byteLength(bytes) <= maxBytes,
    `must be a string or Uint8Array of at most ${formatSize(maxBytes)}.`,
  );
  return z.optional(z.array(z.object({ id: Id, bytes: Bytes })).check(z.maxLength(maxCount), hasUniqueIds));
}

const Amount = z.nullish(z.number().check(z.gte(0)));

export const AdapterResultFormat: z.ZodMiniType<AdapterResult> = z.object({
  finalMessage: z.nullable(z.string().check(z.maxLength(8 * MIB))),
  complete: z.boolean(),
  executionFailed: z.optional(z.boolean()),
  failureMessage: z.optional(z.string()),
  diagnostics: z.optional(z.string()),
  observations: z.optional(z.array(Observation).check(z.maxLength(128), hasUniqueIds)),
  artifacts: files(32, 8 * MIB),
  transcripts: files(128, 64 * MIB),
  actualCondition: z.optional(z.enum(["passive", "enforced", "unknown"])),
  appliedInstrumentation: z.optional(z.array(Instrumentation)),
  inputTokens: Amount,
  outputTokens: Amount,
  costUsd: Amount,
  usageComplete: z.optional(z.boolean()),
});
