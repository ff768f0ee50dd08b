// After a trial: an extension grades its own checks. A pass counts only with complete evidence behind it.
import { firstRepeated } from "../cases/load-case.ts";
import { unavailable } from "../checks/check-format.ts";
import type { Arm } from "../plan/plan.ts";
import type { CheckResult, SavedFile, TrialEvidence } from "../results/trial-format.ts";
import { call, ExtensionError } from "./call.ts";
import type { Extension } from "./extension.ts";
import type { ResultOf } from "./protocol.ts";

export interface Findings {
  observations: TrialEvidence["observations"];
  /** With absolute paths. */
  artifacts: SavedFile[];
  builtinChecks: CheckResult[];
  /** The ids of all that is there in full. */
  completeEvidence: Set<string>;
}

export async function gradeByExtension(extension: Extension, arm: Arm, findings: Findings) {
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
  const settled = declared.map(({ id, name }): CheckResult => {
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
