// The roster of warm guards: an empty file named HOST_PID.OWN_PID for each. hooks/standby.sh reads it.
import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export interface RosterEntry {
  /** False when the standby hook will answer instead, so that no call is decided twice. */
  isOnDuty(): boolean;
  leave(): void;
}

export function joinRoster(folder: string): RosterEntry {
  const hostPrefix = `${process.ppid}.`;
  const entry = join(folder, hostPrefix + process.pid);
  const names = () => attempt(() => readdirSync(folder)) ?? [];
  attempt(() => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Windows has no shell for the test, so there the standby hook is always the cold one.
    if (process.platform !== "win32") writeFileSync(entry, "");
    for (const name of names()) if (!isAlive(name.split(".")[0])) rmSync(join(folder, name), { force: true });
  });
  return {
    isOnDuty() {
      const pids = names().flatMap((name) => (name.startsWith(hostPrefix) ? name.slice(hostPrefix.length) : []));
      return pids.length > 0 && pids.every(isAlive);
    },
    leave() {
      attempt(() => rmSync(entry));
      attempt(() => rmdirSync(folder));
    },
  };
}

function isAlive(pid: string | undefined): boolean {
  if (pid === String(process.pid)) return true;
  if (existsSync("/proc/self")) return existsSync(`/proc/${pid}/cwd`);
  return attempt(() => process.kill(Number(pid), 0)) ?? false;
}

/** A roster that cannot be kept only costs speed: the standby hook then answers every call. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
