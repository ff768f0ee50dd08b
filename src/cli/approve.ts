// `efg approve`: the user's yes, from a terminal.
import type { Command } from "commander";
import { approveFromTerminal, waitingApprovals } from "../guard/terminal-approvals.ts";
import { readSettings } from "../workspace/settings.ts";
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
  const waiting = waitingApprovals(settings).map(({ code, line, session, root }) => ({ code, line, session, root }));
  if (options.json) printJson(waiting);
  else if (waiting.length === 0) print("Nothing is waiting for approval.");
  else
    for (const { code, line, root } of waiting) print(styled("bold", code), `  ${line}  `, styled("dim", `in ${root}`));
}
