// Finds the JSON document in an answer.
import { parseAuthoredJson } from "../../formats/json-text.ts";
import { UserError } from "../../formats/user-error.ts";
import { isInfinite } from "../cases/read-document.ts";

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
