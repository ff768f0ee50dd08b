// The `json` check: one value in the answer equals, or an array there contains, what the case expects.
import { canonicalJson } from "../../formats/canonical-json.ts";
import { excerpt } from "../../formats/printable.ts";
import { type Configuration, type Finding, failed, passed } from "./check-format.ts";
import { readJsonAnswer } from "./json-answer.ts";
import { compilePattern, withTimeLimit } from "./patterns.ts";

export function gradeJson(answer: string, configuration: Configuration<"json">): Finding {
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

export function patternsIn(expected: unknown): string[] {
  if (isPattern(expected)) return [expected.$regex];
  return isContainer(expected) ? Object.values(expected).flatMap(patternsIn) : [];
}

/** A long id and its neighbours are read as one number, so an answer with the wrong one would pass. */
export function refuseRoundedNumbers(expected: unknown): void {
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
