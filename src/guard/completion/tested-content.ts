// Finds the content that a finished check was run on.
import type { Step } from "../../effects/effect.ts";
import type { ToolResult } from "../../effects/tool-call.ts";
import { isRewrittenAfter, placeChange, swapsFiles, writesAround } from "../../evidence/call-order.ts";
import { type Mark, uncommittedIn } from "../../evidence/checkouts.ts";
import type { EvidenceRecord } from "../../evidence/records.ts";
import type { Tracking } from "./ledger.ts";

export interface Finished {
  steps: Step[];
  result: ToolResult;
  at: number;
  /** By site, the content when the call started. Empty when its start was not seen. */
  marks: Record<string, Mark>;
  /** Other calls may have run meanwhile. */
  isLate: boolean;
}

export type Content = Pick<EvidenceRecord, "mark" | "overtakenBy">;

/** Undefined when the call put other files in place for the check. Notes the files that the runner left. */
export function testedContent(tracking: Tracking, own: Step[], site: string, finished: Finished): Content | undefined {
  const { checkouts, ledger, places } = tracking;
  const around = writesAround(own, finished.steps, site, places);
  if (swapsFiles(around, places)) return undefined;
  const start = finished.marks[site];
  if (start === undefined) {
    const uncommitted = around.after.length === 0 ? [] : uncommittedIn(checkouts, site);
    return { mark: checkouts.mark(site), overtakenBy: uncommitted.filter((path) => isRewrittenAfter(path, around)) };
  }

  // A change can no longer be put down to the call's earlier steps.
  if (finished.isLate) around.before = [];
  const untracked = new Set(checkouts.untrackedChangedSince(start));
  const changed = around.before.length === 0 ? [...untracked] : checkouts.changedSince(start);
  const placed = (place: string) => changed.filter((path) => placeChange(path, untracked.has(path), around) === place);
  for (const path of placed("leftover")) ledger.leftovers[path] = checkouts.versionOf(path) ?? "";
  return placed("before").length === 0 ? { mark: start } : { mark: checkouts.mark(site), overtakenBy: placed("after") };
}
