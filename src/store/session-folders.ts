// Where each session lies in the state folder, and how one is removed.
import { lstatSync, readdirSync, renameSync, rmSync } from "node:fs";
import { withLock } from "./lock.ts";
import { logPath } from "./log.ts";
import { draftPath, ensureFolder, folderExists, pathIn } from "./private-files.ts";
import { digestOf } from "./session.ts";
import { inStorage } from "./store-error.ts";

export interface SessionFolder {
  ref: string;
  folder: string;
  lastActive: Date;
}

const SESSION_NAME = /^[0-9a-f]{64}$/;
const HALF_REMOVED_NAME = /^[0-9a-f]{64}\.\w+\.tmp$/;

const sessionsPath = (stateDir: string) => pathIn(stateDir, "sessions");
export const lockPath = (folder: string) => pathIn(folder, "lock");

function folderPath(stateDir: string, ref: string): string {
  if (!SESSION_NAME.test(digestOf(ref))) throw new Error(`"${ref}" is not a session reference.`);
  return pathIn(sessionsPath(stateDir), digestOf(ref));
}

export function existingFolder(stateDir: string, ref: string): string | undefined {
  const folder = folderPath(stateDir, ref);
  return inStorage(folder, () => folderExists(sessionsPath(stateDir)) && folderExists(folder)) ? folder : undefined;
}

/** The session's folder, made if need be. */
export function openFolder(stateDir: string, ref: string): string {
  const folder = folderPath(stateDir, ref);
  for (const path of [sessionsPath(stateDir), folder]) inStorage(path, () => ensureFolder(path));
  return folder;
}

function foldersNamed(stateDir: string, pattern: RegExp): string[] {
  const path = sessionsPath(stateDir);
  const entries = folderExists(path) ? readdirSync(path, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory() && pattern.test(entry.name)).map((entry) => entry.name);
}

/** The most recently active first. */
export function sessionFolders(stateDir: string): SessionFolder[] {
  const changedAt = (path: string) => lstatSync(path, { throwIfNoEntry: false })?.mtime;
  const describe = (name: string) => {
    const folder = pathIn(sessionsPath(stateDir), name);
    const lastActive = changedAt(logPath(folder)) ?? changedAt(folder);
    return lastActive ? [{ ref: `session:${name}`, folder, lastActive }] : [];
  };
  const found = inStorage(stateDir, () => foldersNamed(stateDir, SESSION_NAME).flatMap(describe));
  return found.sort((a, b) => b.lastActive.getTime() - a.lastActive.getTime());
}

/** The folder is moved aside first, so that a kill cannot leave half a session behind. */
export function removeFolder(folder: string): void {
  const aside = draftPath(folder);
  inStorage(folder, () => {
    withLock(lockPath(folder), () => renameSync(folder, aside));
    rmSync(aside, { recursive: true, force: true });
  });
}

export function finishRemovals(stateDir: string): void {
  inStorage(stateDir, () => {
    for (const name of foldersNamed(stateDir, HALF_REMOVED_NAME)) {
      rmSync(pathIn(sessionsPath(stateDir), name), { recursive: true, force: true });
    }
  });
}
