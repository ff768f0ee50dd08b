// How the user can start this CLI, for messages that name one of its commands.
import quote from "shell-quote/quote.js";
import { ownCommand } from "../plugin-root.ts";

/** Adds how to run `efg` to a message that names it, unless that is how we were started. */
export function withOwnName(message: string): string {
  const command = quote(ownCommand());
  return command === "efg" || !message.includes("`efg ") ? message : `${message} (Here, efg is: ${command})`;
}
