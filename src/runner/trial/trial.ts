// One trial from start to end: build the workspace, run the candidate, grade, save, clean up.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { messageOf } from "../../formats/user-error.ts";
import { unless } from "../../store/store-error.ts";
import { backOff } from "../adapters/call-adapter.ts";
import { gradeTrial } from "../checks/grade.ts";
import { callsIn } from "../checks/tool-calls.ts";
import type { Plan, Slot } from "../plan/plan.ts";
import { saveJson } from "../results/folders.ts";
import type { Consultation, Diagnostic, TrialEvidence } from "../results/formats.ts";
import { exitCodeOf, states } from "../results/verdicts.ts";
import { diffOf, findWork, pack, startDigest, unpack, type Work } from "../workspace/changes.ts";
import { cleanUp, createTrialFolder, isDiskFull, type TrialFolder } from "../workspace/folder.ts";
import { recallCandidate, runCandidate, saveTrialFiles } from "./candidate.ts";
import { review } from "./review.ts";
import { type Start, setUp } from "./set-up.ts";

export type Stage = "setting up" | "working" | "grading" | "waiting to retry";

/** A trial of the run that is resumed or graded again. */
export interface StoredTrial {
  evidence: TrialEvidence;
  folder: string;
}

interface TrialOrder extends Slot {
  plan: Plan;
  runFolder: string;
  signal: AbortSignal;
  onStage(stage: Stage): void;
}

export interface Trial extends TrialOrder {
  folder: TrialFolder;
  /** Filled in as the judge and the reviewer are asked. */
  consultations: Consultation[];
}

const CANCELLED = { ...states("cancelled"), diagnostic: { code: "cancelled", message: "It was cancelled." } } as const;

/** Throws only when evidence cannot be stored, or on a fault of the runner's own. */
export async function runTrial(order: TrialOrder): Promise<TrialEvidence> {
  const { plan, signal } = order;
  let earlier = plan.settings.regrade ? undefined : order.stored?.evidence;
  for (let attempt = 0; ; attempt++) {
    const mayRetry = attempt < plan.settings.retries;
    const evidence = await attemptTrial(order, earlier, mayRetry);
    if (!mayRetry || !evidence.diagnostic?.retryable || plan.settings.regrade) return evidence;
    order.onStage("waiting to retry");
    await backOff(attempt, plan.settings["retry-delay-ms"], signal).catch(() => {});
    if (signal.aborted) return evidence;
    earlier = evidence;
  }
}

/** Each attempt has a fresh workspace, and its evidence replaces that of the one before. */
async function attemptTrial(order: TrialOrder, earlier: TrialEvidence | undefined, mayRetry: boolean) {
  const folder = createTrialFolder(order.plan.trialsRoot);
  const trial: Trial = { ...order, folder, consultations: [...(earlier?.consultations ?? [])] };
  const evidence = blankEvidence(trial);
  // Until the evidence is stored, the workspace is all that there is of the trial.
  let keepsWorkspace = true;
  try {
    await play(trial, evidence, earlier).catch((error) => {
      if (order.signal.aborted) Object.assign(evidence, CANCELLED);
      else if (error?.code === "ENOSPC" && isDiskFull(folder, error.code)) Object.assign(evidence, states("failed"));
      else throw error;
    });
    const hasEndedBadly = evidence.execution.status !== "cancelled" && exitCodeOf(evidence) !== 0;
    const isOutOfRoom = hasEndedBadly && isDiskFull(folder, complaintsIn(evidence));
    if (isOutOfRoom) Object.assign(evidence, outOfRoom(order.plan.trialsRoot));
    // Stored work has been paid for, so it outlasts a setup that failed or was cancelled.
    if (earlier?.workspace && evidence.candidateDurationMs === null) {
      const { execution, grading, task, diagnostic, artifactPath } = evidence;
      Object.assign(evidence, earlier, {
        execution,
        grading,
        task,
        diagnostic,
        artifactPath,
        attempts: earlier.attempts,
      });
    }
    const isWorthALook = hasEndedBadly && !isOutOfRoom && !(mayRetry && evidence.diagnostic?.retryable);
    if (isWorthALook) evidence.workspacePath = folder.workspace;
    // The results may lie on the same disk.
    if (isOutOfRoom) cleanUp(folder, false);
    await saveJson(evidence.artifactPath, evidence);
    keepsWorkspace = isWorthALook;
    return evidence;
  } finally {
    cleanUp(folder, keepsWorkspace);
  }
}

