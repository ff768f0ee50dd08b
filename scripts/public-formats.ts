// Every public format, by the name of its file in schemas/.
import * as z from "zod/mini";
import { pilotMark } from "../src/audit/pilot/marks.ts";
import { pilotSummary } from "../src/audit/pilot/summary-format.ts";
import { sessionSummary } from "../src/audit/receipts/summary.ts";
import { replayReport } from "../src/audit/replay/report-format.ts";
import { bareContract, providerContract } from "../src/contract/bind.ts";
import { continuitySnapshot } from "../src/guard/completion/snapshot.ts";
import { CaseSchema } from "../src/runner/cases/case-schema.ts";
import { Comparison } from "../src/runner/compare/comparison-format.ts";
import { ModelScript } from "../src/runner/native/model-script.ts";
import { Report } from "../src/runner/reports/report.ts";
import { RunEvidence, RunResult } from "../src/runner/results/run-format.ts";
import { RuntimeFile } from "../src/runner/runtime/runtime-format.ts";
import { RunManifest } from "../src/runner/settings/read-settings.ts";
import { receiptExport } from "../src/store/export.ts";
import { checkpoint, receipt } from "../src/store/records.ts";

const FORMATS: Record<string, z.ZodMiniType> = {
  contract: bareContract,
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
