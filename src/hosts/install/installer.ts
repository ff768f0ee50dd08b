// What installing the guard means on one host.
import type { Payload } from "../payload.ts";
import type { HostCli } from "./host-cli.ts";

export const MARKETPLACE_NAME = "efg";
export const PLUGIN_NAME = "execution-fidelity-guard";
export const PLUGIN_ID = `${PLUGIN_NAME}@${MARKETPLACE_NAME}`;

export interface Installer {
  /** The host's manifest in the plugin's folder. */
  manifest: string;
  /** The file in that folder that registers its hooks. Absent for a plugin that runs in the host's own process. */
  hooksFile?: string;
  /** Whether the host hashes the plugin's whole folder whenever it runs a hook. */
  hashesPlugin: boolean;
  /** What the host needs beside the plugin's folder in order to install from there. */
  marketplace?: { file: string; manifest: object };
  /** The oldest version of the host that the guard is known to work on. */
  leastVersion?: string;
  /** The one version that was run, for a host that is too young to promise that its events will stay. */
  testedVersion?: string;
  /** Matches what `--version` prints, where another program has the same name. */
  versionOutput?: RegExp;
  /** The copy of the host that last ran, for one that people also start through `npx`. */
  lastStarted?(site: Site): { version: string; installedAt: Date } | undefined;
  /** Changes the hooks, by event, to what this version takes on this system. */
  fitHooks?(hooks: Payload, version: string): void;
  howToEnable: string;
  /** `isFirst` if the host is known not to have the guard. */
  install(site: Site, isFirst: boolean): Promise<void>;
  /** Whether there was anything to remove. */
  uninstall(site: Site): Promise<boolean>;
  inspect(site: Site): Promise<InstalledPlugin | undefined>;
}

/** One user's copy of a host. */
export interface Site extends HostCli {
  hostHome: string;
  /** The project whose settings count too. Installing is for all projects, and has none. */
  project?: string;
  /** Holds our lasting copy of the plugin, in a folder named `PLUGIN_NAME`. */
  marketplace: string;
}

export interface InstalledPlugin {
  version: string;
  /** Where the host runs it from. */
  folder: string;
  enabled: boolean;
  trusted: boolean;
  /** The cause and the cure, when they are not those of `howToEnable`. */
  whyOff?: string;
}
