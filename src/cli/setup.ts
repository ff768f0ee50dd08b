// `efg setup`: guards every project on every host that is there, and shows what that would have meant so far.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { messageOf, UserError } from "../formats/user-error.ts";
import { HOST_NAMES } from "../hosts/hosts.ts";
import { type InstallOptions, installationsFound } from "../hosts/install/installation.ts";
import { writeNewContract } from "../workspace/new-contract.ts";
import { readSettings } from "../workspace/settings.ts";
import { writeMode } from "../world/layers.ts";
import { agree, forEachHost, installAndTell, withInstallOptions } from "./install.ts";
import { print, styled } from "./output.ts";
import { withOwnName } from "./own-name.ts";
import { showOwnHistory } from "./replay.ts";

export function define(command: Command): void {
  withInstallOptions(command).action(setUp);
}

async function setUp(options: InstallOptions & { yes?: boolean }): Promise<void> {
  const { userLayer } = readSettings({}, process.env);
  const [contractFile, modeFile] = [join(userLayer, "contract.json"), join(userLayer, "config.json")];
  const [hasContract, hasMode] = [existsSync(contractFile), existsSync(modeFile)];
  const installations = installationsFound(process.env);

  print("This will:");
  for (const { host, site } of installations) {
    print(
      `  add the guard's plugin to ${host.title} (${site.hostHome}) and trust its hooks, which run with your rights`,
    );
  }
  if (hasContract) print(`  keep your contract, ${contractFile}, and its mode`);
  else
    print(
      `  write the careful preset to ${contractFile}, for every project, ${hasMode ? "in your mode" : "in balanced mode"}`,
    );
  if (!options.yes) await agree("Go ahead?");

  if (!hasContract) {
    if (!hasMode) await writeMode(modeFile, "balanced");
    writeNewContract(contractFile, { preset: ["careful"] });
    print(styled("green", "Wrote"), ` ${contractFile}`);
  }
  if (installations.length === 0) {
    const names = HOST_NAMES.join(", ");
    throw new UserError(`no host is on PATH (${names}), so nothing is guarded yet. Install one and run this again.`);
  }
  await forEachHost(installations, (installation) => installAndTell(installation, options));
  await showOwnHistory().catch((error) => print(`Your past sessions could not be replayed: ${messageOf(error)}`));
  print(withOwnName("\n`efg doctor` checks the guard, and `efg uninstall` removes it."));
}
