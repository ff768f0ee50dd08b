// Where Claude Code keeps its transcripts, and what their rows mean.
// The output of `--output-format stream-json` has the same rows, with some fields spelt differently.
import { dirname, join, parse } from "node:path";
import type { ToolResult } from "../../effects/tool-call.ts";
import { asPayload, listIn, type Payload, requireText, textIn } from "../payload.ts";
import {
  contentIn,
  type Entry,
  LastMessage,
  type Thread,
  type ThreadReader,
  type TranscriptFormat,
} from "../transcript.ts";
import { claudeHome } from "./files.ts";
import { claudeFailure, claudeSuccess, finishedCallsIn } from "./results.ts";
import { claudeToolCall } from "./tools.ts";

/** Rows that hold no call. The `api-request` ones repeat messages that have rows of their own. */
const SIDE_ROWS = new Set(
  `agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route api-request-shape
   atis-latch call-started cost-state custom-title file-history-snapshot last-prompt mode permission-mode pr-link
   queue-operation rate_limit_event stream_event summary system tag tools-used worktree-state`.split(/\s+/),
);

const NEVER_RAN = /^(?:<tool_use_error>|The user doesn't want to|PreToolUse:|Permission |Claude requested permission)/;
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
  reader: (cwd) => new TranscriptReader(cwd),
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
  private cwd: string;

  constructor(cwd: string) {
    this.cwd = cwd;
  }

  read(row: Payload, at: number): Entry[] | undefined {
    this.cwd = textIn(row, "cwd") ?? this.cwd;
    switch (row.type) {
      case "assistant":
        return this.readAssistant(row, at);
      case "user":
        return this.readUser(row, at);
      case "attachment":
        // A background command that ends in the middle of a turn is reported here.
        return finishedIn(textIn(asPayload(row.attachment), "prompt") ?? "", at);
      case "progress":
        return this.readProgress(asPayload(asPayload(row.data).message), at);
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

  /** Older versions copy each of a subagent's rows into the session's file, inside a `progress` row. */
  private readProgress(inner: Payload, at: number): Entry[] | undefined {
    if (inner.type !== "assistant" && inner.type !== "user") return [];
    return this.read({ ...inner, isSidechain: true }, at);
  }

  private readAssistant(row: Payload, at: number): Entry[] | undefined {
    if (typeof row.message !== "object") return undefined;
    const message = asPayload(row.message);
    const blocks = listIn(message, "content");
    const calls = blocks.flatMap((block): Entry | [] => {
      if (block.type !== "tool_use") return [];
      const call = claudeToolCall(requireText(block, "name"), block.input, this.cwd);
      return { kind: "call", at, id: requireText(block, "id"), call };
    });
    if (isSubagents(row)) return calls;

    // Older versions write no stop reason, so only what follows shows whether the turn ended here.
    const goesOn = calls.length > 0 || message.stop_reason === "tool_use" || row.isApiErrorMessage === true;
    const text = textIn(blocks.findLast(({ type }) => type === "text") ?? {}, "text") ?? textIn(message, "content");
    this.lastMessage.hold(goesOn ? undefined : text, at);
    return calls;
  }

  private readUser(row: Payload, at: number): Entry[] {
    const message = asPayload(row.message);
    const results = listIn(message, "content").filter(({ type }) => type === "tool_result");
    if (results.length > 0) {
      return results.map((block) => {
        // The structured response belongs to the row, and so can only be a lone result's.
        const readResult = () => resultOf(block, results.length === 1 ? row : {});
        return { kind: "result", at, id: requireText(block, "tool_use_id"), readResult };
      });
    }
    const prompt = contentIn(message, "content");
    if (isSubagents(row)) return finishedIn(prompt, at);
    if (prompt.startsWith(INTERRUPTED)) this.lastMessage.drop();
    return [...this.lastMessage.endTurn(), ...finishedIn(prompt, at)];
  }
}

function finishedIn(prompt: string, at: number): Entry[] {
  return finishedCallsIn(prompt).map(({ callId, readResult }) => ({ kind: "result", at, id: callId, readResult }));
}

function resultOf(block: Payload, row: Payload): ToolResult | undefined {
  const text = contentIn(block, "content");
  if (block.is_error === true) {
    return row.toolDenialKind || NEVER_RAN.test(text) ? undefined : claudeFailure(text, text.includes(INTERRUPTED));
  }
  const response = row.toolUseResult ?? row.tool_use_result;
  if (typeof response === "object") return claudeSuccess(response);
  // A subagent's rows have only the text that the model was sent.
  const isRunning = /^Command (?:running in|.* moved to the) background/.test(text);
  const hasEnd = !isRunning && !text.startsWith("<persisted-output>");
  return { status: isRunning ? "running" : "succeeded", output: text, hasEnd };
}
