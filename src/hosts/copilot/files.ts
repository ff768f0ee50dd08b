// Where Copilot CLI keeps what matters to the guard.
import { homedir } from "node:os";
import { join } from "node:path";
import type { HostFiles } from "../host.ts";

/** It heeds `disableAllHooks` and `enabledPlugins` in Claude Code's project settings too. */
export const PROJECT_SETTINGS = [".claude", ".github/copilot"].flatMap((folder) => [
  `${folder}/settings.json`,
  `${folder}/settings.local.json`,
]);

export function copilotHome(env = process.env, home = homedir()): string {
  return env.COPILOT_HOME || join(home, ".copilot");
}

export function copilotFiles(env: NodeJS.ProcessEnv, home: string): HostFiles {
  const folder = copilotHome(env, home);
  return {
    home: folder,
    hookSettings: ["settings.json", "config.json", "installed-plugins", "plugin-data"].map((name) =>
      join(folder, name),
    ),
    commands: [".github", ".agents", ".claude", folder, join(home, ".agents")].map((base) =>
      join(base, "skills", "NAME", "SKILL.md"),
    ),
    notes: ["plan.md", "files", "research"].map((name) => join(folder, "session-state", "*", name)),
  };
}
