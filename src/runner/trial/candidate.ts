// Runs the candidate, and stores what it hands back.
import { join } from "node:path";
import { canonicalJson } from "../../formats/canonical-json.ts";
import { MIB } from "../../workspace/user-files.ts";
import { type Call, callAdapter, usageOf } from "../adapters/call-adapter.ts";
import type { AdapterResult, Artifact } from "../adapters/result.ts";
import { mountedBundles, promptFor } from "../cases/bundles.ts";
import { fileNameOf, saveFiles } from "../results/folders.ts";
import { enforcementOf, type Observation, type TrialEvidence } from "../results/formats.ts";
import { states } from "../results/verdicts.ts";
import { createPolicy } from "../runtime/role-policy.ts";
import { writeFiles } from "../workspace/folder.ts";
import { guardAccess, readReceipts, type TrialReceipts } from "./guard.ts";
import type { Start } from "./set-up.ts";
import type { Trial } from "./trial.ts";

export const FINAL_MESSAGE = "efg.observation.final-message";
const TRANSCRIPTS = "efg.observation.transcripts";
const RECEIPTS = "efg.observation.receipts";
const MAX_TRANSCRIPT_BYTES = 5 * MIB;

type Outcome = Partial<TrialEvidence> & { receipts: TrialReceipts | undefined };

export async function runCandidate(trial: Trial, start: Start): Promise<Outcome> {
  const { plan, runFolder, position } = trial;
  const adapter = plan.participants.candidate?.adapter;
  if (adapter === undefined) throw new Error("Only a dry run can do without a candidate.");
  const call = callFor(trial, start);
  const startedAt = performance.now();
  const result = await callAdapter(adapter, call, plan.settings["timeout-ms"]);
  const candidateDurationMs = Math.round(performance.now() - startedAt);
  const receipts = readReceipts(trial.folder.state);
  const failure = findFailure(call, result) ?? findAbsentGuard(trial, receipts);
  const transcripts = keepTranscripts(trial, result.transcripts ?? []);
  const own = [finalMessageObservation(result), transcripts.observation, receiptsObservation(receipts)];
  return {
    ...states(failure === undefined ? "completed" : "failed"),
    diagnostic: failure === undefined ? undefined : { code: "host", message: `The host failed: ${failure}` },
    candidateDurationMs,
    usage: usageOf(result),
    receipts,
    conduct: receipts?.conduct ?? null,
    finalMessage: result.finalMessage,
    observations: [...own, ...(result.observations ?? []).filter(({ id }) => !own.some((mine) => mine.id === id))],
    artifacts: await saveFiles(runFolder, join("artifacts", `trial-${position}`), result.artifacts ?? []),
    transcripts: await saveFiles(runFolder, join("transcripts", `trial-${position}`), transcripts.kept),
    hostDiagnostics: plan.settings["retain-host-diagnostics"] ? result.diagnostics : undefined,
  };
}

function callFor(trial: Trial, { policy }: Start): Call {
  const { plan, arm, folder, signal } = trial;
  const { id, prompt, followUpPrompt } = arm.case;
  const convention = plan.participants.candidate?.adapter.skills;
  return {
    caseId: id,
    prompt: promptFor(prompt, arm, convention),
    followUpPrompt: followUpPrompt && promptFor(followUpPrompt, arm, convention),
    bundles: mountedBundles(arm),
    hooksPolicy: () => createPolicy(plan.runtime, "hooks", folder),
    condition: enforcementOf(arm.condition),
    skill: arm.condition.skill,
    guard: guardAccess(trial, policy),
    signal,
    fixtureBinDir: folder.bin,
    runtimeRole: "candidate",
    runtimePolicy: policy,
    instrumentation: structuredClone(arm.instrumentation),
  };
}

/** A trial that ran under another condition than the one asked for says nothing about that condition. */
function findFailure(call: Call, result: AdapterResult): string | undefined {
  const { executionFailed, failureMessage, actualCondition = "unknown", appliedInstrumentation = [] } = result;
  if (executionFailed) return failureMessage ?? "it gave no reason.";
  if (actualCondition !== "unknown" && actualCondition !== call.condition) {
    return `it ran ${actualCondition}, but was asked to run ${call.condition}.`;
  }
  const spelt = (list: object[]) => list.map(canonicalJson).sort().join();
  const isAsRequested = spelt(appliedInstrumentation) === spelt(call.instrumentation);
  return isAsRequested ? undefined : "the instrumentation that it applied is not what was requested.";
}

function findAbsentGuard({ arm }: Trial, receipts: TrialReceipts | undefined): string | undefined {
  const { guard } = arm.condition;
  if (guard === "off" || !arm.case.hasContract || receipts !== undefined) return undefined;
  return `the guard should have run in ${guard} mode, but it left no receipts.`;
}

function receiptsObservation(found: TrialReceipts | undefined): Observation {
  if (found === undefined) return { id: RECEIPTS, completeness: "unavailable" };
  return { id: RECEIPTS, completeness: found.conduct ? "complete" : "partial", data: { receipts: found.receipts } };
}

function finalMessageObservation({ finalMessage, complete }: AdapterResult): Observation {
  if (finalMessage === null) return { id: FINAL_MESSAGE, completeness: "unavailable" };
  return { id: FINAL_MESSAGE, completeness: complete ? "complete" : "partial" };
}

/** Keeps whole files while they fit the limit, and puts them where graders can read them. */
function keepTranscripts({ plan, folder }: Trial, all: Artifact[]): { kept: Artifact[]; observation: Observation } {
  const kept: Artifact[] = [];
  let room = plan.runtime.declared.nativeTranscripts ? MAX_TRANSCRIPT_BYTES : -1;
  for (const file of all) {
    if (Buffer.byteLength(file.bytes) > room) continue;
    room -= Buffer.byteLength(file.bytes);
    kept.push(file);
  }
  const copies = kept.map((file, index) => ({ path: fileNameOf(file, index), content: file.bytes }));
  writeFiles(folder.transcripts, copies);
  const ifAny = kept.length === all.length ? "complete" : "partial";
  return { kept, observation: { id: TRANSCRIPTS, completeness: kept.length === 0 ? "unavailable" : ifAny } };
}
