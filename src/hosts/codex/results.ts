// How a command ended. Codex's hook event has no exit code, but the session's rollout file does.
import type { ToolResult } from "../../effects/tool-call.ts";
import { readTail } from "../../workspace/file-tail.ts";
import { KIB, MIB } from "../../workspace/user-files.ts";
import { asPayload, type Payload, textIn } from "../payload.ts";

/** The record is nearly always among the last few, so the size of the rollout does not matter. */
const SEARCHED_TAILS = [256 * KIB, 16 * MIB];
const NEWLINE = 0x0a;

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

function completedItem(line: string): Payload {
  try {
    const payload = asPayload(asPayload(JSON.parse(line)).payload);
    return payload.type === "item_completed" ? asPayload(payload.item) : {};
  } catch {
    // The tail starts, and a file being written ends, in the middle of a line.
    return {};
  }
}
