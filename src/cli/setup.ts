// `efg setup`: guards every project on every host that is there, and shows what that would have meant so far.
import type { Command } from "commander";
import { listed } from "../formats/listed.ts";
import { messageOf, UserError } from "../formats/user-error.ts";
import { openSession } from "../hook/open-session.ts";
import { HOST_NAMES } from "../hosts/hosts.ts";
import { type InstallOptions, installationsFound } from "../hosts/install/installation.ts";
import { readSettings } from "../workspace/settings.ts";
import { writeNewContract } from "../workspace/write-contract.ts";
import { userModeFile, writeMode } from "../world/layers.ts";
import { agree, forEachHost, installAndTell, withInstallOptions } from "./install.ts";
import { print, styled, withOwnName } from "./output.ts";
import { showOwnHistory } from "./replay.ts";

export function define(command: Command): void {
  withInstallOptions(command).action(setUp);
}

async function setUp(options: InstallOptions & { yes?: boolean }): Promise<void> {
  const settings = readSettings({}, process.env);
  // EFG_MODE is ignored: it holds in this terminal only, and the stored mode is what setup is about.
  const { world } = openSession({ cwd: settings.home, settings: { ...settings, mode: undefined } });
  const [, { file, binding, mode, modeSource, modeFault }] = world.layersFor([], []);
  const faults = binding.status === "invalid" ? binding.faults : [modeFault ?? []].flat();
  if (faults.length > 0) throw new UserError(`Nothing was changed. Repair this first:${listed(faults)}`);
  const hasContract = binding.status === "bound";
  const newMode = hasContract || modeSource !== undefined ? undefined : "balanced";
  const installations = installationsFound(process.env);

  print("This will:");
  for (const { host, site } of installations) {
    print(
      `  add the guard's plugin to ${host.title} (${site.hostHome}) and trust its hooks, which run with your rights`,
    );
  }
  const action = hasContract ? "keep your contract in" : "write the careful preset to";
  print(`  ${action} ${file}, for every project, in ${newMode ?? mode} mode`);
  if (!options.yes) await agree("Go ahead?");

  if (newMode) await writeMode(userModeFile(settings), newMode);
  if (!hasContract) {
    writeNewContract(file, { preset: ["careful"] });
    print(styled("green", "Wrote"), ` ${file}`);
  }
  if (installations.length === 0) {
    const names = HOST_NAMES.join(", ");
    throw new UserError(`no host is on PATH (${names}), so nothing is guarded yet. Install one and run this again.`);
  }
  await forEachHost(installations, (installation) => installAndTell(installation, options));
  const enforce = (newMode ?? mode) === "balanced" ? "" : "Nothing is refused until `efg mode balanced --global`. ";
  print(withOwnName(`${enforce}\`efg doctor\` checks the guard, and \`efg uninstall\` removes it.`));
  await showOwnHistory().catch((error) => print(`Your past sessions could not be replayed: ${messageOf(error)}`));
}
