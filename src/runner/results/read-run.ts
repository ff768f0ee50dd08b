// Reads a stored run back, whether it finished or was killed, and wherever its folder has been copied.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type * as z from "zod/mini";
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { MIB, readJson } from "../../workspace/user-files.ts";
import { EXIT } from "../exit-codes.ts";
import { isFolder } from "../paths.ts";
import { latestRunFolder } from "./results-root.ts";
import { Checkpoint, RunEvidence, RunResult } from "./run-format.ts";
import { TrialEvidence } from "./trial-format.ts";
import { concludeRun, type Interruption } from "./verdicts.ts";

const UNFINISHED: Interruption = {
  exitCode: EXIT.interrupted,
  diagnostic: { code: "unfinished", message: "The run was killed or is still going. These trials had finished." },
};

export function readRecord<Value>(format: z.ZodMiniType<Value>, path: string): Value {
  return validated(format, readJson(path, 500 * MIB), path);
}

/** The runs at `paths`, each once. With no path, the latest run in `resultsRoot`. */
export function readRuns(paths: string[], resultsRoot: string): RunEvidence[] {
  const runs = (paths.length > 0 ? paths : [latestRunFolder(resultsRoot)]).map(readRun);
  return [...new Map(runs.map((run) => [run.runId, run])).values()];
}

/** `path` is a run's folder, one of its records, or a copy of its result. */
export function readRun(path: string): RunEvidence {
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

function readFolder(folder: string): RunEvidence {
  const hasFinished = ["run.json", "result.json"].some((name) => existsSync(join(folder, name)));
  if (hasFinished) return readRecord(RunEvidence, join(folder, "run.json"));
  const checkpoint = join(folder, "checkpoint.json");
  if (!existsSync(checkpoint)) throw new UserError(`${folder}: holds no run. Name a run's folder or its result.json.`);
  return concludeRun(readRecord(Checkpoint, checkpoint), readTrials(folder), UNFINISHED);
}

export function readTrials(folder: string): TrialEvidence[] {
  const names = readdirSync(folder).filter((name) => /^trial-\d+\.json$/.test(name));
  return names.map((name) => readRecord(TrialEvidence, join(folder, name)));
}
