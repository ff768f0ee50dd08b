// Reads the rows of a Copilot CLI session, in which the main agent's and its subagents' are mixed.

import type { ToolCall, ToolResult } from "../../effects/tool-call.ts";
import { withFlags } from "../../formats/patterns.ts";
import { asPayload, type Payload, requireText, textIn } from "../payload.ts";
import { type Entry, LastMessage, neverRan, type Prompt, ranWith, type ThreadReader } from "../transcript.ts";
import { copilotCall, copilotResult, copilotReturn, HOOK_NAMES, shellIdIn, shellResult } from "./tools.ts";

/** Begins each of our send-backs, which the host submits as though the user had typed them. */
export const SEND_BACK_MARK = "[Sent back by Execution Fidelity Guard]";

/** How the host's own prompts begin. Its hook event has no field that tells them from the user's. */
const HOST_PROMPT = /^(?:<system_notification>|\[Scheduled prompt #|You have not yet marked the task as complete )/;
/** What the terminal makes of `/NAME ARGUMENTS`. In the transcript it follows a line with the time. */
const SKILL_PROMPT = withFlags("s").inOrder(
  /^(?:<current_datetime>[^\n]*\n\n)?/,
  /The user explicitly invoked the "(\/[^"\n]+)" skill\.[^\n]*\n\n/,
  /<skill-context [^\n]*\n(?:Base directory [^\n]*\n)?(.*)\n<\/skill-context>/,
);
const HOOK_GUIDANCE = /\n\nTool "[^"\n]*" succeeded\. Additional guidance from postToolUse hooks:\n.*$/s;
const KNOWN_TYPE = /^abort$|^[a-z_]+\.[\w.]+$/;

/** `sentBackWith` is the reason with which some Stop hook has just kept the turn going. */
export function mayBeTyped(prompt: string, sentBackWith: string | undefined): boolean {
  const isSendBack = prompt.includes(SEND_BACK_MARK) || (sentBackWith !== undefined && prompt.includes(sentBackWith));
  return !isSendBack && !HOST_PROMPT.test(prompt.trimStart());
}

/** What the user typed, and the skill's own text, if the prompt is a skill that the host has expanded. */
export function skillIn(prompt: string): { text: string; commandText: string } | undefined {
  const [, name, context] = SKILL_PROMPT.exec(prompt) ?? [];
  if (context === undefined) return undefined;
  const [commandText = "", ...typed] = context.split("\n\nARGUMENTS: ");
  return { text: [name, ...typed.slice(-1)].join(" "), commandText };
}

/** From the data of a `user.message` row. */
export function promptIn(message: Payload, sentBackWith: string | undefined): Prompt {
  const text = textIn(message, "content") ?? "";
  const isHosts = message.source !== undefined || message.isAutopilotContinuation === true;
  const { commandText } = skillIn(textIn(message, "transformedContent") ?? "") ?? {};
  return { kind: "prompt", text, commandText, mayBeTyped: !isHosts && mayBeTyped(text, sentBackWith) };
}

/** The reason of a Stop hook's refusal, if the row records one. */
export function sendBackIn({ type, data }: Payload): string | undefined {
  const { hookType, output } = asPayload(data);
  const isRefusal = type === "hook.end" && hookType === "agentStop" && asPayload(output).decision === "block";
  return isRefusal ? textIn(asPayload(output), "reason")?.trim() : undefined;
}

export class CopilotLog implements ThreadReader {
  readonly runningSubagents = new Set<unknown>();
  /** What became of autopilot's latest `task_complete` since the last prompt. */
  completion: "refused" | "accepted" | undefined;
  private completionId: string | undefined;
  private readonly lastMessage = new LastMessage();
  private readonly openCalls = new Map<string, { call: ToolCall; input: unknown }>();
  /** Commands that have outlasted their calls, by shell. */
  private readonly background = new Map<string, { callId: string; output: string; hasEnded?: boolean }>();
  private sentBackWith: string | undefined;
  private cwd: string;

  constructor(cwd: string) {
    this.cwd = cwd;
  }

  read(row: Payload, at: number): Entry[] | undefined {
    const data = asPayload(row.data);
    const agentId = textIn(row, "agentId");
    switch (row.type) {
      case "tool.execution_start":
        return this.readCall(data, agentId, at);
      case "tool.execution_complete":
        return this.readResult(data, at);
      case "system.notification":
        // One that wakes an idle agent is not stored as a message.
        return [...this.lastMessage.endTurn(), ...this.readNotification(asPayload(data.kind), at)];
      case "subagent.started":
        this.runningSubagents.add(agentId);
        return [];
      case "subagent.completed":
      case "subagent.failed":
        this.runningSubagents.delete(agentId);
        return [];
    }
    if (!KNOWN_TYPE.test(String(row.type))) return undefined;
    return agentId === undefined ? this.readMainAgents(row, data, at) : [];
  }

  finish(): Entry[] {
    return this.lastMessage.endTurn();
  }

