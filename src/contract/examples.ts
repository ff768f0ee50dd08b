// The file of examples beside a contract: calls, by the decision that each must get.
import * as z from "zod/mini";
import type { ToolCall } from "../effects/tool-call.ts";

export const EXAMPLES_FILE = "examples.json";

const text = z.string().check(z.regex(/\S/, "is blank."));
const example = z.union([
  text.check(z.describe("A shell command.")),
  z.strictObject({ write: text }),
  z.strictObject({ read: text }),
  z.strictObject({ tool: text, input: z.optional(z.unknown()) }),
]);
const examples = z.optional(z.array(example));

export const contractExamples = z.strictObject({
  $schema: z.optional(z.string()),
  block: examples,
  ask: examples,
  continue: examples,
});

export function callOf(given: z.infer<typeof example>, cwd: string): { text: string; call: ToolCall } {
  if (typeof given === "string") {
    return { text: given, call: { tool: "Bash", cwd, kind: "shell", dialect: "bash", command: given } };
  }
  if ("tool" in given) return { text: given.tool, call: { tool: given.tool, cwd, kind: "named", input: given.input } };
  const [tool, action, path] =
    "write" in given ? (["Edit", "write", given.write] as const) : (["Read", "read", given.read] as const);
  return { text: `${tool} ${path}`, call: { tool, cwd, kind: "file", action, path } };
}
