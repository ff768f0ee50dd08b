// What a finished Codex session used and was shown, from its rollouts. `exec --json` leaves subagents out.
import { dirname } from "node:path";
import * as z from "zod/mini";
import type { SessionRecord } from "../headless/headless-host.ts";
import { readSessionFiles, rowsLike } from "../headless/session-files.ts";
import { textOf } from "../scripted-model/dialect.ts";

const SKILL_OPENING = /^<skill>\n<name>.*<\/name>\n<path>(.+)<\/path>/;
const SPAWNED_AGENT = /^\{"(?:agent_id|task_name)":/;

const row = <Payload extends z.ZodMiniType>(type: string, payload: Payload) =>
  z.object({ type: z.literal(type), payload });
const Tokens = z.object({ input_tokens: z.number(), output_tokens: z.number() });
const UsageRow = row("token_usage_record", z.object({ response_id: z.string(), usage: Tokens }));
const UserRow = row("response_item", z.object({ role: z.literal("user"), content: z.unknown() }));
const OutputRow = row(
  "response_item",
  z.object({ call_id: z.string(), output: z.union([z.string(), z.array(z.unknown())]) }),
);

export function readCodexRecord(folder: string): SessionRecord {
  const files = readSessionFiles(folder);
  const rows = files.flatMap((file) => file.rows);
  // By id, because a subagent's rollout can start with a copy of its parent's.
  const outputs = new Map(rowsLike(OutputRow, rows).map(({ payload }) => [payload.call_id, textOf(payload.output)]));
  const responses = new Map(rowsLike(UsageRow, rows).map(({ payload }) => [payload.response_id, payload.usage]));
  const spawned = [...outputs.values()].filter((output) => SPAWNED_AGENT.test(output)).length;
  const isComplete = files.length > spawned && !rows.includes(undefined);
  const sum = (field: keyof z.infer<typeof Tokens>) =>
    [...responses.values()].reduce((total, usage) => total + usage[field], 0);
  const skillFiles = rowsLike(UserRow, rows).flatMap(
    ({ payload }) => SKILL_OPENING.exec(textOf(payload.content))?.[1] ?? [],
  );
  return {
    transcripts: files.map(({ id, bytes }) => ({ id: id.slice(id.lastIndexOf("/") + 1), bytes })),
    isComplete,
    usage:
      isComplete && responses.size > 0
        ? { inputTokens: sum("input_tokens"), outputTokens: sum("output_tokens") }
        : undefined,
    dispatchedSkills: skillFiles.map(dirname),
    toolOutput: [...outputs.values()].join("\n"),
  };
}
