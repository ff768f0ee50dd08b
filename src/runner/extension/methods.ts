// An extension's part in a run: it names the cases, supplies what each needs, and grades its own checks.
import { resolve } from "node:path";
import { firstRepeated } from "../../formats/lists.ts";
import { sha256 } from "../../formats/sha256.ts";
import { messageOf } from "../../formats/user-error.ts";
import { formatSize, MIB, readBytes } from "../../workspace/user-files.ts";
import type { Instrumentation } from "../adapters/result.ts";
import type { Case, SetupCommand } from "../cases/case-format.ts";
import { loadCase } from "../cases/load-case.ts";
import { checksUnder, unavailable } from "../checks/check-format.ts";
import type { Arm } from "../plan/plan.ts";
import { type CheckResult, enforcementOf, type TrialEvidence } from "../results/formats.ts";
import type { WorkspaceFile } from "../workspace/folder.ts";
import { call, type Extension, ExtensionError, type PreparedFile, type ResultOf } from "./connection.ts";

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
  const params = { case: declared, host, condition, ...arm.condition, configuration };
  const prepared = await call(extension, "prepare", params);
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

function setupOf({ fixtureSetup: setup }: ResultOf<"prepare">): SetupCommand[] {
  if (setup === undefined) return [];
  return [Array.isArray(setup) ? { argv: setup } : { argv: setup.command, env: setup.environment }];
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

function checkInstrumentation({ id }: Instrumentation, extension: Extension, condition: string): void {
  const offered = extension.hostInstrumentation.find((candidate) => candidate.id === id);
  if (offered === undefined) throw new Error(`the host does not offer the instrumentation "${id}".`);
  if (offered.executionChanging && condition === "passive") {
    throw new Error(`the instrumentation "${id}" changes execution, which a passive run does not allow.`);
  }
}

export interface GradingInput {
  observations: TrialEvidence["observations"];
  /** With absolute paths. */
  artifacts: TrialEvidence["artifacts"];
  builtinChecks: CheckResult[];
  /** The ids of all that is there in full. */
  completeEvidence: Set<string>;
}

export async function gradeByExtension(extension: Extension, arm: Arm, findings: GradingInput) {
  const { completeEvidence, ...shown } = findings;
  const { checks, metrics, domainOutcomes } = await call(extension, "evaluate", {
    caseId: arm.case.id,
    execution: { status: "completed" },
    ...shown,
    extensionData: arm.extensionData ?? {},
    configuration: extension.configuration,
  });
  const declared = arm.case.checks.filter((check) => check.grader === "extension");
  const ids = checks.map(({ id }) => id);
  const stray = firstRepeated(ids) ?? ids.find((id) => !declared.some((check) => check.id === id));
  if (stray !== undefined) throw new ExtensionError(`The extension graded "${stray}" twice or without being asked.`);
  // The extension has the whole case, so it may also grade a check that this condition leaves out.
  const counted = checksUnder(declared, arm.condition.skill);
  const settled = counted.map(({ id, name }): CheckResult => {
    const given = checks.find((check) => check.id === id);
    return { id, grader: name, ...(given ? believed(given, completeEvidence) : unavailable("it was not graded")) };
  });
  return { checks: settled, metrics, domainOutcomes };
}

function believed(given: ResultOf<"evaluate">["checks"][number], completeEvidence: Set<string>) {
  const { id, status, detail = "", evidenceRefs } = given;
  if (status !== "passed") return { status, detail, evidenceRefs };
  if (evidenceRefs.length === 0) throw new ExtensionError(`The extension passed "${id}" without citing evidence.`);
  const lacking = evidenceRefs.filter((reference) => !completeEvidence.has(reference));
  if (lacking.length === 0) return { status, detail, evidenceRefs };
  return { ...unavailable(`its pass rests on missing or partial evidence: ${lacking.join(", ")}`), evidenceRefs };
}
