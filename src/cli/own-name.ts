// How the user can start this CLI, for messages that name one of its commands.
import { basename } from "node:path";
import quote from "shell-quote/quote.js";
import { cliPath } from "../plugin-root.ts";

/** Adds how to run `efg` to a message that names it, unless that is how we were started. */
export function withOwnName(message: string): string {
  const started = process.argv[1] ?? "";
  // npx and package scripts put it on PATH only for as long as they run.
  const isOnPath = basename(started) === "efg" && !started.includes("node_modules");
  return isOnPath || !message.includes("`efg ") ? message : `${message} (Here, efg is: ${quote(["node", cliPath])})`;
}
