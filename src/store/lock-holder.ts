// Names the process that holds a lock, and tells from that name whether it is gone.
import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { sha256 } from "../formats/sha256.ts";
import { unless } from "./store-error.ts";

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

export function isHolderName(name: string): boolean {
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
