// Runs the candidate, and stores what it hands back.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { canonicalJson } from "../../formats/canonical-json.ts";
import type { CommandLimits, McpServer } from "../../hosts/headless/headless-host.ts";
import { MIB } from "../../workspace/user-files.ts";
import { type Call, callAdapter, isRetryable, timeLimitOf, usageOf } from "../adapters/call-adapter.ts";
import type { AdapterResult, Artifact } from "../adapters/result.ts";
import { mountedBundles, promptFor } from "../cases/bundles.ts";
import { CALLS_OBSERVATION, callsObservation } from "../checks/tool-calls.ts";
import { startProxy } from "../isolation/proxy.ts";
import { confined } from "../isolation/sandbox.ts";
import { fileNameOf, saveFiles } from "../results/folders.ts";
import { enforcementOf, type Observation, type SavedFile, type TrialEvidence } from "../results/formats.ts";
import { states } from "../results/verdicts.ts";
import { createPolicy } from "../runtime/role-policy.ts";
import { writeFiles } from "../workspace/folder.ts";
import { guardAccess, readReceipts, receiptsObservation, type TrialReceipts } from "./guard.ts";
import type { Start } from "./set-up.ts";
import type { StoredTrial, Trial } from "./trial.ts";

export const FINAL_MESSAGE = "efg.observation.final-message";
const TRANSCRIPTS = "efg.observation.transcripts";
const MAX_TRANSCRIPT_BYTES = 5 * MIB;

export async function runCandidate(trial: Trial, start: Start): Promise<Partial<TrialEvidence>> {
  const { plan, arm } = trial;
  const adapter = plan.participants.candidate?.adapter;
  if (adapter === undefined) throw new Error("Only a dry run can do without a candidate.");
  const call = callFor(trial, start);
  const stopProxy = call.runtimePolicy.network && (await startProxy(call.runtimePolicy.network));
  const startedAt = performance.now();
  const result = await callAdapter(adapter, call, arm.case.timeoutMs ?? timeLimitOf(adapter, plan.settings)).finally(
    stopProxy,
  );
  const candidateDurationMs = Math.round(performance.now() - startedAt);
  const receipts = readReceipts(trial.folder.state);
  const failure = findFailure(call, result) ?? findAbsentGuard(trial, receipts);
  const transcripts = keepTranscripts(trial, result.transcripts ?? []);
  const given = result.observations ?? [];
  const calls = callsObservation(
    result.toolCalls ?? [],
    given.find(({ id }) => id === CALLS_OBSERVATION)?.completeness ?? "complete",
  );
  const own = [finalMessageObservation(result), transcripts.observation, receiptsObservation(receipts), calls];
  const retryable = isRetryable(result) || undefined;
  return {
    ...states(failure === undefined ? "completed" : "failed"),
    diagnostic: failure === undefined ? undefined : { code: "host", message: `The host failed: ${failure}`, retryable },
    prompts: [call.prompt, call.followUpPrompt].filter((prompt) => prompt !== undefined),
    candidateDurationMs,
    usage: usageOf(result),
    turnLimit: result.reachedTurnLimit ? call.maxTurns : undefined,
    conduct: receipts?.conduct ?? null,
    finalMessage: result.finalMessage,
    observations: [...own, ...given.filter(({ id }) => !own.some((mine) => mine.id === id))],
    artifacts: await saveTrialFiles(trial, "artifacts", result.artifacts ?? []),
    transcripts: await saveTrialFiles(trial, "transcripts", transcripts.kept),
    hostDiagnostics: plan.settings["retain-host-diagnostics"] ? result.diagnostics : undefined,
  };
}

export function saveTrialFiles({ runFolder, position }: Trial, kind: string, files: Artifact[]): Promise<SavedFile[]> {
  return saveFiles(runFolder, join(kind, `trial-${position}`), files);
}

/** What the candidate handed back in an earlier run, with its files copied into this one. */
export async function recallCandidate(
  trial: Trial,
  { evidence, folder }: StoredTrial,
): Promise<Partial<TrialEvidence>> {
  const read = (files: SavedFile[]) =>
    files
      .filter(({ path }) => existsSync(join(folder, path)))
      .map(({ id, path }) => ({ id, bytes: readFileSync(join(folder, path)) }));
  const [artifacts, transcripts] = [read(evidence.artifacts), read(evidence.transcripts)];
  keepTranscripts(trial, transcripts);
  const isPruned = ({ id }: Observation) => id === TRANSCRIPTS && transcripts.length < evidence.transcripts.length;
  const { prompts, candidateDurationMs, usage, turnLimit, conduct, finalMessage, hostDiagnostics } = evidence;
  return {
    ...states("completed"),
    ...{ prompts, candidateDurationMs, usage, turnLimit, conduct, finalMessage, hostDiagnostics },
    observations: evidence.observations.map((one) =>
      isPruned(one) ? { id: one.id, completeness: "unavailable" } : one,
    ),
    artifacts: await saveTrialFiles(trial, "artifacts", artifacts),
    transcripts: await saveTrialFiles(trial, "transcripts", transcripts),
  };
}

function callFor(trial: Trial, start: Start): Call {
  const { plan, arm, folder, signal } = trial;
  const { id, prompt, followUpPrompt, maxTurns, networkHosts: hosts } = arm.case;
  const network = hosts.length > 0 ? { hosts, socket: join(folder.root, "proxy") } : undefined;
  const policy = { ...start.policy, network };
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
    maxTurns: plan.settings["max-turns"] ?? maxTurns,
    mcpServers: confineServers(trial, policy),
    signal,
    fixtureBinDir: folder.bin,
    runtimeRole: "candidate",
    runtimePolicy: policy,
    instrumentation: structuredClone(arm.instrumentation),
  };
}

/** Each program runs in the candidate's sandbox, in a copy of its folder or else in the workspace. */
function confineServers({ arm, folder }: Trial, policy: CommandLimits): Record<string, McpServer> {
  const servers = Object.entries(arm.case.mcpServers).map(([name, server]) => {
    if ("url" in server) return [name, server];
    const cwd = server.files ? join(folder.root, `mcp-${name}`) : policy.cwd;
    writeFiles(cwd, server.files ?? []);
    const env = { ...policy.env, ...server.env, WORKSPACE: policy.cwd };
    const limits = { ...policy, cwd, env, readOnlyRoots: [...policy.readOnlyRoots, ...(server.files ? [cwd] : [])] };
    const [command, ...args] = confined(limits, [server.command, ...server.args]);
    return [name, { command, args }];
  });
  return Object.fromEntries(servers);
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
