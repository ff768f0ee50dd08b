// Installs and removes the guard through Codex's plugin commands, and records trust in its hooks.
import { join } from "node:path";
import * as z from "zod/mini";
import manifest from "../../../plugins/.agents/plugins/marketplace.json" with { type: "json" };
import { UserError } from "../../formats/user-error.ts";
import { askHost, runHost } from "../install/host-cli.ts";
import { type Installer, MARKETPLACE_NAME, PLUGIN_ID, PLUGIN_NAME, type Site } from "../install/installer.ts";
import { type AppServer, listHooks, trustHooks, withAppServer } from "./app-server.ts";

const pluginsSchema = z.object({
  installed: z.array(z.object({ pluginId: z.string(), version: z.string(), enabled: z.boolean() })),
});
const table = z.optional(z.record(z.string(), z.unknown()));
const configSchema = z.object({
  layers: z.array(
    z.object({
      name: z.object({ type: z.string() }),
      config: z.object({ marketplaces: table, plugins: table, hooks: z.optional(z.object({ state: table })) }),
    }),
  ),
});

const requirementsSchema = z.object({
  requirements: z.nullish(z.object({ allowManagedHooksOnly: z.nullish(z.boolean()) })),
});

async function guardHooks(server: AppServer) {
  const { hooks, warnings } = await listHooks(server);
  const fault = warnings.find((warning) => warning.includes(PLUGIN_NAME));
  return { hooks: hooks.filter(({ pluginId }) => pluginId === PLUGIN_ID), fault };
}

async function managedBan(server: AppServer): Promise<string | undefined> {
  const { requirements } = await server.request("configRequirements/read", {}, requirementsSchema);
  if (!requirements?.allowManagedHooksOnly) return undefined;
  return "Your administrator's requirements.toml sets `allow_managed_hooks_only`. Ask them to take it out.";
}

/** What the user's config.toml says of the guard. Unlike the plugin commands, this works when its files are gone. */
async function guardConfig(server: AppServer) {
  const { layers } = await server.request("config/read", { includeLayers: true }, configSchema);
  const config = layers.find(({ name }) => name.type === "user")?.config;
  return {
    hasMarketplace: config?.marketplaces?.[MARKETPLACE_NAME] !== undefined,
    hasPlugin: config?.plugins?.[PLUGIN_ID] !== undefined,
    hookKeys: Object.keys(config?.hooks?.state ?? {}).filter((key) => key.startsWith(`${PLUGIN_ID}:`)),
  };
}

const removeMarketplace = (site: Site) => runHost(site, ["plugin", "marketplace", "remove", MARKETPLACE_NAME]);

export const codexInstaller: Installer & Required<Pick<Installer, "marketplace">> = {
  manifest: ".codex-plugin/plugin.json",
  hooksFile: "hooks/codex.json",
  hashesPlugin: true,
  leastVersion: "0.148.0",
  howToEnable: "Enable the plugin, its hooks and the `hooks` feature in config.toml.",
  marketplace: { file: ".agents/plugins/marketplace.json", manifest },

  async install(site) {
    const { hasMarketplace, hookKeys } = await withAppServer(site, guardConfig);
    // Codex refuses to add a marketplace whose name it knows from another place.
    if (hasMarketplace) removeMarketplace(site);
    runHost(site, ["plugin", "marketplace", "add", site.marketplace]);
    runHost(site, ["plugin", "add", PLUGIN_ID]);
    await withAppServer(site, async (server) => trustHooks(server, (await guardHooks(server)).hooks, hookKeys));
  },

  async uninstall(site) {
    const { hasPlugin, hasMarketplace } = await withAppServer(site, async (server) => {
      const config = await guardConfig(server);
      await trustHooks(server, [], config.hookKeys);
      return config;
    });
    if (hasPlugin) runHost(site, ["plugin", "remove", PLUGIN_ID]);
    if (hasMarketplace) removeMarketplace(site);
    return hasPlugin;
  },

  async inspect(site) {
    const { installed } = askHost(site, ["plugin", "list", "--json", "--marketplace", MARKETPLACE_NAME], pluginsSchema);
    const plugin = installed.find(({ pluginId }) => pluginId === PLUGIN_ID);
    if (plugin === undefined) return undefined;
    const { hooks, fault, whyOff } = await withAppServer(site, async (server) => ({
      ...(await guardHooks(server)),
      whyOff: await managedBan(server),
    }));
    if (fault !== undefined && whyOff === undefined) throw new UserError(`Codex cannot load the guard: ${fault}`);
    return {
      whyOff,
      version: plugin.version,
      folder: join(site.hostHome, "plugins", "cache", MARKETPLACE_NAME, PLUGIN_NAME, plugin.version),
      enabled: plugin.enabled && hooks.length > 0 && hooks.every(({ enabled }) => enabled),
      trusted: hooks.every(({ trustStatus }) => trustStatus === "trusted"),
    };
  },
};
