// Where Codex keeps what matters to the guard.
import { join } from "node:path";
import type { HostFiles } from "../host.ts";

export function codexHome(env: NodeJS.ProcessEnv, home: string): string {
  return env.CODEX_HOME || join(home, ".codex");
}

export function codexFiles(env: NodeJS.ProcessEnv, home: string): HostFiles {
  const folder = codexHome(env, home);
  return {
    home: folder,
    hookSettings: [join(folder, "config.toml"), join(folder, "hooks.json"), join(folder, "plugins"), "/etc/codex"],
    notes: [join(folder, "memories")],
    roster: join(folder, "plugins", "data", "execution-fidelity-guard-efg"),
  };
}
