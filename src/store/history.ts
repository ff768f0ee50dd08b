// A session's receipts as readers get them, from its log or from an export: typed, and with the chain checked.
import { type ChainEnd, type Fault, findFault } from "./chain.ts";
import type { StoredLog } from "./log.ts";
import { type Checkpoint, checkpoint, type Receipt, receipt } from "./records.ts";
import { type Totals, totalsOf } from "./totals.ts";

export interface History {
  ref: string;
  /** Stands for the receipts that were trimmed. */
  checkpoint: Checkpoint | undefined;
  /** Less any that are too damaged to read. */
  receipts: Receipt[];
  acknowledged: ChainEnd | undefined;
  fault: Fault | undefined;
}

export function historyOf(ref: string, { records, acknowledged }: StoredLog): History {
  return {
    ref,
    checkpoint: checkpoint.safeParse(records[0]).data,
    receipts: records.flatMap((record) => receipt.safeParse(record).data ?? []),
    acknowledged,
    fault: findFault(ref, records, acknowledged),
  };
}

/** Over the whole session, trimmed receipts included. */
export function sessionTotals({ checkpoint, receipts }: History): Totals {
  return totalsOf(receipts, checkpoint && [checkpoint.totals]);
}

export function trimmedCount(history: History): number {
  return history.checkpoint?.trimmed.seq ?? 0;
}

export function describeFault({ seq, problem }: Fault): string {
  return `The chain is broken: record ${seq} ${problem}.`;
}
