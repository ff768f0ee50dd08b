// `efg eval`: the evaluation runner's commands, and `init` among them.
import { relative, resolve } from "node:path";
import type { Command } from "commander";
import { quote } from "shell-quote";
import { EXIT } from "../runner/results/verdicts.ts";
import { choice, path, withDefault } from "../runner/settings/flag-table.ts";
import { TEMPLATE_NAMES, writeStarter } from "../runner/starter.ts";
import { defineDemo, defineRun } from "./eval/run.ts";
import { defineCompare, definePrune, defineReport, onFlags } from "./eval/stored-runs.ts";
import { print } from "./output.ts";

export function define(command: Command): void {
  // Exit code 1 means that a task failed, so a mistyped flag must not use it.
  command.exitOverride((error) => {
    throw Object.assign(error, { exitCode: error.exitCode === 0 ? 0 : EXIT.badInput });
  });
  defineDemo(command.command("demo"));
  defineInit(command.command("init"));
  defineRun(command.command("run"));
  defineReport(command.command("report"));
  defineCompare(command.command("compare"));
  definePrune(command.command("prune"));
}

const FLAGS = {
  template: withDefault("response", choice(TEMPLATE_NAMES, "the kind of case")),
  directory: path("folder", "a folder that does not exist yet (default: evaluation)"),
};

function defineInit(command: Command): void {
  command.description("Write a case and a stand-in candidate to start from").argument("[folder]", "as --directory");
  onFlags(command, FLAGS, "directory", async ({ template, directory = resolve("evaluation") }) => {
    const here = (name: string) => relative(".", resolve(directory, name));
    for (const name of await writeStarter(directory, template)) print(`Wrote ${here(name)}`);
    print(`Run it with: efg eval run ${quote([here("case.json"), "--adapter-module", here("adapter.mjs")])}`);
  });
}
