// `efg check`: the reply that a saved event would get.
import type { Command } from "commander";
import { openSession, requireReadableModes } from "../hook/open-session.ts";
import { readSavedEvent } from "../hook/saved-event.ts";
import { textIn } from "../hosts/payload.ts";
import { printJson } from "./output.ts";
import { hostOption, resolveOptions, type SharedOptions, sessionOfEvent, withSharedOptions } from "./shared-options.ts";

export function define(command: Command): void {
  command
    .description("Print the reply that a saved hook event would get, or null for silence. Nothing is stored.")
    .requiredOption("--event <file>", "the event, as JSON")
    .addOption(hostOption("the host that sent it (default: told from the event)"));
  withSharedOptions(command).action(check);
}

function check(options: SharedOptions & { event: string; host?: string }): void {
  const { settings } = resolveOptions(options, { mustFindNamedContract: true });
  const { host, payload, event } = readSavedEvent(options.event, options);
  const outcome =
    event &&
    openSession({ ref: sessionOfEvent(event, options, settings), cwd: event.cwd, host, settings }).preview(event);
  if (outcome) requireReadableModes(outcome);
  const { json, stderr } = host.reply(textIn(payload, "hook_event_name") ?? "", outcome?.answer ?? {});
  printJson(json ?? (stderr === undefined ? null : { decision: "block", reason: stderr }));
}
