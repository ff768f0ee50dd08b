// Asks the judge or the reviewer a question that must be answered in JSON.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import type * as z from "zod/mini";
import { validated } from "../../formats/validate.ts";
import { readJsonAnswer } from "../checks/json-answer.ts";
import { createPolicy } from "../runtime/role-policy.ts";
import type { Trial } from "../trial/trial.ts";
import { callAdapter, usageOf } from "./call-adapter.ts";

/** Throws if the participant fails or its reply does not have the form. */
export type Consult = <Reply>(prompt: string, form: z.ZodMiniType<Reply>) => Promise<Reply>;

const TITLES = { semantic: "the judge", advisory: "the reviewer" };

/** Without a `workspace`, each question is asked in an empty one. */
export function consultant(trial: Trial, role: keyof typeof TITLES, workspace?: string): Consult {
  const { plan, folder, signal } = trial;
  const title = TITLES[role];
  return async (prompt, form) => {
    const adapter = plan.participants[role]?.adapter;
    if (adapter === undefined) throw new Error(`nothing plays ${title}.`);
    const cwd = workspace ?? mkdtempSync(join(folder.root, "empty-"));
    const runtimePolicy = createPolicy(plan.runtime, role, folder, cwd);
    const result = await callAdapter(
      adapter,
      {
        caseId: trial.arm.case.id,
        bundles: [],
        prompt,
        signal,
        runtimePolicy,
        runtimeRole: role,
        condition: "passive",
        skill: "without",
        instrumentation: [],
      },
      plan.settings["timeout-ms"],
    );
    trial.consultations.push({ role, reply: result.finalMessage, usage: usageOf(result) });
    if (result.executionFailed) throw new Error(`${title} failed: ${result.failureMessage ?? "no reason was given."}`);
    if (!result.complete || result.finalMessage === null) throw new Error(`${title} gave no complete reply.`);
    const reply = readJsonAnswer(result.finalMessage, false);
    if (reply.kind === "absent") throw new Error(`${title}'s reply is malformed: ${reply.reason}.`);
    return validated(form, reply.value, `${title}'s reply is malformed`);
  };
}
