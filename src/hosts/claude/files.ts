// Where Claude Code keeps what matters to the guard.
import { join } from "node:path";
import type { HostFiles } from "../host.ts";

export function claudeHome(env: NodeJS.ProcessEnv, home: string): string {
  return env.CLAUDE_CONFIG_DIR || join(home, ".claude");
}

export function claudeFiles(env: NodeJS.ProcessEnv, home: string): HostFiles {
  const folder = claudeHome(env, home);
  return {
    hookSettings: [join(folder, "settings.json"), join(folder, "plugins"), "/etc/claude-code"],
    notes: [join(folder, "plans"), join(folder, "projects", "*", "memory"), join(folder, "agent-memory")],
    roster: join(folder, "plugins", "data", "execution-fidelity-guard-efg"),
  };
}
