// Before the trials: an extension names its cases, then supplies what each needs under each condition.
import { resolve } from "node:path";
import { sha256 } from "../../formats/sha256.ts";
import { messageOf } from "../../formats/user-error.ts";
import { formatSize, MIB, readBytes } from "../../workspace/user-files.ts";
import type { Instrumentation } from "../adapters/adapter.ts";
import type { Case, SetupCommand } from "../cases/case-format.ts";
import { firstRepeated, loadCase } from "../cases/load-case.ts";
import { type Enforcement, enforcementOf } from "../condition.ts";
import type { Arm } from "../plan/plan.ts";
import type { WorkspaceFile } from "../workspace/write-files.ts";
import { call, ExtensionError } from "./call.ts";
import type { Extension } from "./extension.ts";
import type { PreparedFile, ResultOf } from "./protocol.ts";

const MAX_FILE_BYTES = 8 * MIB;
const MAX_TOTAL_BYTES = 32 * MIB;

export async function resolveCases(extension: Extension, projectRoot: string, caseIds: string[]): Promise<Case[]> {
  const { configuration, host, folder, graders } = extension;
  const { cases } = await call(extension, "resolve", { projectRoot, selectors: { caseIds }, configuration, host });
  const load = (document: unknown, index: number) =>
    loadCase(document, { source: `cases[${index}]`, folder, extensionGraders: graders });
  return Promise.all(cases.map(load)).catch((error) => {
    throw new ExtensionError(`The extension failed in resolve: ${messageOf(error)}`);
  });
}

export async function prepareArm(extension: Extension, arm: Pick<Arm, "case" | "condition">) {
  const { configuration, host } = extension;
  const { declared, mounts, setup } = arm.case;
  const condition = enforcementOf(arm.condition);
  const prepared = await call(extension, "prepare", {
    case: declared,
    host,
    condition,
    ...arm.condition,
    configuration,
  });
  try {
    const files = readFiles(prepared.artifacts, extension.folder);
    for (const wanted of prepared.requestedInstrumentation) checkInstrumentation(wanted, extension, condition);
    return {
      case: { ...arm.case, mounts: [...mounts, ...files], setup: [...setup, ...setupOf(prepared)] },
      condition: arm.condition,
      instrumentation: prepared.requestedInstrumentation,
      extensionData: prepared.extensionData ?? declared.extensionData,
    };
  } catch (error) {
    throw new ExtensionError(`The extension failed in prepare: ${messageOf(error)}`);
  }
}

function setupOf({ fixtureSetup }: ResultOf<"prepare">): SetupCommand[] {
  if (fixtureSetup === undefined) return [];
  return [
    Array.isArray(fixtureSetup)
      ? { argv: fixtureSetup }
      : { argv: fixtureSetup.command, env: fixtureSetup.environment },
  ];
}

function readFiles(prepared: PreparedFile[], folder: string): WorkspaceFile[] {
  const repeated = firstRepeated(prepared.map(({ relativePath }) => relativePath));
  if (repeated !== undefined) throw new Error(`two artifacts have the path "${repeated}".`);
  let total = 0;
  return prepared.map((file) => {
    const content = contentOf(file, folder);
    if (sha256(content) !== file.sha256) throw new Error(`artifact "${file.id}" does not match its sha256.`);
    total += content.length;
    if (total > MAX_TOTAL_BYTES) throw new Error(`the artifacts pass the limit of ${formatSize(MAX_TOTAL_BYTES)}.`);
    return { path: file.relativePath, content, isExecutable: file.executable, isGitExcluded: file.gitExclude };
  });
}

function contentOf({ id, contentBase64, sourceRef }: PreparedFile, folder: string): Buffer {
  if (contentBase64 !== undefined && sourceRef === undefined) return Buffer.from(contentBase64, "base64");
  if (contentBase64 === undefined && sourceRef !== undefined)
    return readBytes(resolve(folder, sourceRef), MAX_FILE_BYTES);
  throw new Error(`artifact "${id}" must have one of contentBase64 and sourceRef.`);
}

function checkInstrumentation({ id }: Instrumentation, extension: Extension, condition: Enforcement): void {
  const offered = extension.hostInstrumentation.find((candidate) => candidate.id === id);
  if (offered === undefined) throw new Error(`the host does not offer the instrumentation "${id}".`);
  if (offered.executionChanging && condition === "passive") {
    throw new Error(`the instrumentation "${id}" changes execution, which a passive run does not allow.`);
  }
}
