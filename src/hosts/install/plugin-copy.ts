// Keeps a copy of the plugin in the user's data folder, so that hooks outlive the checkout or cache that it came from.
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, isAbsolute, join, relative } from "node:path";
import { bundlePath, COMPRESSED, compile, ELSEWHERE, GUARD, readBundle, storedAt, TOOLS } from "../../bundles.ts";
import { jsonText } from "../../formats/json-text.ts";
import { sha256 } from "../../formats/sha256.ts";
import { UserError } from "../../formats/user-error.ts";
import { cliPath, pluginRoot } from "../../plugin-root.ts";
import { MIB, readJson } from "../../workspace/user-files.ts";
import type { Host } from "../host.ts";
import { HOSTS } from "../hosts.ts";
import { asPayload, type Payload } from "../payload.ts";
import { type Installer, PLUGIN_NAME } from "./installer.ts";
import { compress, decompress, fillCodeCaches, moveBack, moveOut } from "./plugin-files.ts";

/** Claude Code keeps notes of its own in the plugins that it has cached. */
const HOST_NOTES = /^\.(?:in_use|orphaned_at)\b/;

/** Read by hooks/start.sh and src/cli/old-node.ts. */
const NODE_RECORD = join("hooks", "node");

export interface CopyOptions {
  commandHooks?: boolean;
  fitTo?: { installer: Installer; version: string };
}

/** Windows has no shell for the hook that stands in for a warm guard. */
const hasCommandHooks = (options: CopyOptions) => options.commandHooks || process.platform === "win32";

const guardFilesIn = (plugin: string) => [GUARD.code, GUARD.cache].map((name) => inLib(plugin, name));
const inLib = (plugin: string, name: string) => join(plugin, "lib", name);

/** Lends `use` a fresh copy of the running plugin, less the commands' large cache, in a new folder below `parent`. */
export function withPluginCopy<T>(options: CopyOptions, use: (copy: string) => T, parent = tmpdir()): T {
  if (!existsSync(cliPath)) throw new UserError("The plugin has not been built. Run `npm run build`.");
  const staging = mkdtempSync(join(parent, ".efg-plugin-"));
  try {
    const copy = join(staging, PLUGIN_NAME);
    const isWanted = (path: string) =>
      !HOST_NOTES.test(relative(pluginRoot, path)) && !basename(path).startsWith(TOOLS.cache);
    cpSync(pluginRoot, copy, { recursive: true, filter: isWanted });
    guardFilesIn(copy).forEach(decompress);
    moveBack(inLib(copy, TOOLS.code));
    if (hasCommandHooks(options)) useCommandHooks(copy);
    const { installer, version = "" } = options.fitTo ?? {};
    if (installer?.hooksFile && installer.fitHooks) {
      rewrite(join(copy, installer.hooksFile), ({ hooks }) => installer.fitHooks?.(asPayload(hooks), version));
    }
    recordNode(copy);
    const { XDG_CONFIG_HOME: configHome } = process.env;
    // Read by hooks/start.sh.
    if (configHome) writeFileSync(join(copy, "hooks", "config-home"), `${configHome}\n`);
    return use(copy);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

/** Records this Node's path, then its links on PATH: an upgrade removes the former, and leaves the links working. */
function recordNode(plugin: string): void {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "node"));
  const links = onPath.filter(
    (path) => isAbsolute(path) && existsSync(path) && realpathSync(path) === process.execPath,
  );
  writeFileSync(join(plugin, NODE_RECORD), `${[...new Set([process.execPath, ...links])].join("\n")}\n`);
}

/** The Node that the plugin's hooks start. Undefined if none was recorded, or it is gone. */
export function recordedNode(plugin: string): string | undefined {
  const record = join(plugin, NODE_RECORD);
  return (existsSync(record) ? readFileSync(record, "utf8").split("\n") : []).find((path) => existsSync(path));
}

export function hasWarmGuard(plugin: string, { name }: Host): boolean {
  return existsSync(join(plugin, "hooks", `${name}.mcp.json`));
}

/** Gives every event that the warm guard answers the handler of Stop, which is always a command. */
function useCommandHooks(plugin: string): void {
  for (const { name, installer, warm } of HOSTS) {
    if (warm === undefined || installer.hooksFile === undefined) continue;
    rewrite(join(plugin, installer.hooksFile), (registration) => {
      const hooks = asPayload(registration.hooks);
      for (const event in hooks) if (JSON.stringify(hooks[event]).includes('"mcp_tool"')) hooks[event] = hooks.Stop;
    });
    rewrite(join(plugin, installer.manifest), (manifest) => delete manifest.mcpServers);
    rmSync(join(plugin, "hooks", `${name}.mcp.json`), { force: true });
  }
}

function rewrite(path: string, change: (document: Payload) => void): void {
  const document = asPayload(readJson(path, MIB));
  const before = JSON.stringify(document);
  change(document);
  if (JSON.stringify(document) !== before) writeFileSync(path, jsonText(document));
}

/** The older copy may be the one that is running, so it goes only when the new one is whole. */
export function placePlugin(marketplace: string, options: CopyOptions, isHashed: boolean): void {
  const target = join(marketplace, PLUGIN_NAME);
  const swapIn = (copy: string) => {
    // The plugin may have been built on another version of Node.
    const toolsCache = storedAt(bundlePath(TOOLS.cache));
    if (compile(GUARD).cachedDataRejected !== false || !existsSync(toolsCache)) fillCodeCaches(copy);
    else cpSync(toolsCache, inLib(copy, TOOLS.cache));
    // With a warm guard the bundle is loaded only a few times in a turn, but hashed at every call, so small beats fast.
    if (isHashed && !hasCommandHooks(options)) guardFilesIn(copy).forEach(compress);
    // No hook runs these commands, so the host need not hash them at every call.
    const tools = join(marketplace, "tools");
    rmSync(tools, { recursive: true, force: true });
    if (isHashed) for (const name of [TOOLS.code, TOOLS.cache]) moveOut(inLib(copy, name), tools);
    if (existsSync(target)) renameSync(target, `${copy}.old`);
    renameSync(copy, target);
  };
  mkdirSync(marketplace, { recursive: true });
  withPluginCopy(options, swapIn, marketplace);
}

/** Whether `folder` holds the copy of the running plugin that these options give. */
export function holdsCopy(folder: string, options: CopyOptions): boolean {
  return existsSync(folder) && digestOf(folder) === withPluginCopy(options, digestOf);
}

function digestOf(folder: string): string {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, basename(basename(entry.name, COMPRESSED), ELSEWHERE))))
    .filter((file) => !HOST_NOTES.test(file) && !file.endsWith(".cache") && file !== NODE_RECORD);
  // Unpacking the commands would take longer than all the rest, and they are always stored packed.
  const contentOf = (file: string) =>
    file.endsWith(TOOLS.code) ? readFileSync(storedAt(join(folder, file))) : readBundle(join(folder, file));
  return sha256(JSON.stringify(files.sort().map((file) => [file, sha256(contentOf(file))])));
}
