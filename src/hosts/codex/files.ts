// Where Codex keeps what matters to the guard.
import { join } from "node:path";
import type { HostFiles } from "../host.ts";

/** A profile is a file NAME.config.toml. */
const SETTINGS = ["config.toml", "*.config.toml", "managed_config.toml", "hooks.json", "plugins"];

export function codexHome(env: NodeJS.ProcessEnv, home: string): string {
  return env.CODEX_HOME || join(home, ".codex");
}

export function codexFiles(env: NodeJS.ProcessEnv, home: string): HostFiles {
  const folder = codexHome(env, home);
  return {
    home: folder,
    hookSettings: [...SETTINGS.map((name) => join(folder, name)), "/etc/codex"],
    commands: [
      ".agents",
      ".codex",
      join(home, ".agents"),
      folder,
      join(folder, "plugins", "cache", "*", "PLUGIN", "*"),
    ].map((base) => join(base, "skills", "NAME", "SKILL.md")),
    notes: [join(folder, "memories")],
    roster: join(folder, "plugins", "data", "execution-fidelity-guard-efg"),
  };
}
