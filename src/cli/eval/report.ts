// `efg eval report`: stored runs as Markdown, JSON or JUnit XML.
import type { Command } from "commander";
import { UserError } from "../../formats/user-error.ts";
import { buildReport } from "../../runner/reports/report.ts";
import { reportAsJunit } from "../../runner/reports/report-junit.ts";
import { reportAsMarkdown } from "../../runner/reports/report-markdown.ts";
import { readRuns } from "../../runner/results/read-run.ts";
import { resultsRootOf } from "../../runner/results/results-root.ts";
import type { ValuesOf } from "../../runner/settings/flag-kinds.ts";
import { paths, toggle } from "../../runner/settings/flag-kinds.ts";
import { LOCATION_FLAGS } from "../../runner/settings/flags.ts";
import { print, printJson } from "../output.ts";
import { onFlags, refuseTogether } from "./action.ts";

export const SOURCE_FLAGS = {
  "result-file": paths("path", "a run's result.json or its folder"),
  latest: toggle("the latest run, which is also the default"),
  ...LOCATION_FLAGS,
};

const FLAGS = {
  ...SOURCE_FLAGS,
  json: toggle("print JSON"),
  junit: toggle("print JUnit XML"),
  "exit-code": toggle("exit as one run of all these cases would have"),
};

export function defineReport(command: Command): void {
  command.description("Report on stored runs, joining shards").argument("[runs...]", "results, or runs' folders");
  onFlags(command, FLAGS, "result-file", (flags) => {
    refuseTogether({ json: flags.json, junit: flags.junit });
    const report = buildReport(chosenRuns(flags));
    if (flags.json) printJson(report);
    else print(flags.junit ? reportAsJunit(report) : reportAsMarkdown(report));
    if (flags["exit-code"]) process.exitCode = report.exitCode;
  });
}

export function chosenRuns(flags: ValuesOf<typeof SOURCE_FLAGS>) {
  if (flags.latest && flags["result-file"].length > 0) throw new UserError("Name runs or give --latest, not both.");
  return readRuns(flags["result-file"], resultsRootOf(flags));
}
