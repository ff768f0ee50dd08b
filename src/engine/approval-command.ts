// The words with which a user says yes.
export interface ApprovalCommand {
  code: string;
  scope: "once" | "session";
}

const PROGRAM = String.raw`(?:efg|node [^\n]*efg\.mjs['"]?)`;
const APPROVAL = new RegExp(`^${PROGRAM} +approve +(--session +)?([a-z0-9]{4,12})( +--session)?$`, "i");

/** The approval that `message` is, when it is nothing else. Consent is never read out of prose. */
export function parseApproval(message: string): ApprovalCommand | undefined {
  if (message.length > 1000) return undefined;
  const [, before, code, after] = APPROVAL.exec(message.trim().replace(/^`(.*)`$/, "$1")) ?? [];
  if (code === undefined) return undefined;
  return { code: code.toUpperCase(), scope: before || after ? "session" : "once" };
}
