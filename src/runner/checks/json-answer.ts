// Finds the JSON document in an answer.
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
    return { kind: "found", value: JSON.parse(text) };
  } catch {
    return { kind: "absent", reason };
  }
}
