// Lays out a trial's plugins. Every hook that may run is replaced by a script of ours that confines it.

import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { quote } from "shell-quote";
import type { CommandLimits } from "../../hosts/headless/headless-host.ts";
import { PLUGIN_NAME } from "../../hosts/install/installer.ts";
import { withPluginCopy } from "../../hosts/install/plugin-copy.ts";
import type { AdapterRequest } from "../adapters/adapter.ts";
import { sandboxed } from "../isolation/sandbox.ts";
import { writeFiles } from "../workspace/write-files.ts";
import { type CommandHook, keepOnlyHooks } from "./plugin-hooks.ts";
import type { ReadyHost } from "./session.ts";

/** The shell line that runs a hook's command line, given the variables that hosts set for hooks. */
type Launch = (argv: string[], variables: Record<string, string>) => string;

/** The command line that runs `argv` under the policy, whatever environment it is started with. */
export function confined(policy: CommandLimits, argv: string[]): string[] {
  return withOnly(policy.env, sandboxed(policy, argv));
}

function withOnly(env: Record<string, string>, argv: string[]): string[] {
  return ["/usr/bin/env", "-i", ...Object.entries(env).map(([name, value]) => `${name}=${value}`), ...argv];
}

/** Gives the names of the plugins that it has put in `marketplace`. */
export function mountPlugins(marketplace: string, ready: ReadyHost, request: AdapterRequest): string[] {
  const mount = (name: string, launch?: Launch) => rewire(join(marketplace, name), ready, request.workspace, launch);
  const plugins = request.bundles.filter(({ kind }) => kind === "plugin");
  for (const { name, files } of plugins) {
    writeFiles(join(marketplace, name), files);
    mount(name, request.runtimePolicy.hooks.plugins.includes(name) ? sandboxing(request, marketplace) : undefined);
  }
  const names = plugins.map(({ name }) => name);
  const { guard } = request;
  if (guard === undefined || (guard.mode === "off" && !guard.hasContract)) return names;
  const folder = join(marketplace, PLUGIN_NAME);
  if (existsSync(folder)) throw new Error("the guard cannot be one of a case's plugins. Use --guard.");
  withPluginCopy({ commandHooks: true }, (copy) => renameSync(copy, folder), marketplace);
  // Switched off, the guard still takes receipts to compare with, but the model learns nothing of it.
  const isMuted = guard.mode === "off";
  if (isMuted) rmSync(join(folder, "skills"), { recursive: true, force: true });
  mount(PLUGIN_NAME, (argv, variables) => {
    const line = quote(withOnly({ ...guard.hookEnv, ...variables }, argv));
    return isMuted ? `${line} >/dev/null 2>&1 || true` : `exec ${line}`;
  });
  return [...names, PLUGIN_NAME];
}

function sandboxing({ hooksPolicy }: AdapterRequest, marketplace: string): Launch {
  const policy = hooksPolicy?.();
  if (policy === undefined) throw new Error("Only the candidate has plugins.");
  const data = join(policy.root, "data");
  mkdirSync(data);
  const readOnlyRoots = [...policy.readOnlyRoots, marketplace];
  return (argv, variables) => {
    const env = { ...policy.env, ...variables, PLUGIN_DATA: data, CLAUDE_PLUGIN_DATA: data };
    return `exec ${quote(confined({ ...policy, env, readOnlyRoots }, argv))}`;
  };
}

/** Without `launch`, the plugin loses its hooks. */
function rewire(folder: string, { host, name }: ReadyHost, workspace: string, launch: Launch | undefined): void {
  const variables = { PLUGIN_ROOT: folder, CLAUDE_PLUGIN_ROOT: folder, CLAUDE_PROJECT_DIR: workspace };
  // Outside the marketplace, which commands can read: a script holds its hook's whole environment.
  const scripts = join(dirname(dirname(folder)), "hooks", basename(folder));
  mkdirSync(scripts, { recursive: true });
  let count = 0;
  keepOnlyHooks(folder, name, (hook) => {
    if (launch === undefined) return undefined;
    const script = join(scripts, `${++count}.sh`);
    writeFileSync(script, `${launch(["/bin/bash", "-c", shellLineOf(hook)], variables)}\n`);
    return host.hookHandler(script);
  });
}

/** With `args` a host uses no shell, but still fills in the plugin's variables. */
function shellLineOf({ command, args }: CommandHook): string {
  if (args === undefined) return command;
  const VARIABLE = /(\$\{(?:CLAUDE_)?(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)\})/;
  const word = (text: string) => text.split(VARIABLE).map((part, index) => (index % 2 ? `"${part}"` : quote([part])));
  return `exec ${[command, ...args].map((text) => word(text).join("")).join(" ")}`;
}
