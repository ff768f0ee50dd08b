// Asks for, grants and spends the user's approvals within one session.
import { randomInt } from "node:crypto";
import type { ApprovalCommand } from "../engine/approval-command.ts";
import { type Approval, grant } from "../engine/approvals.ts";
import type { ReceiptDraft } from "../store/receipt-draft.ts";
import type { Context } from "./context.ts";
import { efgCommand } from "./efg-command.ts";
import type { SessionState } from "./session-state.ts";

/** No two of these look alike, and they spell no words. */
const CODE_ALPHABET = "BCDFGHJKMNPQRSTVWXZ2346789";
const CODE_LENGTH = 6;

export type ApprovalRequest = Pick<Approval, "subject" | "line" | "operations" | "isAboutEvidence">;

/** The approval that covers the request, if the user gave one. One that was given once is used up. */
export function spendApproval(
  { state, receipt }: Context,
  { subject, operations }: ApprovalRequest,
): Approval | undefined {
  const standing = state.approvals.filter((approval) => approval.state === "session");
  const covering = operations.map((operation) => standing.find((approval) => approval.operations.includes(operation)));
  const once = state.approvals.find((approval) => approval.state === "once" && approval.subject === subject);
  const approval = once ?? (covering.includes(undefined) ? undefined : covering[0]);
  if (approval === undefined) return undefined;
  state.approvals = state.approvals.filter((kept) => kept !== once);
  receipt.approval = { code: approval.code, state: "used", scope: once ? "once" : "session" };
  return approval;
}

/** Undefined when nothing is stored, since a code could then never be redeemed. */
export function requestApproval(context: Context, request: ApprovalRequest): Approval | undefined {
  const { session, state, now, receipt } = context;
  if (!session.isPersistent) return undefined;
  let approval = state.approvals.find(({ subject, state }) => subject === request.subject && state === "waiting");
  if (approval === undefined) {
    approval = { ...request, code: newCode(), state: "waiting", since: now };
    state.approvals.push(approval);
  }
  receipt.approval = { code: approval.code, state: "requested" };
  return approval;
}

/** How the user says yes, for the end of a question. */
export function howToApprove({ code, operations }: Approval, { settings }: Context): string {
  const inTerminal = efgCommand(["approve", code], settings);
  const once = `To allow it once, the user sends \`efg approve ${code}\` as their whole message, or runs \`${inTerminal}\` in their own terminal.`;
  if (operations.length === 0) return once;
  return `${once} \`efg approve ${code} --session\` allows the same operation on the same target for this session.`;
}

/** Grants a waiting approval, notes it in the receipt, and says what it now covers. */
export function grantApproval(
  { state, now, receipt }: { state: SessionState; now: number; receipt: ReceiptDraft },
  command: ApprovalCommand,
): string | undefined {
  const approval = grant(state.approvals, command, now);
  if (approval === undefined) return undefined;
  if (approval.isAboutEvidence) {
    state.progress.accepted.push(approval.subject);
    state.approvals = state.approvals.filter((other) => other !== approval);
  }
  const scope = approval.state === "session" || approval.isAboutEvidence ? "session" : "once";
  receipt.approval = { code: approval.code, state: "granted", scope };
  if (scope === "session") return `Approved for this session: ${approval.line}.`;
  return `Approved once: ${approval.line}.${command.scope === "session" ? " This one needs approval each time." : ""}`;
}

function newCode(): string {
  return Array.from({ length: CODE_LENGTH }, () => CODE_ALPHABET[randomInt(CODE_ALPHABET.length)]).join("");
}
