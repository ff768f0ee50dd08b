// `efg uninstall`: takes the guard out of a host.
import type { Command } from "commander";
import { hostNamed } from "../hosts/hosts.ts";
import { installationOn } from "../hosts/install/installation.ts";
import { print } from "./output.ts";
import { hostOption } from "./shared-options.ts";

export function define(command: Command): void {
  command
    .addOption(hostOption("the host to remove it from").makeOptionMandatory())
    .option("-y, --yes", "accepted for symmetry with install; uninstall asks nothing")
    .action(async (options: { host: string }) => {
      const host = hostNamed(options.host);
      if (await installationOn(host, process.env).uninstall())
        print(`Removed the guard from ${host.title}. Contracts and receipts are kept.`);
      else print(`The guard is not installed in ${host.title}.`);
    });
}
