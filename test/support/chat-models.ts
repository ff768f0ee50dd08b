// The scripted model as DeepSeek Harness and Copilot CLI meet it: the Chat Completions API, and each host's tools.
// @ts-nocheck: tests are not typed, but the benchmark, which is, imports this file.
import { randomUUID } from "node:crypto";
import { quote } from "shell-quote";
import { SCRIPTED_USAGE, textOf } from "../../src/hosts/scripted-model/dialect.ts";

const call = (name, input) => ({ kind: "call", name, input });

// No header tells a subagent's requests from its parent's, so its prompt carries a name.
const namedPrompt = (prompt) => `${prompt}\n(helper ${randomUUID()})`;
const HELPER_NAME = /^\(helper (\S+)\)$/m;

function chatDialect(endpoint, perform) {
  return {
    endpoint,
    perform,
    sideReply: "A short title",

    read({ tools, messages }) {
      const textsOf = (...roles) =>
        messages.filter(({ role }) => roles.includes(role)).map(({ content }) => textOf(content));
      const conversation = { seen: textsOf("system", "user", "tool").join("\n"), toolResults: textsOf("tool") };
      if (!tools?.length) return { from: "side", ...conversation };
      const agentId = HELPER_NAME.exec(textsOf("user").join("\n"))?.[1];
      return { from: agentId === undefined ? "main" : "subagent", agentId, ...conversation };
    },

    events(reply, { body }) {
      const id = randomUUID();
      const chunk = (delta, finish_reason) => ({
        type: "message",
        id,
        object: "chat.completion.chunk",
        model: body.model,
        choices: [{ index: 0, delta, finish_reason }],
      });
      const { input, output } = SCRIPTED_USAGE;
      const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
      const isText = reply.kind === "text";
      const content = isText ? { content: reply.text } : { tool_calls: [toolCall(`call_${id}`, reply)] };
      return [
        chunk({ role: "assistant", ...content }, null),
        { ...chunk({}, isText ? "stop" : "tool_calls"), usage },
        "[DONE]",
      ];
    },
  };
}

function toolCall(id, { name, input }) {
  if (typeof input === "string") return { index: 0, id, type: "custom", custom: { name, input } };
  return { index: 0, id, type: "function", function: { name, arguments: JSON.stringify(input) } };
}

const description = "Scripted step";

export const dshDialect = chatDialect("/chat/completions", function* (step) {
  if ("shell" in step) {
    yield call("bash", { command: step.shell, description, workdir: step.workdir, run_in_background: step.background });
  } else if ("subagent" in step) {
    yield call("subagent", { description, prompt: namedPrompt(step.subagent), run_in_background: false });
  } else if ("write" in step) {
    yield call("write", { file_path: step.write, content: step.content });
  } else if ("edit" in step) {
    // The host insists that a file is read before it is changed.
    yield call("read", { file_path: step.edit });
    yield call("edit", { file_path: step.edit, old_string: step.old, new_string: step.new });
  } else throw new Error(`DeepSeek Harness has no script for ${JSON.stringify(step)}`);
});

export const copilotDialect = chatDialect("/v1/chat/completions", function* (step) {
  if ("shell" in step) {
    const command = step.workdir === undefined ? step.shell : `${quote(["cd", step.workdir])} && ${step.shell}`;
    yield call("bash", { command, description, mode: step.background ? "async" : "sync" });
  } else if ("subagent" in step) {
    const prompt = namedPrompt(step.subagent);
    yield call("task", { name: "helper", description, prompt, agent_type: "general-purpose", mode: "sync" });
  } else if ("write" in step) {
    yield call("create", { path: step.write, file_text: step.content });
  } else if ("edit" in step) {
    yield call("edit", { path: step.edit, old_str: step.old, new_str: step.new });
  } else throw new Error(`Copilot CLI has no script for ${JSON.stringify(step)}`);
});
