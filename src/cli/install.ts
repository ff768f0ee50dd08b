// `efg install`: puts the guard into a host.
import type { Command } from "commander";
import { UserError } from "../formats/user-error.ts";
import { hostNamed } from "../hosts/hosts.ts";
import { installationOn } from "../hosts/install/installation.ts";
import { print, styled } from "./output.ts";
import { withOwnName } from "./own-name.ts";
import { interview } from "./question.ts";
import { hostOption } from "./shared-options.ts";

interface Options {
  host: string;
  yes?: boolean;
  commandHooks?: boolean;
}

export function define(command: Command): void {
  command
    .addOption(hostOption("the host to install into").makeOptionMandatory())
    .option("-y, --yes", "install and trust the hooks without asking")
    .option("--command-hooks", "start a process for each event instead of keeping one for the session")
    .action(install);
}

async function install(options: Options): Promise<void> {
  const chosen = hostNamed(options.host);
  const installation = installationOn(chosen, process.env);
  const host = `${chosen.title} ${installation.hostVersion()}`;
  if (!options.yes) {
    print(`${host} will run these hooks with your rights, outside its sandbox:`);
    for (const [runs, events] of installation.hooks(options)) {
      print("\n  ", styled("bold", events.join(", ")), `\n    ${runs}`);
    }
    const isAgreed = await interview((person) => person.confirm("\nInstall and trust them?", false));
    if (!isAgreed) throw new UserError("Nothing was installed. To install without the question, add --yes.");
  }
  await installation.install(options);
  print(styled("green", "Installed"), ` the guard in ${host}. It starts with your next session.`);
  print(withOwnName("A project is guarded once it has a contract: run `efg init` there, and `efg doctor` to check."));
}
