// An `efg` command that works as printed, also where `efg` is not on PATH.
import quote from "shell-quote/quote.js";
import { cliPath } from "../plugin-root.ts";
import { type Settings, userFolder } from "../workspace/settings.ts";

export function efgCommand(args: string[], { stateDir, home }: Settings): string {
  // The user's terminal need not have the variable that moved the state folder.
  const stateFlag = stateDir === userFolder("state", {}, home) ? [] : ["--state-dir", stateDir];
  return quote(["node", cliPath, ...args, ...stateFlag]);
}
