// A hook event and its answer, with each host's spelling taken off.
import type { ToolCall, ToolResult } from "../effects/tool-call.ts";

export type { HostName } from "./hosts.ts";

export interface EventSource {
  sessionId: string;
  cwd: string;
  /** Set when the event comes from a subagent. */
  agentId?: string;
}

/** A call, with what the host's own tools mean beyond their effects. */
export interface CallDetails {
  call: ToolCall;
  /** What a file tool would write, which `call` leaves out. An approval is for this change and no other. */
  change?: unknown;
  /** Text that this call will make the host submit later as though the user had typed it. */
  plantedPrompt?: string;
  /** The task of the subagent that this call starts. */
  delegatedPrompt?: string;
}

/** What one of the host's own tools came back with. */
export interface ReturnDetails {
  /** The user's answers in the agent's question dialog. */
  answers?: { question: string; answer: string }[];
  approvedPlan?: string;
  /** The `agentId` of the subagent that the call started. */
  startedAgentId?: string;
}

export interface CallEvent extends EventSource, CallDetails {
  callId?: string;
}

/** A command that ran in the background and has now ended. */
export interface FinishedCall {
  callId: string;
  readResult(): ToolResult;
}

export interface PromptEvent extends EventSource {
  kind: "prompt";
  text: string;
  /** False when the host shows that no person typed it. True is no proof that one did. */
  mayBeTyped: boolean;
  /** The text of the command or skill that it invokes, where the host gives it. */
  commandText?: string;
  finishedCalls: FinishedCall[];
}

export interface BeforeToolEvent extends CallEvent {
  kind: "before_tool" | "permission_request";
  /** Whether the host can put a question about this call to a person. */
  canAsk: boolean;
  /** The host will report the call's end from whichever folder it has moved to. */
  followsCd?: boolean;
  /** The host is only asking what we would say; nothing will run. */
  isPreview?: boolean;
}

export interface AfterToolEvent extends CallEvent, ReturnDetails {
  kind: "after_tool";
  /** Lazy, because a host may keep the exit status or the end of the output on disk. */
  readResult(): ToolResult;
}

export interface StopEvent extends EventSource {
  kind: "stop";
  message: string;
  /** Whether some Stop hook, not always ours, has already continued this turn. */
  wasContinued: boolean;
  /** Background work that the host says is still running. Absent when it does not say. */
  running?: ({ kind: "subagent" } | { kind: "shell"; command: string })[];
  /** Prompts that the host will submit on a schedule. */
  scheduledPrompts: string[];
  /** The result of an earlier call whose end no event reported, if the host has it by now. */
  findResult(callId: string): ToolResult | undefined;
}

export type HostEvent =
  | PromptEvent
  | BeforeToolEvent
  | AfterToolEvent
  | StopEvent
  | (EventSource & { kind: "session_start"; isCompaction: boolean })
  | (EventSource & { kind: "settings_change"; path: string })
  | (EventSource & { kind: "subagent_start" | "subagent_stop" | "compaction" | "session_end" });

export type EventKind = HostEvent["kind"];

/** What the guard has to say. An empty answer is silence; there is no way to say "allow". */
export interface Answer {
  /** Stops the call, or at Stop sends the agent back, with this reason. */
  refuse?: string;
  /** Has the host put this question to the user. */
  ask?: string;
  toModel?: string;
  toUser?: string;
}
