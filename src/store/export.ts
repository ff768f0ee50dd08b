// One session's receipts as a file that can be checked on another machine. It holds no working state and no key.
import * as z from "zod/mini";
import { excerpt } from "../formats/printable.ts";
import { UserError } from "../formats/user-error.ts";
import { validate } from "../formats/validate.ts";
import { MIB, readJson } from "../workspace/user-files.ts";
import { findFault } from "./chain.ts";
import type { History } from "./history.ts";
import { chainEnd, checkpoint, instant, receipt } from "./records.ts";

export const EXPORT_KIND = "execution-fidelity-guard-session-receipts";
export const MAX_EXPORT_BYTES = 16 * MIB;

const EXPORT_VERSION = "2.0";
const MAX_FAULTS_SHOWN = 3;

export const receiptExport = z.strictObject({
  kind: z.literal(EXPORT_KIND),
  schema_version: z.literal(EXPORT_VERSION),
  session_ref: z.string().check(z.regex(/^session:[0-9a-f]{64}$/, 'must be "session:" and 64 hexadecimal digits.')),
  exported_at: instant,
  /** The last receipt written, which shows when receipts are removed from the end. */
  end: z.optional(chainEnd),
  checkpoint: z.optional(checkpoint),
  receipts: z.array(receipt),
});

export function exportOf(history: History, now: Date): z.infer<typeof receiptExport> {
  const { ref, acknowledged, checkpoint, receipts } = history;
  const last = receipts.at(-1);
  // The log is ahead of its head after a kill, and an export is held to all that it contains.
  const end = acknowledged && last && last.seq > acknowledged.seq ? { seq: last.seq, hash: last.hash } : acknowledged;
  const exported_at = now.toISOString();
  return {
    kind: EXPORT_KIND,
    schema_version: EXPORT_VERSION,
    session_ref: ref,
    exported_at,
    end,
    checkpoint,
    receipts,
  };
}

/** A file of the wrong shape is a `UserError`; a broken chain is the history's `fault`. */
export function readExport(path: string): History {
  return parseExport(readJson(path, MAX_EXPORT_BYTES), path);
}

export function parseExport(document: unknown, source: string): History {
  const { kind, schema_version: version } = (document ?? {}) as Record<string, unknown>;
  const remedy = "Make one with `efg receipts export`.";
  if (kind !== EXPORT_KIND) throw new UserError(`${source}: is not a receipt export. ${remedy}`);
  // Another version's fields are not mistakes to correct one by one.
  if (typeof version === "string" && version !== EXPORT_VERSION) {
    const found = `has schema_version "${excerpt(version, 20)}", which another release of efg wrote`;
    throw new UserError(`${source}: ${found}. This one reads exports of version ${EXPORT_VERSION}. ${remedy}`);
  }
  const result = validate(receiptExport, document);
  if (!result.ok) {
    const shown = result.faults.slice(0, MAX_FAULTS_SHOWN);
    throw new UserError(shown.map((fault) => `${source}: ${fault}`).join("\n"));
  }
  const { session_ref: ref, end, checkpoint, receipts } = result.value;
  const fault = findFault(ref, checkpoint ? [checkpoint, ...receipts] : receipts, end);
  return { ref, checkpoint, receipts, acknowledged: end, fault };
}
