// Calls an adapter under a time limit, and turns every way in which it can go wrong into a failed result.
import { once, setMaxListeners } from "node:events";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type * as z from "zod/mini";
import { messageOf } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { readJsonAnswer } from "../checks/json.ts";
import { runSandboxed } from "../isolation/sandbox.ts";
import type { Usage } from "../results/formats.ts";
import { createPolicy } from "../runtime/role-policy.ts";
import type { Trial } from "../trial/trial.ts";
import type { Adapter, AdapterRequest } from "./adapter.ts";
import { type AdapterResult, readAdapterResult, withoutCredentials } from "./result.ts";

/** How long an adapter has to end its own processes once it is told to stop. */
const GRACE_MS = 2000;

export type Call = Omit<AdapterRequest, "exec" | "workspace">;

export async function callAdapter(adapter: Adapter, call: Call, defaultTimeoutMs: number): Promise<AdapterResult> {
  const timeoutMs = adapter.timeoutMs ?? defaultTimeoutMs;
  const ending = new AbortController();
  const timer = setTimeout(() => ending.abort(new Error(`timed out after ${timeoutMs} ms.`)), timeoutMs);
  const signal = AbortSignal.any([call.signal, ending.signal]);
  setMaxListeners(0, signal);
  const request: AdapterRequest = {
    ...call,
    signal,
    workspace: call.runtimePolicy.cwd,
    exec(command, options) {
      const running = runSandboxed(call.runtimePolicy, command, { timeoutMs, ...options, signal });
      // An adapter need not wait for a command, such as a server, and ending it is then no error.
      running.catch(() => {});
      return running;
    },
  };
  try {
    const returned = await untilGivenUp(() => adapter.run(request), signal);
    const result = readAdapterResult(returned);
    // What it hands over as it is stopped is all that can explain a timeout.
    return withoutCredentials(signal.aborted ? { ...result, ...failureBy(signal.reason) } : result);
  } catch (error) {
    return withoutCredentials({ finalMessage: null, ...failureBy(signal.aborted ? signal.reason : error) });
  } finally {
    clearTimeout(timer);
    // Ends any command that the adapter left running, so that nothing changes the workspace while it is graded.
    ending.abort();
  }
}

function failureBy(cause: unknown) {
  return { complete: false, usageComplete: false, executionFailed: true, failureMessage: messageOf(cause) };
}

/** Waits for an adapter's code, and throws if that does not end soon after the signal. */
export function untilGivenUp<Result>(work: () => Result | Promise<Result>, signal: AbortSignal): Promise<Result> {
  signal.throwIfAborted();
  const done = new AbortController();
  const givenUp = once(signal, "abort", { signal: done.signal }).then(async () => {
    await sleep(GRACE_MS, undefined, { signal: done.signal });
    throw signal.reason;
  });
  return Promise.race([Promise.resolve().then(work), givenUp]).finally(() => done.abort());
}

export function usageOf(result: AdapterResult): Usage {
  const known = (amount: number | null | undefined) => (result.usageComplete === false ? null : (amount ?? null));
  return {
    inputTokens: known(result.inputTokens),
    outputTokens: known(result.outputTokens),
    costUsd: known(result.costUsd),
  };
}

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
    const question = { caseId: trial.arm.case.id, prompt, signal, runtimePolicy, runtimeRole: role };
    const bare = { bundles: [], instrumentation: [], condition: "passive" as const, skill: "without" as const };
    const result = await callAdapter(adapter, { ...question, ...bare }, plan.settings["timeout-ms"]);
    trial.consultations.push({ role, reply: result.finalMessage, usage: usageOf(result) });
    if (result.executionFailed) throw new Error(`${title} failed: ${result.failureMessage ?? "no reason was given."}`);
    if (!result.complete || result.finalMessage === null) throw new Error(`${title} gave no complete reply.`);
    const reply = readJsonAnswer(result.finalMessage, false);
    if (reply.kind === "absent") throw new Error(`${title}'s reply is malformed: ${reply.reason}.`);
    return validated(form, reply.value, `${title}'s reply is malformed`);
  };
}
