// Every public format, by the name of its file in schemas/.
import * as z from "zod/mini";
import { pilotMark } from "../src/audit/pilot/marks.ts";
import { pilotSummary } from "../src/audit/pilot/summary-format.ts";
import { sessionSummary } from "../src/audit/receipts/summary.ts";
import { replayReport } from "../src/audit/replay/report-format.ts";
import { continuitySnapshot } from "../src/audit/snapshot.ts";
import { bareContract, providerContract } from "../src/contract/bind.ts";
import { contractExamples } from "../src/contract/examples.ts";
import { CaseFile } from "../src/runner/cases/case-format.ts";
import { Id } from "../src/runner/cases/fields.ts";
import { FIXTURE_KINDS } from "../src/runner/cases/fixture.ts";
import { GRADERS } from "../src/runner/checks/check-format.ts";
import { Comparison } from "../src/runner/compare/compare.ts";
import { ModelScript } from "../src/runner/native/session.ts";
import { Report } from "../src/runner/reports/report.ts";
import { RunEvidence, RunResult } from "../src/runner/results/formats.ts";
import { RuntimeFile } from "../src/runner/runtime/runtime.ts";
import { RunManifest } from "../src/runner/settings/settings.ts";
import { receiptExport } from "../src/store/export.ts";
import { checkpoint, receipt } from "../src/store/records.ts";

const checks = Object.entries(GRADERS).map(([grader, configuration]) =>
  z.strictObject({
    id: Id,
    grader: z.literal(grader),
    configuration: z.optional(configuration),
    withSkillOnly: z.optional(z.boolean()),
  }),
);

const OneCase = z.extend(CaseFile, {
  fixture: z.optional(z.union([z.string(), ...Object.values(FIXTURE_KINDS)])),
  checks: z.optional(z.array(z.union(checks))),
});

const CaseSchema = z.union([OneCase, z.array(OneCase)]);

const FORMATS: Record<string, z.ZodMiniType> = {
  contract: bareContract,
  "contract-examples": contractExamples,
  "provider-contract": providerContract,
  "eval-model-script": ModelScript,
  "continuity-snapshot": continuitySnapshot,
  receipt,
  "receipt-checkpoint": checkpoint,
  "receipt-export": receiptExport,
  "session-summary": sessionSummary,
  replay: replayReport,
  "pilot-summary": pilotSummary,
  "pilot-mark": pilotMark,
  "eval-case": CaseSchema,
  "eval-runtime": RuntimeFile,
  "eval-run-manifest": RunManifest,
  "eval-result": RunResult,
  "eval-evidence": RunEvidence,
  "eval-report": Report,
  "eval-comparison": Comparison,
};

export function jsonSchemas(): Map<string, string> {
  const render = (schema: z.ZodMiniType) => `${JSON.stringify(z.toJSONSchema(schema, { io: "input" }), null, 2)}\n`;
  return new Map(Object.entries(FORMATS).map(([name, schema]) => [`${name}.schema.json`, render(schema)]));
}
