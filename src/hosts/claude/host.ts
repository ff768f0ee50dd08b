// Claude Code as a host: its descriptor, and how its hook events read.
import { COMMON_EVENTS, readCall, readLifecycleEvent, readStop, sourceOf, writeReply } from "../hook-protocol.ts";
import type { Host } from "../host.ts";
import type { EventKind, HostEvent, StopEvent } from "../host-event.ts";
import { asPayload, listIn, type Payload, requireText, revived, textIn } from "../payload.ts";
import { claudeFiles, PROJECT_SETTINGS, switchesHooksOff } from "./files.ts";
import { claudeHeadless } from "./headless.ts";
import { claudeInstaller } from "./install.ts";
import { permissions } from "./permissions.ts";
import { claudeCall, claudeFailure, claudeReturn, claudeSuccess, finishedCallsIn, isNotification } from "./results.ts";
import { claudeToolCall } from "./tools.ts";
import { claudeTranscripts } from "./transcript.ts";

const OWN_EVENTS: Record<string, EventKind> = {
  PreSkillShellCommand: "before_tool",
  PostToolUseFailure: "after_tool",
  ConfigChange: "settings_change",
};

/** The values of a prompt's `source` that can stand for a person. Most versions send none. */
const TYPED_SOURCES = [undefined, "user", "sdk"];

export const claude: Host<"claude"> = {
  name: "claude",
  title: "Claude Code",
  events: { ...COMMON_EVENTS, ...OWN_EVENTS },
  readEvent,
  reply: (name, answer) => (name === "PreSkillShellCommand" ? { stderr: answer.refuse } : writeReply(name, answer)),
  recognises,
  warm: { readCall: readWarmCall, hasResultStandby: true },
  endsTurnDuringCommand: false,
  variables: {
    home: "CLAUDE_CONFIG_DIR",
    folders: ["CLAUDE_PROJECT_DIR"],
    agentShell: ["CLAUDE_CODE_SESSION_ID", "CLAUDECODE"],
    onlyInShell: ["CLAUDE_CODE_EXECPATH", "GIT_EDITOR"],
    session: "CLAUDE_CODE_SESSION_ID",
  },
  isUnattended: ({ CLAUDE_CODE_SESSION_ATTENDED: attended }) => (attended ? attended === "0" : undefined),
  files: claudeFiles,
  projectSettings: PROJECT_SETTINGS,
  disablingCommand: /\bplugins? (?:marketplace )?(?:uninstall|remove|rm|disable)\b/,
  switchesHooksOff,
  installer: claudeInstaller,
  transcripts: claudeTranscripts,
  headless: claudeHeadless,
  permissions,
};

function recognises(payload: Payload): boolean {
  if ("prompt_id" in payload || String(payload.hook_event_name) in OWN_EVENTS) return true;
  const tool = textIn(payload, "tool_name") ?? "Bash";
  return tool !== "Bash" && claudeToolCall(tool, payload.tool_input, ".").kind !== "named";
}

function readEvent(payload: Payload): HostEvent | undefined {
  const name = requireText(payload, "hook_event_name");
  switch (name) {
    case "UserPromptSubmit": {
      const text = requireText(payload, "prompt");
      const mayBeTyped = TYPED_SOURCES.includes(textIn(payload, "source")) && !isNotification(text);
      return { ...sourceOf(payload), kind: "prompt", text, mayBeTyped, finishedCalls: finishedCallsIn(text) };
    }
    case "PreToolUse":
      // Also when permissions are bypassed, `ask` opens the dialog, or refuses the call in a headless run.
      return { ...readCall(payload, claudeCall), kind: "before_tool", followsCd: true, canAsk: true };
    case "PreSkillShellCommand":
      return { ...readCall(payload, claudeCall), kind: "before_tool", canAsk: false };
    case "PermissionRequest":
      return { ...readCall(payload, claudeCall), kind: "permission_request", canAsk: true };
    case "PostToolUse": {
      const returned = claudeReturn(requireText(payload, "tool_name"), payload.tool_input, payload.tool_response);
      return {
        ...readCall(payload, claudeCall),
        ...returned,
        kind: "after_tool",
        readResult: () => claudeSuccess(payload.tool_response),
      };
    }
    case "PostToolUseFailure": {
      const readResult = () => claudeFailure(textIn(payload, "error") ?? "", payload.is_interrupt === true);
      return { ...readCall(payload, claudeCall), kind: "after_tool", readResult };
    }
    case "Stop":
      return { ...readStop(payload), ...readPendingWork(payload), findResult: () => undefined };
    case "ConfigChange": {
      const path = textIn(payload, "file_path");
      return path === undefined ? undefined : { ...sourceOf(payload), kind: "settings_change", path };
    }
    default:
      return readLifecycleEvent(name, payload);
  }
}

/** Every value arrives as text: an object as its JSON, and an absent field as nothing. */
function readWarmCall(params: Payload): Payload {
  const fields = asPayload(params.arguments);
  const [tool_input, tool_response] = [revived(fields.tool_input), revived(fields.tool_response)];
  return { ...fields, tool_input, tool_response, is_interrupt: fields.is_interrupt === "true" };
}

function readPendingWork(payload: Payload): Pick<StopEvent, "running" | "scheduledPrompts"> {
  const tasks = listIn(payload, "background_tasks").filter(({ status }) => status === "running");
  const running: StopEvent["running"] = tasks.map((task) =>
    task.type === "subagent" ? { kind: "subagent" } : { kind: "shell", command: textIn(task, "command") ?? "" },
  );
  return {
    running: Array.isArray(payload.background_tasks) ? running : undefined,
    scheduledPrompts: listIn(payload, "session_crons").flatMap((cron) => textIn(cron, "prompt") ?? []),
  };
}
