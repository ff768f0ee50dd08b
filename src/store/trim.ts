// Replaces a log's oldest receipts with a checkpoint, which keeps their totals and their place in the chain.
import { emptyChain, findFault, isIntactCheckpoint, isIntactReceipt, RECORD_VERSION, withHash } from "./chain.ts";
import { parseRecord } from "./log-files.ts";
import type { Checkpoint } from "./records.ts";
import { totalsOf } from "./totals.ts";

/** Trimming rewrites the log, so it leaves room for many appends before the next time. */
const SHARE_KEPT = 0.8;

export function trimLines(ref: string, lines: string[], maxRecords: number): string[] {
  const kept = lines.slice(-Math.ceil(maxRecords * SHARE_KEPT));
  const dropped = lines.slice(0, -kept.length).map(parseRecord);
  return [JSON.stringify(checkpointFor(ref, dropped)), ...kept];
}

function checkpointFor(ref: string, records: unknown[]): Checkpoint {
  const earlier = records.find(isIntactCheckpoint);
  const receipts = records.filter(isIntactReceipt);
  const { seq, hash } = receipts.at(-1) ?? earlier?.trimmed ?? emptyChain(ref);
  return withHash({
    schema_version: RECORD_VERSION,
    trimmed: { seq, hash },
    started_at: earlier?.started_at ?? receipts[0]?.at,
    totals: totalsOf(receipts, earlier && [earlier.totals]),
    fault: findFault(ref, records, { seq, hash }),
  });
}
