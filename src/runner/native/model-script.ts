// The file behind `--model-script`: what the scripted model does in each case and role.
import * as z from "zod/mini";
import { validated } from "../../formats/validate.ts";
import { type Step, stepsSchema } from "../../hosts/scripted-model/script.ts";
import type { AdapterRequest } from "../adapters/adapter.ts";
import { readDocument } from "../cases/read-document.ts";

const parts = {
  steps: z.optional(stepsSchema),
  followUpSteps: z.optional(stepsSchema),
  semantic: z.optional(stepsSchema),
  advisory: z.optional(stepsSchema),
};

export const ModelScript = z.strictObject({
  $schema: z.optional(z.string()),
  ...parts,
  /** By case id. What a case leaves out is taken from the top level. */
  cases: z.optional(z.record(z.string(), z.strictObject(parts))),
});
export type ModelScript = z.infer<typeof ModelScript>;

export async function loadModelScript(file: string): Promise<ModelScript> {
  return validated(ModelScript, await readDocument(file), file);
}

export function stepsFor(script: ModelScript, { caseId, runtimeRole }: AdapterRequest, isFollowUp: boolean): Step[] {
  const candidatePart = isFollowUp ? "followUpSteps" : "steps";
  const part = runtimeRole === "semantic" || runtimeRole === "advisory" ? runtimeRole : candidatePart;
  const steps = script.cases?.[caseId]?.[part] ?? script[part];
  if (steps === undefined) throw new Error(`the model script has no "${part}" for the case "${caseId}".`);
  return steps;
}
