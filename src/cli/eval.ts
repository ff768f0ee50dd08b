// `efg eval`: the evaluation runner's commands.

import type { Command } from "commander";
import { EXIT } from "../runner/results/verdicts.ts";
import { defineInit } from "./eval/init.ts";
import { defineDemo, defineRun } from "./eval/run.ts";
import { defineCompare, definePrune, defineReport, defineShow } from "./eval/stored-runs.ts";

export function define(command: Command): void {
  // Exit code 1 means that a task failed, so a mistyped flag must not use it.
  command.exitOverride((error) => {
    throw Object.assign(error, { exitCode: error.exitCode === 0 ? 0 : EXIT.badInput });
  });
  defineDemo(command.command("demo"));
  defineInit(command.command("init"));
  defineRun(command.command("run"));
  defineReport(command.command("report"));
  defineShow(command.command("show"));
  defineCompare(command.command("compare"));
  definePrune(command.command("prune"));
}
