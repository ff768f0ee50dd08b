// Installs and removes the guard through Claude Code's plugin commands.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod/mini";
import manifest from "../../../plugins/.claude-plugin/marketplace.json" with { type: "json" };
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { MIB, readJson } from "../../workspace/user-files.ts";
import { askHost, runHost } from "../install/host-cli.ts";
import { type Installer, MARKETPLACE_NAME, PLUGIN_ID, type Site } from "../install/installer.ts";
import { PROJECT_SETTINGS } from "./files.ts";

/** The settings that the plugin commands create, and leave behind empty. */
const PLUGIN_KEYS = ["enabledPlugins", "extraKnownMarketplaces"];

const pluginsSchema = z.array(
  z.object({
    id: z.string(),
    version: z.string(),
    scope: z.string(),
    enabled: z.boolean(),
    installPath: z.optional(z.string()),
    readFromFolder: z.optional(z.string()),
    errors: z.optional(z.array(z.string())),
  }),
);
const marketplacesSchema = z.array(z.object({ name: z.string() }));
const settingsSchema = z.record(z.string(), z.unknown());
const beforeSchema = z.object({ hadFile: z.boolean(), keys: z.array(z.string()) });

const settingsFile = ({ hostHome }: Site) => join(hostHome, "settings.json");
const beforeFile = ({ marketplace }: Site) => join(marketplace, "settings-before.json");

function readSettings(file: string): Record<string, unknown> {
  return existsSync(file) ? validated(settingsSchema, readJson(file, 16 * MIB), file) : {};
}

function guardEntries(site: Site) {
  return askHost(site, ["plugin", "list", "--json"], pluginsSchema).filter(({ id }) => id === PLUGIN_ID);
}

function noteSettings(site: Site): void {
  const file = settingsFile(site);
  const settings = readSettings(file);
  const before = { hadFile: existsSync(file), keys: PLUGIN_KEYS.filter((key) => key in settings) };
  if (!existsSync(beforeFile(site))) writeFileSync(beforeFile(site), JSON.stringify(before));
}

function dropEmptyLeftovers(site: Site): void {
  if (!existsSync(beforeFile(site))) return;
  const before = validated(beforeSchema, readJson(beforeFile(site), MIB), beforeFile(site));
  const file = settingsFile(site);
  const isLeftover = (key: string, value: unknown) =>
    PLUGIN_KEYS.includes(key) && !before.keys.includes(key) && JSON.stringify(value) === "{}";
  const kept = Object.entries(readSettings(file)).filter(([key, value]) => !isLeftover(key, value));
  if (kept.length === 0 && !before.hadFile) rmSync(file, { force: true });
  else writeFileAtomic.sync(file, `${JSON.stringify(Object.fromEntries(kept), null, 2)}\n`);
}

export const claudeInstaller: Installer = {
  manifest: ".claude-plugin/plugin.json",
  hooksFile: "hooks/claude.json",
  hashesPlugin: false,
  howToEnable: `Run \`claude plugin enable ${PLUGIN_ID}\`, and take "disableAllHooks" out of your settings.`,
  marketplace: { file: ".claude-plugin/marketplace.json", manifest },

  // A plugin from a local marketplace runs from that folder, so replacing the folder is all that an upgrade needs.
  async install(site) {
    noteSettings(site);
    runHost(site, ["plugin", "marketplace", "add", site.marketplace]);
    runHost(site, ["plugin", "install", PLUGIN_ID, "--scope=user"]);
  },

  async uninstall(site) {
    const isInstalled = guardEntries(site).some(({ scope }) => scope === "user");
    const marketplaces = askHost(site, ["plugin", "marketplace", "list", "--json"], marketplacesSchema);
    if (isInstalled) runHost(site, ["plugin", "uninstall", PLUGIN_ID, "--scope=user"]);
    if (marketplaces.some(({ name }) => name === MARKETPLACE_NAME)) {
      runHost(site, ["plugin", "marketplace", "remove", MARKETPLACE_NAME]);
    }
    dropEmptyLeftovers(site);
    return isInstalled;
  },

  async inspect(site) {
    const [plugin] = guardEntries(site);
    if (plugin === undefined) return undefined;
    if (plugin.errors?.length) throw new UserError(`Claude Code cannot load the guard: ${plugin.errors.join("; ")}.`);
    const layers = [settingsFile(site), ...PROJECT_SETTINGS.map((file) => join(site.cwd, file))];
    const silenced = layers.map((file) => readSettings(file).disableAllHooks).findLast((value) => value !== undefined);
    return {
      version: plugin.version,
      folder: plugin.readFromFolder ?? plugin.installPath ?? "",
      enabled: plugin.enabled && silenced !== true,
      // Claude Code trusts the hooks of every plugin that the user installs.
      trusted: true,
    };
  },
};
