// A comparison as two tables of text, which the terminal, Markdown and the page all show.
import type { Table } from "../reports/markdown.ts";
import * as markdown from "../reports/markdown.ts";
import { amount, dollars, duration, percent } from "../reports/wording.ts";
import type { Comparison, VariantSummary } from "./compare.ts";

type Measures = Record<string, (variant: VariantSummary) => string>;

const RATES: Measures = {
  "Trials passed": describeTally,
  "Pass rate": ({ passRate }) => percent(passRate?.value ?? null),
  "95% interval": ({ passRate }) => (passRate ? `${percent(passRate.low)} to ${percent(passRate.high)}` : "unknown"),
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
  const measures = [...Object.entries(RATES), ...allPass, ...Object.entries(CONDUCT_AND_COST)];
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

export function comparisonAsMarkdown(comparison: Comparison): string {
  return markdown.document([
    "# Comparison",
    ...comparison.differences.map(({ summary }) => `**${markdown.text(summary)}**`),
    markdown.list(comparison.notes),
    markdown.table(measuresTable(comparison)),
    markdown.table(casesTable(comparison)),
  ]);
}

export function describeTally({ passed, trials, notAssessed }: Comparison["cases"][0]["variants"][0]): string {
  return `${passed} of ${trials}${notAssessed > 0 ? ` (${notAssessed} not assessed)` : ""}`;
}
