import { digestOf } from "../../formats/canonical-json.ts";
import { COMMON_EVENTS, readCall, readLifecycleEvent, readStop, sourceOf, writeReply } from "../hook-protocol.ts";
import type { Host, Reply } from "../host.ts";
import type { Answer, CallDetails, CallEvent, HostEvent, StopEvent } from "../host-event.ts";
import { asPayload, type Payload, requireText, textIn } from "../payload.ts";
import { entriesIn, stopFrom } from "../transcript.ts";
import { copilotFiles, PROJECT_SETTINGS } from "./files.ts";
import { copilotInstaller } from "./install.ts";
import { latestSendBack, missedEvents, rowsSoFar, rowsUpTo, sessionOf } from "./live-session.ts";
import { CopilotLog, mayBeTyped, SEND_BACK_MARK, skillIn } from "./log.ts";
import { copilotCall, copilotResult, copilotReturn } from "./tools.ts";
import { copilotTranscripts } from "./transcript.ts";

export const copilot: Host<"copilot"> = {
  name: "copilot",
  title: "Copilot CLI",
  events: { ...COMMON_EVENTS, PostToolUseFailure: "after_tool", TaskComplete: "stop" },
  normalise,
  readEvent,
  missedEvents,
  reply,
  recognises: (payload) => "timestamp" in payload && !("tool_use_id" in payload),
  endsTurnDuringCommand: false,
  variables: {
    home: "COPILOT_HOME",
    folders: [],
    agentShell: ["COPILOT_AGENT_SESSION_ID"],
    session: "COPILOT_AGENT_SESSION_ID",
  },
  files: copilotFiles,
  projectSettings: PROJECT_SETTINGS,
  disablingCommand: /\bplugins? (?:marketplace )?(?:uninstall|remove|rm|disable)\b/,
  installer: copilotInstaller,
  transcripts: copilotTranscripts,
};

function normalise(payload: Payload): Payload {
  if (textIn(payload, "parent_agent_id") !== undefined) {
    // A subagent has a `session_id` of its own. Its start has no name, and its end comes as a Stop.
    const name = textIn(payload, "hook_event_name") ?? "SubagentStart";
    return { ...payload, session_id: sessionOf(payload), hook_event_name: name === "Stop" ? "SubagentStop" : name };
  }
  // Autopilot ends with this call. A headless run exits after it whatever Stop answers, so the claim is checked here.
  const isCompletion = payload.hook_event_name === "PreToolUse" && payload.tool_name === "task_complete";
  return isCompletion ? { ...payload, hook_event_name: "TaskComplete" } : payload;
}

function readEvent(payload: Payload): HostEvent | undefined {
  const name = requireText(payload, "hook_event_name");
  switch (name) {
    case "UserPromptSubmit": {
      const [source, text] = [sourceOf(payload), requireText(payload, "prompt")];
      const isTyped = source.agentId === undefined && mayBeTyped(text, latestSendBack(source.sessionId));
      return { ...source, kind: "prompt", text, ...skillIn(text), mayBeTyped: isTyped, finishedCalls: [] };
    }
    case "PreToolUse":
      // Where nobody is watching, `ask` refuses the call and tells the model the question.
      return { ...readCallWithId(payload), kind: "before_tool", canAsk: true };
    case "PostToolUse":
    case "PostToolUseFailure": {
      const event = readCallWithId(payload);
      const hasFailed = name === "PostToolUseFailure";
      const text = textIn(asPayload(payload.tool_result), "text_result_for_llm") ?? textIn(payload, "error") ?? "";
      const returned = hasFailed ? {} : copilotReturn(event.call.tool, payload.tool_input, text);
      return {
        ...event,
        ...returned,
        kind: "after_tool",
        readResult: () => copilotResult(event.call, text, hasFailed),
      };
    }
    case "Stop":
      return readTurnEnd(payload, rowsUpTo(payload));
    case "TaskComplete":
      return readTurnEnd(payload, rowsSoFar(requireText(payload, "session_id")));
    default:
      return readLifecycleEvent(name, payload);
  }
}

function readCallWithId(payload: Payload): CallEvent {
  const event = readCall(payload, copilotCall);
  return { ...event, callId: callIdOf(event) };
}

/** Hooks are given no id, so a call is known by who made it and what it is. */
function callIdOf({ agentId, call }: CallDetails & { agentId?: string }): string {
  return digestOf([agentId ?? "", call]);
}

function readTurnEnd(payload: Payload, rows: Payload[]): StopEvent | undefined {
  const stop = readStop(payload);
  const log = new CopilotLog(stop.cwd);
  const logged = stopFrom(entriesIn(rows, log), callIdOf);
  if (log.completion === "accepted" && payload.hook_event_name === "Stop") return undefined;
  if (log.runningSubagents.size > 0) logged.running.push({ kind: "subagent" });
  return {
    ...stop,
    ...logged,
    message: textIn(asPayload(payload.tool_input), "summary") ?? (stop.message || logged.message),
    wasContinued: stop.wasContinued || log.completion === "refused",
    scheduledPrompts: [],
  };
}

/** It drops context that is spelt as for Claude Code, and `systemMessage`. A line of progress stays on the screen. */
function reply(name: string, { refuse, ask, toModel, toUser }: Answer): Reply {
  const reason = name === "Stop" && refuse !== undefined ? `${SEND_BACK_MARK}\n${refuse}` : refuse;
  const { json } = writeReply(name === "TaskComplete" ? "PreToolUse" : name, { refuse: reason, ask });
  return {
    before: toUser === undefined ? undefined : { type: "progress", message: toUser },
    json: toModel === undefined || name === "Stop" ? json : { ...json, additionalContext: toModel },
  };
}
