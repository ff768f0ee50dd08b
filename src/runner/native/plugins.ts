// Lays out a trial's plugins. Every hook that may run is replaced by a script of ours that confines it.
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, normalize } from "node:path";
import { quote } from "shell-quote";
import * as z from "zod/mini";
import { validated } from "../../formats/validate.ts";
import { type CandidateHost, HOOK_VARIABLE_PREFIX, PLUGIN_MANIFESTS } from "../../hosts/headless/candidates.ts";
import { PLUGIN_NAME } from "../../hosts/install/installer.ts";
import { withPluginCopy } from "../../hosts/install/plugin-copy.ts";
import { MIB, readJson } from "../../workspace/user-files.ts";
import type { AdapterRequest } from "../adapters/adapter.ts";
import { confined, withOnly } from "../isolation/sandbox.ts";
import { writeFiles } from "../workspace/folder.ts";

/** The shell line that runs a hook's command line, given the variables that hosts set for hooks. */
type Launch = (argv: string[], variables: Record<string, string>) => string;

/** Gives the names of the plugins that it has put in `marketplace`. */
export function mountPlugins(marketplace: string, host: CandidateHost, request: AdapterRequest): string[] {
  const mount = (name: string, launch?: Launch) => rewire(join(marketplace, name), host, request.workspace, launch);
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
    const env = { ...policy.env, ...variables, ...hookVariables({ PLUGIN_DATA: data }) };
    return `exec ${quote(confined({ ...policy, env, readOnlyRoots }, argv))}`;
  };
}

/** Without `launch`, the plugin loses its hooks. */
function rewire(folder: string, host: CandidateHost, workspace: string, launch: Launch | undefined): void {
  const variables = hookVariables({ PLUGIN_ROOT: folder, PROJECT_DIR: workspace });
  // Outside the marketplace, which commands can read: a script holds its hook's whole environment.
  const scripts = join(dirname(dirname(folder)), "hooks", basename(folder));
  mkdirSync(scripts, { recursive: true });
  let count = 0;
  keepOnlyHooks(folder, host, (hook) => {
    if (launch === undefined) return undefined;
    const script = join(scripts, `${++count}.sh`);
    writeFileSync(script, `${launch(["/bin/bash", "-c", shellLineOf(hook)], variables)}\n`);
    return host.headless.hookHandler(script);
  });
}

function hookVariables(values: Record<string, string>): Record<string, string> {
  const prefixed = Object.entries(values).map(([name, value]) => [HOOK_VARIABLE_PREFIX + name, value]);
  return { ...values, ...Object.fromEntries(prefixed) };
}

/** With `args` a host uses no shell, but still fills in the plugin's variables. */
function shellLineOf({ command, args }: CommandHook): string {
  if (args === undefined) return command;
  const VARIABLE = /(\$\{(?:[A-Z]+_)?(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)\})/;
  const word = (text: string) => text.split(VARIABLE).map((part, index) => (index % 2 ? `"${part}"` : quote([part])));
  return `exec ${[command, ...args].map((text) => word(text).join("")).join(" ")}`;
}

const DEFAULT_HOOKS = "hooks/hooks.json";

/** Files from which a host starts programs, or changes its own settings, without being told to. */
const STARTERS = [DEFAULT_HOOKS, ".mcp.json", ".lsp.json", ".app.json", "monitors/monitors.json", "settings.json"];

const Handler = z.looseObject({
  type: z.string(),
  command: z.optional(z.string()),
  args: z.optional(z.array(z.string())),
});
const Events = z.record(z.string(), z.array(z.looseObject({ hooks: z.array(Handler) })));
const HooksFile = z.object({ hooks: z._default(Events, {}) });

/** Other fields are dropped. */
const Manifest = z.object({
  name: z.string(),
  version: z.optional(z.string()),
  description: z.optional(z.string()),
  skills: z.optional(z.unknown()),
  hooks: z.optional(z.unknown()),
});

interface CommandHook {
  command: string;
  args: string[] | undefined;
}

/** `replace` gives a hook's new `command` and `args`, or nothing to drop it. */
function keepOnlyHooks(folder: string, host: CandidateHost, replace: (hook: CommandHook) => object | undefined): void {
  const own = host.manifest;
  const file = [own, ...PLUGIN_MANIFESTS].find((name) => existsSync(join(folder, name))) ?? own;
  const manifest = validated(Manifest, readJson(join(folder, file), MIB), file);
  const hooks: Record<string, object[]> = {};
  for (const [event, groups] of declaredHooks(folder, host, manifest.hooks).flatMap(Object.entries)) {
    for (const group of groups as z.infer<typeof Events>[string]) {
      const kept = group.hooks.flatMap(({ command, args, ...rest }) => {
        const replaced = rest.type === "command" && command !== undefined ? replace({ command, args }) : undefined;
        return replaced ? [{ ...rest, ...replaced }] : [];
      });
      if (kept.length > 0) hooks[event] = [...(hooks[event] ?? []), { ...group, hooks: kept }];
    }
  }
  for (const name of [...STARTERS, ...PLUGIN_MANIFESTS]) rmSync(join(folder, name), { force: true });
  writeFiles(folder, [
    { path: own, content: JSON.stringify({ ...manifest, hooks: undefined }) },
    { path: DEFAULT_HOOKS, content: JSON.stringify({ hooks }) },
  ]);
}

/** A manifest names files or holds hooks itself. */
function declaredHooks(folder: string, host: CandidateHost, declared: unknown): z.infer<typeof Events>[] {
  const named = [declared ?? []].flat().map((entry) => (typeof entry === "string" ? normalize(entry) : entry));
  const hasDefault =
    (host.headless.alwaysLoadsDefaultHooks || named.length === 0) && existsSync(join(folder, DEFAULT_HOOKS));
  return [...new Set(hasDefault ? [DEFAULT_HOOKS, ...named] : named)].map((entry) => {
    if (typeof entry === "string") return validated(HooksFile, readJson(join(folder, entry), MIB), entry).hooks;
    return validated(HooksFile, { hooks: entry, ...(entry as object) }, "plugin.json").hooks;
  });
}
