// `efg eval compare`: what changed between the conditions of one run, or of several.
import type { Command } from "commander";
import { UserError } from "../../formats/user-error.ts";
import { type Compared, compare } from "../../runner/compare/compare.ts";
import type { Comparison } from "../../runner/compare/comparison-format.ts";
import { casesTable, comparisonAsMarkdown, measuresTable } from "../../runner/compare/tables.ts";
import { DIMENSIONS } from "../../runner/compare/variants.ts";
import type { Table } from "../../runner/reports/markdown.ts";
import { choices, path, toggle } from "../../runner/settings/flag-kinds.ts";
import { print, printJson, styled } from "../output.ts";
import { onFlags, refuseTogether } from "./action.ts";
import { chosenRuns, SOURCE_FLAGS } from "./report.ts";
import { printAside } from "./run-output.ts";

const FLAGS = {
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
  onFlags(command, FLAGS, "result-file", async (flags) => {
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
