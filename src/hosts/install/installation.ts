// The guard's installation on one host: making it, removing it and looking at it.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { sha256 } from "../../formats/sha256.ts";
import { userFolder } from "../../workspace/settings.ts";
import type { Host } from "../host.ts";
import { hostVersion } from "./host-cli.ts";
import type { Site } from "./installer.ts";
import { type CopyOptions, placePlugin, withPluginCopy } from "./plugin-copy.ts";

type Handler = { command: string; args?: string[] } | { server: string; tool: string };
type Registration = { hooks: Record<string, { hooks: Handler[] }[]> };

export function installationOn({ name, installer, files }: Host, env: NodeJS.ProcessEnv, cwd = ".") {
  const home = env.HOME || homedir();
  const hostHome = resolve(files(env, home).home);
  // One user may keep several homes for a host. Uninstalling from one must not break another.
  const marketplace = join(userFolder("data", env, home), `${name}-${sha256(hostHome).slice(0, 8)}`);
  const site: Site = { bin: name, env, cwd, hostHome, marketplace };
  const { hooksFile } = installer;
  return {
    hostVersion: () => hostVersion(site),
    inspect: async () => (existsSync(hostHome) ? installer.inspect(site) : undefined),
    hooks: (options: CopyOptions) =>
      hooksFile ? withPluginCopy(options, (copy) => listHooks(join(copy, hooksFile))) : [],

    async install(options: CopyOptions): Promise<void> {
      placePlugin(marketplace, options, installer.hashesPlugin);
      if (installer.marketplace) {
        const file = join(marketplace, installer.marketplace.file);
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, JSON.stringify(installer.marketplace.manifest, null, 2));
      }
      mkdirSync(hostHome, { recursive: true });
      await installer.install(site);
    },

    async uninstall(): Promise<boolean> {
      hostVersion(site);
      const wasInstalled = existsSync(hostHome) && (await installer.uninstall(site));
      rmSync(marketplace, { recursive: true, force: true });
      return wasInstalled;
    },
  };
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
