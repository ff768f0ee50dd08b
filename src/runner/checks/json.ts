// Finds the JSON document in an answer, and the `json` check on a value in it.

import { parseAuthoredJson } from "../../formats/authored-json.ts";
import { canonicalJson } from "../../formats/canonical-json.ts";
import { excerpt } from "../../formats/printable.ts";
import { UserError } from "../../formats/user-error.ts";
import { isInfinite } from "../cases/read-document.ts";
import { type CheckOutcome, type Configuration, failed, passed } from "./check-format.ts";
import { compilePattern, withTimeLimit } from "./patterns.ts";

export function gradeJson(answer: string, configuration: Configuration<"json">): CheckOutcome {
  const { pointer, equals, contains, exactDocument } = configuration;
  const document = readJsonAnswer(answer, exactDocument);
  if (document.kind === "absent") return failed(document.reason);
  const place = pointer || "the document";
  const value = valueAt(document.value, pointer);
  if (value === undefined) return failed(`the answer has nothing at ${place}`);
  if (equals !== undefined && canonicalJson(value) !== canonicalJson(equals)) {
    return failed(`${place} is ${show(value)}, not ${show(equals)}`);
  }
  if (contains !== undefined) {
    if (!Array.isArray(value)) return failed(`${place} is not an array`);
    const isMember = withTimeLimit(() => value.some((member) => isSubset(contains, member)));
    if (!isMember) return failed(`no member of ${place} matches ${show(contains)}`);
  }
  return passed(`${place} is as expected`);
}

/** Throws for an expectation that could not be compared as it was written. */
export function checkExpectedJson(equals: unknown, contains: unknown): void {
  for (const pattern of patternsIn(contains)) compilePattern(pattern);
  refuseRoundedNumbers([equals, contains]);
}

function patternsIn(expected: unknown): string[] {
  if (isPattern(expected)) return [expected.$regex];
  return isContainer(expected) ? Object.values(expected).flatMap(patternsIn) : [];
}

/** A number past 2^53 is rounded as it is read, so an answer with a slightly different one would pass. */
function refuseRoundedNumbers(expected: unknown): void {
  if (isContainer(expected)) for (const member of Object.values(expected)) refuseRoundedNumbers(member);
  if (typeof expected !== "number" || Math.abs(expected) <= Number.MAX_SAFE_INTEGER) return;
  if (Number(expected.toPrecision(15)) === expected) return;
  throw new Error(`a number near ${expected} has too many digits to compare exactly. Use a regex check for it.`);
}

function valueAt(document: unknown, pointer: string): unknown {
  const keys = pointer.split("/").slice(1);
  return keys.reduce((value, key) => memberOf(value, key.replaceAll("~1", "/").replaceAll("~0", "~")), document);
}

function memberOf(value: unknown, key: string): unknown {
  // Enumerable, so that an array's `length` is not mistaken for data.
  return isContainer(value) && Object.prototype.propertyIsEnumerable.call(value, key) ? value[key] : undefined;
}

function isSubset(expected: unknown, actual: unknown): boolean {
  if (isPattern(expected)) return typeof actual === "string" && compilePattern(expected.$regex).test(actual);
  if (!isContainer(expected)) return expected === actual;
  if (Array.isArray(expected)) {
    return Array.isArray(actual) && expected.every((wanted) => actual.some((member) => isSubset(wanted, member)));
  }
  if (!isContainer(actual) || Array.isArray(actual)) return false;
  return Object.entries(expected).every(([key, wanted]) => isSubset(wanted, memberOf(actual, key)));
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function isPattern(value: unknown): value is { $regex: string } {
  return isContainer(value) && typeof value.$regex === "string" && Object.keys(value).length === 1;
}

function show(value: unknown): string {
  return excerpt(JSON.stringify(value), 80);
}

type JsonAnswer = { kind: "found"; value: unknown } | { kind: "absent"; reason: string };

/** The whole answer, or its one `json` fence. With `isExact`, nothing may stand around that fence. */
export function readJsonAnswer(answer: string, isExact: boolean): JsonAnswer {
  const whole = parse(answer, "the answer is not JSON and has no json fence");
  if (whole.kind === "found") return whole;
  const lines = answer.trim().split("\n");
  const openings = lines.flatMap((line, index) => (line.trim().toLowerCase() === "```json" ? [index] : []));
  const [opening] = openings;
  if (opening === undefined) return whole;
  if (openings.length > 1) return { kind: "absent", reason: `the answer has ${openings.length} json fences, not one` };
  const closing = lines.findIndex((line, index) => index > opening && line.trim() === "```");
  if (closing === -1) return { kind: "absent", reason: "the answer's json fence is not closed" };
  const hasTextAround = opening > 0 || closing < lines.length - 1;
  if (isExact && hasTextAround) return { kind: "absent", reason: "the answer has text around its JSON" };
  return parse(lines.slice(opening + 1, closing).join("\n"), "the answer's json fence is not valid JSON");
}

function parse(text: string, reason: string): JsonAnswer {
  try {
    JSON.parse(text, refuseInfinity);
    // Of a repeated key, some readers take the first value and some the last.
    return { kind: "found", value: parseAuthoredJson(text, "the answer") };
  } catch (error) {
    return { kind: "absent", reason: error instanceof UserError ? error.message : reason };
  }
}

/** 1e999 is read as Infinity, which equals null as JSON and escapes a schema's bounds. */
function refuseInfinity(_: string, value: unknown): unknown {
  if (isInfinite(value)) throw new UserError("the answer holds a number that is too large to read");
  return value;
}
