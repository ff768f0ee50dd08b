// A report as Markdown, for a terminal, a pull request or a CI summary.
import { describeCondition } from "../condition.ts";
import { amount, dollars, duration, percent } from "./figures.ts";
import { markdownDocument, markdownList, markdownTable, markdownText } from "./markdown.ts";
import type { Report, Row } from "./report.ts";
import { describeRoute } from "./run-notes.ts";
import { outcomeOf } from "./trial-story.ts";

const COLUMNS: Record<string, (row: Row) => string> = {
  Case: (row) => row.caseId,
  Condition: (row) => describeCondition(row.conditions),
  Execution: (row) => row.execution.status,
  Grading: (row) => row.grading.status,
  Task: (row) => row.task.verdict,
  Exit: (row) => String(row.exitCode),
  Trials: (row) => `${row.finishedTrials}/${row.trialCount}`,
  "Pass rate": (row) => percent(row.taskPassRate),
  Time: (row) => duration(row.candidateDurationMs),
  "Tokens in": (row) => amount(row.inputTokens),
  "Tokens out": (row) => amount(row.outputTokens),
  Cost: (row) => dollars(row.costUsd),
  Identity: (row) => row.evaluationDigest.slice(0, 12),
};

export function reportAsMarkdown(report: Report): string {
  const { rows, totals, notes } = report;
  const cells = rows.map((row) => Object.values(COLUMNS).map((cell) => cell(row)));
  return markdownDocument([
    `# Evaluation report: ${outcomeOf(report)}`,
    `${totals.passed} passed, ${totals.failed} failed, ${totals.not_assessed} not assessed.`,
    markdownList(notes),
    markdownTable({ columns: Object.keys(COLUMNS), rows: cells }),
    markdownList([...new Set(rows.map(describeRun))]),
    ...rows.flatMap(details),
  ]);
}

function describeRun({ runId, routes }: Row): string {
  const parts = Object.entries(routes).map(([part, route]) => `${part}: ${describeRoute(route)}`);
  return [`Run ${runId}`, ...parts].join("; ");
}

function details({ caseId, conditions, reasons, domainOutcomes }: Row): string[] {
  const outcomes = domainOutcomes.map(({ trial, id, status }) => `Trial ${trial}: outcome ${id}: ${status ?? "noted"}`);
  const lines = [...reasons, ...outcomes];
  if (lines.length === 0) return [];
  return [`## ${markdownText(caseId)} (${describeCondition(conditions)})`, markdownList(lines)];
}
