// `efg approve`: the user's yes, from a terminal.
import type { Command } from "commander";
import type { ApprovalCommand } from "../engine/approval-command.ts";
import { UserError } from "../formats/user-error.ts";
import { isAgentShell, openSession } from "../hook/open-session.ts";
import { liveApprovals, waitingAmong } from "../session/approvals.ts";
import type { SessionState } from "../session/state.ts";
import { openStore } from "../store/store.ts";
import { readSettings, type Settings } from "../workspace/settings.ts";
import { print, printJson, styled } from "./output.ts";

interface Options {
  session?: boolean;
  stateDir?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description("Approve a call that the guard asked about. With no code, list what is waiting.")
    .argument("[code]", "the code in the guard's question")
    .option("--session", "cover the same operation on the same target until the session ends")
    .option("--state-dir <folder>", "where receipts are kept (default: EFG_STATE_DIR, then your state folder)")
    .option("--json", "list as JSON")
    .action(approve);
}

function approve(code: string | undefined, options: Options): void {
  const settings = readSettings(options, process.env);
  if (code !== undefined) {
    print(
      approveFromTerminal({ code: code.trim().toUpperCase(), scope: options.session ? "session" : "once" }, settings),
    );
    print("Tell the agent to try again.");
    return;
  }
  const waiting = waitingApprovals(settings);
  if (options.json) printJson(waiting);
  else if (waiting.length === 0) print("Nothing is waiting for approval.");
  else
    for (const { code, line, root } of waiting) print(styled("bold", code), `  ${line}  `, styled("dim", `in ${root}`));
}

function waitingApprovals(settings: Settings) {
  const store = openStore(settings);
  return store.list().flatMap(({ ref }) => {
    const state = store.session<SessionState>(ref).peek();
    if (state === undefined) return [];
    const waiting = waitingAmong(liveApprovals(state.approvals, Date.now()));
    return waiting.map(({ code, line }) => ({ code, line, session: ref, root: state.root ?? state.start }));
  });
}

/** Says what the approval covers. */
function approveFromTerminal(command: ApprovalCommand, settings: Settings): string {
  if (isAgentShell(settings.env)) {
    const ways = `Send \`efg approve ${command.code}\` as your whole message, or run it in your own terminal.`;
    throw new UserError(`only the user can approve, and this is the agent's shell. ${ways}`);
  }
  const { session: ref, root: cwd = "" } = waitingApprovals(settings).find(({ code }) => code === command.code) ?? {};
  const event = { kind: "approval", isTerminal: true, command, cwd } as const;
  const granted = ref && openSession({ ref, cwd, settings }).commit(event).outcome.toUser?.join("\n");
  if (granted) return granted;
  const advice = "`efg approve` lists what is.";
  throw new UserError(`nothing is waiting for the code ${command.code}: it is mistyped, used or expired. ${advice}`);
}
