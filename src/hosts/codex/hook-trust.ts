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

const HookList = z.object({ data: z.array(z.object({ hooks: z.array(Hook) })) });

export async function listHooks(server: AppServer): Promise<Hook[]> {
  const { data } = await server.request("hooks/list", { cwds: [] }, HookList);
  return data.flatMap(({ hooks }) => hooks);
}

export function trustHooks(server: AppServer, hooks: Hook[]): Promise<void> {
  return writeStates(
    server,
    hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]),
  );
}

export function forgetHooks(server: AppServer, keys: string[]): Promise<void> {
  return writeStates(
    server,
    keys.map((key) => [key, null]),
  );
}

async function writeStates(server: AppServer, states: [key: string, value: object | null][]): Promise<void> {
  const edits = states.map(([key, value]) => ({
    keyPath: `hooks.state.${JSON.stringify(key)}`,
    mergeStrategy: "replace",
    value,
  }));
  if (edits.length > 0) await server.request("config/batchWrite", { edits }, z.unknown());
}
