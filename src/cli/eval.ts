// `efg eval`: the evaluation runner's commands.
import type { Command } from "commander";
import { EXIT } from "../runner/exit-codes.ts";
import { definePrune } from "./eval/prune.ts";
import { defineReport } from "./eval/report.ts";
import { defineRun } from "./eval/run.ts";

export function define(command: Command): void {
  // Exit code 1 means that a task failed, so a mistyped flag must not use it.
  command.exitOverride((error) => {
    throw Object.assign(error, { exitCode: error.exitCode === 0 ? 0 : EXIT.badInput });
  });
  defineRun(command.command("run"));
  defineReport(command.command("report"));
  definePrune(command.command("prune"));
}
