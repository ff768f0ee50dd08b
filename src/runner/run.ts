// A run: plan it, play its trials a few at a time, and store the result.
import { setMaxListeners } from "node:events";
import { join } from "node:path";
import { messageOf, UserError } from "../formats/user-error.ts";
import { untilGivenUp } from "./adapters/call-adapter.ts";
import { ExtensionError } from "./extension/connection.ts";
import { doubtsAbout, makePlan, type Plan, schedule } from "./plan/plan.ts";
import { closeRunFolder, newRunId, openRunFolder, resultOf } from "./results/folders.ts";
import type { Checkpoint, Condition, RunResult, TrialEvidence, TrialResult } from "./results/formats.ts";
import { concludeRun, EXIT, type Interruption, states } from "./results/verdicts.ts";
import type { Settings } from "./settings/settings.ts";
import { runTrial } from "./trial/trial.ts";
import { removeExpiredTrials } from "./workspace/folder.ts";

interface TrialName {
  caseId: string;
  condition: Condition;
  trial: number;
}

export type Progress =
  | { kind: "run_started"; runId: string; folder: string; total: number }
  | ({ kind: "trial_started" } & TrialName)
  | ({ kind: "trial_finished"; result: TrialResult; finished: number; total: number } & TrialName);

export interface RunOptions {
  /** Cancels the run. The exit code is 143 if the reason is "SIGTERM", else 130. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  onWarning?(message: string): void;
}

/** As a signal's reason: the run is stopped by a fault of this process, not by the user. */
export class ProcessFault extends Error {}

/** Never throws: whatever goes wrong is in the result. */
export async function run(readSettings: () => Settings, options: RunOptions): Promise<RunResult> {
  const signal = AbortSignal.any(options.signal ? [options.signal] : []);
  setMaxListeners(0, signal);
  try {
    const plan = await untilGivenUp(() => makePlan(readSettings(), signal), signal);
    for (const doubt of doubtsAbout(plan)) options.onWarning?.(doubt);
    return await carryOut(plan, { ...options, signal });
  } catch (error) {
    return neverStarted(signal.aborted ? cancellation(signal) : interruptionBy(error));
  }
}

export function neverStarted(interruption: Interruption): RunResult {
  const { code } = interruption.diagnostic;
  const outcome = states(code === "cancelled" ? code : "not_run", code === "extension" ? "error" : "not_requested");
  return { format: "efg.cli-result.v1", runId: null, ...outcome, ...interruption, evidencePath: null, cases: [] };
}

async function carryOut(plan: Plan, options: RunOptions & { signal: AbortSignal }): Promise<RunResult> {
  const { signal, onProgress, onWarning } = options;
  const checkpoint = checkpointOf(plan);
  const folder = await openRunFolder(plan.resultsRoot, checkpoint);
  const queue = schedule(plan);
  const total = queue.length;
  const trials: TrialEvidence[] = [];
  let fault: Interruption | undefined;
  const work = async () => {
    for (let slot = queue.shift(); slot && !signal.aborted && !fault; slot = queue.shift()) {
      const name = { caseId: slot.arm.case.id, condition: slot.arm.condition, trial: slot.number };
      onProgress?.({ kind: "trial_started", ...name });
      const result = await runTrial(plan, slot, folder, signal);
      // More trials would spend money on a case that can no longer be assessed.
      if (result.execution.status === "failed" || result.grading.status === "error") queue.length = 0;
      trials.push(result);
      onProgress?.({ kind: "trial_finished", ...name, result, finished: trials.length, total });
    }
  };
  const recordFault = (error: unknown) => {
    fault ??= internalFault(error);
  };
  onProgress?.({ kind: "run_started", runId: checkpoint.runId, folder, total });
  await Promise.all(Array.from({ length: plan.settings.jobs }, () => work().catch(recordFault)));
  if (trials.length < total) onWarning?.(`${total - trials.length} of ${total} trials did not run.`);
  await removeExpiredTrials().catch((error) => onWarning?.(`Old workspaces were not removed: ${messageOf(error)}`));
  const evidence = concludeRun(checkpoint, trials, signal.aborted ? cancellation(signal) : fault);
  return closeRunFolder(folder, evidence).catch((error) =>
    resultOf(concludeRun(checkpoint, trials, internalFault(error)), join(folder, "checkpoint.json")),
  );
}

function checkpointOf({ settings, participants, runtime, extension, shard, arms }: Plan): Checkpoint {
  const startedAt = new Date().toISOString();
  const { candidate, semantic, advisory } = participants;
  return {
    format: "efg.checkpoint.v1",
    runId: newRunId(startedAt),
    startedAt,
    shard,
    routes: { candidate: candidate?.route, semantic: semantic?.route, advisory: advisory?.route },
    configuration: { settings, runtime, extension: extension?.identity },
    cases: arms.map((arm) => arm.heading),
  };
}

export function cancellation(signal: AbortSignal): Interruption {
  if (signal.reason instanceof ProcessFault) return internalFault(signal.reason);
  const exitCode = signal.reason === "SIGTERM" ? EXIT.terminated : EXIT.interrupted;
  return { exitCode, diagnostic: { code: "cancelled", message: "The run was cancelled." } };
}

function interruptionBy(error: unknown): Interruption {
  const message = messageOf(error);
  if (error instanceof UserError) return { exitCode: EXIT.badInput, diagnostic: { code: "input", message } };
  if (error instanceof ExtensionError) return { exitCode: EXIT.grader, diagnostic: { code: "extension", message } };
  return internalFault(error);
}

function internalFault(error: unknown): Interruption {
  return { exitCode: EXIT.internal, diagnostic: { code: "internal", message: messageOf(error) } };
}
