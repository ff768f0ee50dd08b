// Adapters run inside this process. These keep what they do to it from corrupting the output or the exit code.
import { syncBuiltinESMExports } from "node:module";
import { messageOf } from "../../formats/user-error.ts";
import { cancellation, ProcessFault } from "../../runner/run.ts";

/** Long enough for cancelled trials to be stored. */
const WIND_DOWN_MS = 15_000;

const { exit } = process;

/** Fires on Ctrl-C and its kin, and on an adapter's fault. The process must then end through `exitWith`. */
export function watchProcess(): AbortSignal {
  const cancel = new AbortController();
  const { signal } = cancel;
  const stopFor = (fault: string) => cancel.abort(new ProcessFault(fault));
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => cancel.abort(name));
  process.on("uncaughtException", (error) => stopFor(`Uncaught error: ${messageOf(error)}`));
  process.on("beforeExit", () => stopFor("An adapter waits for something that can never happen."));
  // A real exit would look like a verdict, store no result, and leave the roles' homes behind.
  process.exit = () => {
    stopFor("An adapter called process.exit. It must return a result, or throw.");
    throw signal.reason;
  };
  syncBuiltinESMExports();
  signal.addEventListener("abort", () => setTimeout(() => exitWith(cancellation(signal)), WIND_DOWN_MS));
  return signal;
}

/** Exits outright, since an adapter may have left a timer or socket that would keep the process alive. */
export function exitWith({ exitCode }: { exitCode: number }): void {
  process.exitCode = exitCode;
  process.stdout.write("", () => process.stderr.write("", () => exit(exitCode)));
}

export async function withStdoutOnStderr<Result>(work: () => Promise<Result>): Promise<Result> {
  const { write } = process.stdout;
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return work().finally(() => {
    process.stdout.write = write;
  });
}
