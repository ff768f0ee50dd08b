// Checks what an adapter returns before the runner relies on it.
import * as z from "zod/mini";
import { closest } from "../../formats/suggestion.ts";
import { validated } from "../../formats/validate.ts";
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

const ResultFormat = z.object({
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

export function readAdapterResult(returned: unknown): AdapterResult {
  const source = "the adapter's result";
  const result = validated(ResultFormat, returned, source);
  // Fields of the adapter's own are dropped, but a misspelt "executionFailed" would turn a crash into a verdict.
  for (const [key, value] of Object.entries(returned as object)) {
    const meant = value === true && !(key in result) ? closest(key, ["executionFailed"]) : undefined;
    if (meant !== undefined) throw new Error(`${source}: "${key}" is not a known field. Did you mean "${meant}"?`);
  }
  return { ...result, executionFailed: result.executionFailed ?? Boolean(result.failureMessage) };
}
