// Calls an adapter under a time limit, and turns every way in which it can go wrong into a failed result.
import { once, setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../formats/user-error.ts";
import { runSandboxed } from "../isolation/sandbox.ts";
import type { Usage } from "../results/trial-format.ts";
import type { Adapter, AdapterRequest, AdapterResult } from "./adapter.ts";
import { withoutCredentials } from "./redact.ts";
import { readAdapterResult } from "./result-format.ts";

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
