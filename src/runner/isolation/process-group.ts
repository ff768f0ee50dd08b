// Runs a program in a process group of its own, so that nothing it starts outlives it.

import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { constants } from "node:os";
import type { Readable } from "node:stream";
import { excerpt } from "../../formats/printable.ts";
import { messageOf } from "../../formats/user-error.ts";
import type { ProcessResult } from "../../hosts/headless/headless-host.ts";
import { formatSize, MIB } from "../../workspace/user-files.ts";

export interface ProcessOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  input?: string;
  signal?: AbortSignal;
  maxStdoutBytes?: number;
  maxStderrBytes?: number;
  /** Output past a limit pushes out the oldest, and does not stop the program. */
  keepsEnd?: boolean;
}

/** A program was stopped, or never started. `output` is what it had printed. */
export class ProcessStopped extends Error {
  readonly output: ProcessResult;
  constructor(cause: unknown, output: ProcessResult) {
    super(messageOf(cause), { cause });
    this.output = output;
  }
}

export class TimedOut extends Error {
  constructor(timeoutMs: number) {
    super(`timed out after ${timeoutMs} ms.`);
  }
}

/** Rejects if the program cannot start, passes a limit or is cancelled. Any exit code is a result. */
export function runProcess([program = "", ...args]: string[], options: ProcessOptions): Promise<ProcessResult> {
  const { cwd, env, timeoutMs, signal, maxStdoutBytes = MIB, maxStderrBytes = MIB } = options;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    // First, so that the program is not left unwatched while the watchdog starts.
    toWatchdog ??= startWatchdog();
    const child = spawn(program, args, { cwd, env, detached: true });
    tellWatchdog(child.pid, true);
    let failure: unknown;
    const stop = (reason: unknown) => {
      failure ??= reason;
      killGroup(child.pid);
      // A process that left the group could hold the pipes open for ever.
      child.stdout.destroy();
      child.stderr.destroy();
    };
    const cancel = () => stop(signal?.reason);
    const timer = setTimeout(() => stop(new TimedOut(timeoutMs)), timeoutMs);
    const overflow = options.keepsEnd ? undefined : stop;
    const stdout = collect(child.stdout, maxStdoutBytes, overflow);
    const stderr = collect(child.stderr, maxStderrBytes, overflow);
    signal?.addEventListener("abort", cancel);
    child.on("error", (error) => stop(new Error(`could not start ${program}: ${error.message}`)));
    child.on("exit", () => killGroup(child.pid));
    child.on("close", (code, fatalSignal) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
      tellWatchdog(child.pid, false);
      const exitCode = code ?? 128 + constants.signals[fatalSignal ?? "SIGKILL"];
      const output = { exitCode, stdout: stdout(), stderr: stderr() };
      if (failure === undefined) resolve(output);
      else reject(new ProcessStopped(failure, output));
    });
    // A program need not read its input.
    child.stdin.on("error", () => {}).end(options.input);
  });
}

/** Keeps both ends of long error output, since Node names the cause first and Python last. */
export function describeExit({ exitCode, stdout, stderr }: ProcessResult): string {
  const said = stderr.trim() || stdout.trim();
  const parts = said.length > 800 ? [said.slice(0, 400), said.slice(-400)] : [said];
  return `exited with ${exitCode}. ${parts.map((part) => excerpt(part, Infinity)).join(" … ")}`.trim();
}

function collect(stream: Readable, maxBytes: number, stop?: (reason: Error) => void): () => string {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream.on("data", (chunk: Buffer) => {
    bytes += chunk.length;
    chunks.push(chunk);
    if (bytes > maxBytes) stop?.(new Error(`wrote more than the limit of ${formatSize(maxBytes)}.`));
    while (bytes > maxBytes) bytes -= chunks.shift()?.length ?? bytes;
  });
  return () => Buffer.concat(chunks).toString();
}

function killGroup(pid: number | undefined): void {
  try {
    if (pid !== undefined) process.kill(-pid, "SIGKILL");
  } catch {
    // The group has already ended.
  }
}

/** Each line of its input lists the groups that are running. Its input ends when this process does, however that is. */
const WATCHDOG = 'while read -r line; do groups=$line; done; for id in $groups; do kill -KILL "-$id"; done';

const running = new Set<number>();
let toWatchdog: Socket | undefined;

/** After `kill -9` no code of ours runs, and a host that was left would go on calling a paid model. */
function startWatchdog(): Socket {
  const child = spawn("/bin/sh", ["-c", WATCHDOG], { env: {}, detached: true, stdio: ["pipe", "ignore", "ignore"] });
  child.on("error", () => {}).unref();
  return (child.stdin as Socket).on("error", () => {}).unref();
}

function tellWatchdog(pid: number | undefined, isRunning: boolean): void {
  if (pid === undefined) return;
  if (isRunning) running.add(pid);
  else running.delete(pid);
  toWatchdog?.write(`${[...running].join(" ")}\n`);
}
