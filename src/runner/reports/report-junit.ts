// A report as JUnit XML: a test for each case and condition, so that the threshold decides as it does in the run.
import { printable } from "../../formats/printable.ts";
import { describeCondition } from "../condition.ts";
import { EXIT } from "../exit-codes.ts";
import type { Report, Row } from "./report.ts";
import { outcomeOf } from "./trial-story.ts";

type Trouble = "failure" | "error" | "skipped";

export function reportAsJunit({ rows, notes }: Report): string {
  const count = (trouble: Trouble) => rows.filter((row) => troubleOf(row) === trouble).length;
  const totals = attributes({
    name: "efg eval",
    tests: rows.length,
    failures: count("failure"),
    errors: count("error"),
    skipped: count("skipped"),
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${totals}>`,
    `  <testsuite${totals}>`,
    ...rows.map(testCase),
    `    <system-out>${xmlText(notes.join("\n"))}</system-out>`,
    "  </testsuite>",
    "</testsuites>",
  ].join("\n");
}

function troubleOf({ exitCode, task }: Row): Trouble | undefined {
  if (exitCode === EXIT.taskFailed) return "failure";
  if (exitCode !== EXIT.success) return "error";
  return task.verdict === "passed" ? undefined : "skipped";
}

function testCase(row: Row): string {
  const time = row.candidateDurationMs === null ? undefined : row.candidateDurationMs / 1000;
  const heading = `    <testcase${attributes({ name: row.caseId, classname: describeCondition(row.conditions), time })}`;
  const trouble = troubleOf(row);
  if (trouble === undefined) return `${heading}/>`;
  const body = `<${trouble}${attributes({ message: outcomeOf(row) })}>${xmlText(row.reasons.join("\n"))}</${trouble}>`;
  return `${heading}>\n      ${body}\n    </testcase>`;
}

function attributes(values: Record<string, string | number | undefined>): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => ` ${name}="${xmlText(String(value))}"`).join("");
}

function xmlText(text: string): string {
  const allowed = printable(text).replace(/[\ufffe\uffff]/g, "\ufffd");
  return allowed.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
