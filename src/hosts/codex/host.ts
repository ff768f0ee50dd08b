// Codex as a host: its descriptor, and how its hook events read.
import {
  COMMON_EVENTS,
  readCall,
  readLifecycleEvent,
  readStop,
  readToolResponse,
  sourceOf,
  writeReply,
} from "../hook-protocol.ts";
import type { Host } from "../host.ts";
import type { HostEvent } from "../host-event.ts";
import { asPayload, type Payload, requireText, textIn } from "../payload.ts";
import { codexFiles } from "./files.ts";
import { codexHeadless } from "./headless.ts";
import { codexInstaller } from "./install.ts";
import { permissions } from "./permissions.ts";
import { codexCall, codexReturn, resultInRollout } from "./results.ts";
import { codexRollouts } from "./rollout.ts";

export const codex: Host<"codex"> = {
  name: "codex",
  title: "Codex",
  events: COMMON_EVENTS,
  readEvent,
  reply: writeReply,
  recognises: (payload) => "turn_id" in payload,
  warm: { readCall: readWarmCall, hasResultStandby: false, since: "0.149.0" },
  endsTurnDuringCommand: true,
  variables: {
    home: "CODEX_HOME",
    folders: [],
    agentShell: ["CODEX_THREAD_ID", "CODEX_SESSION_ID"],
    session: "CODEX_SESSION_ID",
  },
  files: codexFiles,
  projectSettings: [".codex/config.toml", ".codex/hooks.json"],
  disablingCommand: /\b(?:plugins? (?:marketplace )?(?:uninstall|remove|rm|disable)|features disable)\b/,
  installer: codexInstaller,
  transcripts: codexRollouts,
  headless: codexHeadless,
  permissions,
};

function readEvent(payload: Payload): HostEvent | undefined {
  const name = requireText(payload, "hook_event_name");
  const findResult = (callId: string | undefined) => resultInRollout(textIn(payload, "transcript_path"), callId);
  switch (name) {
    case "UserPromptSubmit": {
      const text = requireText(payload, "prompt");
      return { ...sourceOf(payload), kind: "prompt", text, mayBeTyped: true, finishedCalls: [] };
    }
    case "PreToolUse":
    case "PermissionRequest":
      return {
        ...readCall(payload, codexCall),
        kind: name === "PreToolUse" ? "before_tool" : "permission_request",
        // Codex runs the tool when a hook answers `ask`.
        canAsk: false,
        isPreview: payload.review_only === true,
      };
    case "PostToolUse": {
      const event = readCall(payload, codexCall);
      // The event fires for a command that failed, but not for any other tool that did.
      const readResult = () =>
        event.call.kind === "shell"
          ? (findResult(event.callId) ?? readToolResponse(payload.tool_response, "unknown"))
          : readToolResponse(payload.tool_response, "succeeded");
      const returned = codexReturn(event.call.tool, payload.tool_input, payload.tool_response);
      return { ...event, ...returned, kind: "after_tool", readResult };
    }
    case "Stop":
      return { ...readStop(payload), scheduledPrompts: [], findResult };
    default:
      return readLifecycleEvent(name, payload);
  }
}

/** Naming `agent_id` fails the hook wherever there is none, so a subagent is told by its thread. */
function readWarmCall(params: Payload): Payload {
  const fields = asPayload(params.arguments);
  const thread = textIn(asPayload(params._meta), "threadId");
  return { ...fields, agent_id: thread === fields.session_id ? undefined : thread };
}
