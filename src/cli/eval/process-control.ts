// Adapters run inside this process. These keep what they do to it from corrupting the output or the exit code.
import { messageOf } from "../../formats/user-error.ts";
import { EXIT } from "../../runner/exit-codes.ts";
import { cancellation, ProcessFault } from "../../runner/run.ts";
import { warn } from "./run-output.ts";

/** Long enough for cancelled trials to be stored. */
const WIND_DOWN_MS = 15_000;

/** Fires on Ctrl-C and its kin, and on an error that nothing caught. The process must then end through `exitWith`. */
export function watchProcess(): AbortSignal {
  const cancel = new AbortController();
  const { signal } = cancel;
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => cancel.abort(name));
  process.on("uncaughtException", (error) => cancel.abort(new ProcessFault(`Uncaught error: ${messageOf(error)}`)));
  signal.addEventListener("abort", () => setTimeout(() => exitWith(cancellation(signal)), WIND_DOWN_MS));
  process.on("exit", refuseEarlyExit);
  return signal;
}

/** Left alone, an adapter's `process.exit(0)` would look like a pass. */
function refuseEarlyExit(): void {
  warn("The process ended before the run did. An adapter must not call process.exit, or wait for ever as it loads.");
  process.exitCode = EXIT.internal;
}

/** Exits outright, since an adapter may have left a timer or socket that would keep the process alive. */
export function exitWith({ exitCode }: { exitCode: number }): void {
  process.off("exit", refuseEarlyExit);
  process.exitCode = exitCode;
  process.stdout.write("", () => process.stderr.write("", () => process.exit(exitCode)));
}

export async function withStdoutOnStderr<Result>(work: () => Promise<Result>): Promise<Result> {
  const { write } = process.stdout;
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return work().finally(() => {
    process.stdout.write = write;
  });
}
