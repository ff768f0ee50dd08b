// The words with which a user says yes.
export interface ApprovalCommand {
  /** Absent for the one thing that is waiting. */
  code?: string;
  scope: "once" | "session";
}

const PROGRAM = String.raw`(?:efg|node [^\n]*efg\.mjs['"]?)`;
/** A keyboard may turn two hyphens into a dash. */
const SESSION = "(?:--|[–—])session";
/** The form that a refusal prints for the terminal. */
const STATE_DIR = String.raw`--state-dir +(?:'[^'\n]*'|"[^"\n]*"|\S+)`;
const APPROVAL = new RegExp(
  `^(?:\\$ )?${PROGRAM} +approve(?: +${SESSION})?(?: +([a-z0-9]{4,12}))?(?: +(?:${SESSION}|${STATE_DIR}))*$`,
  "i",
);
const FOR_SESSION = new RegExp(` ${SESSION}(?: |$)`, "i");
const CODE_MARKUP = /^(?:```\w*\s*\n|`+)(.*?)\s*`+$/s;
const MENTION = new RegExp(`\\befg(?:\\.mjs['"]?)?\\s+approve\\s+(?:${SESSION}\\s+)?([a-z0-9]{4,12})\\b`, "i");

/** The approval that `message` is, when it is nothing else. */
export function parseApproval(message: string): ApprovalCommand | undefined {
  if (message.length > 1000) return undefined;
  const command = message.trim().replace(CODE_MARKUP, "$1").replaceAll("\u00a0", " ");
  const match = APPROVAL.exec(command);
  if (match === null) return undefined;
  return { code: match[1]?.toUpperCase(), scope: FOR_SESSION.test(command) ? "session" : "once" };
}

/** The code of an approval that stands anywhere in `text`, which grants nothing. */
export function mentionedCode(text: string): string | undefined {
  return MENTION.exec(text)?.[1]?.toUpperCase();
}
