// `efg eval report`, `show`, `compare` and `prune`: the commands that work on stored runs.

import type { Command } from "commander";
import { UserError } from "../../formats/user-error.ts";
import { type Compared, type Comparison, compare, gate } from "../../runner/compare/compare.ts";
import {
  casesTable,
  checksTable,
  comparisonAsMarkdown,
  measuresTable,
  summariesOf,
} from "../../runner/compare/tables.ts";
import { DIMENSIONS } from "../../runner/compare/variants.ts";
import type { Table } from "../../runner/reports/markdown.ts";
import { buildReport, reportAsMarkdown } from "../../runner/reports/report.ts";
import { reportAsJunit } from "../../runner/reports/report-junit.ts";
import { storyOf } from "../../runner/reports/story.ts";
import { describeCondition } from "../../runner/reports/wording.ts";
import { readRuns, resultsRootOf } from "../../runner/results/folders.ts";
import { prune } from "../../runner/results/prune.ts";
import { age, choices, count, path, paths, texts, toggle, type ValuesOf } from "../../runner/settings/flag-table.ts";
import { LOCATION_FLAGS, withCaseIds } from "../../runner/settings/settings.ts";
import { print, printAside, printJson, styled } from "../output.ts";
import { onFlags, refuseTogether } from "./flags.ts";
import { printTrial, wentBadly } from "./run-output.ts";

const SOURCE_FLAGS = {
  "result-file": paths("path", "a run's id, folder or result.json"),
  latest: toggle("the latest run, which is also the default"),
  ...LOCATION_FLAGS,
};

const REPORT_FLAGS = {
  ...SOURCE_FLAGS,
  json: toggle("print JSON"),
  junit: toggle("print JUnit XML"),
  "exit-code": toggle("exit as one run of all these cases would have"),
};

export function defineReport(command: Command): void {
  command.description("Report on stored runs, joining shards").argument("[runs...]", "runs' ids, folders or results");
  onFlags(command, REPORT_FLAGS, "result-file", (flags) => {
    refuseTogether({ json: flags.json, junit: flags.junit });
    const report = buildReport(chosenRuns(flags));
    if (flags.json) printJson(report);
    else print(flags.junit ? reportAsJunit(report) : reportAsMarkdown(report));
    if (flags["exit-code"]) process.exitCode = report.exitCode;
  });
}

function chosenRuns(flags: ValuesOf<typeof SOURCE_FLAGS>) {
  if (flags.latest && flags["result-file"].length > 0) throw new UserError("Name runs or give --latest, not both.");
  return readRuns(flags["result-file"], resultsRootOf(flags));
}

const SHOW_FLAGS = {
  ...SOURCE_FLAGS,
  "case-id": texts("id", "only this case"),
  all: toggle("also the trials that passed"),
};

export function defineShow(command: Command): void {
  command
    .description("Tell each failed trial: prompt, calls, changes, answer, checks")
    .argument("[runs...]", "runs' ids, folders or results");
  onFlags(command, SHOW_FLAGS, "result-file", ({ "case-id": wanted, all, ...source }) => {
    const cases = chosenRuns(source).flatMap((run) => run.cases);
    const told = withCaseIds(cases, wanted, ({ caseId }) => caseId).flatMap((one) =>
      one.trials.filter((trial) => all || wentBadly(trial)).map((trial) => ({ one, trial })),
    );
    for (const { one, trial } of told) {
      print(styled("bold", one.caseId), ` (${describeCondition(one.condition)})`);
      printTrial(trial, storyOf(trial, one));
    }
    if (told.length === 0) print("No trial failed. --all shows the others.");
  });
}

const COMPARE_FLAGS = {
  by: {
    ...choices(DIMENSIONS, `what may differ: ${DIMENSIONS.join(", ")} (default: guard, skill)`),
    placeholder: "parts",
  },
  ...SOURCE_FLAGS,
  json: toggle("print JSON"),
  markdown: toggle("print Markdown"),
  html: path("file", "also write a page with charts and every trial"),
  gate: toggle("exit 1 if a variant is shown to be worse than its baseline"),
};

