// The state folder: every session's receipts and working state. Opening it touches nothing.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { HostName } from "../hosts/host-event.ts";
import { diskSession } from "./disk-session.ts";
import { withLock } from "./lock.ts";
import { readHead, readLog, type StoredLog } from "./log.ts";
import { latestSession, namedSession, noteOrigin, type SessionEntry, SessionNotFound, sessionsIn } from "./lookup.ts";
import { ensureFolder } from "./private-files.ts";
import { expireSaves } from "./saves.ts";
import { ensureKey, sealedFile } from "./sealed-file.ts";
import type { Session } from "./session.ts";
import { existingFolder, finishRemovals, lockPath, removeFolder, sessionFolders } from "./session-folders.ts";
import { inStorage } from "./store-error.ts";

interface StoreSettings {
  stateDir: string;
  maxRecords: number;
  retentionDays: number;
}

/** Any method, and any method of a session, throws `StoreError` when storage fails. */
export interface Store {
  session<State>(ref: string): Session<State>;
  /** Lets the session be found by its workspace and by a prefix of the host's id. It may be called inside `update`. */
  noteStart(ref: string, workspaceRoot: string, hostSessionId: string): void;
  /** The reference of the named session, or of the workspace's latest. Throws `SessionNotFound`. */
  find(name: string | undefined, workspaceRoot: string): string;
  /** The most recently active first. */
  list(workspaceRoot?: string): (SessionEntry & { receipts: number })[];
  readLog(ref: string): StoredLog;
  /** Whether an event of the session has been handled, which leaves working state. */
  hadState(ref: string): boolean;
  /** Not to be called inside that session's `update`. */
  delete(ref: string): void;
  /**
   * Deletes the sessions that have been idle for longer than the retention period, and old saves.
   * Not to be called inside `update`.
   */
  expire(): void;
  /** Changes a small value that all sessions share, under its own lock. */
  updateShared<Value, Result = void>(name: string, change: (shared: { state: Value | undefined }) => Result): Result;
  lastFired(host: HostName): Date | undefined;
}

const DAY_MS = 24 * 60 * 60 * 1000;

export function openStore({ stateDir, maxRecords, retentionDays }: StoreSettings): Store {
  const headOf = (folder: string) => inStorage(folder, () => readHead(folder));
  return {
    session: (ref) => diskSession(stateDir, ref, maxRecords),
    noteStart: (ref, workspaceRoot, hostSessionId) => noteOrigin(stateDir, ref, { hostSessionId, workspaceRoot }),
    find: (name, root) => (name === undefined ? latestSession(stateDir, root) : namedSession(stateDir, name)),
    list: (root) =>
      [...sessionsIn(stateDir, root)].map((entry) => ({ ...entry, receipts: headOf(entry.folder)?.seq ?? 0 })),
    readLog(ref) {
      const folder = existingFolder(stateDir, ref);
      if (folder === undefined) throw new SessionNotFound(ref, stateDir);
      return inStorage(folder, () => readLog(folder));
    },
    hadState(ref) {
      const folder = existingFolder(stateDir, ref);
      return folder !== undefined && existsSync(join(folder, "state.sealed"));
    },
    delete(ref) {
      const folder = existingFolder(stateDir, ref);
      if (folder !== undefined) removeFolder(folder);
    },
    expire() {
      const oldest = Date.now() - retentionDays * DAY_MS;
      finishRemovals(stateDir);
      for (const { folder, lastActive } of sessionFolders(stateDir)) {
        if (lastActive.getTime() < oldest) removeFolder(folder);
      }
      expireSaves(stateDir);
    },
    updateShared: (name, change) => updateShared(stateDir, name, change),
    lastFired(host) {
      const times = sessionFolders(stateDir).flatMap(({ folder }) => headOf(folder)?.fired[host] ?? []);
      const latest = times.sort().at(-1);
      return latest === undefined ? undefined : new Date(latest);
    },
  };
}

function updateShared<Value, Result>(
  stateDir: string,
  name: string,
  change: (shared: { state: Value | undefined }) => Result,
): Result {
  const folder = join(stateDir, "shared");
  inStorage(folder, () => ensureFolder(folder));
  const key = ensureKey(stateDir);
  return withLock(lockPath(folder), (confirmHeld) => {
    const file = sealedFile<Value>(key, folder, key.hash(name));
    const shared = { state: file.read() };
    const result = change(shared);
    confirmHeld();
    file.write(shared.state);
    return result;
  });
}
