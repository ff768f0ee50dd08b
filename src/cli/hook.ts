// `efg hook`: answers one hook event.
import type { Command } from "commander";
import { runCommandHook } from "../hook/command-hook.ts";
import type { HostName } from "../hosts/host-event.ts";
import { hostNamed } from "../hosts/hosts.ts";
import { readSettings } from "../workspace/settings.ts";
import { hostOption, type SharedOptions, withSharedOptions } from "./shared-options.ts";

export function define(command: Command): void {
  withSharedOptions(command)
    .description("Answer one hook event: JSON on standard input, the host's reply on standard output.")
    .option("--allow <rules>", "actions that need no approval in this run, such as push,comment (default: EFG_ALLOW)")
    .addOption(hostOption("the host that sent the event").makeOptionMandatory())
    .action((options: SharedOptions & { host: HostName }) =>
      runCommandHook(hostNamed(options.host), readSettings(options, process.env)),
    );
}
