// The events and replies of the protocol that Claude Code began and other hosts share.
import type { ToolCall, ToolResult } from "../effects/tool-call.ts";
import type { Reply } from "./host.ts";
import type { Answer, CallDetails, CallEvent, EventKind, EventSource, HostEvent } from "./host-event.ts";
import { asPayload, folderIn, type Payload, requireText, textIn } from "./payload.ts";

export const COMMON_EVENTS: Record<string, EventKind> = {
  SessionStart: "session_start",
  UserPromptSubmit: "prompt",
  PreToolUse: "before_tool",
  PermissionRequest: "permission_request",
  PostToolUse: "after_tool",
  SubagentStart: "subagent_start",
  SubagentStop: "subagent_stop",
  PreCompact: "compaction",
  PostCompact: "compaction",
  Stop: "stop",
  SessionEnd: "session_end",
};

const PLAIN_KINDS = ["subagent_start", "subagent_stop", "compaction", "session_end"] as const;

/** On any other event, context is invalid or forces another turn. */
const TAKES_CONTEXT = /^(?:SessionStart|SubagentStart|UserPromptSubmit|PreToolUse|PostToolUse(?:Failure)?)$/;

export function sourceOf(payload: Payload): EventSource {
  return {
    sessionId: requireText(payload, "session_id"),
    cwd: folderIn(payload),
    agentId: textIn(payload, "agent_id"),
  };
}

export function readCall(
  payload: Payload,
  read: (tool: string, input: unknown, cwd: string) => CallDetails,
): CallEvent {
  const source = sourceOf(payload);
  const details = read(requireText(payload, "tool_name"), payload.tool_input, source.cwd);
  return { ...source, ...details, callId: textIn(payload, "tool_use_id") };
}

/** Reads the arguments of the search tool that Claude Code and Copilot CLI have in common. */
export function shownByGrep(input: Payload): (ToolCall & { kind: "file" })["shows"] {
  if (input.output_mode !== "content") return "names";
  const withContext = ["-A", "-B", "-C", "context"].some((option) => Number(input[option]) > 0);
  return { pattern: textIn(input, "pattern") ?? "", glob: textIn(input, "glob"), ...(withContext && { withContext }) };
}

export function readLifecycleEvent(name: string, payload: Payload): HostEvent | undefined {
  if (name === "SessionStart") {
    return { ...sourceOf(payload), kind: "session_start", isCompaction: payload.source === "compact" };
  }
  const kind = PLAIN_KINDS.find((plain) => plain === COMMON_EVENTS[name]);
  return kind && { ...sourceOf(payload), kind };
}

export function readStop(payload: Payload) {
  const message = textIn(payload, "last_assistant_message") ?? "";
  return { ...sourceOf(payload), kind: "stop", message, wasContinued: payload.stop_hook_active === true } as const;
}

/** The result of a tool that the host reported as having run, unless its response says otherwise. */
export function readToolResponse(response: unknown, assumed: ToolResult["status"]): ToolResult {
  const fields = asPayload(response);
  const output =
    typeof response === "string" ? response : [fields.stdout, fields.stderr, fields.output].join("\n").trim();
  return { status: statusIn(fields) ?? assumed, output, hasEnd: true };
}

function statusIn(fields: Payload): ToolResult["status"] | undefined {
  if (fields.isError === true || fields.success === false) return "failed";
  const exitCode = fields.exit_code ?? fields.exitCode;
  if (typeof exitCode === "number") return exitCode === 0 ? "succeeded" : "failed";
  const httpStatus = fields.statusCode ?? fields.code;
  if (typeof httpStatus === "number") return httpStatus < 400 ? "succeeded" : "failed";
  return fields.success === true ? "succeeded" : undefined;
}

/** Holds no field but the documented ones: a single unknown field makes Codex ignore a refusal. */
export function writeReply(name: string, { refuse, ask, toModel, toUser }: Answer): Reply {
  const specific: Payload = {};
  const json: Payload = {};
  if (name === "PreToolUse" && (refuse ?? ask) !== undefined) {
    specific.permissionDecision = refuse === undefined ? "ask" : "deny";
    specific.permissionDecisionReason = refuse ?? ask;
  } else if (name === "PermissionRequest" && refuse !== undefined) {
    specific.decision = { behavior: "deny", message: refuse };
  } else if (refuse !== undefined) {
    json.decision = "block";
    json.reason = refuse;
  }
  if (toModel !== undefined && TAKES_CONTEXT.test(name)) specific.additionalContext = toModel;
  if (toUser !== undefined) json.systemMessage = toUser;
  if (Object.keys(specific).length > 0) json.hookSpecificOutput = { hookEventName: name, ...specific };
  return Object.keys(json).length > 0 ? { json } : {};
}
