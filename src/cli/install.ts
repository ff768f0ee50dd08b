// `efg install`: puts the guard into a host. `efg setup` and `efg uninstall` share its parts.
import type { Command } from "commander";
import { messageOf, UserError } from "../formats/user-error.ts";
import { hostNamed } from "../hosts/hosts.ts";
import { Installation, type InstallOptions } from "../hosts/install/installation.ts";
import { print, styled, warn, withOwnName } from "./output.ts";
import { interview } from "./question.ts";
import { hostOption } from "./shared-options.ts";

export function define(command: Command): void {
  withInstallOptions(command).addOption(hostOption("the host to install into").makeOptionMandatory()).action(install);
}

export function withInstallOptions(command: Command): Command {
  return command
    .option("-y, --yes", "install and trust the hooks without asking")
    .option("--command-hooks", "start a process for each event instead of keeping one for the session")
    .option("--force", "install even if that leaves open sessions unguarded");
}

async function install(options: InstallOptions & { host: string; yes?: boolean }): Promise<void> {
  const installation = new Installation(hostNamed(options.host), process.env);
  if (!options.yes) {
    print(`${installation.title()} will run these hooks with your rights, outside its sandbox:`);
    for (const [runs, events] of installation.hooks(options)) {
      print("\n  ", styled("bold", events.join(", ")), `\n    ${runs}`);
    }
    await agree("\nInstall and trust them?");
  }
  await installAndTell(installation, options);
  print(
    withOwnName("It acts where there is a contract: `efg setup` writes one for every project, `efg init` for one."),
  );
}

export async function agree(question: string): Promise<void> {
  const isAgreed = await interview((person) => person.confirm(question, false));
  if (!isAgreed) throw new UserError("Nothing was installed. To install without the question, add --yes.");
}

export async function installAndTell(installation: Installation, options: InstallOptions): Promise<void> {
  const isNew = await installation.install(options, (warning) => print(styled("yellow", "Note:"), ` ${warning}`));
  if (isNew)
    print(styled("green", "Installed"), ` the guard in ${installation.title()}. It starts with your next session.`);
  else print(styled("green", "Installed"), ` already in ${installation.title()}, and up to date.`);
}

/** One host's fault fails the command, but does not hold up the others. */
export async function forEachHost(all: Installation[], act: (one: Installation) => Promise<void>): Promise<void> {
  for (const installation of all) {
    await act(installation).catch((error) => {
      warn(messageOf(error));
      process.exitCode = 1;
    });
  }
}
