// Codex runs a hook only while config.toml holds its current hash.
import * as z from "zod/mini";
import type { AppServer } from "./app-server.ts";

const Hook = z.object({
  key: z.string(),
  pluginId: z.nullish(z.string()),
  enabled: z.boolean(),
  currentHash: z.string(),
  trustStatus: z.string(),
});
type Hook = z.infer<typeof Hook>;

const HookList = z.object({
  data: z.array(z.object({ hooks: z.array(Hook), warnings: z.optional(z.array(z.string())) })),
});

/** `warnings` say which hooks Codex has skipped, and why. */
export async function listHooks(server: AppServer): Promise<{ hooks: Hook[]; warnings: string[] }> {
  const { data } = await server.request("hooks/list", { cwds: [] }, HookList);
  return { hooks: data.flatMap(({ hooks }) => hooks), warnings: data.flatMap(({ warnings }) => warnings ?? []) };
}

export async function trustHooks(server: AppServer, hooks: Hook[], forgottenKeys: string[] = []): Promise<void> {
  const edit = (key: string, value: object | null) => ({
    keyPath: `hooks.state.${JSON.stringify(key)}`,
    mergeStrategy: "replace",
    value,
  });
  const trusted = hooks.map(({ key, currentHash }) => edit(key, { trusted_hash: currentHash }));
  const edits = [...forgottenKeys.map((key) => edit(key, null)), ...trusted];
  if (edits.length > 0) await server.request("config/batchWrite", { edits }, z.unknown());
}
