// What each of Codex's built-in tools is.
import type { ToolCall } from "../../effects/tool-call.ts";
import { asPayload, listIn, requireText, textIn, WINDOWS_PATH } from "../payload.ts";

// A tool's namespace is glued to the front of its name: `collaborationspawn_agent`.
const AGENT_TOOL = /^(?:collaboration|multi_agent_v1)|^(?:spawn|wait|close|resume)_agent$|^send_input$/;
const OWN_TOOL = /^(?:goals_*)?(?:create|get|update)_goal$|^(?:update_plan|wait|tool_search|list_agent_models)$|^clock/;
const ASKS_OR_READS = /(?:request_user_input|send_message_to_user)(?:_async)?$|^(?:list|read)_mcp_resource|curr_time$/;

export function codexToolCall(tool: string, rawInput: unknown, cwd: string): ToolCall {
  const input = asPayload(rawInput);
  const command = () => requireText(input, "command", "tool_input.command");
  // On Windows the tool is still called Bash, and runs PowerShell.
  const dialect = WINDOWS_PATH.test(cwd) ? "powershell" : "bash";
  if (tool === "Bash") return { tool, cwd, kind: "shell", command: command(), dialect };
  if (tool === "apply_patch") return { tool, cwd, kind: "patch", patch: command() };
  if (tool === "view_image") return { tool, cwd, kind: "file", action: "read", path: textIn(input, "path") ?? "." };
  if (tool === "web_search") return { tool, cwd, kind: "fetch" };
  const isOwn = !tool.startsWith("mcp__") && [AGENT_TOOL, OWN_TOOL, ASKS_OR_READS].some((names) => names.test(tool));
  return isOwn ? { tool, cwd, kind: "bookkeeping" } : { tool, cwd, kind: "named", input: rawInput };
}

/** `send_input` aimed at the root thread arrives there as a prompt that looks like the user's. */
export function promptPlantedBy(tool: string, rawInput: unknown): string | undefined {
  if (!tool.endsWith("send_input")) return undefined;
  const input = asPayload(rawInput);
  return (
    textIn(input, "message") ??
    listIn(input, "items")
      .flatMap((item) => textIn(item, "text") ?? [])
      .join("")
  );
}
