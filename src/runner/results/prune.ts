// Deletes old runs, or only their transcripts. Killed at any point, it leaves every kept run whole.

import { existsSync, lstatSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UserError } from "../../formats/user-error.ts";
import {
  activeRunIds,
  latestRunId,
  PRUNED_RECEIPT,
  pointLatestAt,
  RUN_ID,
  readRecord,
  readTrials,
  saveJson,
  unmarkActive,
  withLock,
} from "./folders.ts";
import { Checkpoint, RunResult } from "./formats.ts";

const DOOMED = ".pruned-";

export interface Pruning {
  policy: { kind: "keep"; count: number } | { kind: "older_than"; ms: number };
  onlyTranscripts: boolean;
  isDry: boolean;
}

interface Pruned {
  /** The runs that were deleted, or that lost their transcripts. */
  removed: string[];
  kept: string[];
  active: string[];
}

interface RunOnDisk {
  runId: string;
  modifiedMs: number;
  hasFinished: boolean;
}

export async function prune(root: string, pruning: Pruning): Promise<Pruned> {
  if (!existsSync(root)) return { removed: [], kept: [], active: [] };
  const pruned = await withLock(root, async () => {
    const chosen = choose(root, pruning);
    if (!pruning.isDry) await (pruning.onlyTranscripts ? removeTranscripts : setAside)(root, chosen);
    return chosen;
  });
  // Outside the lock, since this is the slow part. It also finishes the work of a prune that was killed.
  const doomed = pruning.isDry ? [] : readdirSync(root).filter((name) => name.startsWith(DOOMED));
  for (const name of doomed) rmSync(join(root, name), { recursive: true, force: true });
  return pruned;
}

function choose(root: string, { policy, onlyTranscripts }: Pruning): Pruned {
  const active = activeRunIds(root);
  const runs = readdirSync(root, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && RUN_ID.test(entry.name) && !active.includes(entry.name))
    .map((entry) => inspect(root, entry.name))
    .sort((a, b) => b.modifiedMs - a.modifiedMs);
  // Only finished runs count towards those kept, so that a killed one never pushes out the last good one.
  const finished = runs.flatMap(({ hasFinished }, position) => (hasFinished ? [position] : []));
  const isOld = ({ modifiedMs }: RunOnDisk, position: number) =>
    policy.kind === "keep"
      ? policy.count === 0 || position > (finished[policy.count - 1] ?? Infinity)
      : Date.now() - modifiedMs > policy.ms;
  const old = runs.filter(isOld).map(({ runId }) => runId);
  const removed = onlyTranscripts ? old.filter((runId) => existsSync(join(root, runId, "transcripts"))) : old;
  return { removed, kept: runs.map(({ runId }) => runId).filter((runId) => !removed.includes(runId)), active };
}

/** Throws unless the folder holds the run that it is named for. */
function inspect(root: string, runId: string): RunOnDisk {
  const [result, checkpoint] = [join(root, runId, "result.json"), join(root, runId, "checkpoint.json")];
  const path = [result, checkpoint].find((record) => lstatSync(record, { throwIfNoEntry: false }));
  // A run that was killed before it wrote anything.
  if (path === undefined) return { runId, modifiedMs: lstatSync(join(root, runId)).mtimeMs, hasFinished: false };
  try {
    const stats = lstatSync(path);
    if (!stats.isFile()) throw new Error(`${path}: is not a regular file.`);
    const record = path === result ? readRecord(RunResult, path) : readRecord(Checkpoint, path);
    if (record.runId !== runId) throw new Error(`${path}: belongs to another run, ${record.runId}.`);
    return { runId, modifiedMs: stats.mtimeMs, hasFinished: path === result };
  } catch (error) {
    throw new UserError(`${messageOf(error)}\nNothing was deleted. Repair that run or move it away.`);
  }
}

/** One rename takes a run out of sight, so that none is ever left half deleted under its own name. */
async function setAside(root: string, { removed, kept, active }: Pruned): Promise<void> {
  const survivors = [...kept, ...active];
  if (!survivors.includes(latestRunId(root) ?? "")) await pointLatestAt(root, survivors[0]);
  for (const runId of removed) {
    renameSync(join(root, runId), join(root, DOOMED + runId));
    unmarkActive(root, runId);
  }
}

async function removeTranscripts(root: string, { removed }: Pruned): Promise<void> {
  const listed = removed.map((runId) => ({
    runId,
    files: readTrials(join(root, runId)).flatMap((trial) => trial.transcripts),
  }));
  for (const { runId, files } of listed) {
    const receipt = { format: "efg.pruned-transcripts.v1", runId, prunedAt: new Date().toISOString(), files };
    await saveJson(join(root, runId, PRUNED_RECEIPT), receipt);
    renameSync(join(root, runId, "transcripts"), join(root, `${DOOMED}transcripts-${runId}`));
  }
}
