// DeepSeek Harness as a host: its descriptor, and how the events that plugin.ts hands over read.
import { COMMON_EVENTS, readCall, readLifecycleEvent, readStop, sourceOf } from "../hook-protocol.ts";
import type { Host } from "../host.ts";
import type { HostEvent, StopEvent } from "../host-event.ts";
import { listIn, type Payload, requireText, textIn } from "../payload.ts";
import { entriesIn, stopFrom } from "../transcript.ts";
import { dshFiles } from "./files.ts";
import { dshInstaller } from "./install.ts";
import { DshLog, REFUSAL_MARK } from "./log.ts";
import { dshCall, dshResult, dshReturn } from "./tools.ts";
import { dshTranscripts } from "./transcript.ts";

export const dsh: Host<"dsh"> = {
  name: "dsh",
  title: "DeepSeek Harness",
  events: COMMON_EVENTS,
  readEvent,
  // The plugin is our own code, and takes the answer as it is.
  reply(name, answer) {
    const isRefusedCall = name === "PreToolUse" && answer.refuse !== undefined;
    return { json: isRefusedCall ? { ...answer, refuse: REFUSAL_MARK + answer.refuse } : answer };
  },
  recognises: (payload) => "can_ask" in payload,
  endsTurnDuringCommand: false,
  variables: {
    home: "DSH_HOME",
    isHomeAlwaysSet: true,
    folders: ["DSH_AGENTS_HOME"],
    agentShell: ["DSH_SESSION_ID", "DSH_SHELL"],
    session: "DSH_SESSION_ID",
  },
  files: dshFiles,
  projectSettings: [],
  disablingCommand: /\bplugin\b.* (?:remove|rm|uninstall)\b/,
  installer: dshInstaller,
  transcripts: dshTranscripts,
};

function readEvent(payload: Payload): HostEvent | undefined {
  const name = requireText(payload, "hook_event_name");
  switch (name) {
    case "UserPromptSubmit": {
      const text = requireText(payload, "prompt");
      return { ...sourceOf(payload), kind: "prompt", text, mayBeTyped: payload.is_typed !== false, finishedCalls: [] };
    }
    case "PreToolUse":
      return { ...readCall(payload, dshCall), kind: "before_tool", canAsk: payload.can_ask === true };
    case "PostToolUse": {
      const event = readCall(payload, dshCall);
      const { tool } = event.call;
      const [text, isError] = [textIn(payload, "tool_response") ?? "", payload.is_error === true];
      const returned = isError ? {} : dshReturn(tool, payload.tool_input, text);
      return { ...event, ...returned, kind: "after_tool", readResult: () => dshResult(tool, text, isError) };
    }
    case "Stop":
      return readTurnEnd(payload);
    default:
      return readLifecycleEvent(name, payload);
  }
}

function readTurnEnd(payload: Payload): StopEvent {
  const stop = readStop(payload);
  const logged = stopFrom(entriesIn(listIn(payload, "events"), new DshLog(stop.cwd)), ({ id }) => id);
  if (payload.has_running_subagent === true) logged.running.push({ kind: "subagent" });
  return { ...stop, ...logged, message: stop.message || logged.message, scheduledPrompts: [] };
}
