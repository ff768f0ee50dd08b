// Lists and grants approvals from the user's own terminal.
import type { ApprovalCommand } from "../engine/approval-command.ts";
import { type Approval, liveApprovals } from "../engine/approvals.ts";
import { UserError } from "../formats/user-error.ts";
import type { ReceiptDraft } from "../store/receipt-draft.ts";
import { openStore } from "../store/store.ts";
import type { Settings } from "../workspace/settings.ts";
import { grantApproval } from "./approvals.ts";
import { identityOf } from "./policy.ts";
import type { SessionState } from "./session-state.ts";

/** Set by a host in the shell of its agent, and so in any script that the agent starts. */
const AGENT_VARIABLES = ["CODEX_THREAD_ID", "CODEX_SESSION_ID", "CLAUDE_CODE_SESSION_ID", "CLAUDECODE"];

export function isAgentShell(env: NodeJS.ProcessEnv): boolean {
  return AGENT_VARIABLES.some((name) => env[name]);
}

export function waitingApprovals(settings: Settings): (Approval & { session: string; root: string })[] {
  const store = openStore(settings);
  return store.list().flatMap(({ ref }) => {
    const state = store.session<SessionState>(ref).peek();
    if (state === undefined) return [];
    const waiting = liveApprovals(state.approvals, Date.now()).filter((approval) => approval.state === "waiting");
    return waiting.map((approval) => ({ ...approval, session: ref, root: state.root ?? state.start }));
  });
}

/** Says what the approval covers. */
export function approveFromTerminal(command: ApprovalCommand, settings: Settings): string {
  if (isAgentShell(settings.env)) {
    const ways = `Send \`efg approve ${command.code}\` as your whole message, or run it in your own terminal.`;
    throw new UserError(`only the user can approve, and this is the agent's shell. ${ways}`);
  }
  const waiting = waitingApprovals(settings).find(({ code }) => code === command.code);
  const granted = waiting && grantIn(waiting.session, command, settings);
  if (granted !== undefined) return granted;
  throw new UserError(
    `nothing is waiting for the code ${command.code}: it is mistyped, used or expired. \`efg approve\` lists what is.`,
  );
}

function grantIn(ref: string, command: ApprovalCommand, settings: Settings): string | undefined {
  const session = openStore(settings).session<SessionState>(ref);
  return session.update(({ state, record }) => {
    if (state === undefined) return undefined;
    const { mode, contract = { status: "unbound" } } = state.held;
    const receipt: ReceiptDraft = { event: "approval", host: "cli", mode, contract: identityOf(contract) };
    const granted = grantApproval({ state, now: Date.now(), receipt }, command);
    if (granted !== undefined) record(receipt);
    return granted;
  });
}
