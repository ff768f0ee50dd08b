// Installs and removes the guard through Claude Code's plugin commands.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod/mini";
import manifest from "../../../plugins/.claude-plugin/marketplace.json" with { type: "json" };
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { MIB, readJson } from "../../workspace/user-files.ts";
import { askHost, type HostCli, runHost } from "../install/host-cli.ts";
import { type Installer, MARKETPLACE_NAME, PLUGIN_ID, type Places } from "../install/installer.ts";
import { claudeHome } from "./files.ts";

/** The settings that the plugin commands create, and leave behind empty. */
const PLUGIN_KEYS = ["enabledPlugins", "extraKnownMarketplaces"];

export const PROJECT_SETTINGS = [".claude/settings.json", ".claude/settings.local.json"];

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

const settingsFile = ({ hostHome }: Places) => join(hostHome, "settings.json");
const beforeFile = ({ marketplace }: Places) => join(marketplace, "settings-before.json");

function readSettings(file: string): Record<string, unknown> {
  return existsSync(file) ? validated(settingsSchema, readJson(file, 16 * MIB), file) : {};
}

function guardEntries(cli: HostCli) {
  return askHost(cli, ["plugin", "list", "--json"], pluginsSchema).filter(({ id }) => id === PLUGIN_ID);
}

function noteSettings(places: Places): void {
  const file = settingsFile(places);
  const settings = readSettings(file);
  const before = { hadFile: existsSync(file), keys: PLUGIN_KEYS.filter((key) => key in settings) };
  if (!existsSync(beforeFile(places))) writeFileSync(beforeFile(places), JSON.stringify(before));
}

function dropEmptyLeftovers(places: Places): void {
  if (!existsSync(beforeFile(places))) return;
  const before = validated(beforeSchema, readJson(beforeFile(places), MIB), beforeFile(places));
  const file = settingsFile(places);
  const isLeftover = (key: string, value: unknown) =>
    PLUGIN_KEYS.includes(key) && !before.keys.includes(key) && JSON.stringify(value) === "{}";
  const kept = Object.entries(readSettings(file)).filter(([key, value]) => !isLeftover(key, value));
  if (kept.length === 0 && !before.hadFile) rmSync(file, { force: true });
  else writeFileAtomic.sync(file, `${JSON.stringify(Object.fromEntries(kept), null, 2)}\n`);
}

export const claudeInstaller: Installer = {
  title: "Claude Code",
  home: claudeHome,
  hashesPlugin: false,
  howToEnable: `Run \`claude plugin enable ${PLUGIN_ID}\`, and take "disableAllHooks" out of your settings.`,
  marketplace: { file: ".claude-plugin/marketplace.json", manifest },

  // A plugin from a local marketplace runs from that folder, so replacing the folder is all that an upgrade needs.
  async install(cli, places) {
    noteSettings(places);
    runHost(cli, ["plugin", "marketplace", "add", places.marketplace]);
    runHost(cli, ["plugin", "install", PLUGIN_ID, "--scope=user"]);
  },

  async uninstall(cli, places) {
    const isInstalled = guardEntries(cli).some(({ scope }) => scope === "user");
    const marketplaces = askHost(cli, ["plugin", "marketplace", "list", "--json"], marketplacesSchema);
    if (isInstalled) runHost(cli, ["plugin", "uninstall", PLUGIN_ID, "--scope=user"]);
    if (marketplaces.some(({ name }) => name === MARKETPLACE_NAME)) {
      runHost(cli, ["plugin", "marketplace", "remove", MARKETPLACE_NAME]);
    }
    dropEmptyLeftovers(places);
    return isInstalled;
  },

  async inspect(cli, places) {
    const [plugin] = guardEntries(cli);
    if (plugin === undefined) return undefined;
    if (plugin.errors?.length) throw new UserError(`Claude Code cannot load the guard: ${plugin.errors.join("; ")}.`);
    const layers = [settingsFile(places), ...PROJECT_SETTINGS.map((file) => join(cli.cwd, file))];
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
