// One session of a real host, in a throwaway home, turned into an adapter's result.
import { mkdirSync, mkdtempSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../formats/user-error.ts";
import type {
  HeadlessHost,
  HeadlessSetup,
  HostOptions,
  Login,
  SessionRecord,
} from "../../hosts/headless/headless-host.ts";
import type { HostName } from "../../hosts/host-event.ts";
import { startScriptedModel } from "../../hosts/scripted-model/server.ts";
import { MIB } from "../../workspace/user-files.ts";
import type { AdapterRequest, AdapterResult } from "../adapters/adapter.ts";
import { withoutCredentials } from "../adapters/redact.ts";
import { goalObservation } from "../checks/goal.ts";
import { runProcess } from "../isolation/process-group.ts";
import { type ModelScript, stepsFor } from "./model-script.ts";
import { confined, mountPlugins } from "./plugins.ts";
import { skillObservation } from "./skill-evidence.ts";

/** How a host reaches its vendor from a company's network. */
const NETWORK_VARIABLES =
  /^(?:(?:HTTPS?|ALL|NO)_PROXY|SSL_CERT_(?:FILE|DIR)|NODE_EXTRA_CA_CERTS|CODEX_CA_CERTIFICATE)$/i;

/** The request's signal ends a session that takes too long, so the time here is only the most that a timer holds. */
const LIMITS = { timeoutMs: 2 ** 31 - 1, maxStdoutBytes: 64 * MIB, maxStderrBytes: 16 * MIB };

export type ReadyHost = {
  host: HeadlessHost;
  name: HostName;
  options: HostOptions;
  bin: string;
  /** The host's own files that its commands need. */
  ownRoots: string[];
} & ({ script: ModelScript } | { login: Login });

export async function runSession(ready: ReadyHost, request: AdapterRequest): Promise<AdapterResult> {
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
  const whole = { ...record, isComplete: record.isComplete && hasFinished };
  return {
    ...record.usage,
    usageComplete: hasFinished,
    transcripts: record.transcripts,
    observations: [skillObservation(request, whole), goalObservation(whole)],
  };
}
