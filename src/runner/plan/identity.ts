// A case's identity under one condition: everything that can change its result, and nothing else.
import { readFileSync } from "node:fs";
import { bundlePath, COMPRESSED, TOOLS_BUNDLE } from "../../bundles.ts";
import { canonicalJson } from "../../formats/canonical-json.ts";
import { sha256 } from "../../formats/sha256.ts";
import type { Fixture } from "../cases/fixture.ts";
import type { CaseHeading } from "../results/formats.ts";
import type { Runtime, SharedFolder } from "../runtime/runtime.ts";
import type { WorkspaceFile } from "../workspace/folder.ts";
import type { Arm, Plan } from "./plan.ts";

type Identity = CaseHeading["identity"];

/** The parts that all of a run's cases share. */
export function runIdentity({ settings, participants, runtime, extension }: Omit<Plan, "arms">): Identity {
  const { candidate, semantic } = participants;
  return {
    // That bundle holds the guard as well as the runner.
    runner: sha256(readFileSync(bundlePath(TOOLS_BUNDLE + COMPRESSED))),
    candidate: digestOf(candidate?.route),
    judge: digestOf(semantic?.route),
    runtime: digestOf(portableRuntime(runtime)),
    extension: digestOf(extension?.identity),
    timeoutMs: candidate?.adapter.timeoutMs ?? settings["timeout-ms"],
    trialCount: settings.trials,
    passThreshold: settings.threshold,
  };
}

export function headingOf(arm: Omit<Arm, "heading">, shared: Identity, { trials, threshold }: Plan["settings"]) {
  const { id, prompt, followUpPrompt, fixture, setup, mounts, bundles, checks, requiredEvidence } = arm.case;
  const identity = {
    ...shared,
    case: digestOf({ id, prompt, followUpPrompt, extensionData: arm.case.declared.extensionData }),
    fixture: digestOf({ fixture: portableFixture(fixture), setup, mounts: mounts.map(hashed) }),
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
    evaluationDigest: sha256(`efg.identity.v1\n${canonicalJson(identity)}`),
    identity,
  } satisfies CaseHeading;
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

export function digestOf(value: unknown): string {
  return sha256(canonicalJson(value ?? null));
}
