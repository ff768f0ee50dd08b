// What a call meant and how it ended. Codex's hook event has no exit code, but the session's rollout file does.
import type { ToolResult } from "../../effects/tool-call.ts";
import { KIB, MIB, readTail } from "../../workspace/user-files.ts";
import type { CallDetails, ReturnDetails } from "../host-event.ts";
import { asPayload, listIn, type Payload, revived, textIn } from "../payload.ts";
import { codexToolCall, promptPlantedBy } from "./tools.ts";

/** The record is nearly always among the last few, so the size of the rollout does not matter. */
const SEARCHED_TAILS = [256 * KIB, 16 * MIB];
const NEWLINE = 0x0a;

export function codexCall(tool: string, input: unknown, cwd: string): CallDetails {
  const call = codexToolCall(tool, input, cwd);
  const startsAgent = call.kind === "bookkeeping" && tool.endsWith("spawn_agent");
  const delegatedPrompt = startsAgent ? textIn(asPayload(input), "message") : undefined;
  return { call, plantedPrompt: promptPlantedBy(tool, input), delegatedPrompt };
}

export function codexReturn(tool: string, input: unknown, response: unknown): ReturnDetails {
  if (tool.startsWith("mcp__")) return {};
  if (tool.endsWith("spawn_agent")) return { startedAgentId: textIn(asPayload(revived(response)), "agent_id") };
  if (!tool.endsWith("request_user_input")) return {};
  const byId = asPayload(asPayload(revived(response)).answers);
  const answers = listIn(asPayload(input), "questions").flatMap(({ id, question }) => {
    const chosen = asPayload(byId[String(id)]).answers;
    return Array.isArray(chosen) ? { question: String(question), answer: chosen.join(", ") } : [];
  });
  return { answers };
}

export function resultInRollout(rollout: string | undefined, callId: string | undefined): ToolResult | undefined {
  if (rollout === undefined || callId === undefined) return undefined;
  for (const size of SEARCHED_TAILS) {
    const tail = readTail(rollout, size);
    const item = tail && findCommandItem(tail.bytes, callId);
    if (item) return commandResult(item);
    if (!tail || tail.isWhole) break;
  }
  return undefined;
}

/** The result in a rollout's `CommandExecution` item. */
export function commandResult(item: Payload): ToolResult {
  const output = textIn(item, "aggregated_output") ?? "";
  if (typeof item.exit_code !== "number") return { status: "unknown", output, hasEnd: false };
  return { status: item.exit_code === 0 ? "succeeded" : "failed", output, hasEnd: true };
}

function findCommandItem(bytes: Buffer, callId: string): Payload | undefined {
  const needle = JSON.stringify(callId);
  for (let at = bytes.lastIndexOf(needle); at > 0; ) {
    const start = bytes.lastIndexOf(NEWLINE, at) + 1;
    const end = bytes.indexOf(NEWLINE, at);
    const item = completedItem(bytes.toString("utf8", start, end === -1 ? undefined : end));
    if (item.type === "CommandExecution" && item.id === callId) return item;
    at = start === 0 ? -1 : bytes.lastIndexOf(needle, start - 1);
  }
  return undefined;
}

/** The tail starts, and a file being written ends, in the middle of a line. */
function completedItem(line: string): Payload {
  const payload = asPayload(asPayload(revived(line)).payload);
  return payload.type === "item_completed" ? asPayload(payload.item) : {};
}
