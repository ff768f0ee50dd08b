// Copies of work that was about to be lost. Each session keeps its own: a sealed record of every save, and the
// contents that the records name, each sealed once under its keyed hash. A record is written after its contents, and
// every file by a rename, so a save that was cut short is no save. Nothing here takes a lock.
import { randomBytes } from "node:crypto";
import { lstatSync, lutimesSync, readdirSync, rmSync } from "node:fs";
import { UserError } from "../formats/user-error.ts";
import { ensureFolder, folderExists, pathIn, readPrivate, replaceFile } from "./private-files.ts";
import { ensureKey, readKey, SEAL_BYTES, sealedFile, type UserKey } from "./sealed-file.ts";
import { existingFolder, openFolder, sessionFolders } from "./session-folders.ts";
import { inStorage } from "./store-error.ts";

const MIB = 1024 * 1024;
const HOUR_MS = 60 * 60 * 1000;

export const SAVE_LIMITS = { fileBytes: 32 * MIB, saveBytes: 256 * MIB, saveFiles: 5000, allBytes: 2048 * MIB };

const KEPT_MS = 7 * 24 * HOUR_MS;
/** Older saves give way when room is short, but never those of the last day. */
const SAFE_MS = 24 * HOUR_MS;
/** Content that is used again is dated anew, at most this often. */
const REDATE_MS = HOUR_MS;

/** The name tells a save's time, cause and added bytes without the key. */
const RECORD_NAME = /^(\d+)-([a-z_]+)-(\d+)-(\w+)\.sealed$/;

export interface SavedFile {
  path: string;
  content: string;
  size: number;
  /** As `lstat` gives it, so it also tells a link, whose content is its target. */
  mode: number;
  changedAt: number;
  inode: number;
  /** The call only edited or moved it. */
  isEdit?: true;
}

/** Only the id is kept. Git has the object until it next prunes. */
export interface SavedRef {
  root: string;
  /**
   * Such as `refs/heads/topic`, `refs/stash` or `HEAD`.
   * With `index`, it is the staged version of the file `subject`.
   */
  ref: string;
  commit: string;
  subject: string;
  /** Of a staged version, as git writes it. */
  mode?: string;
}

export interface SaveRecord {
  cause: "turn" | "turn_end" | "call" | "undo";
  /** The workspace, or for a turn the checkout that was searched. */
  root: string;
  /** The command or tool. */
  by?: string;
  files: SavedFile[];
  refs?: SavedRef[];
  /** The modes of the files' folders, where they are not the usual. */
  folders?: Record<string, number>;
  /** For a turn: git listed every uncommitted file, and all are here or in `skipped`. */
  isWhole?: boolean;
  skipped?: string[];
  /** For a turn: the files that also had a staged version, which is not here. */
  staged?: string[];
  /** For a call: the hash that the session knows it by. */
  call?: string;
  /** For a call: the paths that it was seen to take away or move. */
  taken?: string[];
  /** For a call: the files into which it put the user's stashed changes. */
  unstashed?: string[];
  /** For a call: those of the files that it takes which the session was the last to write. */
  ownWrites?: string[];
}

export interface Save extends SaveRecord {
  id: string;
  at: number;
  session: string;
}

export interface SaveWriter {
  /** Stores the bytes unless they are there already, and gives their name. */
  put(bytes: Buffer): string;
  /** Whether an earlier save's content is still there, in which case it is kept for as long as this save. */
  reuse(file: SavedFile): boolean;
  finish(record: SaveRecord): void;
}

interface RecordFile {
  name: string;
  at: number;
  cause: string;
  bytes: number;
  id: string;
}

const savesIn = (sessionFolder: string) => pathIn(sessionFolder, "saves");
const contentsIn = (sessionFolder: string) => pathIn(savesIn(sessionFolder), "content");
const namesIn = (folder: string) => (folderExists(folder) ? readdirSync(folder) : []);

/** Newest first. */
function recordsIn(sessionFolder: string): RecordFile[] {
  const records = namesIn(savesIn(sessionFolder)).flatMap((file) => {
    const [, at, cause = "", bytes, id = ""] = RECORD_NAME.exec(file) ?? [];
    return at ? [{ name: file.replace(".sealed", ""), at: Number(at) / 1000, cause, bytes: Number(bytes), id }] : [];
  });
  return records.sort((a, b) => b.at - a.at);
}

