// The guard's settings: flags first, then EFG_* variables, then defaults.
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";

export interface SettingFlags {
  contract?: string;
  mode?: string;
  stateDir?: string;
  allow?: string;
}

export interface Settings {
  env: NodeJS.ProcessEnv;
  home: string;
  /** Absolute, or relative to the workspace root. */
  contractPath: string;
  /** As typed in a flag or variable, which outrank the workspace's own mode. */
  mode?: { value: string; source: string };
  /** What is allowed for this run, as typed in a flag or variable. */
  allow?: string;
  /** The folder of the user's own contract and mode, which hold in every project. */
  userLayer: string;
  stateDir: string;
  persist: boolean;
  maxRecords: number;
  retentionDays: number;
  deleteOnSessionEnd: boolean;
  maxContinuations: number;
}

export const GUARD_FOLDER = ".execution-fidelity";

export function readSettings(flags: SettingFlags, env: NodeJS.ProcessEnv): Settings {
  const home = env.HOME || homedir();
  const variable = (name: string) => env[name]?.trim() || undefined;
  // Settings files hand over a `~` that no shell has expanded.
  const path = (name: string) => variable(name)?.replace(/^~(?=[\\/]|$)/, () => home);
  const count = (name: string, fallback: number, least: number, most: number) => {
    const value = Math.trunc(Number(variable(name)));
    return Number.isNaN(value) ? fallback : Math.min(Math.max(value, least), most);
  };
  const mode = flags.mode ?? variable("EFG_MODE");
  return {
    env,
    home,
    contractPath: flags.contract
      ? resolve(flags.contract)
      : (path("EFG_CONTRACT_PATH") ?? join(GUARD_FOLDER, "contract.json")),
    mode: mode === undefined ? undefined : { value: mode, source: flags.mode === undefined ? "EFG_MODE" : "--mode" },
    allow: flags.allow ?? variable("EFG_ALLOW"),
    userLayer: userFolder("config", env, home),
    stateDir: resolve(flags.stateDir ?? path("EFG_STATE_DIR") ?? userFolder("state", env, home)),
    persist: !/^(?:0|false|no|off)$/i.test(variable("EFG_PERSIST") ?? ""),
    maxRecords: count("EFG_MAX_RECORDS", 1000, 50, 10_000),
    retentionDays: count("EFG_RETENTION_DAYS", 30, 1, 3650),
    deleteOnSessionEnd: /^(?:1|true|yes|on)$/i.test(variable("EFG_DELETE_ON_SESSION_END") ?? ""),
    maxContinuations: count("EFG_MAX_STOP_CONTINUATIONS", 2, 0, 2),
  };
}

const USER_FOLDERS = {
  config: ["XDG_CONFIG_HOME", ".config"],
  state: ["XDG_STATE_HOME", ".local/state"],
  data: ["XDG_DATA_HOME", ".local/share"],
} as const;

/** Ours in the user's config folder (their layer), state folder (receipts) or data folder (the installed plugin). */
export function userFolder(kind: keyof typeof USER_FOLDERS, env: NodeJS.ProcessEnv, home: string): string {
  const [variable, usual] = USER_FOLDERS[kind];
  const chosen = env[variable];
  return join(chosen && isAbsolute(chosen) ? chosen : join(home, usual), "execution-fidelity-guard");
}
