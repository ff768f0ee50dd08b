// `efg eval run`: runs cases and says how each trial went.
import type { Command } from "commander";
import { EXIT } from "../../runner/exit-codes.ts";
import type { RunResult } from "../../runner/results/run-format.ts";
import { neverStarted, run } from "../../runner/run.ts";
import { RUN_FLAGS } from "../../runner/settings/flags.ts";
import { addFlags, type Given, givenTo } from "../../runner/settings/read-flags.ts";
import { readSettings } from "../../runner/settings/read-settings.ts";
import { printJson } from "../output.ts";
import { printProgress, printResult, warn } from "./run-output.ts";

export function defineRun(command: Command): void {
  addFlags(command, RUN_FLAGS)
    .description("Run cases, each trial in a fresh workspace, and grade them")
    .argument("[cases...]", "case files (JSON or YAML), or folders of them")
    .exitOverride((error) => {
      if (error.exitCode === 0) throw error;
      const refusal = neverStarted({ exitCode: EXIT.badInput, diagnostic: { code: "input", message: error.message } });
      if (process.argv.includes("--json")) printJson(refusal);
      throw Object.assign(error, { exitCode: refusal.exitCode });
    })
    .action(async () => exitWith(await runAndPrint(givenTo(command, RUN_FLAGS, "case-file"))));
}

export async function runAndPrint(flags: Given): Promise<RunResult> {
  const cancel = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => cancel.abort(name));
  let isJson = "json" in flags;
  const settings = () => {
    const read = readSettings(flags);
    isJson = read.json;
    return read;
  };
  const options = { signal: cancel.signal, onProgress: printProgress, onWarning: warn };
  const result = await withStdoutOnStderr(() => run(settings, options));
  if (result.diagnostic && (isJson || result.cases.length === 0)) warn(result.diagnostic.message);
  if (isJson) printJson(result);
  else if (result.runId !== null) printResult(result);
  return result;
}

/** Exits outright, since an adapter may have left a timer or socket that would keep the process alive. */
export function exitWith({ exitCode }: { exitCode: number }): void {
  process.stdout.write("", () => process.stderr.write("", () => process.exit(exitCode)));
}

/** Adapters run in this process, and what they print must not end up inside the result. */
async function withStdoutOnStderr<Result>(work: () => Promise<Result>): Promise<Result> {
  const { write } = process.stdout;
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return work().finally(() => {
    process.stdout.write = write;
  });
}
