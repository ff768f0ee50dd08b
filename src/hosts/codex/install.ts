// Installs and removes the guard through Codex's plugin commands, and records trust in its hooks.
import { join } from "node:path";
import * as z from "zod/mini";
import manifest from "../../../plugins/.agents/plugins/marketplace.json" with { type: "json" };
import { UserError } from "../../formats/user-error.ts";
import { askHost, type HostCli, runHost } from "../install/host-cli.ts";
import { type Installer, MARKETPLACE_NAME, PLUGIN_ID, PLUGIN_NAME } from "../install/installer.ts";
import { type Request, withAppServer } from "./app-server.ts";

const pluginsSchema = z.object({
  installed: z.array(z.object({ pluginId: z.string(), version: z.string(), enabled: z.boolean() })),
});
const hookSchema = z.object({
  key: z.string(),
  pluginId: z.nullish(z.string()),
  enabled: z.boolean(),
  currentHash: z.string(),
  trustStatus: z.string(),
});
const hooksSchema = z.object({ data: z.array(z.object({ hooks: z.array(hookSchema) })) });
const table = z.optional(z.record(z.string(), z.unknown()));
const configSchema = z.object({
  layers: z.array(
    z.object({
      name: z.object({ type: z.string() }),
      config: z.object({ marketplaces: table, plugins: table, hooks: z.optional(z.object({ state: table })) }),
    }),
  ),
});

async function guardHooks(request: Request) {
  const { data } = await request("hooks/list", { cwds: [] }, hooksSchema);
  return data.flatMap(({ hooks }) => hooks).filter(({ pluginId }) => pluginId === PLUGIN_ID);
}

/** What the user's config.toml says of the guard. Unlike the plugin commands, this works when its files are gone. */
async function guardConfig(request: Request) {
  const { layers } = await request("config/read", { includeLayers: true }, configSchema);
  const config = layers.find(({ name }) => name.type === "user")?.config;
  return {
    hasMarketplace: config?.marketplaces?.[MARKETPLACE_NAME] !== undefined,
    hasPlugin: config?.plugins?.[PLUGIN_ID] !== undefined,
    hookKeys: Object.keys(config?.hooks?.state ?? {}).filter((key) => key.startsWith(`${PLUGIN_ID}:`)),
  };
}

/** Forgets every hook of the guard, then trusts the given ones. */
async function setTrust(request: Request, hooks: z.infer<typeof hookSchema>[]): Promise<void> {
  const edit = (key: string, value: object | null) => ({
    keyPath: `hooks.state.${JSON.stringify(key)}`,
    mergeStrategy: "replace",
    value,
  });
  const { hookKeys } = await guardConfig(request);
  const edits = [
    ...hookKeys.map((key) => edit(key, null)),
    ...hooks.map(({ key, currentHash }) => edit(key, { trusted_hash: currentHash })),
  ];
  if (edits.length > 0) await request("config/batchWrite", { edits }, z.unknown());
}

const removeMarketplace = (cli: HostCli) => runHost(cli, ["plugin", "marketplace", "remove", MARKETPLACE_NAME]);

export const codexInstaller: Installer = {
  title: "Codex",
  home: { variable: "CODEX_HOME", folder: ".codex" },
  howToEnable: "Enable the plugin, its hooks and the `hooks` feature in config.toml.",
  marketplace: { file: ".agents/plugins/marketplace.json", manifest },

  async install(cli, places) {
    // Codex refuses to add a marketplace whose name it knows from another place.
    if ((await withAppServer(cli, guardConfig)).hasMarketplace) removeMarketplace(cli);
    runHost(cli, ["plugin", "marketplace", "add", places.marketplace]);
    runHost(cli, ["plugin", "add", PLUGIN_ID]);
    await withAppServer(cli, async (request) => {
      const hooks = await guardHooks(request);
      if (hooks.length === 0)
        throw new UserError("Codex lists none of the guard's hooks. Are hooks off in config.toml?");
      await setTrust(request, hooks);
    });
  },

  async uninstall(cli) {
    const { hasPlugin, hasMarketplace } = await withAppServer(cli, async (request) => {
      await setTrust(request, []);
      return guardConfig(request);
    });
    if (hasPlugin) runHost(cli, ["plugin", "remove", PLUGIN_ID]);
    if (hasMarketplace) removeMarketplace(cli);
    return hasPlugin;
  },

  async inspect(cli, { hostHome }) {
    const { installed } = askHost(cli, ["plugin", "list", "--json", "--marketplace", MARKETPLACE_NAME], pluginsSchema);
    const plugin = installed.find(({ pluginId }) => pluginId === PLUGIN_ID);
    if (plugin === undefined) return undefined;
    const hooks = await withAppServer(cli, guardHooks);
    return {
      version: plugin.version,
      folder: join(hostHome, "plugins", "cache", MARKETPLACE_NAME, PLUGIN_NAME, plugin.version),
      enabled: plugin.enabled && hooks.length > 0 && hooks.every(({ enabled }) => enabled),
      trusted: hooks.every(({ trustStatus }) => trustStatus === "trusted"),
    };
  },
};
