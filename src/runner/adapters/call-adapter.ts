// Calls an adapter under a time limit, and turns every way in which it can go wrong into a failed result.
import { once, setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { runSandboxed } from "../isolation/sandbox.ts";
import type { Usage } from "../results/trial-format.ts";
import type { Adapter, AdapterRequest, AdapterResult } from "./adapter.ts";
import { withoutCredentials } from "./redact.ts";
import { AdapterResultFormat } from "./result-format.ts";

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
    signal.throwIfAborted();
    const returned = await untilGivenUp(Promise.resolve(adapter.run(request)), signal);
    signal.throwIfAborted();
    return withoutCredentials(validated(AdapterResultFormat, returned, "the adapter's result"));
  } catch (error) {
    const failureMessage = messageOf(signal.aborted ? signal.reason : error);
    return withoutCredentials({ finalMessage: null, complete: false, executionFailed: true, failureMessage });
  } finally {
    clearTimeout(timer);
    // Ends any command that the adapter left running, so that nothing changes the workspace while it is graded.
    ending.abort();
  }
}

function untilGivenUp(work: Promise<unknown>, signal: AbortSignal): Promise<unknown> {
  const done = new AbortController();
  const givenUp = once(signal, "abort", { signal: done.signal }).then(() =>
    sleep(GRACE_MS, undefined, { signal: done.signal }),
  );
  return Promise.race([work, givenUp]).finally(() => done.abort());
}

export function usageOf(result: AdapterResult): Usage {
  const known = (amount: number | null | undefined) => (result.usageComplete === false ? null : (amount ?? null));
  return {
    inputTokens: known(result.inputTokens),
    outputTokens: known(result.outputTokens),
    costUsd: known(result.costUsd),
  };
}
