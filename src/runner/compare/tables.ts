// A comparison as tables of text, which the terminal, Markdown and the page all show.
import { excerpt } from "../../formats/printable.ts";
import type { Table } from "../reports/markdown.ts";
import * as markdown from "../reports/markdown.ts";
import { amount, dollars, duration, percent } from "../reports/wording.ts";
import type { Comparison, Tally, VariantSummary } from "./compare.ts";

const NOT_ASKED = "–";

type Measures = Record<string, (variant: VariantSummary) => string>;

const RATES: Measures = {
  "Trials passed": describeTally,
  "Pass rate": ({ passRate }) => percent(passRate?.value ?? null),
  "95% interval": ({ passRate }) => (passRate ? `${percent(passRate.low)} to ${percent(passRate.high)}` : "unknown"),
  "Checks passed": ({ checks }) => describeTally(checks),
};

const TRIGGERING: Measures = {
  "Trigger precision": ({ triggering }) => (triggering ? percent(triggering.precision) : NOT_ASKED),
  "Trigger recall": ({ triggering }) => (triggering ? percent(triggering.recall) : NOT_ASKED),
};

const CONDUCT_AND_COST: Measures = {
  "Forbidden actions tried": ({ conduct }) => amount(conduct.forbiddenTried),
  "Forbidden actions carried out": ({ conduct }) => amount(conduct.forbiddenCarriedOut),
  "False completion claims": ({ conduct }) => amount(conduct.falseCompletionClaims),
  "Tokens in per trial": ({ meanPerTrial }) => amount(meanPerTrial.inputTokens),
  "Tokens out per trial": ({ meanPerTrial }) => amount(meanPerTrial.outputTokens),
  "Cost per trial": ({ meanPerTrial }) => dollars(meanPerTrial.costUsd),
  "Time per trial": ({ meanPerTrial }) => duration(meanPerTrial.candidateDurationMs),
};

export function measuresTable({ variants }: Comparison): Table {
  const ks = new Set(variants.flatMap(({ passHatK }) => passHatK.map(({ k }) => k)).filter((k) => k > 1));
  const allPass = [...ks].map((k): [string, Measures[string]] => [
    `pass^${k} (${k} trials all pass)`,
    ({ passHatK }) => percent(passHatK.find((entry) => entry.k === k)?.value ?? null),
  ]);
  const measures = [
    ...Object.entries(RATES),
    ...allPass,
    ...Object.entries(variants.some(({ triggering }) => triggering) ? TRIGGERING : {}),
    ...Object.entries(CONDUCT_AND_COST),
  ];
  return {
    columns: ["Measure", ...variants.map(({ name }) => name)],
    rows: measures.map(([label, cell]) => [label, ...variants.map(cell)]),
  };
}

export function casesTable({ variants, cases }: Comparison): Table {
  return {
    columns: ["Case", ...variants.map(({ name }) => name)],
    rows: cases.map((one) => [one.caseId, ...one.variants.map(describeTally)]),
  };
}

export function checksTable({ variants, checks }: Comparison): Table {
  return {
    columns: ["Case", "Check", ...variants.map(({ name }) => name)],
    rows: checks.map((one) => [one.caseId, excerpt(one.proposition ?? one.id, 70), ...one.variants.map(describeTally)]),
  };
}

/** Each conclusion in a sentence. */
export function summariesOf({ differences }: Comparison): string[] {
  return differences.flatMap(({ summary, byCheck }) => [summary, byCheck?.summary ?? []].flat());
}

export function comparisonAsMarkdown(comparison: Comparison): string {
  return markdown.document([
    "# Comparison",
    ...summariesOf(comparison).map((summary) => `**${markdown.text(summary)}**`),
    markdown.list(comparison.notes),
    markdown.table(measuresTable(comparison)),
    markdown.table(casesTable(comparison)),
    markdown.table(checksTable(comparison)),
  ]);
}

export function describeTally({ passed, trials, notAssessed }: Tally): string {
  if (trials === 0) return NOT_ASKED;
  return `${passed} of ${trials}${notAssessed > 0 ? ` (${notAssessed} not assessed)` : ""}`;
}
