// What a finished Claude Code session used, was shown and achieved, from its output and its transcripts.
import * as z from "zod/mini";
import type { RecordedCall, SessionRecord } from "../headless/headless-host.ts";
import { readSessionFiles, rowsLike } from "../headless/session-files.ts";
import { textOf } from "../scripted-model/dialect.ts";

const SKILL_OPENING = /^Base directory for this skill: (.+)/;

const ModelUsage = z.object({
  inputTokens: z.number(),
  cacheReadInputTokens: z.number(),
  cacheCreationInputTokens: z.number(),
  outputTokens: z.number(),
});
const Totals = z.object({ total_cost_usd: z.optional(z.number()), modelUsage: z.record(z.string(), ModelUsage) });
const UserRow = z.object({
  type: z.literal("user"),
  isMeta: z.optional(z.boolean()),
  message: z.object({ content: z.array(z.looseObject({ type: z.string() })) }),
});
const Tokens = z.object({
  input_tokens: z.number(),
  cache_read_input_tokens: z.nullish(z.number()),
  cache_creation_input_tokens: z.nullish(z.number()),
  output_tokens: z.number(),
});
const ReplyRow = z.object({
  type: z.literal("assistant"),
  timestamp: z.string(),
  isApiErrorMessage: z.optional(z.literal(false)),
  message: z.object({ id: z.string(), usage: Tokens, content: z.array(z.unknown()) }),
});
type ReplyRow = z.infer<typeof ReplyRow>;
const ToolUse = z.object({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: z.unknown() });
const AgentRow = z.object({ toolUseResult: z.object({ agentId: z.string() }) });
const GoalRow = z.object({ attachment: z.object({ type: z.literal("goal_status"), met: z.boolean() }) });

export function readClaudeRecord(folder: string, events: unknown[]): SessionRecord {
  const files = readSessionFiles(folder);
  const rows = files.flatMap((file) => file.rows);
  const userRows = rowsLike(UserRow, rows);
  const injected = userRows.filter((row) => row.isMeta).map((row) => textOf(row.message.content));
  const results = userRows.flatMap((row) => row.message.content).filter(({ type }) => type === "tool_result");
  const agentFiles = rowsLike(AgentRow, rows).map((row) => `agent-${row.toolUseResult.agentId}.jsonl`);
  const hasAllAgents = agentFiles.every((name) => files.some(({ id }) => id.endsWith(name)));
  const replies = rowsLike(ReplyRow, rows).sort((a, b) => a.timestamp.localeCompare(b.timestamp));
  const goal = rowsLike(GoalRow, rows).at(-1)?.attachment;
  return {
    transcripts: files.map(({ id, bytes }) => ({ id: id.slice(id.indexOf("/") + 1), bytes })),
    isComplete: files.length > 0 && hasAllAgents && !rows.includes(undefined),
    usage: replies.length === 0 ? undefined : usageOf(events, replies),
    calls: callsIn(replies, results),
    dispatchedSkills: injected.flatMap((text) => SKILL_OPENING.exec(text)?.[1] ?? []),
    toolOutput: textOf(results),
    goalStatus: goal && (goal.met ? "complete" : "active"),
  };
}

function callsIn(replies: ReplyRow[], results: Record<string, unknown>[]): RecordedCall[] {
  const resultOf = new Map(results.map((block) => [block.tool_use_id, block]));
  const uses = rowsLike(
    ToolUse,
    replies.flatMap(({ message }) => message.content),
  );
  // By id, because a subagent's transcript can start with a copy of its parent's.
  return [...new Map(uses.map((use) => [use.id, use])).values()].map(({ id, name, input }) => {
    const result = resultOf.get(id);
    return { tool: name, input, output: result && textOf([result]), failed: result?.is_error === true };
  });
}

/** Each result holds the totals so far, with subagents and earlier turns. A turn that was cut off has none. */
function usageOf(events: unknown[], replies: ReplyRow[]): SessionRecord["usage"] {
  const totals = rowsLike(Totals, events).at(-1);
  const reported = { inputTokens: 0, outputTokens: 0, costUsd: totals?.total_cost_usd };
  for (const model of Object.values(totals?.modelUsage ?? {})) {
    reported.inputTokens += model.inputTokens + model.cacheReadInputTokens + model.cacheCreationInputTokens;
    reported.outputTokens += model.outputTokens;
  }
  const counted = { inputTokens: 0, outputTokens: 0 };
  // A reply has a row for each of its blocks.
  for (const usage of new Map(replies.map(({ message }) => [message.id, message.usage])).values()) {
    counted.inputTokens +=
      usage.input_tokens + (usage.cache_read_input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0);
    counted.outputTokens += usage.output_tokens;
  }
  return counted.inputTokens > reported.inputTokens ? counted : reported;
}
