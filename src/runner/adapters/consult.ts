// Asks the judge or the reviewer a question that must be answered in JSON, and asks again if that goes wrong.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import type * as z from "zod/mini";
import { type Validated, validate } from "../../formats/validate.ts";
import { readJsonAnswer } from "../checks/json.ts";
import { createPolicy } from "../runtime/role-policy.ts";
import type { Trial } from "../trial/trial.ts";
import { backOff, callAdapter, isRetryable, timeLimitOf, usageOf } from "./call-adapter.ts";

/** Throws if the participant keeps failing, or its replies do not have the form. */
export type Consult = <Reply>(prompt: string, form: z.ZodMiniType<Reply>) => Promise<Reply>;

const TITLES = { semantic: "the judge", advisory: "the reviewer" };

/** Unlike a refused request, each malformed reply is paid for. */
const MOST_MALFORMED = 3;

/** Without a `workspace`, each question is asked in an empty one. */
export function consultant(trial: Trial, role: keyof typeof TITLES, workspace?: string): Consult {
  const { plan, folder, signal } = trial;
  const title = TITLES[role];
  const ask = async (prompt: string) => {
    const adapter = plan.participants[role]?.adapter;
    if (adapter === undefined) throw new Error(`nothing plays ${title}.`);
    const runtimePolicy = createPolicy(
      plan.runtime,
      role,
      folder,
      workspace ?? mkdtempSync(join(folder.root, "empty-")),
    );
    const question = { caseId: trial.arm.case.id, prompt, signal, runtimePolicy, runtimeRole: role };
    const bare = { bundles: [], instrumentation: [], condition: "passive" as const, skill: "without" as const };
    const result = await callAdapter(adapter, { ...question, ...bare }, timeLimitOf(adapter, plan.settings));
    trial.consultations.push({ role, reply: result.finalMessage, usage: usageOf(result) });
    return result;
  };
  return async (prompt, form) => {
    for (let [attempt, malformed] = [0, 0]; ; attempt++) {
      const result = await ask(prompt);
      const isLast = attempt === plan.settings.retries;
      if (result.executionFailed) {
        if (isLast || !isRetryable(result))
          throw new Error(`${title} failed: ${result.failureMessage ?? "no reason was given."}`);
        await backOff(attempt, plan.settings["retry-delay-ms"], signal);
        continue;
      }
      const reply = readReply(result.complete ? result.finalMessage : null, form);
      if (reply.ok) return reply.value;
      if (isLast || ++malformed === MOST_MALFORMED)
        throw new Error(`${title}'s reply is malformed: ${reply.faults.join(" ")}`);
    }
  };
}

/** Models put sentences and fences around their JSON. Two different replies in one message are none. */
function readReply<Reply>(message: string | null, form: z.ZodMiniType<Reply>): Validated<Reply> {
  if (message === null) return { ok: false, faults: ["it is missing or cut short."] };
  const read = objectsIn(message).map((text): Validated<Reply> => {
    const answer = readJsonAnswer(text, true);
    return answer.kind === "found" ? validate(form, answer.value) : { ok: false, faults: [`${answer.reason}.`] };
  });
  const fitting = read.filter(({ ok }) => ok);
  if (new Set(fitting.map((reply) => JSON.stringify(reply))).size > 1) {
    return { ok: false, faults: ["it holds several different replies."] };
  }
  return fitting[0] ?? read.at(-1) ?? { ok: false, faults: ["it holds no JSON object."] };
}

/** The outermost stretches of the text that start and end like a JSON object. */
function objectsIn(text: string): string[] {
  const objects: string[] = [];
  let [start, depth, isInString] = [0, 0, false];
  for (const { 0: token, index } of text.matchAll(/\\.|\{(?=\s*["}])|["}]/g)) {
    if (token === '"') isInString = depth > 0 && !isInString;
    if (isInString) continue;
    if (token === "{" && depth++ === 0) start = index;
    if (token === "}" && depth > 0 && --depth === 0) objects.push(text.slice(start, index + 1));
  }
  return objects;
}
