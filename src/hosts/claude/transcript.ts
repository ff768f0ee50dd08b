// Where Claude Code keeps its transcripts, and what their rows mean.
// The output of `--output-format stream-json` has the same rows, with some fields spelt differently.
import { dirname, join, parse } from "node:path";
import type { ToolResult } from "../../effects/tool-call.ts";
import { asPayload, listIn, type Payload, requireText, textIn } from "../payload.ts";
import type { Ending, Entry, Prompt, Thread, ThreadReader, TranscriptFormat } from "../transcript.ts";
import { contentIn, inOrder, LastMessage, neverRan, ranWith } from "../transcript.ts";
import { claudeHome } from "./files.ts";
import { claudeCall, claudeFailure, claudeReturn, claudeSuccess, finishedCallsIn, isNotification } from "./results.ts";

/** Rows that hold no call. The `api-request` ones repeat messages that have rows of their own. */
const SIDE_ROWS = new Set(
  `agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route api-request-shape
   atis-latch call-started cost-state custom-title file-history-snapshot last-prompt mode permission-mode pr-link
   queue-operation rate_limit_event stream_event summary system tag tools-used worktree-state`.split(/\s+/),
);

const NEVER_RAN = /^(?:<tool_use_error>|PreToolUse:|Permission |Claude requested permission)/;
const REJECTED = /^The user doesn't want to/;
const OBJECTION = /the user said:\n(.+)/s;
/** Rows in the user's name for which no prompt event fires. */
const NO_PROMPT = /^(?:<(?:bash|local-command)-|\[Request interrupted by user|Stop hook feedback:)/;
const COMMAND_NAME = /^(?:<command-message>.*<\/command-message>\s*)?<command-name>\/?(.+)<\/command-name>/;
const COMMAND_ARGUMENTS = /<command-args>(.*)<\/command-args>/s;
const NO_COMMAND_TEXT = /^(?:<local-command-|Caveat: |\[Image|Stop hook feedback:)/;
const INTERRUPTED = "[Request interrupted by user";

export const claudeTranscripts: TranscriptFormat = {
  host: "claude",
  folders: (env, home) => [join(claudeHome(env, home), "projects")],
  // Older versions keep a subagent's file beside the session's.
  subagentFolders: (path) => [
    [join(dirname(path), parse(path).name), Infinity],
    [dirname(path), 1],
  ],
  threadOf,
  isSideRow,
  reader: (cwd) => inOrder(new TranscriptReader(cwd)),
};

function isSideRow(row: Payload): boolean {
  return SIDE_ROWS.has(textIn(row, "type") ?? "");
}

function threadOf(row: Payload): Thread | undefined {
  const isMessage = (row.type === "user" || row.type === "assistant") && "message" in row;
  const isStreamStart = row.type === "system" && row.subtype === "init";
  if (!isMessage && !isStreamStart && row.type !== "progress") return undefined;
  const [session, cwd] = [textIn(row, "sessionId") ?? textIn(row, "session_id"), textIn(row, "cwd")];
  return row.isSidechain === true ? { parentId: session, cwd } : { id: session, cwd };
}

function isSubagents(row: Payload): boolean {
  return row.isSidechain === true || typeof row.parent_tool_use_id === "string";
}

class TranscriptReader implements ThreadReader {
  private readonly lastMessage = new LastMessage();
  /** The open calls to the host's own tools, whose results are read by their kind. */
  private readonly ownCalls = new Map<string, Payload>();
  /** A slash command is a prompt only if it reaches the model, which the next row shows. */
  private command: (Entry & Prompt)[] = [];
  /** Typed during a turn. Older versions hand such a message over with the next result, and write no row for that. */
  private queued: { text: string; isDelivered: boolean }[] = [];
  private cwd: string;

  constructor(cwd: string) {
    this.cwd = cwd;
  }

  read(row: Payload, at: number): Entry[] | undefined {
    this.cwd = textIn(row, "cwd") ?? this.cwd;
    const entries = this.entriesIn(row, at);
    const branch = textIn(row, "gitBranch");
    // A subagent in a worktree of its own is given the session's branch.
    if (branch && branch !== "HEAD" && !isSubagents(row))
      for (const entry of entries ?? []) entry.head ??= { cwd: this.cwd, branch };
    return entries;
  }

  private entriesIn(row: Payload, at: number): Entry[] | undefined {
    switch (row.type) {
      case "assistant":
        return this.readAssistant(row, at);
      case "user":
        return this.readUser(row, at);
      case "attachment":
        this.dequeue(contentIn(asPayload(row.attachment), "prompt"));
        return readAttachment(row, at);
      case "queue-operation":
        this.noteQueue(row);
        return [];
      case "progress":
        return this.readProgress(asPayload(row.data), at);
      case "result":
        // A stream does not repeat the prompts that begin its turns.
        return this.lastMessage.endTurn();
      default:
        return isSideRow(row) ? [] : undefined;
    }
  }

  finish(): Entry[] {
    return this.lastMessage.endTurn();
  }

  private noteQueue(row: Payload): void {
    const text = contentIn(row, "content");
    if (row.operation === "popAll") this.queued = [];
    // Commands wait for the turn's end, and the host's own notices start with a tag.
    if (row.operation === "enqueue" && /^[^/<]/.test(text)) this.queued.push({ text, isDelivered: false });
  }

  private dequeue(written: string): void {
    this.queued = this.queued.filter(({ text }) => !written.includes(text));
  }

  /** Older versions copy each of a subagent's rows into the session's file, inside a `progress` row. */
  private readProgress({ message, agentId }: Payload, at: number): Entry[] | undefined {
    const inner = asPayload(message);
    if (inner.type !== "assistant" && inner.type !== "user") return [];
    return this.read({ ...inner, agentId, isSidechain: true }, at);
  }

  private readAssistant(row: Payload, at: number): Entry[] | undefined {
    if (typeof row.message !== "object") return undefined;
    const message = asPayload(row.message);
    const blocks = listIn(message, "content");
    const calls = blocks.flatMap((block): Entry | [] => {
      if (block.type !== "tool_use") return [];
      const id = requireText(block, "id");
      const details = claudeCall(requireText(block, "name"), block.input, this.cwd);
      if (details.call.kind === "bookkeeping") this.ownCalls.set(id, block);
      return { kind: "call", at, id, agentId: textIn(row, "agentId"), ...details };
    });
    if (isSubagents(row)) return calls;

    // Older versions write no stop reason, so only what follows shows whether the turn ended here.
    const goesOn = calls.length > 0 || message.stop_reason === "tool_use" || row.isApiErrorMessage === true;
    const text = textIn(blocks.findLast(({ type }) => type === "text") ?? {}, "text") ?? textIn(message, "content");
    this.lastMessage.hold(goesOn ? undefined : text, at);
    const delivered = this.queued.filter(({ isDelivered }) => isDelivered).map(({ text }) => promptOf({}, text, at));
    this.queued = this.queued.filter(({ isDelivered }) => !isDelivered);
    return [...this.command.splice(0), ...delivered, ...calls];
  }

  private readUser(row: Payload, at: number): Entry[] {
    const message = asPayload(row.message);
    const results = listIn(message, "content").filter(({ type }) => type === "tool_result");
    if (results.length > 0 && !isSubagents(row)) for (const each of this.queued) each.isDelivered = true;
    // The structured response belongs to the row, and so can only be a lone result's.
    if (results.length > 0) return results.map((block) => this.readResult(block, results.length === 1 ? row : {}, at));
    const text = contentIn(message, "content");
    if (isSubagents(row)) return finishedIn(text, at);
    if (text.startsWith(INTERRUPTED)) this.lastMessage.drop();
    return [...this.lastMessage.endTurn(), ...finishedIn(text, at), ...this.readPrompt(row, text, at)];
  }

  private readPrompt(row: Payload, text: string, at: number): Entry[] {
    if (row.isMeta === true || row.isSynthetic === true) {
      return NO_COMMAND_TEXT.test(text)
        ? []
        : this.command.splice(0).map((prompt) => ({ ...prompt, commandText: text }));
    }
    this.command = [];
    this.dequeue(text);
    if (row.isCompactSummary === true || NO_PROMPT.test(text)) return [];
    const name = COMMAND_NAME.exec(text)?.[1];
    if (name === undefined) return [promptOf(row, text, at)];
    const prompt = promptOf(row, `/${name} ${COMMAND_ARGUMENTS.exec(text)?.[1] ?? ""}`.trim(), at);
    // A goal is written down like the commands that never reach the model.
    if (name === "goal") return [prompt];
    this.command = [prompt];
    return [];
  }

  private readResult(block: Payload, row: Payload, at: number): Entry {
    const id = requireText(block, "tool_use_id");
    const own = this.ownCalls.get(id);
    this.ownCalls.delete(id);
    if (block.is_error === true) return { kind: "result", at, id, ...failureOf(contentIn(block, "content"), row) };
    const response = row.toolUseResult ?? row.tool_use_result;
    const returned = own && claudeReturn(requireText(own, "name"), own.input, response);
    return { kind: "result", at, id, ...returned, ...ranWith(() => successOf(block, response)) };
  }
}

/** What arrives in the middle of a turn: a message from the user, or the end of a background command. */
function readAttachment(row: Payload, at: number): Entry[] {
  const attachment = asPayload(row.attachment);
  const text = contentIn(attachment, "prompt");
  const isPrompt = attachment.type === "queued_command" && attachment.commandMode !== "bash" && !isSubagents(row);
  return [...finishedIn(text, at), ...(isPrompt ? [promptOf(attachment, text, at)] : [])];
}

function promptOf({ origin, promptSource, isMeta }: Payload, text: string, at: number): Entry & Prompt {
  const isHosts = promptSource === "system" || isMeta === true || (asPayload(origin).kind ?? "human") !== "human";
  return { kind: "prompt", at, text, mayBeTyped: !isHosts && !isNotification(text) };
}

function finishedIn(prompt: string, at: number): Entry[] {
  return finishedCallsIn(prompt).map(({ callId, readResult }) => ({
    kind: "result",
    at,
    id: callId,
    ...ranWith(readResult),
  }));
}

function failureOf(text: string, { toolDenialKind }: Payload): Ending {
  if (toolDenialKind === "user-rejected" || REJECTED.test(text)) {
    return { ...neverRan(true), objection: OBJECTION.exec(text)?.[1] };
  }
  if (toolDenialKind || NEVER_RAN.test(text)) return neverRan(false);
  return ranWith(() => claudeFailure(text, text.includes(INTERRUPTED)));
}

function successOf(block: Payload, response: unknown): ToolResult {
  if (typeof response === "object") return claudeSuccess(response);
  const text = contentIn(block, "content");
  // A subagent's rows have only the text that the model was sent.
  const isRunning = /^Command (?:running in|.* moved to the) background/.test(text);
  const hasEnd = !isRunning && !text.startsWith("<persisted-output>");
  return { status: isRunning ? "running" : "succeeded", output: text, hasEnd };
}
