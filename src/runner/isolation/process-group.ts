// Runs a program in a process group of its own, so that nothing it starts outlives it.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import type { Readable } from "node:stream";
import { excerpt } from "../../formats/printable.ts";
import { formatSize, MIB } from "../../workspace/user-files.ts";

export interface ProcessOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  input?: string;
  signal?: AbortSignal;
  maxStdoutBytes?: number;
  maxStderrBytes?: number;
}

export interface ProcessResult {
  /** As a shell reports it: 128 plus the number of a fatal signal. */
  exitCode: number;
  stdout: string;
  stderr: string;
}

/** Rejects if the program cannot start, passes a limit or is cancelled. Any exit code is a result. */
export function runProcess([program = "", ...args]: string[], options: ProcessOptions): Promise<ProcessResult> {
  const { cwd, env, timeoutMs, signal, maxStdoutBytes = MIB, maxStderrBytes = MIB } = options;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const child = spawn(program, args, { cwd, env, detached: true });
    let failure: unknown;
    const stop = (reason: unknown) => {
      failure ??= reason;
      killGroup(child.pid);
      // A process that left the group could hold the pipes open for ever.
      child.stdout.destroy();
      child.stderr.destroy();
    };
    const cancel = () => stop(signal?.reason);
    const timer = setTimeout(() => stop(new Error(`timed out after ${timeoutMs} ms.`)), timeoutMs);
    const stdout = collect(child.stdout, maxStdoutBytes, stop);
    const stderr = collect(child.stderr, maxStderrBytes, stop);
    signal?.addEventListener("abort", cancel);
    child.on("error", (error) => stop(new Error(`could not start ${program}: ${error.message}`)));
    child.on("exit", () => killGroup(child.pid));
    child.on("close", (code, fatalSignal) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
      if (failure !== undefined) return reject(failure);
      const exitCode = code ?? 128 + constants.signals[fatalSignal ?? "SIGKILL"];
      resolve({ exitCode, stdout: stdout(), stderr: stderr() });
    });
    // A program need not read its input.
    child.stdin.on("error", () => {}).end(options.input);
  });
}

/** Both ends of a long complaint, since Node names the cause first and Python last. */
export function describeExit({ exitCode, stdout, stderr }: ProcessResult): string {
  const said = stderr.trim() || stdout.trim();
  const parts = said.length > 800 ? [said.slice(0, 400), said.slice(-400)] : [said];
  return `exited with ${exitCode}. ${parts.map((part) => excerpt(part, Infinity)).join(" … ")}`.trim();
}

function collect(stream: Readable, maxBytes: number, stop: (reason: Error) => void): () => string {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream.on("data", (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > maxBytes) stop(new Error(`wrote more than the limit of ${formatSize(maxBytes)}.`));
    else chunks.push(chunk);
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
