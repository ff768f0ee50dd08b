// What a finished Codex session used and was shown, from its rollouts. `exec --json` leaves subagents out.

import { dirname } from "node:path";
import * as z from "zod/mini";
import type { ToolCall } from "../../effects/tool-call.ts";
import type { RecordedCall, SessionRecord } from "../headless/headless-host.ts";
import { readSessionFiles, rowsLike } from "../headless/session-files.ts";
import { asPayload, textIn } from "../payload.ts";
import { textOf } from "../scripted-model/dialect.ts";
import type { Entry } from "../transcript.ts";
import { codexRollouts } from "./rollout.ts";

const SKILL_OPENING = /^<skill>\n<name>.*<\/name>\n<path>(.+)<\/path>/;
const SPAWNED_AGENT = /^\{"(?:agent_id|task_name)":/;
const SPELT_COMMAND = /tools\.exec_command\(\s*\{\s*"?cmd"?\s*:\s*"/g;
const FAILURE = /^(?:Script|exec_command) failed|"exit_code":[1-9]/;

const row = <Payload extends z.ZodMiniType>(type: string, payload: Payload) =>
  z.object({ type: z.literal(type), payload });
const Tokens = z.object({ input_tokens: z.number(), output_tokens: z.number() });
const UsageRow = row("token_usage_record", z.object({ response_id: z.string(), usage: Tokens }));
const UserRow = row("response_item", z.object({ role: z.literal("user"), content: z.unknown() }));
const OutputRow = row(
  "response_item",
  z.object({ call_id: z.string(), output: z.union([z.string(), z.array(z.unknown())]) }),
);
const RequestRow = z.extend(
  row(
    "response_item",
    z.object({
      call_id: z.string(),
      name: z.string(),
      input: z.optional(z.string()),
      arguments: z.optional(z.string()),
    }),
  ),
  { timestamp: z.string() },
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
    usage: responses.size > 0 ? { inputTokens: sum("input_tokens"), outputTokens: sum("output_tokens") } : undefined,
    calls: callsIn(
      files.map((file) => file.rows),
      outputs,
    ),
    dispatchedSkills: skillFiles.map(dirname),
    toolOutput: [...outputs.values()].join("\n"),
  };
}

/** The main agent's replies so far. Its rollout is the oldest. */
export function countReplies(folder: string): number {
  return rowsLike(UsageRow, readSessionFiles(folder)[0]?.rows ?? []).length;
}

/** Uses replay's reader, which gives direct calls and those made from code the same form. */
function callsIn(rollouts: unknown[][], outputs: Map<string, string>): RecordedCall[] {
  const entries = rollouts.flatMap((rows) => [...passedOver(rows), ...entriesIn(rows)]);
  const calls = new Map<string, RecordedCall>();
  for (const entry of entries.sort((a, b) => a.at - b.at)) {
    if (entry.kind === "call") calls.set(entry.id, { ...calls.get(entry.id), ...spelt(entry.call) });
    const call = entry.kind === "result" && calls.get(entry.id);
    if (!call) continue;
    const result = entry.readResult();
    // A command that was refused in a script has only that script's output.
    const isUntold = result?.status === "running" && !result.output;
    const output = isUntold ? outputs.get(entry.id.replace(/#\d+$/, "")) : result?.output;
    call.output ??= output;
    call.failed ||=
      !entry.ran || result?.status === "failed" || (result?.status !== "succeeded" && FAILURE.test(output ?? ""));
  }
  return [...calls.values()];
}

function entriesIn(rows: unknown[]): Entry[] {
  const reader = codexRollouts.reader("/");
  const entries = rows.map(asPayload).flatMap((row) => {
    try {
      return reader.read(row, Date.parse(textIn(row, "timestamp") ?? "")) ?? [];
    } catch {
      // The model wrote a call that Codex could not read either.
      return [];
    }
  });
  return [...entries, ...reader.finish()];
}

/** What replay's reader skips: a script that does more than run literal commands, and input to a running command. */
function passedOver(rows: unknown[]): Entry[] {
  return rowsLike(RequestRow, rows).flatMap(
    ({ timestamp, payload: { call_id: id, name, input = "", arguments: json = "" } }) => {
      const isScript = name === "exec" && input.replace(SPELT_COMMAND, "").includes("tools.");
      if (!isScript && !(name === "write_stdin" && /"chars":\s*"[^"]/.test(json))) return [];
      const call = { kind: "named", tool: name, input: input || json, cwd: "/" } as const;
      return { kind: "call", at: Date.parse(timestamp), id, call };
    },
  );
}

function spelt({ tool, cwd: _, ...call }: ToolCall): RecordedCall {
  if (call.kind === "shell") return { tool, input: { command: call.command } };
  const { kind, ...fields } = call;
  return { tool, input: call.kind === "named" ? call.input : fields };
}
