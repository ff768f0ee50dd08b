// `efg eval init`: writes a small evaluation to start from.
import { relative, resolve } from "node:path";
import type { Command } from "commander";
import { quote } from "shell-quote";
import { choice, path, withDefault } from "../../runner/settings/flag-kinds.ts";
import { TEMPLATE_NAMES } from "../../runner/starter/templates.ts";
import { writeStarter } from "../../runner/starter/write-starter.ts";
import { print } from "../output.ts";
import { onFlags } from "./action.ts";

const FLAGS = {
  template: withDefault("response", choice(TEMPLATE_NAMES, "the kind of case")),
  directory: path("folder", "a folder that does not exist yet (default: evaluation)"),
};

export function defineInit(command: Command): void {
  command.description("Write a case and a stand-in candidate to start from").argument("[folder]", "as --directory");
  onFlags(command, FLAGS, "directory", ({ template, directory = resolve("evaluation") }) => {
    const here = (name: string) => relative(".", resolve(directory, name));
    for (const name of writeStarter(directory, template)) print(`Wrote ${here(name)}`);
    print(`Run it with: efg eval run ${quote([here("case.json"), "--adapter-module", here("adapter.mjs")])}`);
  });
}
