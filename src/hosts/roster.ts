// The roster of warm guards: a file named HOST_PID.OWN_PID for each. hooks/standby.sh reads it.
// The entry of a guard that died stays until its session ends, because it is what sends calls to the cold hook.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../formats/sha256.ts";

export interface RosterEntry {
  /** False when the standby hook will answer instead, so that no call is decided twice. */
  isOnDuty(): boolean;
  /** Notes whose guard this is, so that no other session's end removes the entry. */
  serve(sessionId: string): void;
  leave(): void;
}

export function joinRoster(folder: string, hostPid: number): RosterEntry {
  const entry = join(folder, `${hostPid}.${process.pid}`);
  removeEntries(folder, ({ host }) => !isAlive(host));
  attempt(() => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Windows has no shell for the test, so there the standby hook is always the cold one.
    if (process.platform !== "win32") writeFileSync(entry, "");
  });
  let isClaimed = false;
  return {
    isOnDuty() {
      const siblings = entriesIn(folder).filter(({ host }) => host === hostPid);
      return siblings.length > 0 && siblings.every(({ guard }) => guard === process.pid || isAlive(guard));
    },
    serve(sessionId) {
      if (!isClaimed) attempt(() => writeFileSync(entry, sha256(sessionId), { flag: "r+" }));
      isClaimed = true;
    },
    leave: () => removeEntries(folder, ({ path }) => path === entry),
  };
}

/** Removes the entries that an ended session's guards left behind. */
export function clearRoster(folder: string | undefined, sessionId: string): void {
  if (folder === undefined) return;
  const owners = ["", sha256(sessionId)];
  removeEntries(folder, ({ guard, path }) => !isAlive(guard) && owners.includes(readFileSync(path, "utf8")));
}

/** How many of a host's processes have a warm guard running. */
export function countGuardedHosts(folder: string): number {
  return new Set(entriesIn(folder).flatMap(({ host, guard }) => (isAlive(host) && isAlive(guard) ? host : []))).size;
}

function entriesIn(folder: string) {
  return (attempt(() => readdirSync(folder)) ?? []).map((name) => {
    const [host = 0, guard = 0] = name.split(".").map(Number);
    return { host, guard, path: join(folder, name) };
  });
}

function removeEntries(folder: string, isOver: (entry: ReturnType<typeof entriesIn>[number]) => boolean): void {
  for (const entry of entriesIn(folder)) attempt(() => isOver(entry) && rmSync(entry.path));
  attempt(() => rmdirSync(folder));
}

function isAlive(pid: number): boolean {
  if (existsSync("/proc/self")) return existsSync(`/proc/${pid}/cwd`);
  return attempt(() => process.kill(pid, 0)) ?? false;
}

/** A roster that cannot be kept only costs speed: the standby hook then answers every call. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
