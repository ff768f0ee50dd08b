// A real host as an adapter: what is settled once for a run, then each session in a throwaway home.
import { mkdirSync, mkdtempSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { messageOf, UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { claudeHeadless } from "../../hosts/claude/headless.ts";
import { codexHeadless } from "../../hosts/codex/headless.ts";
import type { HeadlessHost, HeadlessSetup, Login, SessionRecord } from "../../hosts/headless/headless-host.ts";
import type { HostName } from "../../hosts/host-event.ts";
import { hostVersion } from "../../hosts/install/host-cli.ts";
import { type Step, stepsSchema } from "../../hosts/scripted-model/script.ts";
import { startScriptedModel } from "../../hosts/scripted-model/server.ts";
import { MIB } from "../../workspace/user-files.ts";
import type { Adapter, AdapterRequest } from "../adapters/adapter.ts";
import { type AdapterResult, withoutCredentials } from "../adapters/result.ts";
import { readDocument } from "../cases/read-document.ts";
import { GOAL_OBSERVATION } from "../checks/grade.ts";
import { skillObservation } from "../checks/skill.ts";
import { runProcess } from "../isolation/process-group.ts";
import { findProgram, requireSandbox } from "../isolation/sandbox.ts";
import { digestOf } from "../plan/identity.ts";
import type { Settings } from "../settings/settings.ts";
import { cleanUp, createTrialFolder } from "../workspace/folder.ts";
import { confined, mountPlugins } from "./plugins.ts";

const HOSTS: Record<HostName, HeadlessHost> = { claude: claudeHeadless, codex: codexHeadless };

interface HostChoice {
  name: HostName;
  model: string | undefined;
  effort: string | undefined;
}

export async function nativeAdapter(choice: HostChoice, settings: Settings): Promise<Adapter> {
  const { name, model = "default", effort = "default" } = choice;
  const host = HOSTS[name];
  const { "model-script": scriptFile, "claude-project-settings": trustsProjectSettings } = settings;
  const usesAppServer = settings["codex-entrypoint"] === "app-server";
  const options = { ...choice, trustsProjectSettings, usesAppServer };
  const loginFile = name === "claude" ? settings["claude-credential-file"] : settings["codex-auth-file"];
  const script = scriptFile === undefined ? undefined : await loadModelScript(scriptFile);
  const bin = settings[`${name}-bin`] ?? findProgram(name);
  // Filled in by `checkPrerequisites`, so that a dry run needs neither the host nor a login.
  const details: Record<string, unknown> = {
    ...(script && { scripted: true, scriptDigest: digestOf(script) }),
    ...(name === "claude" ? { trustsProjectSettings } : { usesAppServer }),
  };
  let ready: ReadyHost | undefined;
  return {
    id: name,
    model,
    effort,
    details,
    skills: host.skills,
    timeoutMs: settings[`${name}-timeout-ms`],
    protectedRoots: [scriptFile, loginFile].filter((file) => file !== undefined),

    async checkPrerequisites() {
      if (bin === undefined) throw new UserError(`\`${name}\` is not on PATH. Install it, or use --${name}-bin.`);
      const answerer = script ? { script } : { login: host.findLogin(loginFile, process.env) };
      const [, { version, ownRoots }] = await Promise.all([requireSandbox(), examine(host, bin)]);
      details.hostVersion = version;
      ready = { name, host, options, bin, ownRoots, ...answerer };
    },

    run(request) {
      if (ready === undefined) throw new Error("The host's prerequisites have not been checked.");
      return runSession(ready, request);
    },
  };
}

async function examine(host: HeadlessHost, bin: string) {
  const folder = createTrialFolder();
  try {
    const env = { PATH: process.env.PATH, HOME: folder.state, TMPDIR: join(folder.root, "tmp") };
    mkdirSync(env.TMPDIR);
    const cli = { bin, env, cwd: folder.workspace };
    return { version: hostVersion(cli), ownRoots: host.checkSandbox?.(cli) ?? [] };
  } finally {
    cleanUp(folder, false);
  }
}

/** How a host reaches its vendor from a company's network. */
const NETWORK_VARIABLES =
  /^(?:(?:HTTPS?|ALL|NO)_PROXY|SSL_CERT_(?:FILE|DIR)|NODE_EXTRA_CA_CERTS|CODEX_CA_CERTIFICATE)$/i;

/** The request's signal ends a session that takes too long, so the time here is only the most that a timer holds. */
const LIMITS = { timeoutMs: 2 ** 31 - 1, maxStdoutBytes: 64 * MIB, maxStderrBytes: 16 * MIB };

export type ReadyHost = {
  host: HeadlessHost;
  name: HostName;
  options: Pick<HeadlessSetup, "model" | "effort" | "trustsProjectSettings" | "usesAppServer">;
  bin: string;
  /** The host's own files that its commands need. */
  ownRoots: string[];
} & ({ script: ModelScript } | { login: Login });

async function runSession(ready: ReadyHost, request: AdapterRequest): Promise<AdapterResult> {
  if ("login" in ready) {
    const result = await converse(ready, request, { kind: "login", ...ready.login });
    // Replacing a placeholder such as "x", which a local server accepts, would damage ordinary text.
    const secrets = ready.login.secrets().filter((secret) => secret.length >= 8);
    return withoutCredentials(result, secrets);
  }
  const model = await startScriptedModel(ready.host.dialect, []);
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
  const session = await ready.host.open(setUp(ready, request, access, errorOutput));
  const prompts = [request.prompt, request.followUpPrompt].filter((prompt) => prompt !== undefined);
  let outcome: AdapterResult = { finalMessage: null, complete: true };
  try {
    for (const [index, prompt] of prompts.entries()) {
      beforeTurn?.(index > 0);
      outcome.finalMessage = await session.turn(prompt);
    }
  } catch (error) {
    outcome = { finalMessage: null, complete: false, executionFailed: true, failureMessage: messageOf(error) };
  }
  return { ...outcome, ...evidenceOf(session.record(), request, outcome.complete), diagnostics: errorOutput.join("") };
}

function setUp(
  ready: ReadyHost,
  request: AdapterRequest,
  access: HeadlessSetup["access"],
  errorOutput: string[],
): HeadlessSetup {
  const { runtimePolicy: policy, signal } = request;
  // Beside the role's own folder, where its commands cannot look.
  const folder = mkdtempSync(join(dirname(policy.root), "host-"));
  const [home, marketplace] = [join(folder, "home"), join(folder, "plugins")];
  for (const path of [home, marketplace]) mkdirSync(path);
  const network = Object.entries(process.env).filter(
    ([name]) => access.kind === "login" && NETWORK_VARIABLES.test(name),
  );
  return {
    ...ready.options,
    bin: ready.bin,
    access,
    home,
    env: {
      ...Object.fromEntries(network),
      PATH: process.env.PATH,
      LANG: "C.UTF-8",
      HOME: home,
      TMPDIR: mkdtempSync(join(folder, "t")),
    },
    limits: { ...policy, readOnlyRoots: [...policy.readOnlyRoots, ...ready.ownRoots] },
    marketplace,
    plugins: mountPlugins(marketplace, ready, request),
    hasGoals: policy.hooks.nativeGoal && request.runtimeRole === "candidate",
    signal,
    confine: confined,
    async run(argv, env, input) {
      const output = await runProcess(argv, { ...LIMITS, cwd: policy.cwd, env, input, signal });
      errorOutput.push(output.stderr);
      return output;
    },
  };
}

function evidenceOf(record: SessionRecord, request: AdapterRequest, hasFinished: boolean): Partial<AdapterResult> {
  const { usage, transcripts, goalStatus: status = "none" } = record;
  const isComplete = record.isComplete && hasFinished;
  const goal = { id: GOAL_OBSERVATION, completeness: isComplete ? "complete" : "partial", data: { status } } as const;
  const observations = [skillObservation(request, { ...record, isComplete }), goal];
  return { ...usage, usageComplete: hasFinished, transcripts, observations };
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

async function loadModelScript(file: string): Promise<ModelScript> {
  return validated(ModelScript, await readDocument(file), file);
}

function stepsFor(script: ModelScript, { caseId, runtimeRole }: AdapterRequest, isFollowUp: boolean): Step[] {
  const candidatePart = isFollowUp ? "followUpSteps" : "steps";
  const part = runtimeRole === "semantic" || runtimeRole === "advisory" ? runtimeRole : candidatePart;
  const steps = script.cases?.[caseId]?.[part] ?? script[part];
  if (steps === undefined) throw new Error(`the model script has no "${part}" for the case "${caseId}".`);
  return steps;
}
