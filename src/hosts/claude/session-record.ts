// What a finished Claude Code session used, was shown and achieved, from its output and its transcripts.
import * as z from "zod/mini";
import type { SessionRecord } from "../headless/headless-host.ts";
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
  const goal = rowsLike(GoalRow, rows).at(-1)?.attachment;
  return {
    transcripts: files.map(({ id, bytes }) => ({ id: id.slice(id.indexOf("/") + 1), bytes })),
    isComplete: files.length > 0 && hasAllAgents && !rows.includes(undefined),
    usage: usageOf(events),
    dispatchedSkills: injected.flatMap((text) => SKILL_OPENING.exec(text)?.[1] ?? []),
    toolOutput: textOf(results),
    goalStatus: goal && (goal.met ? "complete" : "active"),
  };
}

/** Each result holds the totals so far, with subagents and earlier turns, so only the last counts. */
function usageOf(events: unknown[]): SessionRecord["usage"] {
  const totals = rowsLike(Totals, events).at(-1);
  if (totals === undefined) return undefined;
  const usage = { inputTokens: 0, outputTokens: 0, costUsd: totals.total_cost_usd };
  for (const model of Object.values(totals.modelUsage)) {
    usage.inputTokens += model.inputTokens + model.cacheReadInputTokens + model.cacheCreationInputTokens;
    usage.outputTokens += model.outputTokens;
  }
  return usage;
}
