// One trial from start to end: build the workspace, run the candidate, grade, save, clean up.
import { join } from "node:path";
import { messageOf } from "../../formats/user-error.ts";
import { gradeTrial } from "../checks/grade.ts";
import type { Plan, Slot } from "../plan/plan.ts";
import { saveJson } from "../results/folders.ts";
import type { Consultation, TrialEvidence } from "../results/formats.ts";
import { exitCodeOf, states } from "../results/verdicts.ts";
import { cleanUp, createTrialFolder, type TrialFolder } from "../workspace/folder.ts";
import { runCandidate } from "./candidate.ts";
import { review } from "./review.ts";
import { type Start, setUp } from "./set-up.ts";

export interface Trial extends Slot {
  plan: Plan;
  folder: TrialFolder;
  runFolder: string;
  signal: AbortSignal;
  /** Filled in as the judge and the reviewer are asked. */
  consultations: Consultation[];
}

/** Throws only when evidence cannot be stored, or on a fault of the runner's own. */
export async function runTrial(plan: Plan, slot: Slot, runFolder: string, signal: AbortSignal): Promise<TrialEvidence> {
  const trial: Trial = { ...slot, plan, folder: createTrialFolder(), runFolder, signal, consultations: [] };
  const evidence = blankEvidence(trial);
  // Until the evidence is stored, the workspace is all that there is of the trial.
  let keepsWorkspace = true;
  try {
    await play(trial, evidence).catch((error) => {
      if (!signal.aborted) throw error;
      Object.assign(evidence, states("cancelled"), { diagnostic: { code: "cancelled", message: "It was cancelled." } });
    });
    const isWorthALook = evidence.execution.status !== "cancelled" && exitCodeOf(evidence) !== 0;
    if (isWorthALook) evidence.workspacePath = trial.folder.workspace;
    await saveJson(evidence.artifactPath, evidence);
    keepsWorkspace = isWorthALook;
    return evidence;
  } finally {
    cleanUp(trial.folder, keepsWorkspace);
  }
}

/** Adds to `evidence` step by step, so that a cancelled trial keeps what it had. */
async function play(trial: Trial, evidence: TrialEvidence): Promise<void> {
  let start: Start;
  try {
    start = await setUp(trial);
  } catch (error) {
    trial.signal.throwIfAborted();
    Object.assign(evidence, states("failed"), { diagnostic: { code: "setup", message: messageOf(error) } });
    return;
  }
  if (trial.plan.settings.dry) return;
  const { receipts, ...outcome } = await runCandidate(trial, start);
  Object.assign(evidence, outcome);
  trial.signal.throwIfAborted();
  if (evidence.execution.status !== "completed") return;
  start.blindCopy?.update();
  Object.assign(evidence, await gradeTrial(trial, start, evidence, receipts));
  trial.signal.throwIfAborted();
  if (start.blindCopy) evidence.advisory = await review(trial, start.blindCopy, evidence.checks);
}

function blankEvidence({ arm, number, position, runFolder, consultations }: Trial): TrialEvidence {
  return {
    format: "efg.trial.v1",
    caseId: arm.case.id,
    condition: arm.condition,
    evaluationDigest: arm.heading.evaluationDigest,
    trial: number,
    ...states("not_run"),
    checks: [],
    candidateDurationMs: null,
    usage: { inputTokens: null, outputTokens: null, costUsd: null },
    conduct: null,
    metrics: [],
    domainOutcomes: [],
    artifactPath: join(runFolder, `trial-${position}.json`),
    finalMessage: null,
    observations: [],
    consultations,
    artifacts: [],
    transcripts: [],
  };
}
