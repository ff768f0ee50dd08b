// Checks what an adapter returns before the runner relies on it, and takes credentials out of it.
import * as z from "zod/mini";
import { firstRepeated } from "../../formats/lists.ts";
import { closest } from "../../formats/suggestion.ts";
import { validated } from "../../formats/validate.ts";
import { formatSize, MIB } from "../../workspace/user-files.ts";
import { Id } from "../cases/fields.ts";
import { Observation } from "../results/formats.ts";
import { isCredential } from "../runtime/access.ts";

export const Instrumentation = z.object({ id: Id, configuration: z.optional(z.unknown()) });
export type Instrumentation = z.infer<typeof Instrumentation>;
export type Artifact = { id: string; bytes: Uint8Array | string };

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

export const ToolCall = z.object({
  tool: z.string(),
  input: z.unknown(),
  output: z.optional(z.string()),
  failed: z.optional(z.boolean()),
});

const ResultFormat = z.object({
  finalMessage: z.nullable(z.string().check(z.maxLength(8 * MIB))),
  /** False if the final message may be cut short. */
  complete: z.boolean(),
  executionFailed: z.optional(z.boolean()),
  failureMessage: z.optional(z.string()),
  /** Whether another attempt may succeed. If absent, `failureMessage` is read for signs of that. */
  retryable: z.optional(z.boolean()),
  /** The agent was stopped at `maxTurns`. That is no failure of the host. */
  reachedTurnLimit: z.optional(z.boolean()),
  /** The agent's calls, beside those that went through `exec`. */
  toolCalls: z.optional(z.array(ToolCall)),
  /** The host's own error output. */
  diagnostics: z.optional(z.string()),
  observations: z.optional(z.array(Observation).check(z.maxLength(128), hasUniqueIds)),
  artifacts: files(32, 8 * MIB),
  /** The host's session files. Kept only if the runtime file asks. */
  transcripts: files(128, 64 * MIB),
  actualCondition: z.optional(z.enum(["passive", "enforced", "unknown"])),
  appliedInstrumentation: z.optional(z.array(Instrumentation)),
  inputTokens: Amount,
  outputTokens: Amount,
  costUsd: Amount,
  /** False if the figures cover only part of the work; they then count as unknown. */
  usageComplete: z.optional(z.boolean()),
});
export type AdapterResult = z.infer<typeof ResultFormat>;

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

/** Shorter values, such as "true", are settings, and replacing them would damage ordinary text. */
const MIN_LENGTH = 12;

export function withoutCredentials(result: AdapterResult, secrets = credentialsInEnvironment()): AdapterResult {
  const redact = (text: string) => redacted(text, secrets);
  // latin1 maps bytes to characters one to one, so binary files come through whole.
  const redactFile = ({ id, bytes }: Artifact) => ({
    id: redact(id),
    bytes: Buffer.from(redact(Buffer.from(bytes).toString("latin1")), "latin1"),
  });
  const redactMember = (_: string, value: unknown) => {
    if (typeof value === "string") return redact(value);
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [redact(key), member]));
  };
  const { artifacts, transcripts, ...data } = result;
  return {
    ...JSON.parse(JSON.stringify(data), redactMember),
    artifacts: artifacts?.map(redactFile),
    transcripts: transcripts?.map(redactFile),
  };
}

export function redacted(text: string, secrets = credentialsInEnvironment()): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text);
}

function credentialsInEnvironment(): string[] {
  return Object.entries(process.env).flatMap(([name, value = ""]) =>
    value.length >= MIN_LENGTH && isCredential(name, value) ? [value] : [],
  );
}
