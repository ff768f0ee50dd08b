// Writes one run's folder: the checkpoint first, each trial as it ends, the result last.
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { sha256 } from "../../formats/sha256.ts";
import type { Artifact } from "../adapters/adapter.ts";
import {
  makePrivateFolder,
  markActive,
  pointLatestAt,
  saveFile,
  saveJson,
  unmarkActive,
  withLock,
} from "./results-root.ts";
import { type Checkpoint, type RunEvidence, RunResult } from "./run-format.ts";
import type { SavedFile } from "./trial-format.ts";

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
    await markActive(root, checkpoint.runId);
    makePrivateFolder(folder);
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
