// Installs and removes the guard through Claude Code's plugin commands.
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod/mini";
import manifest from "../../../plugins/.claude-plugin/marketplace.json" with { type: "json" };
import { jsonText } from "../../formats/json-text.ts";
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { MIB, readJson, readText } from "../../workspace/user-files.ts";
import { askHost, runHost } from "../install/host-cli.ts";
import { type Installer, MARKETPLACE_NAME, PLUGIN_ID, type Site } from "../install/installer.ts";
import { asPayload, isOlder, listIn, type Payload } from "../payload.ts";
import { managedFolder, PROJECT_SETTINGS } from "./files.ts";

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
  // Claude Code takes a blank file for one that sets nothing.
  const hasText = existsSync(file) && readText(file, 16 * MIB).trim() !== "";
  return hasText ? validated(settingsSchema, readJson(file, 16 * MIB), file) : {};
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
  else writeFileAtomic.sync(file, jsonText(Object.fromEntries(kept)));
}

function fitHooks(hooks: Payload, version: string): void {
  // One unknown event makes an older version reject the whole file.
  if (isOlder(version, "2.1.253")) delete hooks.PreSkillShellCommand;
  if (process.platform !== "win32") return;
  // With `args`, a hook needs no shell.
  const direct = { command: process.execPath, args: ["${CLAUDE_PLUGIN_ROOT}/hooks/hook.cjs", "claude"] };
  const groups = Object.keys(hooks).flatMap((event) => listIn(hooks, event));
  for (const handler of groups.flatMap((group) => listIn(group, "hooks"))) Object.assign(handler, direct);
}

/** The setting with which an administrator keeps our hooks from running, and the cure. */
function managedBan(): string | undefined {
  const dropIns = join(managedFolder(), "managed-settings.d");
  const names = existsSync(dropIns) ? readdirSync(dropIns).filter((name) => /^[^.].*\.json$/.test(name)) : [];
  const files = [join(managedFolder(), "managed-settings.json"), ...names.sort().map((name) => join(dropIns, name))];
  const layers = files.map((file) => ({ file, settings: readSettings(file) }));
  const fileThatSets = (key: string) => {
    const last = layers.findLast(({ settings }) => key in settings);
    return last?.settings[key] === true ? last.file : undefined;
  };
  const [disabling, limiting] = [fileThatSets("disableAllHooks"), fileThatSets("allowManagedHooksOnly")];
  if (disabling) return `${disabling} sets "disableAllHooks". Ask your administrator to take it out.`;
  if (!limiting || layers.some(({ settings }) => asPayload(settings.enabledPlugins)[PLUGIN_ID] === true))
    return undefined;
  const cure = `Ask your administrator to add "${PLUGIN_ID}" to "enabledPlugins" there.`;
  return `${limiting} sets "allowManagedHooksOnly". ${cure}`;
}

export const claudeInstaller: Installer = {
  manifest: ".claude-plugin/plugin.json",
  hooksFile: "hooks/claude.json",
  hashesPlugin: false,
  leastVersion: "2.1.252",
  fitHooks,
  howToEnable: `Run \`claude plugin enable ${PLUGIN_ID}\`, and take "disableAllHooks" out of your settings.`,
  marketplace: { file: ".claude-plugin/marketplace.json", manifest },

  async install(site, isFirst) {
    noteSettings(site);
    runHost(site, ["plugin", "marketplace", "add", site.marketplace]);
    // A plugin from a local marketplace runs from that folder, so replacing the folder upgrades it. But older versions
    // list only the copy that they made at install, and make no new one until the plugin has been removed.
    if (
      !isFirst &&
      guardEntries(site).some(({ scope, readFromFolder }) => scope === "user" && readFromFolder === undefined)
    ) {
      runHost(site, ["plugin", "uninstall", PLUGIN_ID, "--scope=user"]);
    }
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
    const faults = plugin.errors?.join("; ");
    // The host's own words for this are a page of its schema.
    const cause = faults?.includes("invalid_key") ? "this version does not know one of its hook events" : faults;
    if (cause) throw new UserError(`Claude Code cannot load the guard: ${cause}.`);
    const { project } = site;
    const layers = [settingsFile(site), ...(project ? PROJECT_SETTINGS.map((file) => join(project, file)) : [])];
    const silenced = layers.map((file) => readSettings(file).disableAllHooks).findLast((value) => value !== undefined);
    const whyOff = managedBan();
    return {
      whyOff,
      version: plugin.version,
      folder: plugin.readFromFolder ?? plugin.installPath ?? "",
      enabled: plugin.enabled && silenced !== true && whyOff === undefined,
      // Claude Code trusts the hooks of every plugin that the user installs.
      trusted: true,
    };
  },
};
