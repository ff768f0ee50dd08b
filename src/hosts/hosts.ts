// The hosts whose hooks the guard answers.
import { UserError } from "../formats/user-error.ts";
import { claudeHooks } from "./claude/hooks.ts";
import { claudeToolCall } from "./claude/tools.ts";
import { codexHooks } from "./codex/hooks.ts";
import type { Host } from "./host.ts";
import { type Payload, textIn } from "./payload.ts";

export const HOSTS = [claudeHooks, codexHooks];

export function hostNamed(name: string | undefined): Host {
  const host = HOSTS.find((known) => known.name === name);
  if (host === undefined) throw new UserError(`"${name}" is not a host. Use claude or codex.`);
  return host;
}

const CLAUDE_EVENTS = ["PostToolUseFailure", "PreSkillShellCommand", "ConfigChange"];

/** For a saved event that comes with no word on its host. One that could be either's is read as Codex's. */
export function likelyHost(payload: Payload): Host {
  if ("turn_id" in payload) return codexHooks;
  const tool = textIn(payload, "tool_name") ?? "Bash";
  const isClaudeTool = tool !== "Bash" && claudeToolCall(tool, payload.tool_input, ".").kind !== "named";
  const isClaudeEvent = "prompt_id" in payload || CLAUDE_EVENTS.includes(textIn(payload, "hook_event_name") ?? "");
  return isClaudeTool || isClaudeEvent ? claudeHooks : codexHooks;
}
