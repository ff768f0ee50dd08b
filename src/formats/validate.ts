// Checks a document against its zod definition and words each fault as field, fault and likely fix.
import type * as z from "zod/mini";
import { excerpt } from "./printable.ts";
import { closest, suggest } from "./suggestion.ts";
import { UserError } from "./user-error.ts";

type Issue = z.core.$ZodIssue;

export type Validated<T> = { ok: true; value: T } | { ok: false; faults: string[] };

export function validate<T>(schema: z.ZodMiniType<T>, document: unknown): Validated<T> {
  // Compiling a fast path costs more than it saves in a process that checks one small document.
  const result = schema.safeParse(document, { reportInput: true, jitless: true });
  if (result.success) return { ok: true, value: result.data };
  const issues = result.error.issues.flatMap(withinClosestForm);
  return { ok: false, faults: issues.map((issue) => `${fieldName(issue.path)}: ${describe(issue, issues)}`) };
}

/** The checked document, or a `UserError` that names `source` and every fault. */
export function validated<T>(schema: z.ZodMiniType<T>, document: unknown, source: string): T {
  const result = validate(schema, document);
  if (result.ok) return result.value;
  throw new UserError(result.faults.map((fault) => `${source}: ${fault}`).join("\n"));
}

/** A value that fits none of several forms was most likely meant as the one that it misses least. */
function withinClosestForm(issue: Issue): Issue[] {
  if (issue.code !== "invalid_union") return [issue];
  const isOtherType = (form: Issue[]) => form.some(({ code, path }) => code === "invalid_type" && path.length === 0);
  const [best, runnerUp] = issue.errors.filter((form) => !isOtherType(form)).sort((a, b) => a.length - b.length);
  if (best === undefined || best.length === runnerUp?.length) return [issue];
  return best.flatMap((inner) => withinClosestForm({ ...inner, path: [...issue.path, ...inner.path] }));
}

function fieldName(path: PropertyKey[]): string {
  const steps = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`));
  return excerpt(steps.join("").replace(/^\./, "")) || "top level";
}

function describe(issue: Issue, all: Issue[]): string {
  if (issue.input === undefined && issue.code !== "custom") return "is missing. Add it.";
  switch (issue.code) {
    case "invalid_type":
      return `must be ${withArticle(issue.expected)}, not ${withArticle(typeOf(issue.input))}.`;
    case "invalid_value":
      return describeChoice(issue.input, issue.values);
    case "unrecognized_keys":
      return issue.keys.map((key) => describeExtraKey(key, issue, all)).join(" ");
    case "too_small":
      return `must ${describeBound(issue.origin, issue.inclusive ? "at least" : "more than", issue.minimum)}.`;
    case "too_big":
      return `must ${describeBound(issue.origin, issue.inclusive ? "at most" : "less than", issue.maximum)}.`;
    case "invalid_union":
      return "has none of the accepted forms.";
    case "invalid_key":
      return issue.issues.map((inner) => describe(inner, issue.issues)).join(" ");
    default:
      return issue.message;
  }
}

function describeChoice(input: unknown, values: unknown[]): string {
  const given = excerpt(JSON.stringify(input), 60);
  if (values.length === 1) return `must be ${JSON.stringify(values[0])}, not ${given}.`;
  return `${given} is not allowed. ${suggest(String(input), values.map(String))}`;
}

function describeExtraKey(key: string, issue: Issue, all: Issue[]): string {
  const missingSiblings = all
    .filter((other) => other.input === undefined && fieldName(other.path.slice(0, -1)) === fieldName(issue.path))
    .map((other) => String(other.path.at(-1)));
  const meant = closest(key, missingSiblings);
  return `"${excerpt(key, 60)}" is not a known field. ${meant ? `Did you mean "${meant}"?` : "Remove it."}`;
}

function describeBound(origin: string, comparison: string, bound: number | bigint): string {
  if (origin === "array") return `have ${comparison} ${bound} ${bound === 1 ? "entry" : "entries"}`;
  if (origin === "string") return `have ${comparison} ${bound} ${bound === 1 ? "character" : "characters"}`;
  return `be ${comparison} ${bound}`;
}

function typeOf(value: unknown): string {
  if (value === null || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  return Array.isArray(value) ? "array" : typeof value;
}

function withArticle(type: string): string {
  if (/^(null|NaN|-?Infinity)$/.test(type)) return type;
  return `${/^[aeiou]/.test(type) ? "an" : "a"} ${type}`;
}
