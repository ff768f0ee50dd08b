// Rewrites a copy of a plugin so that a host starts nothing of it but the command hooks that we let through.
import { existsSync, rmSync } from "node:fs";
import { join, normalize } from "node:path";
import * as z from "zod/mini";
import { validated } from "../../formats/validate.ts";
import type { HostName } from "../../hosts/host-event.ts";
import { MIB, readJson } from "../../workspace/user-files.ts";
import { PLUGIN_MANIFESTS } from "../cases/load-bundles.ts";
import { writeFiles } from "../workspace/write-files.ts";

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

export interface CommandHook {
  command: string;
  args: string[] | undefined;
}

/** `replace` gives a hook's new `command` and `args`, or nothing to drop it. */
export function keepOnlyHooks(
  folder: string,
  host: HostName,
  replace: (hook: CommandHook) => object | undefined,
): void {
  const own = `.${host}-plugin/plugin.json`;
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

/** A manifest names files or holds hooks itself. Claude Code adds the default file to those; Codex falls back to it. */
function declaredHooks(folder: string, host: HostName, declared: unknown): z.infer<typeof Events>[] {
  const named = [declared ?? []].flat().map((entry) => (typeof entry === "string" ? normalize(entry) : entry));
  const hasDefault = (host === "claude" || named.length === 0) && existsSync(join(folder, DEFAULT_HOOKS));
  return [...new Set(hasDefault ? [DEFAULT_HOOKS, ...named] : named)].map((entry) => {
    if (typeof entry === "string") return validated(HooksFile, readJson(join(folder, entry), MIB), entry).hooks;
    return validated(HooksFile, { hooks: entry, ...(entry as object) }, "plugin.json").hooks;
  });
}
