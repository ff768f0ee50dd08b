// `efg uninstall`: takes the guard out of a host.
import { type Command, Option } from "commander";
import { HOST_NAMES, type HostName } from "../hosts/host-event.ts";
import { installationOn } from "../hosts/install/installation.ts";
import { print } from "./output.ts";

export function define(command: Command): void {
  command
    .addOption(new Option("--host <host>", "the host to remove it from").choices(HOST_NAMES).makeOptionMandatory())
    .option("-y, --yes", "accepted for symmetry with install; uninstall asks nothing")
    .action(async ({ host }: { host: HostName }) => {
      const { title, uninstall } = installationOn(host, process.env);
      if (await uninstall()) print(`Removed the guard from ${title}. Contracts and receipts are kept.`);
      else print(`The guard is not installed in ${title}.`);
    });
}
