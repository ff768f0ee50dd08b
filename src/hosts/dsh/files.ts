// Where DeepSeek Harness keeps what matters to the guard.
import { join } from "node:path";
import type { HostFiles } from "../host.ts";

/** In the host's own folder. Its rows apply to every profile. */
export const PATCH_FILE = "cordis.patch.yml";

export function dshFiles(env: NodeJS.ProcessEnv, home: string): HostFiles {
  const folder = env.DSH_HOME || join(home, ".dsh");
  return {
    home: folder,
    hookSettings: [PATCH_FILE, "profiles", ".env"].map((name) => join(folder, name)),
    commands: [".dsh", ".agents", folder, env.DSH_AGENTS_HOME || join(home, ".agents")].flatMap((base) => [
      join(base, "skills", "NAME", "SKILL.md"),
      join(base, "skills", "NAME.md"),
    ]),
    notes: [],
  };
}
