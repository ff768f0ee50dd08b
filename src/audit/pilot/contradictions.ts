// Things that no receipt written by the guard says. Anyone can recompute a chain, so a whole one does not rule them out.
import type { Receipt } from "../../store/records.ts";

const SHADOW_PREFIX = "shadow_would_";

const CONTRADICTIONS: [string, (receipt: Receipt) => boolean][] = [
  [
    "its contract's status does not match the contract's reference and version",
    ({ contract: { status, ref, version } }) =>
      status === "bound" ? ref === undefined || version === undefined : ref !== undefined || version !== undefined,
  ],
  [
    "it cites a rule, but no contract was bound",
    ({ contract, rule_ids = [] }) => contract.status === "unbound" && rule_ids.length > 0,
  ],
  [
    `its "would" does not match its ${SHADOW_PREFIX}* reason`,
    ({ would, reasons = [] }) =>
      reasons.filter((reason) => reason.startsWith(SHADOW_PREFIX)).join() !== (would ? SHADOW_PREFIX + would : ""),
  ],
  ['it has "would" outside shadow mode', ({ would, mode }) => would !== undefined && mode !== "shadow"],
  [
    "a would-block or would-ask must have the decision remind",
    ({ would, decision }) => (would === "block" || would === "ask") && decision !== "remind",
  ],
  [
    "it enforces a decision in shadow mode",
    ({ mode, decision = "continue" }) => mode === "shadow" && decision !== "continue" && decision !== "remind",
  ],
];

export function findContradiction(receipt: Receipt): string | undefined {
  return CONTRADICTIONS.find(([, holds]) => holds(receipt))?.[0];
}
