// `efg uninstall`: takes the guard out of one host, or of all.
import type { Command } from "commander";
import { hostNamed } from "../hosts/hosts.ts";
import { Installation, installationsFound } from "../hosts/install/installation.ts";
import { forEachHost } from "./install.ts";
import { print } from "./output.ts";
import { hostOption } from "./shared-options.ts";

export function define(command: Command): void {
  command
    .addOption(hostOption("the host to remove it from (default: all)"))
    .option("-y, --yes", "accepted for symmetry with install; uninstall asks nothing")
    .action(async ({ host }: { host?: string }) => {
      const { env } = process;
      const installations = host
        ? [new Installation(hostNamed(host), env)]
        : installationsFound(env, { orCopies: true });
      if (installations.length === 0) print("The guard is not installed in any host.");
      await forEachHost(installations, async (installation) => {
        const { title } = installation.host;
        if (await installation.uninstall()) print(`Removed the guard from ${title}. Contracts and receipts are kept.`);
        else print(`The guard is not installed in ${title}.`);
      });
    });
}
