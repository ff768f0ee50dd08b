// `efg eval run` and `demo`: run cases in this process, and say how each trial went.

import { mkdtempSync, rmSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "commander";
import { messageOf } from "../../formats/user-error.ts";
import { compare } from "../../runner/compare/compare.ts";
import { readRun } from "../../runner/results/folders.ts";
import type { RunResult } from "../../runner/results/formats.ts";
import { EXIT } from "../../runner/results/verdicts.ts";
import { cancellation, neverStarted, ProcessFault, run } from "../../runner/run.ts";
import { addFlags, type Given, givenTo } from "../../runner/settings/flag-table.ts";
import { LOCATION_FLAGS, RUN_FLAGS, readSettings } from "../../runner/settings/settings.ts";
import { writeStarter } from "../../runner/starter.ts";
import { printAside, printJson, warn } from "../output.ts";
import { ProgressDisplay } from "./progress.ts";
import { printResult } from "./run-output.ts";
import { saveComparisonPage } from "./stored-runs.ts";

export function defineRun(command: Command): void {
  addFlags(command, RUN_FLAGS)
    .description("Run cases, each trial in a fresh workspace, and grade them")
    .argument("[cases...]", "case files, skills with evals, or folders of them")
    .option("--html <file>", "also write a page that compares the conditions")
    .exitOverride((error) => {
      if (error.exitCode === 0) throw error;
      const refusal = neverStarted({ exitCode: EXIT.badInput, diagnostic: { code: "input", message: error.message } });
      if (process.argv.includes("--json")) printJson(refusal);
      throw Object.assign(error, { exitCode: refusal.exitCode });
    })
    .action(async (_, { html }: { html?: string }) => {
      const result = await runAndPrint(givenTo(command, RUN_FLAGS, "case-file"));
      if (html !== undefined) await savePage(html, result);
      exitWith(result);
    });
}

/** The run's own exit code stands even if the page cannot be written, since `compare` can still write it. */
async function savePage(file: string, { evidencePath, cases }: RunResult): Promise<void> {
  if (evidencePath === null || cases.length === 0) return;
  try {
    await saveComparisonPage(file, compare([readRun(evidencePath)]));
  } catch (error) {
    warn(messageOf(error));
  }
}

async function runAndPrint(flags: Given): Promise<RunResult> {
  let isJson = "json" in flags;
  const settings = () => {
    const read = readSettings(flags);
    isJson = read.json;
    return read;
  };
  const display = new ProgressDisplay();
  const options = { signal: watchProcess(), onProgress: display.onProgress, onWarning: display.onWarning };
  const result = await withStdoutOnStderr(() => run(settings, options));
  display.close();
  if (result.diagnostic && (isJson || result.cases.length === 0)) warn(result.diagnostic.message);
  if (isJson) printJson(result);
  else if (result.runId !== null) printResult(result);
  return result;
}

const FLAGS = { trials: RUN_FLAGS.trials, json: RUN_FLAGS.json, ...LOCATION_FLAGS };

export function defineDemo(command: Command): void {
  addFlags(command.description("Run a small evaluation that needs no credentials"), FLAGS).action(async () => {
    const scratch = mkdtempSync(join(tmpdir(), "efg-demo-"));
    const folder = join(scratch, "demo");
    await writeStarter(folder, "response");
    printAside("A stand-in, not a model, answers one case. `efg eval init` writes the same case for you to change.");
    const files = { "case-file": [join(folder, "case.json")], "adapter-module": [join(folder, "adapter.mjs")] };
    const result = await runAndPrint({ ...givenTo(command, FLAGS), ...files });
    rmSync(scratch, { recursive: true });
    exitWith(result);
  });
}

/** Long enough for cancelled trials to be stored. */
const WIND_DOWN_MS = 15_000;

const { exit } = process;

/** Fires on Ctrl-C and its kin, and on an adapter's fault. The process must then end through `exitWith`. */
function watchProcess(): AbortSignal {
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
function exitWith({ exitCode }: { exitCode: number }): void {
  process.exitCode = exitCode;
  process.stdout.write("", () => process.stderr.write("", () => exit(exitCode)));
}

async function withStdoutOnStderr<Result>(work: () => Promise<Result>): Promise<Result> {
  const { write } = process.stdout;
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return work().finally(() => {
    process.stdout.write = write;
  });
}
