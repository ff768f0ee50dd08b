// Installs and removes the guard by two entries in Copilot CLI's settings.
// Its plugin commands write the same two, but drop the file's comments and leave one behind at the end.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { applyEdits, modify } from "jsonc-parser/lib/esm/main.js";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod/mini";
import manifest from "../../../plugins/.claude-plugin/marketplace.json" with { type: "json" };
import { parseCommentedJson } from "../../formats/authored-json.ts";
import { validated } from "../../formats/validate.ts";
import { MIB, readText } from "../../workspace/user-files.ts";
import { askHost } from "../install/host-cli.ts";
import { type Installer, MARKETPLACE_NAME, PLUGIN_ID, PLUGIN_NAME, type Site } from "../install/installer.ts";
import { PROJECT_SETTINGS } from "./files.ts";

const entries = z.optional(z.record(z.string(), z.unknown()));
const settingsSchema = z.looseObject({ enabledPlugins: entries, extraKnownMarketplaces: entries });
const pluginsSchema = z.array(
  z.object({
    name: z.string(),
    marketplace: z.optional(z.string()),
    version: z.optional(z.string()),
    enabled: z.boolean(),
    installedFrom: z.optional(z.string()),
  }),
);

const OUR_KEYS = [
  ["extraKnownMarketplaces", MARKETPLACE_NAME],
  ["enabledPlugins", PLUGIN_ID],
] as const;

const settingsFile = ({ hostHome }: Site) => join(hostHome, "settings.json");
const textOf = (file: string) => (existsSync(file) ? readText(file, 16 * MIB) : "");
const parse = (text: string, file: string) =>
  validated(settingsSchema, text.trim() === "" ? {} : parseCommentedJson(text, file), file);

export const copilotInstaller: Installer = {
  manifest: ".github/plugin/plugin.json",
  hooksFile: "hooks/copilot.json",
  hashesPlugin: false,
  marketplace: { file: ".claude-plugin/marketplace.json", manifest },
  // AWS has a `copilot` too.
  versionOutput: /GitHub Copilot/,
  howToEnable: `Run \`copilot plugin enable ${PLUGIN_ID}\`.`,

  async install(site) {
    const file = settingsFile(site);
    const text = textOf(file);
    parse(text, file);
    const [marketplace, plugin] = OUR_KEYS;
    const source = { source: { source: "directory", path: site.marketplace } };
    writeFileAtomic.sync(file, withValue(withValue(text.trim() ? text : "{}\n", marketplace, source), plugin, true));
  },

  async uninstall(site) {
    const file = settingsFile(site);
    let text = textOf(file);
    const settings = parse(text, file);
    const present = OUR_KEYS.filter(([group, key]) => settings[group]?.[key] !== undefined);
    for (const [group, key] of present) {
      text = withValue(text, Object.keys(settings[group] ?? {}).length === 1 ? [group] : [group, key], undefined);
    }
    if (present.length === 0) return false;
    if (/^\{\s*\}\s*$/.test(text)) rmSync(file);
    else writeFileAtomic.sync(file, text);
    return true;
  },

  async inspect(site) {
    const file = settingsFile(site);
    if (parse(textOf(file), file).enabledPlugins?.[PLUGIN_ID] === undefined) return undefined;
    const listed = askHost(site, ["plugin", "list", "--json"], pluginsSchema);
    const plugin = listed.find(({ name, marketplace }) => `${name}@${marketplace}` === PLUGIN_ID);
    const whyOff = site.project === undefined ? undefined : switchIn(site.project);
    return {
      version: plugin?.version ?? "unknown",
      folder: plugin ? join(plugin.installedFrom ?? site.marketplace, PLUGIN_NAME) : "",
      enabled: plugin?.enabled === true && whyOff === undefined,
      trusted: true,
      whyOff,
    };
  },
};

function switchIn(project: string): string | undefined {
  for (const file of PROJECT_SETTINGS.map((name) => join(project, name))) {
    const { disableAllHooks, enabledPlugins } = parse(textOf(file), file);
    if (disableAllHooks) return `Take "disableAllHooks" out of ${file}.`;
    if (enabledPlugins?.[PLUGIN_ID] === false) return `Take "${PLUGIN_ID}" out of ${file}.`;
  }
  return undefined;
}

function withValue(text: string, path: readonly string[], value: unknown): string {
  return applyEdits(text, modify(text, [...path], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
}
