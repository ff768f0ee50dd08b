// A case's identity under one condition: everything that can change its result, and nothing else.

import { readFileSync } from "node:fs";
import { bundlePath, storedAt, TOOLS } from "../../bundles.ts";
import { canonicalJson, digestOf } from "../../formats/canonical-json.ts";
import { sha256 } from "../../formats/sha256.ts";
import { timeLimitOf } from "../adapters/call-adapter.ts";
import { SKILL_PLACEHOLDER } from "../cases/bundles.ts";
import type { SetupCommand } from "../cases/case-format.ts";
import type { Fixture } from "../cases/fixture.ts";
import type { CaseHeading } from "../results/formats.ts";
import type { Runtime, SharedFolder } from "../runtime/runtime.ts";
import type { WorkspaceFile } from "../workspace/folder.ts";
import type { Arm, Plan } from "./plan.ts";

type Identity = CaseHeading["identity"];

/** What each part of an identity stands for. These can also be what is compared. */
export const MEANINGS: Record<string, string> = {
  guard: "the guard's mode",
  skill: "with or without the skill",
  candidate: "the candidate's host, model, effort or adapter",
  skills: "the text of the skills",
  case: "the prompts",
  fixture: "the fixture, setup, contract or grants",
  runtime: "the runtime file",
  instrumentation: "the instrumentation",
  extension: "the extension",
  runner: "the build of efg",
  checks: "the checks",
  judge: "the judge",
  timeoutMs: "the time limit",
  maxTurns: "the limit on turns",
  trialCount: "the number of trials",
  passThreshold: "the threshold",
};

/** The parts that all of a run's cases share. */
export function runIdentity({ settings, participants, runtime, extension }: Omit<Plan, "arms">): Identity {
  const { candidate, semantic } = participants;
  return {
    // That bundle holds the guard as well as the runner.
    runner: sha256(readFileSync(storedAt(bundlePath(TOOLS.code)))),
    candidate: digestOf(candidate?.route),
    judge: digestOf(semantic?.route),
    runtime: digestOf(portableRuntime(runtime)),
    extension: digestOf(extension?.identity),
    timeoutMs: timeLimitOf(candidate?.adapter, settings),
    ...(settings["max-turns"] && { maxTurns: settings["max-turns"] }),
    trialCount: settings.trials,
    passThreshold: settings.threshold,
  };
}

export function headingOf(arm: Omit<Arm, "heading">, shared: Identity, { trials, threshold }: Plan["settings"]) {
  const { id, prompt, followUpPrompt, fixture, setup, mounts, bundles, checks, requiredEvidence } = arm.case;
  const { extensionData, maxTurns, timeoutMs, networkHosts, mcpServers } = arm.case.declared;
  const servers = mcpServers && [
    mcpServers,
    Object.values(arm.case.mcpServers).map((one) => "files" in one && one.files?.map(hashed)),
  ];
  const identity = {
    ...shared,
    case: digestOf({ id, prompt, followUpPrompt, extensionData, maxTurns, timeoutMs }),
    fixture: digestOf({
      fixture: portableFixture(fixture),
      setup: setup.map(portableSetup),
      mounts: mounts.map(hashed),
      networkHosts,
      servers,
    }),
    skills: digestOf(bundles.map(({ kind, name, files }) => ({ kind, name, files: files.map(hashed) }))),
    checks: digestOf({ checks, requiredEvidence }),
    instrumentation: digestOf(arm.instrumentation),
    ...arm.condition,
  };
  return {
    caseId: id,
    condition: arm.condition,
    trialCount: trials,
    passThreshold: threshold,
    evaluationDigest: evaluationDigestOf(identity),
    shouldTrigger: shouldTrigger(arm),
    bundles: bundles.map(({ name, version }) => (version ? `${name} ${version}` : name)),
    propositions: Object.fromEntries(
      checks.flatMap((one) => (one.grader === "semantic" ? [[one.id, one.configuration.proposition]] : [])),
    ),
    identity,
  } satisfies CaseHeading;
}

export function evaluationDigestOf(identity: Identity): string {
  return sha256(`efg.identity.v1\n${canonicalJson(identity)}`);
}

/** A prompt that calls the skill leaves the model no choice, so it says nothing about triggering. */
function shouldTrigger({ case: { prompt, checks }, condition }: Omit<Arm, "heading">): boolean | undefined {
  if (condition.skill === "without" || prompt.includes(SKILL_PLACEHOLDER)) return undefined;
  return checks.find((check) => check.grader === "skill")?.configuration.fired;
}

/** A confined script is known by its text, wherever it lies. */
function portableSetup(command: SetupCommand) {
  return command.confinedTo ? sha256(readFileSync(command.argv.at(-1) ?? "")) : command;
}

function hashed(file: WorkspaceFile) {
  return { ...file, content: sha256(file.content) };
}

/** A repository is known by its commit, wherever it lies. */
function portableFixture(fixture: Fixture) {
  return fixture.kind === "repository" ? { ...fixture, sourceRef: undefined } : fixture;
}

function portableRuntime({ declared, variables, path, seeds, caches }: Runtime) {
  const { environment, filesystem, network, hooks, nativeTranscripts } = declared;
  const isPathDeclared = environment.inherit.includes("PATH") || "PATH" in environment.set;
  const folders = [...seeds, ...caches].map((folder: SharedFolder) => ({ ...folder, source: undefined }));
  return { variables, path: isPathDeclared ? path : undefined, folders, filesystem, network, hooks, nativeTranscripts };
}
