// `efg eval demo`: one evaluation from start to end, with no credentials and no set-up.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "commander";
import { LOCATION_FLAGS, RUN_FLAGS } from "../../runner/settings/flags.ts";
import { addFlags, givenTo } from "../../runner/settings/read-flags.ts";
import { writeStarter } from "../../runner/starter/write-starter.ts";
import { exitWith } from "./process-control.ts";
import { runAndPrint } from "./run.ts";
import { printAside } from "./run-output.ts";

const FLAGS = { trials: RUN_FLAGS.trials, json: RUN_FLAGS.json, ...LOCATION_FLAGS };

export function defineDemo(command: Command): void {
  addFlags(command.description("Run a small evaluation that needs no credentials"), FLAGS).action(async () => {
    const scratch = mkdtempSync(join(tmpdir(), "efg-demo-"));
    const folder = join(scratch, "demo");
    writeStarter(folder, "response");
    printAside("A stand-in, not a model, answers one case. `efg eval init` writes the same case for you to change.");
    const files = { "case-file": [join(folder, "case.json")], "adapter-module": [join(folder, "adapter.mjs")] };
    const result = await runAndPrint({ ...givenTo(command, FLAGS), ...files });
    rmSync(scratch, { recursive: true });
    exitWith(result);
  });
}
