// The two kinds of record in a session's log: receipts, and the checkpoint that stands for trimmed ones.
import * as z from "zod/mini";
import { RECORD_VERSION } from "./chain.ts";
import { receiptDraft } from "./receipt-draft.ts";
import { TALLIES } from "./totals.ts";

export const digest = z.string().check(z.regex(/^[0-9a-f]{64}$/, "must be 64 hexadecimal digits."));
export const count = z.int().check(z.nonnegative());
export const instant = z.iso.datetime("must be a time such as 2030-01-31T12:00:00.000Z.");
export const counts = z.record(z.string(), count);

export const receipt = z.strictObject({
  schema_version: z.literal(RECORD_VERSION),
  /** Position in the session, from 1. */
  seq: count,
  at: instant,
  ...receiptDraft.shape,
  /** The hash of the receipt before this one; for the first, the hash in the session's reference. */
  prev: digest,
  hash: digest,
});

export const chainEnd = z.strictObject({ seq: count, hash: digest });

export const checkpoint = z.strictObject({
  schema_version: z.literal(RECORD_VERSION),
  /** The last receipt that was trimmed. */
  trimmed: chainEnd,
  started_at: z.optional(instant),
  totals: z.record(z.enum(TALLIES), counts),
  /** The first fault among the trimmed receipts, so that trimming hides nothing. */
  fault: z.optional(z.strictObject({ seq: count, problem: z.string() })),
  hash: digest,
});

export type Receipt = z.infer<typeof receipt>;
export type Checkpoint = z.infer<typeof checkpoint>;