  private readMainAgents(row: Payload, data: Payload, at: number): Entry[] {
    switch (row.type) {
      case "session.resume":
        // What was running ended with the earlier process.
        this.runningSubagents.clear();
        this.cwd = textIn(asPayload(data.context), "cwd") ?? this.cwd;
        return [...this.lastMessage.endTurn(), ...[...this.background.keys()].flatMap((id) => this.lose(id, at))];
      case "session.context_changed":
        this.cwd = textIn(data, "cwd") ?? this.cwd;
        return [];
      case "user.message": {
        const prompt = { ...promptIn(data, this.sentBackWith), at };
        this.sentBackWith = this.completion = undefined;
        return [...this.lastMessage.endTurn(), prompt];
      }
      case "assistant.message": {
        const goesOn = Array.isArray(data.toolRequests) && data.toolRequests.length > 0;
        this.lastMessage.hold(goesOn ? undefined : textIn(data, "content"), at);
        return [];
      }
      case "session.task_complete":
        this.completion = "accepted";
        return [];
      case "abort":
        this.lastMessage.drop();
        return [];
      default:
        this.sentBackWith = sendBackIn(row) ?? this.sentBackWith;
        return [];
    }
  }

  private readCall(data: Payload, agentId: string | undefined, at: number): Entry[] {
    const [id, name] = [requireText(data, "toolCallId"), requireText(data, "toolName")];
    if (name === "task_complete" && agentId === undefined) {
      this.completionId = id;
      return [{ kind: "turn_end", at, message: textIn(asPayload(data.arguments), "summary") ?? "" }];
    }
    const server = textIn(data, "mcpServerName");
    const tool = server ? `mcp__${server}__${requireText(data, "mcpToolName")}` : (HOOK_NAMES.get(name) ?? name);
    const details = copilotCall(tool, data.arguments, this.cwd);
    this.openCalls.set(id, { call: details.call, input: data.arguments });
    return [{ kind: "call", at, id, agentId, ...details }];
  }

  private readResult(data: Payload, at: number): Entry[] {
    const id = requireText(data, "toolCallId");
    if (id === this.completionId && data.success === false) this.completion = "refused";
    const opened = this.openCalls.get(id);
    if (opened === undefined) return [];
    this.openCalls.delete(id);
    const { call, input } = opened;
    const error = asPayload(data.error);
    const wasRejected = error.code === "rejected" || String(error.message).startsWith("Denied by user");
    if (wasRejected || error.code === "denied") {
      return [{ kind: "result", at, id, ...neverRan(wasRejected) }];
    }
    const hasFailed = data.success === false;
    const said = hasFailed ? textIn(error, "message") : textIn(asPayload(data.result), "content");
    const text = said?.replace(HOOK_GUIDANCE, "") ?? "";
    const returned = hasFailed ? {} : copilotReturn(call.tool, input, text);
    const result = { kind: "result", at, id, ...ranWith(() => copilotResult(call, text, hasFailed)) } as const;
    return [{ ...result, ...returned }, ...(hasFailed ? [] : this.followShell(id, opened, text, at))];
  }

  private followShell(id: string, { call, input }: { call: ToolCall; input: unknown }, text: string, at: number) {
    if (/^stop_(?:bash|powershell)$/.test(call.tool)) return this.lose(String(asPayload(input).shellId), at);
    const shellId = shellIdIn(text);
    if (shellId === undefined) return [];
    if (call.kind === "shell") {
      if (text.includes(`shellId: ${shellId} completed`)) this.background.delete(shellId);
      else this.background.set(shellId, { callId: id, output: shellResult(text).output });
      return [];
    }
    const command = this.background.get(shellId);
    if (command === undefined || !/^read_(?:bash|powershell)$/.test(call.tool)) return [];
    const piece = shellResult(text);
    command.output += piece.output;
    command.hasEnded = piece.status !== "running";
    return command.hasEnded ? [resultEntry(command.callId, { ...piece, output: command.output }, at)] : [];
  }

  /** It has the exit code alone. The output follows if the agent reads it. */
  private readNotification({ type, shellId, exitCode }: Payload, at: number): Entry[] {
    const command = type === "shell_completed" ? this.background.get(String(shellId)) : undefined;
    if (command === undefined) return [];
    const status = typeof exitCode !== "number" ? "unknown" : exitCode === 0 ? "succeeded" : "failed";
    command.hasEnded = true;
    return [resultEntry(command.callId, { status, output: command.output, hasEnd: false }, at)];
  }

  private lose(shellId: string, at: number): Entry[] {
    const command = this.background.get(shellId);
    this.background.delete(shellId);
    if (command === undefined || command.hasEnded) return [];
    return [resultEntry(command.callId, { status: "unknown", output: command.output, hasEnd: false }, at)];
  }
}

function resultEntry(id: string, result: ToolResult, at: number): Entry {
  return { kind: "result", at, id, ...ranWith(() => result) };
}
