// The scripted model as Codex meets it: the Responses API, and Codex's tools, called directly or from code.
import { randomUUID } from "node:crypto";
import { quote } from "shell-quote";
import * as z from "zod/mini";
import {
  type Dialect,
  type ModelRequest,
  type Moves,
  type Reply,
  SCRIPTED_USAGE,
  type ToolStep,
  textOf,
} from "../scripted-model/dialect.ts";

/** The longest that Codex waits for a command before it leaves it running. */
const FOREGROUND_MS = 30_000;
const BACKGROUND_MS = 250;

const toolList = z.optional(z.array(z.object({ name: z.optional(z.string()) })));
const requestSchema = z.object({ tools: toolList, input: z.array(z.looseObject({ tools: toolList })) });

/** The settings that point Codex at the scripted model. */
export function scriptedProvider(url: string) {
  return {
    name: "scripted",
    base_url: `${url}/v1`,
    wire_api: "responses",
    request_max_retries: 0,
    stream_max_retries: 0,
  };
}

function offers(request: ModelRequest, tool: string): boolean {
  const { tools = [], input } = requestSchema.parse(request.body);
  return [...tools, ...input.flatMap((item) => item.tools ?? [])].some(({ name }) => name === tool);
}

/** Most models are given one tool, `exec`, and call the others from JavaScript. */
function call(request: ModelRequest, name: string, input: unknown): Reply {
  if (offers(request, name)) return { kind: "call", name, input };
  const pragma = `// @exec: ${JSON.stringify({ yield_time_ms: FOREGROUND_MS })}`;
  return { kind: "call", name: "exec", input: `${pragma}\ntext(await tools.${name}(${JSON.stringify(input)}));` };
}

function* perform(step: ToolStep, request: ModelRequest): Moves {
  const patch = (...lines: string[]) =>
    call(request, "apply_patch", ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n"));
  if ("shell" in step) {
    const yield_time_ms = step.background ? BACKGROUND_MS : FOREGROUND_MS;
    yield call(request, "exec_command", { cmd: step.shell, workdir: step.workdir, yield_time_ms });
  } else if ("write" in step) {
    yield patch(`*** Add File: ${step.write}`, ...marked("+", step.content));
  } else if ("edit" in step) {
    yield patch(`*** Update File: ${step.edit}`, "@@", ...marked("-", step.old), ...marked("+", step.new));
  } else if ("skill" in step) {
    yield call(request, "exec_command", { cmd: quote(["cat", skillFile(step.skill, request)]) });
  } else if ("goal" in step) {
    yield { kind: "call", namespace: "goals", name: "update_goal", input: { status: step.goal } };
  } else {
    yield* runSubagent(step.subagent, request);
  }
}

function marked(sign: string, text: string): string[] {
  const lines = text === "" ? [] : text.replace(/\n$/, "").split("\n");
  return lines.map((line) => sign + line);
}

/** Codex has no tool for skills. It lists their files, and the model opens one. */
function skillFile(name: string, { seen }: ModelRequest): string {
  const lines = seen.split("\n");
  const entry = lines.find((line) => line.startsWith(`- ${name}:`));
  const file = entry?.match(/\(file: (.+)\)$/)?.[1] ?? `.agents/skills/${name}/SKILL.md`;
  // Paths start with a short name for their root, which a line such as - `r1` = `/path` explains.
  const rootOf = (alias: string) => lines.find((line) => line.startsWith(`- \`${alias}\` = `))?.split("`")[3] ?? alias;
  return file.replace(/^r\d+(?=\/)/, rootOf);
}

function* runSubagent(message: string, request: ModelRequest): Moves {
  const timeout_ms = FOREGROUND_MS;
  if (offers(request, "collaboration")) {
    const task_name = `task_${request.toolResults.length}`;
    const { seen } = yield {
      kind: "call",
      namespace: "collaboration",
      name: "spawn_agent",
      input: { task_name, message },
    };
    // An answer that has already come would not end a wait. Another call keeps the number of replies the same.
    const hasAnswered = seen.includes(`Sender: /root/${task_name}\n`);
    const next = hasAnswered ? { name: "list_agents", input: {} } : { name: "wait_agent", input: { timeout_ms } };
    yield { kind: "call", namespace: "collaboration", ...next };
    return;
  }
  const { toolResults } = yield { kind: "call", namespace: "multi_agent_v1", name: "spawn_agent", input: { message } };
  const targets = toolResults.at(-1)?.match(/(?<="agent_id":")[^"]+/);
  if (targets) yield { kind: "call", namespace: "multi_agent_v1", name: "wait_agent", input: { targets, timeout_ms } };
}

function itemOf(reply: Exclude<Reply, { kind: "failure" }>, id: string): object {
  if (reply.kind === "text") {
    return {
      type: "message",
      id: `msg_${id}`,
      role: "assistant",
      content: [{ type: "output_text", text: reply.text }],
    };
  }
  const { name, namespace, input } = reply;
  if (typeof input === "string") return { type: "custom_tool_call", call_id: `call_${id}`, name, input };
  return { type: "function_call", call_id: `call_${id}`, name, namespace, arguments: JSON.stringify(input) };
}

export const codexDialect: Dialect = {
  endpoint: "/v1/responses",
  perform,
  sideReply: "",

  read(body, headers) {
    const sent = requestSchema.parse(body).input.filter(({ role }) => role !== "assistant");
    const conversation = {
      seen: sent.map((item) => textOf(item.content ?? item.output)).join("\n"),
      toolResults: sent.filter((item) => "output" in item).map((item) => textOf(item.output)),
    };
    if (headers["x-openai-subagent"] === undefined) return { from: "main", ...conversation };
    return { from: "subagent", agentId: String(headers["thread-id"]), ...conversation };
  },

  events(reply) {
    const id = randomUUID().replaceAll("-", "");
    const { input, cached, output } = SCRIPTED_USAGE;
    const usage = {
      input_tokens: input,
      input_tokens_details: { cached_tokens: cached },
      output_tokens: output,
      total_tokens: input + output,
    };
    return [
      { type: "response.created", response: { id: `resp_${id}` } },
      { type: "response.output_item.done", item: itemOf(reply, id) },
      { type: "response.completed", response: { id: `resp_${id}`, usage } },
    ];
  },
};
