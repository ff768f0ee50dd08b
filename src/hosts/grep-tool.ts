// The arguments of the search tool that Claude Code and Copilot CLI have in common.
import type { ToolCall } from "../effects/tool-call.ts";
import { type Payload, textIn } from "./payload.ts";

export function shownByGrep(input: Payload): (ToolCall & { kind: "file" })["shows"] {
  if (input.output_mode !== "content") return "names";
  const withContext = ["-A", "-B", "-C", "context"].some((option) => Number(input[option]) > 0);
  return { pattern: textIn(input, "pattern") ?? "", glob: textIn(input, "glob"), ...(withContext && { withContext }) };
}
