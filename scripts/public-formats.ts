// Every public format, by the name of its file in schemas/.
import * as z from "zod/mini";
import { pilotMark } from "../src/audit/pilot/marks.ts";
import { pilotSummary } from "../src/audit/pilot/summary-format.ts";
import { sessionSummary } from "../src/audit/receipts/summary.ts";
import { replayReport } from "../src/audit/replay/report-format.ts";
import { bareContract, providerContract } from "../src/contract/schema.ts";
import { ModelScript } from "../src/runner/native/model-script.ts";
import { receiptExport } from "../src/store/export.ts";
import { checkpoint, receipt } from "../src/store/records.ts";

const FORMATS: Record<string, z.ZodMiniType> = {
  contract: bareContract,
  "provider-contract": providerContract,
  "eval-model-script": ModelScript,
  receipt,
  "receipt-checkpoint": checkpoint,
  "receipt-export": receiptExport,
  "session-summary": sessionSummary,
  replay: replayReport,
  "pilot-summary": pilotSummary,
  "pilot-mark": pilotMark,
};

export function jsonSchemas(): Map<string, string> {
  const render = (schema: z.ZodMiniType) => `${JSON.stringify(z.toJSONSchema(schema, { io: "input" }), null, 2)}\n`;
  return new Map(Object.entries(FORMATS).map(([name, schema]) => [`${name}.schema.json`, render(schema)]));
}
