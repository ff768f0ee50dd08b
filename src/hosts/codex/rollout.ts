// Where Codex keeps its rollouts, and what their rows mean.
// A direct call is written twice, as the model's request and as a completed item; a call from a script as an item;
// and older versions write no items. Both forms carry the same id.
import { dirname, join } from "node:path";
import { asPayload, type Payload, requireText, textIn } from "../payload.ts";
import type { Entry, Prompt, Thread, ThreadReader, TranscriptFormat } from "../transcript.ts";
import { contentIn, inOrder, LastMessage } from "../transcript.ts";
import { codexHome } from "./files.ts";
import { codexCall, codexReturn } from "./results.ts";
import {
  argumentsOf,
  completedCall,
  itemEnding,
  outputOf,
  RequestOutputs,
  requestedCall,
  ScriptCommands,
} from "./rollout-calls.ts";

const SIDE_ROWS = new Set(
  "compacted inter_agent_communication_metadata session_meta token_usage_record world_state".split(" "),
);

const SIDE_ITEMS = new Set(
  `additional_tools agent_message compaction compaction_summary ghost_snapshot image_generation_call reasoning
   tool_search_call tool_search_output web_search_call`.split(/\s+/),
);

const DATED_FOLDERS = /[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/;

export const codexRollouts: TranscriptFormat = {
  host: "codex",
  folders: (env, home) => ["sessions", "archived_sessions"].map((name) => join(codexHome(env, home), name)),
  subagentFolders,
  threadOf,
  isSideRow,
  reader: (cwd) => inOrder(new RolloutReader(cwd)),
};

/** A subagent's file is kept under the day on which it started. */
function subagentFolders(path: string): [string, number][] {
  const folder = dirname(path);
  return [[folder.replace(DATED_FOLDERS, ""), DATED_FOLDERS.test(folder) ? 4 : 1]];
}

function isSideRow(row: Payload): boolean {
  return SIDE_ROWS.has(textIn(row, "type") ?? "");
}

function threadOf({ type, payload }: Payload): Thread | undefined {
  const fields = asPayload(payload);
  if (type === "response_item" || type === "event_msg" || type === "turn_context")
    return { cwd: textIn(fields, "cwd") };
  if (type !== "session_meta") return undefined;
  const spawn = asPayload(asPayload(asPayload(fields.source).subagent).thread_spawn);
  const [id, session] = [textIn(fields, "id"), textIn(fields, "session_id")];
  const parentId = textIn(fields, "parent_thread_id") ?? textIn(spawn, "parent_thread_id");
  return { id, parentId: parentId && session !== id ? (session ?? parentId) : parentId, cwd: textIn(fields, "cwd") };
}

class RolloutReader implements ThreadReader {
  private readonly lastMessage = new LastMessage();
  private readonly outputs = new RequestOutputs();
  private readonly scripts = new ScriptCommands();
  /** The requests that have no item yet. A patch sent through the shell completes as a different kind of call. */
  private readonly requested = new Set<string>();
  /** The open calls to the host's own tools, whose results are read by their kind. */
  private readonly ownCalls = new Map<string, { tool: string; input: Payload }>();
  /** The latest prompt, until the agent acts on it. */
  private prompt?: Entry & Prompt;
  /** Set in a subagent's rollout. */
  private agentId?: string;
  private cwd: string;
  private hasItems = false;

  constructor(cwd: string) {
    this.cwd = cwd;
  }

  read(row: Payload, at: number): Entry[] | undefined {
    const entries = this.readRow(row, at);
    for (const entry of entries ?? []) {
      if (entry.kind === "call") entry.agentId = this.agentId;
      this.prompt = entry.kind === "prompt" ? entry : undefined;
    }
    return entries;
  }

  private readRow(row: Payload, at: number): Entry[] | undefined {
    const payload = asPayload(row.payload);
    if (row.type === "response_item") return this.readResponseItem(payload, at);
    if (row.type === "event_msg") return this.readEvent(payload, at);
    if (row.type === "session_meta") {
      this.hasItems ||= payload.history_mode === "paginated";
      if (threadOf(row)?.parentId !== undefined) this.agentId ??= textIn(payload, "id");
    }
    if (row.type !== "turn_context") return isSideRow(row) ? [] : undefined;
    this.cwd = textIn(payload, "cwd") ?? this.cwd;
    return [];
  }

  finish(): Entry[] {
    return this.lastMessage.endTurn();
  }

  private readResponseItem(item: Payload, at: number): Entry[] | undefined {
    switch (item.type) {
      case "function_call":
      case "custom_tool_call":
      case "local_shell_call":
        this.lastMessage.drop();
        return this.readRequest(item, at);
      case "function_call_output":
      case "custom_tool_call_output":
        return this.readOutput(requireText(item, "call_id"), outputOf(item), at);
      case "message":
        if (item.role === "user") return this.readUserItem(contentIn(item, "content"));
        if (item.role === "assistant") this.hold(item, contentIn(item, "content"), at);
        return [];
      default:
        return SIDE_ITEMS.has(textIn(item, "type") ?? "") ? [] : undefined;
    }
  }

  private readRequest(request: Payload, at: number): Entry[] | undefined {
    if (request.name === "exec") {
      const hasCommands = this.scripts.begin(requireText(request, "call_id"), textIn(request, "input") ?? "", this.cwd);
      return hasCommands || this.hasItems ? [] : undefined;
    }
    if (request.name === "wait" || this.outputs.isPoll(request)) return [];
    const id = textIn(request, "call_id") ?? requireText(request, "id");
    const call = requestedCall(request, this.cwd);
    this.requested.add(id);
    if (call.kind !== "bookkeeping") return [{ kind: "call", at, id, call }];
    const input = argumentsOf(request);
    this.ownCalls.set(id, { tool: call.tool, input });
    return [{ kind: "call", at, id, ...codexCall(call.tool, input, this.cwd) }];
  }

  private readOutput(id: string, output: string, at: number): Entry[] {
    const own = this.ownCalls.get(id);
    this.ownCalls.delete(id);
    const returned = own && codexReturn(own.tool, own.input, output);
    return [...this.scripts.end(id, output, at), { kind: "result", at, ...returned, ...this.outputs.read(id, output) }];
  }

  /** Codex also sends its own context in the user's role, so prompts are taken from its events instead. */
  private readUserItem(text: string): Entry[] {
    if (this.prompt && text.startsWith("<skill>")) this.prompt.commandText = (this.prompt.commandText ?? "") + text;
    return this.lastMessage.endTurn();
  }

  /** A prompt can be written both as an event and as an item. A subagent's come from its parent. */
  private readPrompt(text: string, at: number): Entry[] {
    if (this.agentId !== undefined || this.prompt?.text === text) return [];
    return [...this.lastMessage.endTurn(), { kind: "prompt", at, text, mayBeTyped: true }];
  }

  private readEvent(event: Payload, at: number): Entry[] {
    switch (event.type) {
      case "item_completed":
        return this.readItem(event, at);
      case "user_message":
        return this.readPrompt(textIn(event, "message") ?? "", at);
      case "agent_message":
        this.hold(event, textIn(event, "message"), at);
        return [];
      case "task_complete":
        if (textIn(event, "last_agent_message")) this.hold(event, textIn(event, "last_agent_message"), at);
        return this.lastMessage.endTurn();
      case "turn_aborted":
        this.lastMessage.drop();
        return [];
      default:
        return [];
    }
  }

  private readItem(event: Payload, at: number): Entry[] {
    const item = asPayload(event.item);
    if (item.type === "UserMessage") return this.readPrompt(contentIn(item, "content"), at);
    if (item.type === "AgentMessage") this.hold(item, contentIn(item, "content"), at);
    const call = completedCall(item, this.cwd);
    if (call === undefined) return [];
    const wasRequested = this.requested.delete(requireText(item, "id"));
    const spelt = wasRequested ? undefined : this.scripts.match(call);
    const id = spelt?.id ?? requireText(item, "id");
    const result: Entry = { kind: "result", at, id, ...itemEnding(item) };
    if (wasRequested || spelt?.isReported) return [result];
    const started = Number(event.started_at_ms);
    return [{ kind: "call", at: started > 0 && started < at ? started : at, id, call }, result];
  }

  private hold({ phase }: Payload, message: string | undefined, at: number): void {
    this.lastMessage.hold(phase === "commentary" ? undefined : message, at);
  }
}
