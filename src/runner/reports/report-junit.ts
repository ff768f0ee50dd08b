// A report as JUnit XML: a test for each case and condition, so that the threshold decides as it does in the run.

import { printable } from "../../formats/printable.ts";
import { EXIT } from "../results/verdicts.ts";
import type { Report, Row } from "./report.ts";
import { describeCondition, outcomeOf } from "./wording.ts";

type Trouble = "failure" | "error" | "skipped";

interface TestCase {
  name: string;
  classname: string;
  time?: number;
  trouble?: { kind: Trouble; message: string; reasons: string[] };
}

export function reportAsJunit(report: Report): string {
  const tests = [...report.rows.map(testOf), ...runTrouble(report)];
  const count = (kind: Trouble) => tests.filter(({ trouble }) => trouble?.kind === kind).length;
  const totals = attributes({
    name: "efg eval",
    tests: tests.length,
    failures: count("failure"),
    errors: count("error"),
    skipped: count("skipped"),
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${totals}>`,
    `  <testsuite${totals}>`,
    ...tests.map(testCase),
    `    <system-out>${xmlText(report.notes.join("\n"))}</system-out>`,
    "  </testsuite>",
    "</testsuites>",
  ].join("\n");
}

function testOf(row: Row): TestCase {
  const kind = troubleOf(row);
  return {
    name: row.caseId,
    classname: describeCondition(row.conditions),
    time: row.candidateDurationMs === null ? undefined : row.candidateDurationMs / 1000,
    trouble: kind && { kind, message: outcomeOf(row), reasons: row.reasons },
  };
}

function troubleOf({ exitCode, task }: Row): Trouble | undefined {
  if (exitCode === EXIT.taskFailed) return "failure";
  if (exitCode !== EXIT.success) return "error";
  return task.verdict === "passed" ? undefined : "skipped";
}

/** A killed run or a missing shard is no case's fault, but must not look green. */
function runTrouble(report: Report): TestCase[] {
  if (report.exitCode === EXIT.success || report.rows.some((row) => row.exitCode === report.exitCode)) return [];
  const trouble = { kind: "error" as const, message: outcomeOf(report), reasons: report.notes };
  return [{ name: "the whole suite ran", classname: "run", trouble }];
}

function testCase({ trouble, ...names }: TestCase): string {
  const heading = `    <testcase${attributes(names)}`;
  if (trouble === undefined) return `${heading}/>`;
  const { kind, message, reasons } = trouble;
  const element = `<${kind}${attributes({ message })}>${xmlText(reasons.join("\n"))}</${kind}>`;
  return `${heading}>\n      ${element}\n    </testcase>`;
}

function attributes(values: Record<string, string | number | undefined>): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => ` ${name}="${xmlText(String(value))}"`).join("");
}

function xmlText(text: string): string {
  const allowed = printable(text).replace(/[\ufffe\uffff]/g, "\ufffd");
  return allowed.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
