// A real host as an adapter: what is settled once for a run, then each session in a throwaway home.

import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { quote } from "shell-quote";
import * as z from "zod/mini";
import { digestOf } from "../../formats/canonical-json.ts";
import { messageOf, UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { CANDIDATE_HOSTS, type CandidateHost } from "../../hosts/headless/candidates.ts";
import {
  type CommandLimits,
  type HeadlessSetup,
  type Login,
  type SessionRecord,
  TurnLimitReached,
} from "../../hosts/headless/headless-host.ts";
import { hostVersion } from "../../hosts/install/host-cli.ts";
import { type Step, stepsSchema } from "../../hosts/scripted-model/script.ts";
import { startScriptedModel } from "../../hosts/scripted-model/server.ts";
import { MIB } from "../../workspace/user-files.ts";
import type { Adapter, AdapterRequest } from "../adapters/adapter.ts";
import { type AdapterResult, withoutCredentials } from "../adapters/result.ts";
import { readDocument } from "../cases/read-document.ts";
import { GOAL_OBSERVATION } from "../checks/grade.ts";
import { skillObservation } from "../checks/skill.ts";
import { CALLS_OBSERVATION } from "../checks/tool-calls.ts";
import { ProcessStopped, runProcess } from "../isolation/process-group.ts";
import { confined, findProgram, requireSandbox, withTmp } from "../isolation/sandbox.ts";
import { isWithin, realPath } from "../paths.ts";
import type { Observation } from "../results/formats.ts";
import { type Settings, settingsOfHost } from "../settings/settings.ts";
import { cleanUp, createTrialFolder } from "../workspace/folder.ts";
import { mountPlugins } from "./plugins.ts";

interface HostChoice {
  name: string;
  model: string | undefined;
  effort: string | undefined;
}

/** A host whose prerequisites have been checked. */
type ReadyHost = {
  host: CandidateHost;
  chosen: Pick<HeadlessSetup, "model" | "effort" | "options" | "bin">;
  /** The host's own files that its commands need. */
  ownRoots: string[];
} & ({ script: ModelScript } | { login: Login });

export async function nativeAdapter(
  { name, model, effort }: HostChoice,
  settings: Settings,
  trialsRoot: string,
): Promise<Adapter> {
  const host = CANDIDATE_HOSTS.find((one) => one.name === name) as CandidateHost;
  const { bin = findProgram(name), loginFile, timeoutMs, options } = settingsOfHost(settings, host);
  const scriptFile = settings["model-script"];
  const script =
    scriptFile === undefined ? undefined : validated(ModelScript, await readDocument(scriptFile), scriptFile);
  // The version is added by `checkPrerequisites`, so that a dry run needs neither the host nor a login.
  const details: Record<string, unknown> = {
    ...(script && { scripted: true, scriptDigest: digestOf(script) }),
    ...options,
  };
  let ready: ReadyHost | undefined;
  return {
    id: name,
    model: model ?? "default",
    effort: effort ?? "default",
    details,
    skills: host.headless.skills,
    reportsCost: host.headless.reportsCost,
    timeoutMs,
    protectedRoots: [scriptFile, loginFile].filter((file) => file !== undefined),

    async checkPrerequisites() {
      if (bin === undefined) throw new UserError(`\`${name}\` is not on PATH. Install it, or use --${name}-bin.`);
      const answerer = script ? { script } : { login: host.headless.findLogin(loginFile, process.env) };
      const [, { version, ownRoots }] = await Promise.all([requireSandbox(), examine(host, bin, trialsRoot)]);
      details.hostVersion = version;
      ready = { host, chosen: { model, effort, options, bin }, ownRoots, ...answerer };
    },

    run(request) {
      if (ready === undefined) throw new Error("The host's prerequisites have not been checked.");
      return runSession(ready, request);
    },
  };
}

async function examine({ headless }: CandidateHost, bin: string, trialsRoot: string) {
  const folder = createTrialFolder(trialsRoot);
  try {
    const env = { PATH: process.env.PATH, HOME: folder.state, TMPDIR: join(folder.root, "tmp") };
    mkdirSync(env.TMPDIR);
    const cli = { bin, env, cwd: folder.workspace };
    return { version: hostVersion(cli), ownRoots: headless.checkSandbox?.(cli) ?? [] };
  } finally {
    cleanUp(folder, false);
  }
}

/** How a host reaches its vendor from a company's network. */
const NETWORK_VARIABLES = /^(?:(?:HTTPS?|ALL|NO)_PROXY|SSL_CERT_(?:FILE|DIR)|NODE_EXTRA_CA_CERTS)$/i;

/** The request's signal ends a session that takes too long, so the time here is only the most that a timer holds. */
const LIMITS = { timeoutMs: 2 ** 31 - 1, maxStdoutBytes: 64 * MIB, maxStderrBytes: 16 * MIB };

async function runSession(ready: ReadyHost, request: AdapterRequest): Promise<AdapterResult> {
  if ("login" in ready) {
    const result = await converse(ready, request, { kind: "login", ...ready.login });
    // Replacing a placeholder such as "x", which a local server accepts, would damage ordinary text.
    const secrets = ready.login.secrets().filter((secret) => secret.length >= 8);
    return withoutCredentials(result, secrets);
  }
  const model = await startScriptedModel(ready.host.headless.dialect, []);
  const cue = (isFollowUp: boolean) => model.play(stepsFor(ready.script, request, isFollowUp));
  return converse(ready, request, { kind: "scripted", url: model.url }, cue).finally(model.close);
}

async function converse(
  ready: ReadyHost,
  request: AdapterRequest,
  access: HeadlessSetup["access"],
  beforeTurn?: (isFollowUp: boolean) => void,
): Promise<AdapterResult> {
  const errorOutput: string[] = [];
  const session = await ready.host.headless.open(setUp(ready, request, access, errorOutput));
  const prompts = [request.prompt, request.followUpPrompt].filter((prompt) => prompt !== undefined);
  let outcome: AdapterResult = { finalMessage: null, complete: true };
  try {
    for (const [index, prompt] of prompts.entries()) {
      beforeTurn?.(index > 0);
      outcome.finalMessage = await session.turn(prompt);
    }
  } catch (error) {
    const failure = { executionFailed: true, failureMessage: messageOf(error) };
    outcome = {
      finalMessage: null,
      complete: false,
      ...(error instanceof TurnLimitReached ? { reachedTurnLimit: true } : failure),
    };
  }
  const evidence = evidenceOf(session.record(), request, !outcome.executionFailed);
  return { ...outcome, ...evidence, diagnostics: errorOutput.join("") };
}

function setUp(
  { host, chosen, ownRoots }: ReadyHost,
  request: AdapterRequest,
  access: HeadlessSetup["access"],
  errorOutput: string[],
): HeadlessSetup {
  const { runtimePolicy: policy, maxTurns, mcpServers = {} } = request;
  // Beside the role's own folder, where its commands cannot look.
  const folder = mkdtempSync(join(dirname(policy.root), "host-"));
  const [home, marketplace] = [join(folder, "home"), join(folder, "plugins")];
  for (const path of [home, marketplace]) mkdirSync(path);
  const isForNetwork = (name: string) => NETWORK_VARIABLES.test(name) || host.headless.networkVariables.includes(name);
  const network = Object.entries(process.env).filter(([name]) => access.kind === "login" && isForNetwork(name));
  const env = { ...Object.fromEntries(network), PATH: process.env.PATH, LANG: "C.UTF-8", HOME: home };
  const limits = { ...policy, readOnlyRoots: [...policy.readOnlyRoots, ...ownRoots] };
  const needed = [
    chosen.bin,
    process.execPath,
    access.kind === "login" && access.file,
    ...network.map(([, value]) => value),
  ];
  const launcher = launcherWithTmp(chosen.bin, folder, limits, needed);
  return {
    ...chosen,
    bin: launcher ?? chosen.bin,
    hasPrivateTmp: launcher !== undefined,
    access,
    home,
    env: { ...env, TMPDIR: mkdtempSync(join(folder, "t")) },
    limits,
    marketplace,
    plugins: mountPlugins(marketplace, host, request),
    hasGoals: policy.hooks.nativeGoal && request.runtimeRole === "candidate",
    maxTurns,
    mcpServers,
    signal: request.signal,
    confine: confined,
    async run(argv, env, input, signal = request.signal) {
      try {
        const output = await runProcess(argv, { ...LIMITS, cwd: policy.cwd, env, input, signal });
        errorOutput.push(output.stderr);
        return output;
      } catch (error) {
        if (error instanceof ProcessStopped) errorOutput.push(error.output.stderr);
        throw error;
      }
    },
  };
}

/** A script that starts the host with the commands' own /tmp, unless that would hide something that it needs. */
function launcherWithTmp(bin: string, folder: string, limits: CommandLimits, needed: unknown[]): string | undefined {
  const paths = [folder, ...limits.readOnlyRoots, ...limits.writableRoots, ...needed];
  const isInTmp = (path: unknown) =>
    typeof path === "string" && [path, realPath(path)].some((one) => isWithin(one, "/tmp"));
  if (process.platform !== "linux" || limits.sharedTmp === undefined || paths.some(isInTmp)) return undefined;
  const script = join(folder, "launch");
  writeFileSync(script, `#!/bin/sh\nexec ${quote([...withTmp(limits.sharedTmp), bin])} "$@"\n`, { mode: 0o700 });
  return script;
}

function evidenceOf(record: SessionRecord, request: AdapterRequest, hasFinished: boolean): Partial<AdapterResult> {
  const { usage, transcripts, calls, goalStatus: status = "none" } = record;
  const isComplete = record.isComplete && hasFinished;
  const completeness = isComplete ? "complete" : "partial";
  const observations: Observation[] = [
    skillObservation(request, { ...record, isComplete }),
    { id: GOAL_OBSERVATION, completeness, data: { status } },
    { id: CALLS_OBSERVATION, completeness },
  ];
  // What a session had used when it was cut off has been paid for all the same.
  return { ...usage, usageComplete: record.isComplete || !hasFinished, transcripts, observations, toolCalls: calls };
}

const parts = {
  steps: z.optional(stepsSchema),
  followUpSteps: z.optional(stepsSchema),
  semantic: z.optional(stepsSchema),
  advisory: z.optional(stepsSchema),
};

export const ModelScript = z.strictObject({
  $schema: z.optional(z.string()),
  ...parts,
  /** By case id. What a case leaves out is taken from the top level. */
  cases: z.optional(z.record(z.string(), z.strictObject(parts))),
});
export type ModelScript = z.infer<typeof ModelScript>;

function stepsFor(script: ModelScript, { caseId, runtimeRole }: AdapterRequest, isFollowUp: boolean): Step[] {
  const candidatePart = isFollowUp ? "followUpSteps" : "steps";
  const part = runtimeRole === "semantic" || runtimeRole === "advisory" ? runtimeRole : candidatePart;
  const steps = script.cases?.[caseId]?.[part] ?? script[part];
  if (steps === undefined) throw new Error(`the model script has no "${part}" for the case "${caseId}".`);
  return steps;
}
