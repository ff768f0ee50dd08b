// `efg eval run`: runs cases and says how each trial went.
import type { Command } from "commander";
import { messageOf } from "../../formats/user-error.ts";
import { compare } from "../../runner/compare/compare.ts";
import { EXIT } from "../../runner/exit-codes.ts";
import { readRun } from "../../runner/results/read-run.ts";
import type { RunResult } from "../../runner/results/run-format.ts";
import { neverStarted, run } from "../../runner/run.ts";
import { RUN_FLAGS } from "../../runner/settings/flags.ts";
import { addFlags, type Given, givenTo } from "../../runner/settings/read-flags.ts";
import { readSettings } from "../../runner/settings/read-settings.ts";
import { printJson } from "../output.ts";
import { saveComparisonPage } from "./compare.ts";
import { exitWith, watchProcess, withStdoutOnStderr } from "./process-control.ts";
import { printProgress, printResult, warn } from "./run-output.ts";

export function defineRun(command: Command): void {
  addFlags(command, RUN_FLAGS)
    .description("Run cases, each trial in a fresh workspace, and grade them")
    .argument("[cases...]", "case files (JSON or YAML), or folders of them")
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

export async function runAndPrint(flags: Given): Promise<RunResult> {
  let isJson = "json" in flags;
  const settings = () => {
    const read = readSettings(flags);
    isJson = read.json;
    return read;
  };
  const options = { signal: watchProcess(), onProgress: printProgress, onWarning: warn };
  const result = await withStdoutOnStderr(() => run(settings, options));
  if (result.diagnostic && (isJson || result.cases.length === 0)) warn(result.diagnostic.message);
  if (isJson) printJson(result);
  else if (result.runId !== null) printResult(result);
  return result;
}
