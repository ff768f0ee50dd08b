// A lock across processes that can be held through slow synchronous work, yet clears as soon as its holder is dead.
//
// A lock is a folder with exactly one file, named `free` or after its holder. Taking it, giving it back and taking it
// from the dead are each one rename, which only one process can win. Lock libraries judge a holder by a heartbeat
// instead, and a holder that is busy with synchronous work cannot send one.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { hostname } from "node:os";
import { sha256 } from "../formats/sha256.ts";
import { draftPath, folderExists, pathIn } from "./private-files.ts";
import { inStorage, storeError, unless } from "./store-error.ts";

const FREE = "free";
const PATIENCE_MS = 20_000;
const LONGEST_PAUSE_MS = 16;

/** `work` calls `confirmHeld` before it writes, so that a holder wrongly taken for dead does no harm. */
export function withLock<Result>(folder: string, work: (confirmHeld: () => void) => Result): Result {
  const held = inStorage(folder, () => acquire(folder));
  try {
    return work(() => {
      if (!existsSync(held)) throw storeError(folder, "another process took the lock over, so nothing was saved");
    });
  } finally {
    inStorage(folder, () => moved(held, pathIn(folder, FREE)));
  }
}

function acquire(folder: string): string {
  // Patience is with one holder: while the lock changes hands, others are getting their turn.
  let awaited = { holder: "", since: Date.now() };
  if (!folderExists(folder)) create(folder, []);
  for (let attempt = 1; Date.now() - awaited.since < PATIENCE_MS; attempt++) {
    const mine = pathIn(folder, holderName());
    if (moved(pathIn(folder, FREE), mine)) return mine;
    const entries = unless(["ENOENT"], () => readdirSync(folder)) ?? [];
    const holder = entries.find((name) => name === FREE || isHolderName(name));
    if (holder === undefined) create(folder, entries);
    else if ((holder === FREE || isAbandoned(holder)) && moved(pathIn(folder, holder), mine)) return mine;
    if (holder && holder !== awaited.holder) awaited = { holder, since: Date.now() };
    pause(Math.random() * Math.min(attempt, LONGEST_PAUSE_MS));
  }
  throw storeError(folder, `another process has held the lock for over ${PATIENCE_MS / 1000} seconds`);
}

/** The folder arrives with its file inside. A folder that is not empty cannot be replaced, so there are never two. */
function create(folder: string, litter: string[]): void {
  const draft = draftPath(folder);
  const lostRace = ["ENOENT", "ENOTEMPTY", "EEXIST", "EPERM"];
  mkdirSync(draft, { recursive: true, mode: 0o700 });
  writeFileSync(pathIn(draft, FREE), "", { mode: 0o600 });
  for (const name of litter) rmSync(pathIn(folder, name), { force: true });
  if (existsSync(folder)) unless(lostRace, () => rmdirSync(folder));
  unless(lostRace, () => renameSync(draft, folder));
  if (existsSync(draft)) rmSync(draft, { recursive: true });
}

function moved(from: string, to: string): boolean {
  const move = () => {
    renameSync(from, to);
    return true;
  };
  return unless(["ENOENT"], move) ?? false;
}

function pause(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** A process in another PID namespace or on another machine cannot be seen, so only time tells that it is gone. */
const UNSEEN_HOLDER_MS = 15_000;
/** Far longer than a host lets a hook run. By then the holder's id belongs to some other process. */
const REUSED_ID_MS = 600_000;

const HOLDER = /^held-(\d+)-([0-9a-f]+)-(\d+)$/;
const NO_PROC = ["ENOENT", "EACCES", "EPERM", "ESRCH"];

let ownIdSpace: string | undefined;

/** Process ids mean the same only among processes that share this. */
function idSpace(): string {
  ownIdSpace ??= sha256(`${hostname()} ${unless(NO_PROC, () => readlinkSync("/proc/self/ns/pid"))}`).slice(0, 12);
  return ownIdSpace;
}

export function holderName(): string {
  return `held-${process.pid}-${idSpace()}-${Date.now()}`;
}

function isHolderName(name: string): boolean {
  return HOLDER.test(name);
}

export function isAbandoned(name: string, unseenMs = UNSEEN_HOLDER_MS, reusedMs = REUSED_ID_MS): boolean {
  const [, pid, space, since] = HOLDER.exec(name) ?? [];
  const age = Math.abs(Date.now() - Number(since));
  if (space !== idSpace()) return age > unseenMs;
  return age > reusedMs || !isRunning(Number(pid));
}

function isRunning(pid: number): boolean {
  // EPERM means that it is another user's, and so not the holder of this user's lock.
  if (!unless(["ESRCH", "EPERM"], () => process.kill(pid, 0))) return false;
  // A killed process answers signals until its parent collects it.
  const status = unless(NO_PROC, () => readFileSync(`/proc/${pid}/status`, "utf8"));
  return !status?.includes("\nState:\tZ");
}
