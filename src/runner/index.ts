// The runner as a library.
import { Command } from "commander";
import { messageOf, UserError } from "../formats/user-error.ts";
import type { RunResult } from "./results/formats.ts";
import { type RunOptions, run } from "./run.ts";
import { addFlags, givenTo } from "./settings/flag-table.ts";
import { RUN_FLAGS, readSettings, type Settings } from "./settings/settings.ts";

export type { Adapter, AdapterRequest } from "./adapters/adapter.ts";
export type { AdapterResult } from "./adapters/result.ts";
export type { Progress } from "./queue.ts";
export type { RunResult, TrialResult } from "./results/formats.ts";

export interface EvaluateOptions extends RunOptions {
  /** What would follow `efg eval run` on the command line. */
  argv: string[];
}

/** Runs an evaluation. It prints nothing and never throws: see the result's `exitCode` and `diagnostic`. */
export function evaluate({ argv, ...options }: EvaluateOptions): Promise<RunResult> {
  return run(() => parseArguments(argv[0] === "run" ? argv.slice(1) : argv), options);
}

function parseArguments(argv: string[]): Settings {
  const command = addFlags(new Command().argument("[cases...]"), RUN_FLAGS);
  try {
    command
      .helpOption(false)
      .exitOverride()
      .configureOutput({ writeErr() {} })
      .parse(argv, { from: "user" });
  } catch (error) {
    throw new UserError(messageOf(error));
  }
  return readSettings(givenTo(command, RUN_FLAGS, "case-file"));
}
