// `efg eval report`, `compare` and `prune`: the commands that work on stored runs.
import type { Command } from "commander";
import { messageOf, UserError } from "../../formats/user-error.ts";
import { type Compared, type Comparison, compare } from "../../runner/compare/compare.ts";
import { casesTable, comparisonAsMarkdown, measuresTable } from "../../runner/compare/tables.ts";
import { DIMENSIONS } from "../../runner/compare/variants.ts";
import type { Table } from "../../runner/reports/markdown.ts";
import { buildReport, reportAsMarkdown } from "../../runner/reports/report.ts";
import { reportAsJunit } from "../../runner/reports/report-junit.ts";
import { readRuns, resultsRootOf } from "../../runner/results/folders.ts";
import { prune } from "../../runner/results/prune.ts";
import { EXIT } from "../../runner/results/verdicts.ts";
import {
  addFlags,
  age,
  choices,
  count,
  type FlagTable,
  givenTo,
  path,
  paths,
  readFlags,
  toggle,
  type ValuesOf,
} from "../../runner/settings/flag-table.ts";
import { LOCATION_FLAGS } from "../../runner/settings/settings.ts";
import { print, printJson, styled } from "../output.ts";
import { printAside } from "./run-output.ts";

const SOURCE_FLAGS = {
  "result-file": paths("path", "a run's result.json or its folder"),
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
  command.description("Report on stored runs, joining shards").argument("[runs...]", "results, or runs' folders");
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

const COMPARE_FLAGS = {
  by: {
    ...choices(DIMENSIONS, `what may differ: ${DIMENSIONS.join(", ")} (default: guard, skill)`),
    placeholder: "parts",
  },
  ...SOURCE_FLAGS,
  json: toggle("print JSON"),
  markdown: toggle("print Markdown"),
  html: path("file", "also write a page with charts and every trial"),
};

export function defineCompare(command: Command): void {
  command.description("Compare conditions, with statistics").argument("[runs...]", "results, or runs' folders");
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
  });
}

export async function saveComparisonPage(file: string, compared: Compared): Promise<void> {
  const { writePage } = await import("../../audit/report/write-page.ts");
  const { comparisonPage } = await import("../../runner/compare/page.ts");
  await writePage(file, comparisonPage(compared));
  printAside(`Wrote ${file}`);
}

function printComparison(comparison: Comparison): void {
  for (const { summary } of comparison.differences) print(styled("bold", summary));
  for (const note of comparison.notes) print(styled("yellow", note));
  printTable(measuresTable(comparison));
  printTable(casesTable(comparison));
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
  keep: count(`keep this many of the newest runs (default: ${DEFAULT_KEEP})`, 1_000_000, 0),
  latest: toggle("keep only the newest run"),
  "older-than": age("delete the runs older than this, such as 30d"),
  "native-transcripts": toggle("delete only those runs' transcripts, and leave a receipt"),
  dry: toggle("delete nothing; list what would go"),
  json: toggle("print JSON"),
  ...LOCATION_FLAGS,
};

export function definePrune(command: Command): void {
  onFlags(command.description("Delete old runs, sparing those still going"), PRUNE_FLAGS, undefined, async (flags) => {
    const { keep, latest, "older-than": ms, "native-transcripts": onlyTranscripts, dry: isDry } = flags;
    refuseTogether({ keep, latest, "older-than": ms });
    const pruned = await prune(resultsRootOf(flags), {
      policy:
        ms === undefined ? { kind: "keep", count: latest ? 1 : (keep ?? DEFAULT_KEEP) } : { kind: "older_than", ms },
      onlyTranscripts,
      isDry,
    });
    if (flags.json) return printJson({ format: "efg.prune.v1", dry: isDry, onlyTranscripts, ...pruned });
    const verb = `${isDry ? "Would delete" : "Deleted"}${onlyTranscripts ? " the transcripts of" : ""}`;
    for (const runId of pruned.removed) print(`${verb} ${runId}`);
    print(`Runs: ${pruned.removed.length} pruned, ${pruned.kept.length} kept, ${pruned.active.length} still going.`);
  });
}

/** The command's plain arguments count as values of the flag `argumentsAs`. */
export function onFlags<Table extends FlagTable>(
  command: Command,
  table: Table,
  argumentsAs: (keyof Table & string) | undefined,
  act: (flags: ValuesOf<Table>) => void | Promise<void>,
): void {
  addFlags(command, table).action(async () => {
    try {
      await act(readFlags(table, givenTo(command, table, argumentsAs)));
    } catch (error) {
      throw new UserError(messageOf(error), error instanceof UserError ? EXIT.badInput : EXIT.internal);
    }
  });
}

function refuseTogether(flags: Record<string, unknown>): void {
  const given = Object.keys(flags).filter((name) => flags[name] !== undefined && flags[name] !== false);
  if (given.length > 1) throw new UserError(`Give only one of ${given.map((name) => `--${name}`).join(" and ")}.`);
}
