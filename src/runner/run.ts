// A run: plan it, play its trials a few at a time, and store the result.

import { setMaxListeners } from "node:events";
import { join } from "node:path";
import { messageOf, UserError } from "../formats/user-error.ts";
import { untilGivenUp } from "./adapters/call-adapter.ts";
import { ExtensionError } from "./extension/connection.ts";
import { doubtsAbout } from "./plan/doubts.ts";
import { makePlan, type Plan } from "./plan/plan.ts";
import { type Progress, TrialQueue } from "./queue.ts";
import { closeRunFolder, newRunId, openRunFolder, resultOf } from "./results/folders.ts";
import type { Checkpoint, RunResult } from "./results/formats.ts";
import { concludeRun, EXIT, type Interruption, states } from "./results/verdicts.ts";
import type { Settings } from "./settings/settings.ts";
import { removeExpiredTrials } from "./workspace/folder.ts";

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
  const queue = new TrialQueue(plan, folder, signal, onProgress);
  const { total, trials } = queue;
  onProgress?.({ kind: "run_started", runId: checkpoint.runId, folder, total, finished: trials.length });
  let fault: Interruption | undefined;
  await queue.playAll().catch((error) => {
    fault = internalFault(error);
  });
  for (const reason of queue.reasonsToStop) onWarning?.(reason);
  if (trials.length < total) onWarning?.(`${total - trials.length} of ${total} trials did not run.`);
  await removeExpiredTrials(plan.trialsRoot).catch((error) =>
    onWarning?.(`Old workspaces were not removed: ${messageOf(error)}`),
  );
  const evidence = concludeRun(checkpoint, trials, signal.aborted ? cancellation(signal) : (fault ?? queue.limit));
  return closeRunFolder(folder, evidence).catch((error) =>
    resultOf(concludeRun(checkpoint, trials, internalFault(error)), join(folder, "checkpoint.json")),
  );
}

function checkpointOf({ settings, participants, runtime, extension, shard, arms, earlier, leftOut }: Plan): Checkpoint {
  const resumed = settings.resume ? earlier : undefined;
  const startedAt = resumed?.startedAt ?? new Date().toISOString();
  const { candidate, semantic, advisory } = participants;
  return {
    format: "efg.checkpoint.v1",
    runId: resumed?.runId ?? newRunId(startedAt),
    startedAt,
    shard,
    routes: {
      candidate: earlier?.routes.candidate ?? candidate?.route,
      semantic: semantic?.route,
      advisory: advisory?.route,
    },
    configuration: { settings, runtime, extension: extension?.identity },
    leftOut: leftOut.length > 0 ? leftOut : undefined,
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
