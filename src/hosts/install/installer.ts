// What installing the guard means on one host.
import claudeMarketplace from "../../../plugins/.claude-plugin/marketplace.json" with { type: "json" };
import type { HostCli } from "./host-cli.ts";

export const MARKETPLACE_NAME = claudeMarketplace.name;
export const PLUGIN_NAME = "execution-fidelity-guard";
export const PLUGIN_ID = `${PLUGIN_NAME}@${MARKETPLACE_NAME}`;

export interface InstalledPlugin {
  version: string;
  /** Where the host runs it from. */
  folder: string;
  enabled: boolean;
  trusted: boolean;
}

export interface Installer {
  title: string;
  home(env: NodeJS.ProcessEnv, userHome: string): string;
  howToEnable: string;
  /** Whether the host hashes the plugin's whole folder whenever it runs a hook. */
  hashesPlugin: boolean;
  marketplace: { file: string; manifest: object };
  install(cli: HostCli, places: Places): Promise<void>;
  /** Whether there was anything to remove. */
  uninstall(cli: HostCli, places: Places): Promise<boolean>;
  inspect(cli: HostCli, places: Places): Promise<InstalledPlugin | undefined>;
}

export interface Places {
  hostHome: string;
  /** Our lasting copy, which the host installs from. */
  marketplace: string;
}
