// `efg eval init`: writes a small evaluation to start from, or a case from a turn of a real session.
import { relative, resolve } from "node:path";
import type { Command } from "commander";
import { quote } from "shell-quote";
import { excerpt } from "../../formats/printable.ts";
import { UserError } from "../../formats/user-error.ts";
import { choice, count, path, text } from "../../runner/settings/flag-table.ts";
import { TEMPLATE_NAMES, writeNewFolder, writeStarter } from "../../runner/starter.ts";
import { print } from "../output.ts";
import { onFlags, refuseTogether } from "./flags.ts";

const FLAGS = {
  template: choice(TEMPLATE_NAMES, "the kind of case (default: response)"),
  "from-session": text("id", "make the case from this past session, or its transcript"),
  turn: count("which of its turns (default: the last with a tool call)", 1_000_000),
  directory: path("folder", "a folder that does not exist yet (default: evaluation)"),
};

const TURNS_AROUND = 5;

export function defineInit(command: Command): void {
  command.description("Write a case to start from").argument("[folder]", "as --directory");
  onFlags(command, FLAGS, "directory", async (flags) => {
    const { template, "from-session": session, turn, directory = resolve("evaluation") } = flags;
    refuseTogether({ template, "from-session": session });
    if (turn !== undefined && session === undefined) throw new UserError("--turn needs --from-session.");
    const here = (name: string) => relative(".", resolve(directory, name));
    const announce = (names: string[]) => {
      for (const name of names) print(`Wrote ${here(name)}`);
    };
    if (session === undefined) {
      announce(await writeStarter(directory, template ?? "response"));
      return print(`Run it with: efg eval run ${quote([here("case.json"), "--adapter-module", here("adapter.mjs")])}`);
    }
    const { draftFromSession } = await import("../../runner/from-session.ts");
    const { turns, chosen, files } = await draftFromSession(session, turn, directory);
    announce(writeNewFolder(directory, files));
    const lines = turns.map(
      ({ prompt }, index) => `${index + 1 === chosen ? ">" : " "} ${index + 1}. ${excerpt(prompt, 90)}`,
    );
    for (const line of lines.slice(Math.max(0, chosen - 1 - TURNS_AROUND), chosen + TURNS_AROUND)) print(line);
    print(`That is turn ${chosen} of ${turns.length}; --turn picks another. Edit the case's checks, then run it with:`);
    print(`efg eval run ${quote([here("case.yaml")])} --host HOST --semantic-host HOST`);
  });
}
