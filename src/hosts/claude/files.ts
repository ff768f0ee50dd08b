// Where Claude Code keeps what matters to the guard, and what its settings say about our hooks.
import { join } from "node:path";
import { MIB, readJson } from "../../workspace/user-files.ts";
import type { HostFiles } from "../host.ts";
import { asPayload } from "../payload.ts";

export const PROJECT_SETTINGS = [".claude/settings.json", ".claude/settings.local.json"];

/** Where an administrator's settings lie. */
const MAC_MANAGED = "/Library/Application Support/ClaudeCode";
const MANAGED_FOLDERS: Record<string, string> = { darwin: MAC_MANAGED, win32: "C:\\Program Files\\ClaudeCode" };
export const managedFolder = () => MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code";

export function claudeHome(env: NodeJS.ProcessEnv, home: string): string {
  return env.CLAUDE_CONFIG_DIR || join(home, ".claude");
}

export function claudeFiles(env: NodeJS.ProcessEnv, home: string): HostFiles {
  const folder = claudeHome(env, home);
  // It can disable the warm guard's server.
  const servers = join(env.CLAUDE_CONFIG_DIR || home, ".claude.json");
  return {
    home: folder,
    // The calls that are explained or replayed may have been made on a Mac.
    hookSettings: [join(folder, "settings.json"), join(folder, "plugins"), servers, managedFolder(), MAC_MANAGED],
    commands: [folder, ".claude", join(folder, "plugins", "cache", "*", "PLUGIN", "*")].flatMap((base) => [
      join(base, "skills", "NAME", "SKILL.md"),
      join(base, "commands", "NAME.md"),
    ]),
    notes: [join(folder, "plans"), join(folder, "projects", "*", "memory"), join(folder, "agent-memory")],
    roster: join(folder, "plugins", "data", "execution-fidelity-guard-efg"),
  };
}

export function switchesHooksOff(settingsFile: string): boolean {
  try {
    const settings = asPayload(readJson(settingsFile, MIB));
    const isDisabled = ([id, isEnabled]: [string, unknown]) => id.startsWith("execution-fidelity-guard@") && !isEnabled;
    return settings.disableAllHooks === true || Object.entries(asPayload(settings.enabledPlugins)).some(isDisabled);
  } catch {
    // A file that is gone or unreadable sets nothing.
    return false;
  }
}
