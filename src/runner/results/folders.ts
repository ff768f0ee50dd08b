// Writes and reads results: a folder for each run, the pointer to the latest, and a marker for each that is going.
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { lock } from "proper-lockfile";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod/mini";
import { jsonText } from "../../formats/json-text.ts";
import { sha256 } from "../../formats/sha256.ts";
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { holderName, isAbandoned } from "../../store/lock.ts";
import { KIB, MIB, readJson } from "../../workspace/user-files.ts";
import type { Artifact } from "../adapters/result.ts";
import { isFolder } from "../paths.ts";
import { Checkpoint, RunEvidence, RunResult, type SavedFile, TrialEvidence } from "./formats.ts";
import { concludeRun, EXIT, type Interruption } from "./verdicts.ts";

export const RUN_ID = /^\d{8}T\d{6}Z-[0-9a-f]{8}$/;

/** A process on another machine cannot be asked whether it lives, so it is given this long. */
const FOREIGN_RUN_MS = 24 * 60 * 60 * 1000;
const LONGEST_RUN_MS = 30 * FOREIGN_RUN_MS;

const Latest = z.object({ runId: z.string().check(z.regex(RUN_ID, "is not the id of a run.")) });
export const PRUNED_RECEIPT = "pruned-transcripts.json";
const PrunedReceipt = z.object({ files: z.array(z.object({ path: z.string() })) });
const Marker = z.object({ holder: z.string() });

export function resultsRootOf(given: { "project-root"?: string; "results-root"?: string }): string {
  return resolve(given["results-root"] ?? join(given["project-root"] ?? ".", ".efg", "results"));
}

function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** A reader sees the whole file or none of it. */
function saveFile(path: string, content: string | Buffer): Promise<void> {
  return writeFileAtomic(path, content, { mode: 0o600 });
}

export function saveJson(path: string, value: unknown): Promise<void> {
  return saveFile(path, jsonText(value));
}

/** Held while `latest.json` changes, so that pruning never removes the run that it is about to name. */
export async function withLock<Result>(root: string, work: () => Promise<Result>): Promise<Result> {
  const retries = { retries: 200, factor: 1.2, minTimeout: 10, maxTimeout: 200 };
  const release = await lock(root, { lockfilePath: join(root, ".lock"), stale: 5000, retries });
  return work().finally(release);
}

export function latestRunId(root: string): string | undefined {
  const path = join(root, "latest.json");
  return existsSync(path) ? validated(Latest, readJson(path, 64 * KIB), path).runId : undefined;
}

function latestRunFolder(root: string): string {
  const runId = latestRunId(root);
  if (runId === undefined) throw new UserError(`${root} holds no run yet. Start one with \`efg eval run\`.`);
  return join(root, runId);
}

export async function pointLatestAt(root: string, runId: string | undefined): Promise<void> {
  const path = join(root, "latest.json");
  if (runId === undefined) return rmSync(path, { force: true });
  await saveJson(path, { format: "efg.latest.v1", runId, resultPath: join(root, runId, "result.json") });
}

async function markActive(root: string, runId: string): Promise<void> {
  makePrivateFolder(join(root, "active"));
  await saveJson(join(root, "active", runId), { holder: holderName() });
}

export function unmarkActive(root: string, runId: string): void {
  rmSync(join(root, "active", runId), { force: true });
}

/** Call with the lock held. */
export function activeRunIds(root: string): string[] {
  const folder = join(root, "active");
  const runIds = existsSync(folder) ? readdirSync(folder).filter((name) => RUN_ID.test(name)) : [];
  return runIds.filter((runId) => isAlive(join(folder, runId)));
}

function isAlive(markerPath: string): boolean {
  const { holder } = validated(Marker, readJson(markerPath, KIB), markerPath);
  return !isAbandoned(holder, FOREIGN_RUN_MS, LONGEST_RUN_MS);
}

export function newRunId(startedAt: string): string {
  return `${startedAt.replace(/[-:]|\.\d+/g, "")}-${randomBytes(4).toString("hex")}`;
}

export async function openRunFolder(root: string, checkpoint: Checkpoint): Promise<string> {
  const folder = join(root, checkpoint.runId);
  const isNew = !existsSync(root);
  makePrivateFolder(root);
  // Evidence holds what the candidate said and did, which should not be committed by accident.
  if (isNew) await saveFile(join(root, ".gitignore"), "*\n");
  await withLock(root, async () => {
    if (existsSync(folder) && activeRunIds(root).includes(checkpoint.runId)) {
      throw new UserError(
        `Run ${checkpoint.runId} is still going. If it is not, delete ${join(root, "active", checkpoint.runId)}.`,
      );
    }
    await markActive(root, checkpoint.runId);
    makePrivateFolder(folder);
    // A run that is resumed is unfinished again.
    for (const name of ["result.json", "run.json"]) rmSync(join(folder, name), { force: true });
    await saveJson(join(folder, "checkpoint.json"), checkpoint);
    await pointLatestAt(root, checkpoint.runId);
  });
  return folder;
}

