// The folder that holds every run: which one is the latest, and which are still going.
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { lock } from "proper-lockfile";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod/mini";
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { holderName, isAbandoned } from "../../store/lock.ts";
import { KIB, readJson } from "../../workspace/user-files.ts";

export const RUN_ID = /^\d{8}T\d{6}Z-[0-9a-f]{8}$/;

/** A process on another machine cannot be asked whether it lives, so it is given this long. */
const FOREIGN_RUN_MS = 24 * 60 * 60 * 1000;
const LONGEST_RUN_MS = 30 * FOREIGN_RUN_MS;

const Latest = z.object({ runId: z.string().check(z.regex(RUN_ID, "is not the id of a run.")) });
const Marker = z.object({ holder: z.string() });

export function resultsRootOf(given: { "project-root"?: string; "results-root"?: string }): string {
  return resolve(given["results-root"] ?? join(given["project-root"] ?? ".", ".efg", "results"));
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** A reader sees the whole file or none of it. */
export function saveFile(path: string, content: string | Buffer): Promise<void> {
  return writeFileAtomic(path, content, { mode: 0o600 });
}

export function saveJson(path: string, value: unknown): Promise<void> {
  return saveFile(path, `${JSON.stringify(value, null, 2)}\n`);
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

export function latestRunFolder(root: string): string {
  const runId = latestRunId(root);
  if (runId === undefined) throw new UserError(`${root} holds no run yet. Start one with \`efg eval run\`.`);
  return join(root, runId);
}

export async function pointLatestAt(root: string, runId: string | undefined): Promise<void> {
  const path = join(root, "latest.json");
  if (runId === undefined) return rmSync(path, { force: true });
  await saveJson(path, { format: "efg.latest.v1", runId, resultPath: join(root, runId, "result.json") });
}

export async function markActive(root: string, runId: string): Promise<void> {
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
