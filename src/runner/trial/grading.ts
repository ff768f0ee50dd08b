// Grades a trial whose candidate finished, and gives it its verdict.
import { join } from "node:path";
import { consultant } from "../adapters/consult.ts";
import { gradeBuiltIn } from "../checks/grade.ts";
import { ExtensionError } from "../extension/call.ts";
import { type Findings, gradeByExtension } from "../extension/grade.ts";
import type { CheckResult, Diagnostic, TrialEvidence } from "../results/trial-format.ts";
import { states } from "../results/verdicts.ts";
import { createPolicy, type RuntimePolicy } from "../runtime/role-policy.ts";
import { FINAL_MESSAGE } from "./candidate.ts";
import type { TrialReceipts } from "./receipts.ts";
import type { Start } from "./set-up.ts";
import type { Trial } from "./trial.ts";

type Grades = Partial<TrialEvidence>;

export async function gradeTrial(
  trial: Trial,
  start: Start,
  evidence: TrialEvidence,
  receipts: TrialReceipts | undefined,
): Promise<Grades> {
  const { plan, arm, folder, signal } = trial;
  const complete = completeEvidence(evidence);
  let checksPolicy: RuntimePolicy | undefined;
  // Without the skills, a check on them would settle the comparison by itself.
  const wanted = arm.case.checks.filter(({ grader }) => grader !== "skill" || arm.condition.skill === "with");
  const { checks, errors } = await gradeBuiltIn(wanted, {
    observations: evidence.observations,
    answer: complete.has(FINAL_MESSAGE) ? (evidence.finalMessage ?? undefined) : undefined,
    workspace: folder.workspace,
    base: start.base,
    receipts,
    checksPolicy: () => (checksPolicy ??= createPolicy(plan.runtime, "checks", folder)),
    consultJudge: consultant(trial, "semantic"),
    signal,
  });
  if (errors.length > 0) return broken(trial, checks, { code: "grader", message: errors.join("\n") });
  if (plan.extension === undefined) return assess(trial, checks, complete);
  try {
    const added = await gradeByExtension(plan.extension, arm, findingsFor(trial, evidence, checks));
    return { ...added, ...assess(trial, [...checks, ...added.checks], complete) };
  } catch (error) {
    if (!(error instanceof ExtensionError)) throw error;
    return broken(trial, checks, { code: "extension", message: error.message });
  }
}

/** An observation has the last word on its id: a file or check of the same name does not fill its gaps. */
function completeEvidence({ observations, artifacts }: TrialEvidence, checks: CheckResult[] = []): Set<string> {
  const decided = checks.filter(({ status }) => status !== "unavailable");
  const ids = new Set([...observations, ...artifacts, ...decided].map(({ id }) => id));
  for (const { id, completeness } of observations) if (completeness !== "complete") ids.delete(id);
  return ids;
}

function findingsFor({ runFolder }: Trial, evidence: TrialEvidence, builtinChecks: CheckResult[]): Findings {
  return {
    observations: evidence.observations.map((observation) =>
      observation.id === FINAL_MESSAGE ? { ...observation, data: { text: evidence.finalMessage } } : observation,
    ),
    artifacts: [...evidence.artifacts, ...evidence.transcripts].map((file) => ({
      ...file,
      path: join(runFolder, file.path),
    })),
    builtinChecks,
    completeEvidence: completeEvidence(evidence, builtinChecks),
  };
}

function broken(trial: Trial, checks: CheckResult[], diagnostic: Diagnostic): Grades {
  return { ...states("completed", "error"), checks: inCaseOrder(trial, checks), diagnostic };
}

function assess(trial: Trial, results: CheckResult[], complete: Set<string>): Grades {
  const checks = inCaseOrder(trial, results);
  const gaps = [
    ...trial.arm.case.requiredEvidence.filter((id) => !complete.has(id)).map((id) => `required evidence "${id}"`),
    ...checks.filter(({ status }) => status === "unavailable").map(({ id }) => `the input of check "${id}"`),
  ];
  if (gaps.length > 0) {
    const diagnostic: Diagnostic = { code: "evidence", message: `Missing or partial: ${gaps.join(", ")}.` };
    return { ...states("completed", "unavailable"), checks, diagnostic };
  }
  if (checks.length === 0) return states("completed");
  const verdict = checks.every(({ status }) => status === "passed") ? "passed" : "failed";
  return { ...states("completed", "completed", verdict), checks };
}

function inCaseOrder({ arm }: Trial, results: CheckResult[]): CheckResult[] {
  const byId = new Map(results.map((result) => [result.id, result]));
  return arm.case.checks.flatMap(({ id }) => byId.get(id) ?? []);
}
