// `efg doctor`: whether the guard can act here.
import type { Command } from "commander";
import { diagnose } from "../hook/diagnosis.ts";
import { print, printJson, styled } from "./output.ts";
import { resolveOptions, type SharedOptions, withSharedOptions } from "./shared-options.ts";

const COLOURS = { pass: "green", warn: "yellow", fail: "red" } as const;

export function define(command: Command): void {
  withSharedOptions(command)
    .option("--json", "print one JSON document")
    .action(async (options: SharedOptions & { json?: boolean }) => {
      const { workspace, settings } = resolveOptions(options);
      const diagnosis = await diagnose(workspace, settings);
      process.exitCode = diagnosis.ok ? 0 : 1;
      if (options.json) return printJson(diagnosis);
      for (const { name, status, detail } of diagnosis.checks) {
        print(styled(COLOURS[status], status), `  ${name.padEnd(8)}  ${detail}`);
      }
    });
}
