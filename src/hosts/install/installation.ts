// The guard's installation on one host: making it, removing it and looking at it.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { sha256 } from "../../formats/sha256.ts";
import { userFolder } from "../../workspace/settings.ts";
import { claudeInstaller } from "../claude/install.ts";
import { codexInstaller } from "../codex/install.ts";
import type { HostName } from "../host-event.ts";
import { hostVersion } from "./host-cli.ts";
import type { Installer, Places } from "./installer.ts";
import { type CopyOptions, placePlugin, withPluginCopy } from "./plugin-copy.ts";

export const INSTALLERS: Record<HostName, Installer> = { claude: claudeInstaller, codex: codexInstaller };

type Handler = { command: string; args?: string[] } | { server: string; tool: string };
type Registration = { hooks: Record<string, { hooks: Handler[] }[]> };

export function installationOn(host: HostName, env: NodeJS.ProcessEnv, cwd = ".") {
  const installer = INSTALLERS[host];
  const cli = { bin: host, env, cwd };
  const places = placesOf(host, env);
  return {
    title: installer.title,
    hostVersion: () => hostVersion(cli),
    inspect: async () => (existsSync(places.hostHome) ? installer.inspect(cli, places) : undefined),
    hooks: (options: CopyOptions) => withPluginCopy(options, (copy) => listHooks(join(copy, "hooks", `${host}.json`))),

    async install(options: CopyOptions): Promise<void> {
      placePlugin(places.marketplace, options, installer.hashesPlugin);
      const manifestFile = join(places.marketplace, installer.marketplace.file);
      mkdirSync(dirname(manifestFile), { recursive: true });
      writeFileSync(manifestFile, JSON.stringify(installer.marketplace.manifest, null, 2));
      mkdirSync(places.hostHome, { recursive: true });
      await installer.install(cli, places);
    },

    async uninstall(): Promise<boolean> {
      hostVersion(cli);
      const wasInstalled = existsSync(places.hostHome) && (await installer.uninstall(cli, places));
      rmSync(places.marketplace, { recursive: true, force: true });
      return wasInstalled;
    },
  };
}

function placesOf(host: HostName, env: NodeJS.ProcessEnv): Places {
  const home = env.HOME || homedir();
  const hostHome = resolve(INSTALLERS[host].home(env, home));
  // One user may keep several homes for a host. Uninstalling from one must not break another.
  return { hostHome, marketplace: join(userFolder("data", env, home), `${host}-${sha256(hostHome).slice(0, 8)}`) };
}

/** What each distinct handler runs, with the events that it runs on. */
function listHooks(file: string): Map<string, string[]> {
  const { hooks }: Registration = JSON.parse(readFileSync(file, "utf8"));
  const eventsByHandler = new Map<string, string[]>();
  for (const [event, groups] of Object.entries(hooks)) {
    for (const handler of groups.flatMap((group) => group.hooks)) {
      const runs =
        "tool" in handler
          ? `the tool "${handler.tool}" of the plugin's own server`
          : [handler.command, ...(handler.args ?? [])].join(" ");
      eventsByHandler.set(runs, [...(eventsByHandler.get(runs) ?? []), event]);
    }
  }
  return eventsByHandler;
}
