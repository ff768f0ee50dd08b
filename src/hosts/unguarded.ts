// Knows the programs that load Claude Code's plugins but speak another dialect, in which the guard cannot hold a call.
import type { Reply } from "./host.ts";
import { type Payload, textIn } from "./payload.ts";

const VS_CODE_TOOLS = ["run_in_terminal", "create_file", "replace_string_in_file", "read_file"];

/** Which program sent the event, if it shows that it is not a host. In doubt it is one, so that the guard stays on. */
export function unguardedProgram(payload: Payload, env: NodeJS.ProcessEnv): string | undefined {
  if ("cursor_version" in payload) return "Cursor";
  const tool = textIn(payload, "tool_name") ?? "";
  // VS Code stamps its events as Copilot CLI does. A host that runs inside it has the variable too, beside its own.
  const isVsCodes = "timestamp" in payload && env.VSCODE_PID && !env.COPILOT_CLI && !env.CLAUDECODE;
  if (isVsCodes || VS_CODE_TOOLS.includes(tool)) return "VS Code";
  const isOtherSpelling =
    "hookEventName" in payload || /^[a-z]+(?:[A-Z_]|$)/.test(textIn(payload, "hook_event_name") ?? "");
  return isOtherSpelling || tool === "run_terminal_command" ? "this program" : undefined;
}

export function unguardedNotice(program: string): string {
  return `${program} has loaded the plugin, but is not a host that it knows. Nothing is guarded here.`;
}

export function conversationOf(payload: Payload): string {
  return (
    textIn(payload, "session_id") ?? textIn(payload, "conversation_id") ?? textIn(payload, "sessionId") ?? "unknown"
  );
}

/** VS Code shows `systemMessage`, and Cursor `user_message`. */
export function unguardedReply(toUser: string | undefined): Reply {
  return toUser === undefined ? {} : { json: { systemMessage: toUser, user_message: toUser } };
}
