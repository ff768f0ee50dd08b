// The runner as a library.
import { Command } from "commander";
import { messageOf, UserError } from "../formats/user-error.ts";
import type { RunResult } from "./results/run-format.ts";
import { type RunOptions, run } from "./run.ts";
import { RUN_FLAGS, type Settings } from "./settings/flags.ts";
import { addFlags, givenTo } from "./settings/read-flags.ts";
import { readSettings } from "./settings/read-settings.ts";

export type { Adapter, AdapterRequest, AdapterResult } from "./adapters/adapter.ts";
export type { RunResult } from "./results/run-format.ts";
export type { TrialResult } from "./results/trial-format.ts";
export type { Progress } from "./run.ts";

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
