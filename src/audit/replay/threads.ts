// Shares the sessions of a replay out among threads. This thread plays too, and takes in what the others found.
import { availableParallelism } from "node:os";
import { setImmediate as letMessagesIn } from "node:timers/promises";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { hostNamed } from "../../hosts/hosts.ts";
import { MIB } from "../../workspace/user-files.ts";
import { pastWorlds, type ReplayTerms } from "../../world/past-world.ts";
import type { PastSession } from "./past-sessions.ts";
import type { Replayed, ReplayReport } from "./report-format.ts";
import { replaySession } from "./transcript-replay.ts";

/** Starting a thread costs about as much as replaying this. */
const BYTES_PER_THREAD = 24 * MIB;
/** Each has a heap of its own. */
const MAX_THREADS = 8;
const BATCH_SIZE = 2000;

export interface Job {
  terms: ReplayTerms;
  /** Oldest first. */
  sessions: PastSession[];
  /** Otherwise the texts of routine outcomes are dropped. */
  keepsTexts: boolean;
}

/** A stretch of one session. */
export interface Batch {
  session: number;
  isLast: boolean;
  outcomes: Replayed[];
  bytes: number;
  skipped: (keyof ReplayReport["skipped_rows"])[];
  unread: ReplayReport["unread_files"];
}

/** `next` holds the index of the first session that no thread has taken. */
export function* batchesOf(
  { terms, sessions, keepsTexts }: Job,
  next: Int32Array = new Int32Array(1),
): Generator<Batch> {
  const worldAt = pastWorlds(terms);
  for (let session = Atomics.add(next, 0, 1); session < sessions.length; session = Atomics.add(next, 0, 1)) {
    const past = sessions[session] as PastSession;
    const fresh = (): Batch => ({ session, isLast: false, outcomes: [], bytes: 0, skipped: [], unread: [] });
    let batch = fresh();
    const outcomes = replaySession(past, worldAt(past.cwd), {
      read: (bytes) => (batch.bytes += bytes),
      skipped: (why) => batch.skipped.push(why),
      failed: (path, problem) => batch.unread.push({ path, problem }),
    });
    for (const outcome of outcomes) {
      if (!keepsTexts && outcome.grounds.length === 0) outcome.text = "";
      if (batch.outcomes.push(outcome) < BATCH_SIZE) continue;
      yield batch;
      batch = fresh();
    }
    yield { ...batch, isLast: true };
  }
}

/** `command` is a script and its arguments that lead to `serveThread`. Sessions may end in any order. */
export async function playOnAllCores(job: Job, [script = "", ...argv]: string[], take: (batch: Batch) => void) {
  const wanted = Math.min(Math.ceil(bytesIn(job) / BYTES_PER_THREAD), job.sessions.length);
  const others = Math.min(wanted, availableParallelism(), MAX_THREADS) - 1;
  const next = new Int32Array(new SharedArrayBuffer(4));
  // A format is code, which each thread has for itself.
  const sessions = job.sessions.map((past) => ({ ...past, files: past.files.map(({ format, ...file }) => file) }));
  const endings = Array.from({ length: others }, () => {
    const worker = new Worker(script, { argv, workerData: { ...job, sessions, next }, execArgv: [] });
    return new Promise((resolve, reject) => worker.on("message", take).on("error", reject).on("exit", resolve));
  });
  const playHere = async () => {
    for (const batch of batchesOf(job, next)) {
      take(batch);
      await letMessagesIn();
    }
  };
  await Promise.all([playHere(), ...endings]);
}

export function serveThread(): void {
  const job: Job & { next: Int32Array } = workerData;
  for (const { host, files } of job.sessions) for (const file of files) file.format = hostNamed(host).transcripts;
  for (const batch of batchesOf(job, job.next)) parentPort?.postMessage(batch);
}

export function bytesIn({ sessions }: Job): number {
  return sessions.flatMap(({ files }) => files).reduce((sum, { bytes }) => sum + bytes, 0);
}
