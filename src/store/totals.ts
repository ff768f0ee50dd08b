// Counts of what receipts say. A checkpoint keeps them for the receipts that were trimmed.
import type { Decision } from "../engine/decision.ts";
import type { ReceiptDraft } from "./receipt-draft.ts";

export const TALLIES = [
  "events",
  "hosts",
  "modes",
  "contract_status",
  "tags",
  "coverage",
  "decisions",
  "would",
  "reasons",
  "rules",
  "approvals",
  "evidence_status",
  "evidence_attestation",
] as const;

export type Tally = (typeof TALLIES)[number];
export type Counts = Record<string, number>;
export type Totals = Record<Tally, Counts>;

/** The others are about calls, and a permission request repeats a call that has a receipt already. */
const ABOUT_EVENTS: Tally[] = ["events", "hosts", "modes", "contract_status"];

const COUNTED: Record<Tally, (receipt: ReceiptDraft) => (string | undefined)[] | undefined> = {
  events: (receipt) => [receipt.event],
  hosts: (receipt) => [receipt.host],
  // A terminal has its own EFG_MODE, which says nothing about the session's.
  modes: (receipt) => (receipt.host === "cli" ? [] : [receipt.mode]),
  contract_status: (receipt) => [receipt.contract.status],
  tags: (receipt) => receipt.tags,
  coverage: (receipt) => [coverageOf(receipt)],
  decisions: (receipt) => [receipt.decision],
  would: (receipt) => [wouldHave(receipt)],
  reasons: (receipt) => receipt.reasons,
  rules: (receipt) => receipt.rule_ids,
  approvals: (receipt) => [receipt.approval?.state],
  evidence_status: (receipt) => receipt.evidence?.map(({ state }) => state),
  evidence_attestation: (receipt) => receipt.evidence?.map(({ attestation }) => attestation),
};

/** What `balanced` would have done. A permission request repeats a call that has a receipt already. */
export function wouldHave({ event, would }: ReceiptDraft): Decision | undefined {
  return event === "permission_request" ? undefined : would;
}

/** How much of a decided event the guard could see into. */
function coverageOf({ decision, tags, reasons }: ReceiptDraft): string | undefined {
  if (decision === undefined) return undefined;
  if (reasons?.includes("guard_failure") || tags?.join() === "unknown") return "unobserved";
  return tags?.includes("unknown") || reasons?.includes("target_unresolved") ? "partial" : "observed";
}

/** The totals of `receipts`, on top of any `earlier` ones. */
export function totalsOf(receipts: ReceiptDraft[], earlier: Partial<Totals>[] = []): Totals {
  const tally = (name: Tally) => {
    const sums = new Map<string, number>();
    const add = (key: string, amount: number) => sums.set(key, (sums.get(key) ?? 0) + amount);
    for (const [key, amount] of earlier.flatMap((totals) => Object.entries(totals[name] ?? {}))) add(key, amount);
    const counted = ABOUT_EVENTS.includes(name)
      ? receipts
      : receipts.filter(({ event }) => event !== "permission_request");
    for (const key of counted.flatMap(COUNTED[name])) if (key !== undefined) add(key, 1);
    return Object.fromEntries(sums);
  };
  return Object.fromEntries(TALLIES.map((name) => [name, tally(name)])) as Totals;
}