/** A session's saves, newest first. Each is opened only when it is reached. */
export function* savesOf(stateDir: string, session: string, cause?: Save["cause"]): Generator<Save> {
  const [folder, key] = [existingFolder(stateDir, session), readKey(stateDir)];
  if (!folder || !key) return;
  for (const { name, at, id, cause: found } of inStorage(folder, () => recordsIn(folder))) {
    if (at < Date.now() - KEPT_MS) return;
    if (cause !== undefined && found !== cause) continue;
    const record = sealedFile<SaveRecord>(key, savesIn(folder), name).read();
    if (record) yield { ...record, id, at, session };
  }
}

/** Of every session, newest first. */
export function allSaves(stateDir: string): Save[] {
  return sessionFolders(stateDir)
    .flatMap(({ ref }) => [...savesOf(stateDir, ref)])
    .sort((a, b) => b.at - a.at);
}

/** Undefined when the copy is gone or damaged. */
export function readSaved(stateDir: string, session: string, { content }: SavedFile): Buffer | undefined {
  const folder = existingFolder(stateDir, session);
  const sealed = folder && inStorage(folder, () => readPrivate(pathIn(contentsIn(folder), content)));
  return sealed ? readKey(stateDir)?.unseal(sealed, content) : undefined;
}

let lastMicrosecond = 0;

/** Any method throws a `UserError` that says why it could not save. */
export function beginSave(stateDir: string, session: string, allBytes = SAVE_LIMITS.allBytes): SaveWriter {
  const folder = openFolder(stateDir, session);
  const key: UserKey = ensureKey(stateDir);
  const contents = contentsIn(folder);
  for (const path of [savesIn(folder), contents]) inStorage(path, () => ensureFolder(path));
  // Two saves of one process keep their order, however close.
  lastMicrosecond = Math.max(Date.now() * 1000, lastMicrosecond + 1);
  const microsecond = lastMicrosecond;
  let added = 0;
  /** Counting every session's saves is slow, so a small save does not. */
  let room = Math.min(MIB, allBytes);

  function reuse({ content, size }: Pick<SavedFile, "content" | "size">): boolean {
    const path = pathIn(contents, content);
    return inStorage(path, () => {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (!stats?.isFile() || stats.size !== size + SEAL_BYTES) return false;
      if (stats.mtimeMs < Date.now() - REDATE_MS) lutimesSync(path, new Date(), new Date());
      return true;
    });
  }

  return {
    reuse,
    put(bytes) {
      const content = key.hash(bytes);
      if (reuse({ content, size: bytes.length })) return content;
      const needed = added + bytes.length;
      if (needed > room) room = makeRoom(stateDir, needed, allBytes);
      if (needed > room) throw new UserError("the room for saves is used up");
      inStorage(contents, () => replaceFile(pathIn(contents, content), key.seal(bytes, content)));
      added = needed;
      return content;
    },
    finish(record) {
      // Parallel calls may save in the same millisecond.
      const id = randomBytes(3).toString("hex");
      const bytes = added + JSON.stringify(record).length;
      sealedFile<SaveRecord>(key, savesIn(folder), `${microsecond}-${record.cause}-${bytes}-${id}`).write(record);
    },
  };
}

/** Removes the saves that have expired, and the oldest of the rest if all are over the limit. */
export function expireSaves(stateDir: string): void {
  makeRoom(stateDir, 0, SAVE_LIMITS.allBytes);
}

/** Gives the bytes that are then free. */
function makeRoom(stateDir: string, needed: number, allBytes: number): number {
  return inStorage(stateDir, () => {
    const sessions = sessionFolders(stateDir).map(({ folder }) => ({ folder, records: recordsIn(folder) }));
    const newestFirst = sessions.flatMap(({ records }) => records).sort((a, b) => b.at - a.at);
    let cutOff = Date.now() - KEPT_MS;
    let free = allBytes;
    for (const { at, bytes } of newestFirst) {
      if (at <= cutOff) break;
      if (free - bytes < needed && at < Date.now() - SAFE_MS) cutOff = at;
      else free -= bytes;
    }
    for (const { folder, records } of sessions) {
      // With no record, there may still be the contents of a save that was cut short.
      if (records.length === 0 || records.some(({ at }) => at <= cutOff)) removeUpTo(cutOff, folder, records);
    }
    return free;
  });
}

function removeUpTo(cutOff: number, folder: string, records: RecordFile[]): void {
  if (!folderExists(savesIn(folder))) return;
  for (const { name, at } of records)
    if (at <= cutOff) rmSync(pathIn(savesIn(folder), `${name}.sealed`), { force: true });
  const oldestKept = records.findLast(({ at }) => at > cutOff)?.at ?? Date.now() - REDATE_MS;
  for (const name of namesIn(contentsIn(folder))) {
    const path = pathIn(contentsIn(folder), name);
    const dated = lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (dated < oldestKept - 2 * REDATE_MS) rmSync(path, { force: true });
  }
}
