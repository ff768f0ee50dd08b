// Calls an adapter under a time limit, and turns every way in which it can go wrong into a failed result.

import { once, setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../formats/user-error.ts";
import { type RecordedCall, TurnLimitReached } from "../../hosts/headless/headless-host.ts";
import { ProcessStopped, TimedOut } from "../isolation/process-group.ts";
import { runSandboxed } from "../isolation/sandbox.ts";
import type { Usage } from "../results/formats.ts";
import type { Settings } from "../settings/settings.ts";
import type { Adapter, AdapterRequest } from "./adapter.ts";
import { type AdapterResult, readAdapterResult, withoutCredentials } from "./result.ts";

/** How long an adapter has to end its own processes once it is told to stop. */
const GRACE_MS = 2000;

export type Call = Omit<AdapterRequest, "exec" | "workspace">;

export function timeLimitOf(adapter: Adapter | undefined, settings: Settings): number {
  return adapter?.timeoutMs ?? settings["timeout-ms"];
}

export async function callAdapter(adapter: Adapter, call: Call, timeoutMs: number): Promise<AdapterResult> {
  const ending = new AbortController();
  const timer = setTimeout(() => ending.abort(new TimedOut(timeoutMs)), timeoutMs);
  const signal = AbortSignal.any([call.signal, ending.signal]);
  setMaxListeners(0, signal);
  const executed: RecordedCall[] = [];
  const exec: AdapterRequest["exec"] = async (command, options) => {
    if (executed.length === call.maxTurns) ending.abort(new TurnLimitReached());
    signal.throwIfAborted();
    const record: RecordedCall = { tool: "Bash", input: { command, stdin: options?.input } };
    executed.push(record);
    try {
      const ended = await runSandboxed(call.runtimePolicy, command, { timeoutMs, ...options, signal });
      Object.assign(record, { output: ended.stdout + ended.stderr, failed: ended.exitCode !== 0 });
      return ended;
    } catch (error) {
      const output = error instanceof ProcessStopped ? error.output.stdout + error.output.stderr : "";
      Object.assign(record, { output, failed: true });
      throw error;
    }
  };
  const request: AdapterRequest = {
    ...call,
    signal,
    workspace: call.runtimePolicy.cwd,
    exec(command, options) {
      const running = exec(command, options);
      // An adapter need not wait for a command, such as a server, and ending it is then no error.
      running.catch(() => {});
      return running;
    },
  };
  const withCalls = (result: AdapterResult) =>
    withoutCredentials({ ...result, toolCalls: [...executed, ...(result.toolCalls ?? [])] });
  try {
    const result = readAdapterResult(await untilGivenUp(() => adapter.run(request), signal));
    // A result that comes after the signal is kept as evidence, since it may explain the timeout.
    return withCalls(signal.aborted ? { ...result, ...stoppedBy(signal.reason, result.diagnostics) } : result);
  } catch (error) {
    return withCalls({ finalMessage: null, ...stoppedBy(signal.aborted ? signal.reason : error) });
  } finally {
    clearTimeout(timer);
    // Ends any command that the adapter left running, so that nothing changes the workspace while it is graded.
    ending.abort();
  }
}

function stoppedBy(cause: unknown, errorOutput = "") {
  if (cause instanceof TurnLimitReached) return { complete: false, executionFailed: false, reachedTurnLimit: true };
  // fetch and the vendors' libraries keep the HTTP status and the system's error code outside the message.
  const { status, cause: inner } = Object(cause);
  const detail = [typeof status === "number" && `status ${status}`, inner?.code].filter(Boolean).join(", ");
  const lastWords = errorOutput.trim() && ` Its error output ends: ${errorOutput.trim().slice(-600)}`;
  const failureMessage = `${messageOf(cause)}${detail && ` (${detail})`}${lastWords}`;
  return {
    complete: false,
    executionFailed: true,
    failureMessage,
    ...(cause instanceof TimedOut && { retryable: false }),
  };
}

const TRANSIENT_ERRORS = [
  /(?<![\w.:/-])(?:408|429|50[0234]|529)(?![\w/-]|\.\d| ms)/,
  /overloaded|rate.?limit|too many requests|high demand|at capacity|temporarily unavailable|service unavailable/i,
  /ECONNRESET|ETIMEDOUT|EAI_AGAIN|UND_ERR_SOCKET|socket hang up|connection (?:error|reset|closed)|stream disconnected/i,
];

/** Whether a failure is the vendor's or the network's, and likely to be transient. */
export function isRetryable({ executionFailed, retryable, failureMessage = "" }: AdapterResult): boolean {
  return Boolean(executionFailed) && (retryable ?? TRANSIENT_ERRORS.some((sign) => sign.test(failureMessage)));
}

const LONGEST_WAIT_MS = 60_000;

/** Waits twice as long after each attempt, and unevenly, so that trials that failed together do not return together. */
export function backOff(attempt: number, firstDelayMs: number, signal: AbortSignal): Promise<void> {
  const delay = Math.min(firstDelayMs * 2 ** attempt, Math.max(firstDelayMs, LONGEST_WAIT_MS));
  return sleep(delay * (0.75 + Math.random() / 2), undefined, { signal });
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
