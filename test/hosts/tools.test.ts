// Every tool that a pinned host offers is classified on purpose, and none is left to a guess from its name.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { claudeToolCall } from "../../src/hosts/claude/tools.ts";
import { codexToolCall } from "../../src/hosts/codex/tools.ts";
import { copilotCall, HOOK_NAMES } from "../../src/hosts/copilot/tools.ts";
import { dshCall } from "../../src/hosts/dsh/tools.ts";
import { CODEX_MODELS, onHost, onRealHosts, realHost } from "../support/real-hosts.ts";
import { repository } from "../support/scratch.ts";

const INPUT = { command: "true", file_path: "a", notebook_path: "a", path: "a", pattern: "a", code: "1" };

function assertClassified(tools, toolCall) {
  const isGuessed = ({ kind, onService }) => kind === "named" && !onService;
  assert.ok(tools.length > 5, `only ${tools} were found`);
  assert.deepEqual(
    tools.filter((tool) => isGuessed(toolCall(tool, INPUT, "/project"))),
    [],
  );
}

test("the tools that Claude Code offers", onRealHosts, async () => {
  const { events } = await realHost("claude").turn([{ say: "Done." }]);
  assertClassified(events.find(({ subtype }) => subtype === "init").tools, claudeToolCall);
});

test("the tools that Claude Code declares, which includes those that only some accounts get", () => {
  const file = join(repository, "test/hosts/node_modules/@anthropic-ai/claude-code/sdk-tools.d.ts");
  const types = readFileSync(file, "utf8").match(/(?<=^export interface )\w+(?=Input\b)/gm);
  const tools = types.map((name) => name.replace(/^File/, "").replace(/McpResource\w*/, "$&Tool"));
  assertClassified(
    tools.filter((tool) => tool !== "Mcp"),
    claudeToolCall,
  );
});

/** A hook sees `exec_command` as Bash, and never sees the other two. */
const UNSEEN = ["exec_command", "exec", "write_stdin"];

/** A hook gets a tool's namespace glued to its name. */
const namesOf = (tools, namespace = "") =>
  tools.flatMap(({ name, type, tools: inner }) =>
    inner ? namesOf(inner, name === "functions" ? "" : name) : namespace + (name ?? type),
  );

for (const model of Object.values(CODEX_MODELS)) {
  test(`the tools that Codex offers to ${model}`, onRealHosts, async () => {
    const { requests } = await realHost("codex", { codexConfig: { model } }).turn([{ say: "Done." }]);
    const { body } = requests.find(({ from }) => from === "main");
    const offered = namesOf(body.tools ?? body.input.flatMap(({ tools = [] }) => tools));
    const inCode = JSON.stringify(body).match(/(?<=declare const tools: \{ )\w+/g) ?? [];
    assertClassified([...offered, ...inCode].filter((tool) => !UNSEEN.includes(tool)).concat("Bash"), codexToolCall);
  });
}

async function offeredBy(host, env) {
  const { requests } = await realHost(host).turn([{ say: "Done." }], { env });
  const { body } = requests.find(({ from }) => from === "main");
  return body.tools.map((tool) => (tool.function ?? tool.custom ?? tool).name);
}

for (const model of ["claude-sonnet-4.5", "gpt-5.4"]) {
  test(`the tools that Copilot CLI offers to ${model}`, onRealHosts, async () => {
    const tools = (await offeredBy("copilot", { COPILOT_MODEL: model })).map((name) => HOOK_NAMES.get(name) ?? name);
    assertClassified(tools, (...call) => copilotCall(...call).call);
  });
}

test("the tools that DeepSeek Harness offers", onHost("dsh"), async () => {
  assertClassified(await offeredBy("dsh"), (...call) => dshCall(...call).call);
});