/** Adds to `evidence` step by step, so that a cancelled trial keeps what it had. */
async function play(trial: Trial, evidence: TrialEvidence, earlier: TrialEvidence | undefined): Promise<void> {
  const { plan, stored, signal } = trial;
  evidence.attempts = attemptsUpTo(earlier);
  if (plan.settings.regrade && stored) evidence.regradedFrom = stored.evidence.regradedFrom ?? basename(stored.folder);
  trial.onStage("setting up");
  let start: Start;
  try {
    start = await setUp(trial, evidence.regradedFrom ?? basename(trial.runFolder));
  } catch (error) {
    signal.throwIfAborted();
    Object.assign(evidence, states("failed"), { diagnostic: { code: "setup", message: messageOf(error) } });
    return;
  }
  if (plan.settings.dry) return;
  const digest = startDigest(start.files, start.base);
  const isRestored = stored !== undefined && restore(trial, stored, digest);
  const isRecalled = stored !== undefined && (isRestored || plan.settings.regrade !== undefined);
  if (isRecalled) evidence.attempts = earlier?.attempts;
  else trial.onStage("working");
  Object.assign(evidence, await (isRecalled ? recallCandidate(trial, stored) : runCandidate(trial, start)));
  const isCompleted = evidence.execution.status === "completed";
  if (!isCompleted) signal.throwIfAborted();
  const work = isRecalled && !isRestored ? undefined : readable(() => findWork(trial.folder.workspace, start.files));
  // Taken now, since checks can change the workspace.
  evidence.diff = (work && readable(() => diffOf(work))) || undefined;
  if (!isCompleted) return;
  evidence.workspace = work && (await keepWorkspace(trial, work, digest));
  trial.onStage("grading");
  // Saved before grading, so that a run killed meanwhile can resume without paying for the candidate again.
  await saveJson(evidence.artifactPath, { ...evidence, ...CANCELLED });
  signal.throwIfAborted();
  start.blindCopy?.update();
  Object.assign(evidence, await gradeTrial(trial, start, evidence, work));
  signal.throwIfAborted();
  if (evidence.task.verdict === "passed") evidence.diff = undefined;
  if (start.blindCopy && work) evidence.advisory = await review(trial, start.blindCopy, evidence.checks);
}

function attemptsUpTo(earlier: TrialEvidence | undefined): TrialEvidence["attempts"] {
  if (earlier === undefined || earlier.candidateDurationMs === null) return earlier?.attempts;
  return [...(earlier.attempts ?? []), { message: earlier.diagnostic?.message ?? "", usage: earlier.usage }];
}

/** A candidate can leave a folder or file that we may not read. */
function readable<Result>(read: () => Result): Result | undefined {
  return unless(["EACCES", "ENAMETOOLONG", "ENOENT"], read);
}

async function keepWorkspace(trial: Trial, work: Work, digest: string): Promise<TrialEvidence["workspace"]> {
  if (work.changed.length === 0) return { startDigest: digest };
  const bytes = readable(() => pack(work));
  if (bytes === undefined) return undefined;
  const [changes] = await saveTrialFiles(trial, "workspaces", [{ id: "changes.json.gz", bytes }]);
  return { startDigest: digest, changes };
}

/** Lays the stored changes over the workspace. False if they are gone, or setup gave other files than it did then. */
function restore(trial: Trial, { evidence: { workspace }, folder }: StoredTrial, digest: string): boolean {
  if (workspace?.startDigest !== digest) return false;
  const packed = workspace.changes && readable(() => readFileSync(join(folder, workspace.changes?.path ?? "")));
  if (packed) unpack(packed, trial.folder.workspace);
  return workspace.changes === undefined || packed !== undefined;
}

function complaintsIn({ diagnostic, checks, observations }: TrialEvidence): string {
  return [diagnostic?.message, ...[...checks, ...callsIn(observations).calls].map(({ output }) => output)].join("\n");
}

function outOfRoom(trialsRoot: string): Partial<TrialEvidence> {
  const diagnostic: Diagnostic = {
    code: "setup",
    message: `The disk is full at ${trialsRoot}. Make room, or set TMPDIR.`,
  };
  return { ...states("failed"), checks: [], workspace: undefined, diagnostic };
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
