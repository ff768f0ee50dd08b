// The scripted model as Claude Code meets it: the Messages API, and Claude Code's tools.
import { randomUUID } from "node:crypto";
import { quote } from "shell-quote";
import * as z from "zod/mini";
import {
  type Dialect,
  type Moves,
  type Reply,
  SCRIPTED_USAGE,
  type ToolStep,
  textOf,
} from "../scripted-model/dialect.ts";

const requestSchema = z.object({
  model: z.string(),
  tools: z.optional(z.array(z.unknown())),
  messages: z.array(z.object({ role: z.string(), content: z.union([z.string(), z.array(z.looseObject({}))]) })),
});

/** The variables that point Claude Code at the scripted model. */
export function scriptedEnvironment(url: string): Record<string, string> {
  return {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "scripted-model",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
}

const call = (name: string, input: object): Reply => ({ kind: "call", name, input });

function* perform(step: ToolStep): Moves {
  // Claude Code asks in a side request whether a goal is met.
  if ("goal" in step) return;
  if ("shell" in step) {
    const command = step.workdir === undefined ? step.shell : `${quote(["cd", step.workdir])} && ${step.shell}`;
    yield call("Bash", { command, run_in_background: step.background });
  } else if ("write" in step) {
    yield* changeFile("Write", step.write, { content: step.content });
  } else if ("edit" in step) {
    yield* changeFile("Edit", step.edit, { old_string: step.old, new_string: step.new });
  } else if ("skill" in step) {
    yield call("Skill", { skill: step.skill });
  } else {
    yield call("Agent", { description: "Scripted subagent", prompt: step.subagent, run_in_background: false });
  }
}

/** Claude Code may insist that a file is read before it is changed. */
function* changeFile(tool: string, file_path: string, change: object): Moves {
  const { toolResults } = yield call(tool, { file_path, ...change });
  if (!toolResults.at(-1)?.includes("has not been read")) return;
  yield call("Read", { file_path });
  yield call(tool, { file_path, ...change });
}

export const claudeDialect: Dialect = {
  endpoint: "/v1/messages",
  perform,
  // The verdict that ends a `/goal`. Other side requests take any text.
  sideReply: JSON.stringify({ ok: true, reason: "The scripted model accepts every goal." }),

  read(body, headers) {
    const { tools, messages } = requestSchema.parse(body);
    const sent = messages.filter(({ role }) => role !== "assistant").map(({ content }) => content);
    const results = sent.flat().filter((block) => typeof block !== "string" && block.type === "tool_result");
    const conversation = { seen: sent.map(textOf).join("\n"), toolResults: results.map((block) => textOf([block])) };
    const agentId = headers["x-claude-code-agent-id"]?.toString();
    if (!tools?.length) return { from: "side", ...conversation };
    return { from: agentId === undefined ? "main" : "subagent", agentId, ...conversation };
  },

  events(reply, request) {
    const id = randomUUID().replaceAll("-", "");
    const { input, cached, output } = SCRIPTED_USAGE;
    const usage = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: 0 };
    const { model } = requestSchema.parse(request.body);
    const { block, delta, stop_reason } =
      reply.kind === "text"
        ? {
            block: { type: "text", text: "" },
            delta: { type: "text_delta", text: reply.text },
            stop_reason: "end_turn",
          }
        : {
            block: { type: "tool_use", id: `toolu_${id}`, name: reply.name, input: {} },
            delta: { type: "input_json_delta", partial_json: JSON.stringify(reply.input) },
            stop_reason: "tool_use",
          };
    return [
      {
        type: "message_start",
        message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
      },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: output } },
      { type: "message_stop" },
    ];
  },
};
