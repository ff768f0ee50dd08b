// Turns a copy of the plugin from the warm guard, which it ships with, to a command for every event.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MIB, readJson } from "../workspace/user-files.ts";
import { HOST_NAMES } from "./host-event.ts";
import { asPayload, listIn, type Payload } from "./payload.ts";

export function useCommandHooks(pluginFolder: string): void {
  for (const host of HOST_NAMES) {
    rewrite(join(pluginFolder, "hooks", `${host}.json`), (registration) => ({
      hooks: allCold(asPayload(registration.hooks)),
    }));
    rewrite(join(pluginFolder, `.${host}-plugin`, "plugin.json"), (manifest) => ({
      ...manifest,
      mcpServers: undefined,
    }));
    rmSync(join(pluginFolder, "hooks", `${host}.mcp.json`), { force: true });
  }
}

/** Gives every event that the warm guard answers the handler of Stop, which is always a command. */
function allCold(hooks: Payload): Payload {
  const isWarm = (event: string) =>
    listIn(hooks, event).some((group) => listIn(group, "hooks").some(({ type }) => type === "mcp_tool"));
  return Object.fromEntries(Object.keys(hooks).map((event) => [event, isWarm(event) ? hooks.Stop : hooks[event]]));
}

function rewrite(path: string, change: (document: Payload) => Payload): void {
  writeFileSync(path, `${JSON.stringify(change(asPayload(readJson(path, MIB))), null, 2)}\n`);
}