/** Saves files in `subfolder` of the run's folder, under names that are safe whatever their ids. */
export async function saveFiles(folder: string, subfolder: string, files: Artifact[]): Promise<SavedFile[]> {
  if (files.length > 0) makePrivateFolder(join(folder, subfolder));
  const save = async (file: Artifact, index: number) => {
    const path = join(subfolder, fileNameOf(file, index));
    const content = Buffer.from(file.bytes);
    await saveFile(join(folder, path), content);
    return { id: file.id, path, sha256: sha256(content), bytes: content.length };
  };
  return Promise.all(files.map(save));
}

export function fileNameOf({ id }: Artifact, index: number): string {
  return `${index + 1}-${id.replace(/[^\w.-]/g, "_").slice(-120)}`;
}

export function resultOf(evidence: RunEvidence, evidencePath: string | null): RunResult {
  // Parsing drops the fields that only the evidence has.
  return RunResult.parse({ ...evidence, format: "efg.cli-result.v1", evidencePath });
}

export async function closeRunFolder(folder: string, evidence: RunEvidence): Promise<RunResult> {
  const root = dirname(folder);
  const result = resultOf(evidence, join(folder, "run.json"));
  await saveJson(join(folder, "run.json"), evidence);
  await saveJson(join(folder, "result.json"), result);
  await withLock(root, async () => {
    await pointLatestAt(root, evidence.runId);
    unmarkActive(root, evidence.runId);
  });
  return result;
}

const UNFINISHED: Interruption = {
  exitCode: EXIT.interrupted,
  diagnostic: { code: "unfinished", message: "The run was killed or is still going. These trials had finished." },
};

export function readRecord<Value>(format: z.ZodMiniType<Value>, path: string): Value {
  return validated(format, readJson(path, 500 * MIB), path);
}

/** A run as it was read, with where it lies now. */
export type StoredRun = RunEvidence & { folder: string };

/** The runs with these paths or ids, each once. With none, the latest run in `resultsRoot`. */
export function readRuns(names: string[], resultsRoot: string): StoredRun[] {
  const paths = names.length > 0 ? names.map((name) => locateRun(name, resultsRoot)) : [latestRunFolder(resultsRoot)];
  return [...new Map(paths.map(readRun).map((run) => [run.runId, run])).values()];
}

/** A run is known by a path, by its id, or by the start or the last part of its id. */
function locateRun(name: string, root: string): string {
  const typed = basename(name);
  if (existsSync(name) || !/^[\dTZa-f-]{4,}$/.test(typed)) return resolve(name);
  const ids = existsSync(root) ? readdirSync(root).filter((id) => RUN_ID.test(id)) : [];
  const [id, other] = ids.filter((one) => one.startsWith(typed) || one.endsWith(`-${typed}`));
  if (id === undefined) throw new UserError(`There is no run "${typed}" in ${root}.`);
  if (other !== undefined) throw new UserError(`"${typed}" could mean ${id} or ${other}. Give more of the id.`);
  return join(root, id);
}

/** The transcripts that `prune` has deleted from a run, by their paths in its folder. */
export function prunedTranscripts(folder: string): Set<string> {
  const path = join(folder, PRUNED_RECEIPT);
  return new Set(existsSync(path) ? readRecord(PrunedReceipt, path).files.map((file) => file.path) : []);
}

/** `path` is a run's folder, one of its records, or a copy of its result. */
export function readRun(path: string): StoredRun {
  if (isFolder(path)) return readFolder(path);
  const isRecord = ["run.json", "checkpoint.json"].includes(basename(path)) && existsSync(path);
  if (isRecord && existsSync(join(dirname(path), "checkpoint.json"))) return readFolder(dirname(path));
  const { runId, evidencePath, diagnostic } = readRecord(RunResult, path);
  if (evidencePath === null) throw new UserError(`${path}: this run never started. ${diagnostic?.message ?? ""}`);
  for (const folder of [dirname(path), dirname(evidencePath)]) {
    const checkpoint = join(folder, "checkpoint.json");
    if (existsSync(checkpoint) && readRecord(Checkpoint, checkpoint).runId === runId) return readFolder(folder);
  }
  throw new UserError(`${path}: its evidence is missing. Keep the run's whole folder, ${dirname(evidencePath)}.`);
}

function readFolder(folder: string): StoredRun {
  const hasFinished = ["run.json", "result.json"].some((name) => existsSync(join(folder, name)));
  if (hasFinished) return { ...readRecord(RunEvidence, join(folder, "run.json")), folder };
  const checkpoint = join(folder, "checkpoint.json");
  if (!existsSync(checkpoint)) throw new UserError(`${folder}: holds no run. Name a run's folder or its result.json.`);
  return { ...concludeRun(readRecord(Checkpoint, checkpoint), readTrials(folder), UNFINISHED), folder };
}

export function readTrials(folder: string): TrialEvidence[] {
  const names = readdirSync(folder).filter((name) => /^trial-\d+\.json$/.test(name));
  return names.map((name) => readRecord(TrialEvidence, join(folder, name)));
}