export function defineCompare(command: Command): void {
  command.description("Compare conditions, with statistics").argument("[runs...]", "runs' ids, folders or results");
  onFlags(command, COMPARE_FLAGS, "result-file", async (flags) => {
    refuseTogether({ json: flags.json, markdown: flags.markdown });
    const compared = compare(chosenRuns(flags), flags.by);
    if (compared.variants.length < 2) {
      const advice = "Run with --guard off,balanced or --skill with,without, or name a second run.";
      throw new UserError(`There is nothing to compare: every trial ran under the same condition. ${advice}`);
    }
    if (flags.html !== undefined) await saveComparisonPage(flags.html, compared);
    if (flags.json) printJson(compared.comparison);
    else if (flags.markdown) print(comparisonAsMarkdown(compared.comparison));
    else printComparison(compared.comparison);
    if (!flags.gate) return;
    const { exitCode, message } = gate(compared);
    printAside(message);
    process.exitCode = exitCode;
  });
}

export async function saveComparisonPage(file: string, compared: Compared): Promise<void> {
  const { writePage } = await import("../../audit/report/write-page.ts");
  const { comparisonPage } = await import("../../runner/compare/page.ts");
  await writePage(file, comparisonPage(compared));
  printAside(`Wrote ${file}`);
}

function printComparison(comparison: Comparison): void {
  for (const summary of summariesOf(comparison)) print(styled("bold", summary));
  for (const note of comparison.notes) print(styled("yellow", note));
  printTable(measuresTable(comparison));
  printTable(casesTable(comparison));
  if (comparison.checks.length > comparison.cases.length) printTable(checksTable(comparison));
}

function printTable({ columns, rows }: Table): void {
  const widths = columns.map((name, index) => Math.max(name.length, ...rows.map((row) => row[index]?.length ?? 0)));
  const line = (cells: string[]) => cells.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join("   ");
  print();
  print(styled("bold", line(columns).trimEnd()));
  for (const row of rows) print(line(row).trimEnd());
}

const DEFAULT_KEEP = 10;

const PRUNE_FLAGS = {
  keep: count(`keep this many of the newest runs (default: ${DEFAULT_KEEP})`, 1_000_000),
  latest: toggle("keep only the newest run"),
  "older-than": age("delete the runs older than this, such as 30d"),
  "native-transcripts": toggle("delete only transcripts, by default of every run, and leave a receipt"),
  dry: toggle("delete nothing; list what would go"),
  json: toggle("print JSON"),
  ...LOCATION_FLAGS,
};

export function definePrune(command: Command): void {
  onFlags(command.description("Delete old runs, sparing those still going"), PRUNE_FLAGS, undefined, async (flags) => {
    const { keep, latest, "older-than": ms, "native-transcripts": onlyTranscripts, dry: isDry } = flags;
    refuseTogether({ keep, latest, "older-than": ms });
    const count = latest ? 1 : (keep ?? (onlyTranscripts ? 0 : DEFAULT_KEEP));
    const pruned = await prune(resultsRootOf(flags), {
      policy: ms === undefined ? { kind: "keep", count } : { kind: "older_than", ms },
      onlyTranscripts,
      isDry,
    });
    if (flags.json) return printJson({ format: "efg.prune.v1", dry: isDry, onlyTranscripts, ...pruned });
    const verb = `${isDry ? "Would delete" : "Deleted"}${onlyTranscripts ? " the transcripts of" : ""}`;
    for (const runId of pruned.removed) print(`${verb} ${runId}`);
    print(`Runs: ${pruned.removed.length} pruned, ${pruned.kept.length} kept, ${pruned.active.length} still going.`);
  });
}
