// `efg check`: the reply that a saved event would get.
import type { Command } from "commander";
import { answerPayload } from "../hook/hook.ts";
import { readSavedEvent } from "../hook/saved-event.ts";
import { readMode } from "../world/mode-file.ts";
import { printJson } from "./output.ts";
import { hostOption, resolveOptions, type SharedOptions, withSharedOptions } from "./shared-options.ts";

export function define(command: Command): void {
  command
    .description("Print the reply that a saved hook event would get, or null for silence. Nothing is stored.")
    .requiredOption("--event <file>", "the event, as JSON")
    .addOption(hostOption("the host that sent it (default: told from the event)"));
  withSharedOptions(command).action(check);
}

async function check(options: SharedOptions & { event: string; host?: string }): Promise<void> {
  const { settings, workspace } = resolveOptions(options, { mustFindNamedContract: true });
  // A hook reads a misspelt mode as balanced; a person is better served by the error.
  readMode(workspace.root, settings);
  const { host, payload } = readSavedEvent(options.event, options);
  const { json, stderr } = await answerPayload(host, payload, { ...settings, persist: false });
  printJson(json ?? (stderr === undefined ? null : { decision: "block", reason: stderr }));
}
