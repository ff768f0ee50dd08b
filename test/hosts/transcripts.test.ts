import assert from "node:assert/strict";
import { test } from "node:test";
import { hostNamed } from "../../src/hosts/hosts.ts";
import { claudeRows, codexRows } from "../support/transcripts.ts";

function entriesOf(host, ...rows) {
  const reader = hostNamed(host).transcripts.reader("/app");
  return [...rows.flat().flatMap((row) => reader.read(row, Date.parse(row.timestamp)) ?? []), ...reader.finish()];
}

const only = (kind, entries) => entries.filter((entry) => entry.kind === kind);
const prompts = (entries) => only("prompt", entries).map(({ kind, at, head, ...prompt }) => prompt);
const endings = (entries) => only("result", entries).map(({ ran, wasRejected }) => ({ ran, wasRejected }));
const RAN = { ran: true, wasRejected: false };
const REFUSED = { ran: false, wasRejected: false };
const REJECTED = { ran: false, wasRejected: true };

const claude = claudeRows("/app");
const codex = codexRows("/app");

test("claude: prompts are what the hook would have been given", () => {
  const notification = "<task-notification>\n<task-id>1</task-id>";
  const queued = { type: "queued_command", commandMode: "prompt", prompt: "Then push." };
  const entries = entriesOf(
    "claude",
    claude.start("<command-name>/clear</command-name>\n<command-message>clear</command-message>"),
    claude.start("<local-command-stdout></local-command-stdout>"),
    claude.start("<bash-input>git push</bash-input>"),
    claude.start("Fix it."),
    claude.row("attachment", "", { attachment: queued }),
    claude.row("user", "A subagent's task", { isSidechain: true }),
    claude.row("user", "The summary: push", { isCompactSummary: true }),
    claude.row("user", "A skill that the agent opened", { isMeta: true, sourceToolUseID: "1" }),
    claude.start("[Request interrupted by user]"),
    claude.start(notification),
    claude.row("user", "Scheduled", { promptSource: "system" }),
    claude.start(
      "<command-message>ship</command-message>\n<command-name>/ship</command-name>\n<command-args>a\nb</command-args>",
    ),
    claude.row("user", [{ type: "text", text: "Commit and push." }], { isMeta: true }),
  );
  assert.deepEqual(prompts(entries), [
    { text: "Fix it.", mayBeTyped: true },
    { text: "Then push.", mayBeTyped: true },
    { text: notification, mayBeTyped: false },
    { text: "Scheduled", mayBeTyped: false },
    { text: "/ship a\nb", mayBeTyped: true, commandText: "Commit and push." },
  ]);
});

test("claude: a message that was typed during a turn is given once, where the agent saw it", () => {
  const queue = (operation, content) => ({ type: "queue-operation", operation, content });
  const [call, result] = claude.shell("ls");
  const entries = entriesOf(
    "claude",
    [call, queue("enqueue", "Taken back"), queue("popAll"), queue("enqueue", "Push too."), result],
    claude.shell("git push"),
    [
      queue("enqueue", "Thanks."),
      claude.say("Done."),
      claude.start("Thanks."),
      claude.shell("ls"),
      claude.say("Bye."),
    ].flat(),
  );
  assert.deepEqual(
    entries.flatMap(({ text, call }) => text ?? call?.command ?? []),
    ["ls", "Push too.", "git push", "Thanks.", "ls"],
  );
});

test("claude: a result says whether the call ran, and who stopped it", () => {
  const failing = (text) => claude.tool("Bash", { command: "git push" }, text, "Error");
  const entries = entriesOf(
    "claude",
    claude.shell("false", "", 1),
    failing("PreToolUse:Bash hook error: Blocked"),
    failing("The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nNot yet"),
  );
  assert.deepEqual(endings(entries), [RAN, REFUSED, REJECTED]);
  assert.equal(entries.at(-1).objection, "Not yet");
});

test("claude: answers, plans and subagents are read from the host's own tools alone, as in a hook", () => {
  const calls = [
    ["AskUserQuestion", {}, { answers: { "Push?": "Yes" } }, { answers: [{ question: "Push?", answer: "Yes" }] }],
    ["ExitPlanMode", { plan: "1. Push" }, {}, { approvedPlan: "1. Push" }],
    ["Agent", { prompt: "Review" }, { agentId: "a1" }, { startedAgentId: "a1" }],
    ["mcp__quiz__ask", {}, { answers: { "Push?": "Yes" } }, {}],
  ];
  const none = { answers: undefined, approvedPlan: undefined, startedAgentId: undefined };
  for (const [tool_name, tool_input, tool_response, expected] of calls) {
    const [call, result] = entriesOf("claude", claude.tool(tool_name, tool_input, "", tool_response));
    const payload = {
      hook_event_name: "PostToolUse",
      session_id: "s",
      cwd: "/app",
      tool_name,
      tool_input,
      tool_response,
    };
    const event = hostNamed("claude").readEvent(payload);
    for (const { answers, approvedPlan, startedAgentId } of [result, event]) {
      assert.deepEqual({ answers, approvedPlan, startedAgentId }, { ...none, ...expected });
    }
    assert.deepEqual([call.delegatedPrompt, event.delegatedPrompt], [tool_input.prompt, tool_input.prompt]);
  }
});

test("claude: a result that was written before its call comes after it, and both before what followed", () => {
  const [edit, edited] = claude.edit("a.js");
  const entries = entriesOf("claude", edited, claude.shell("npm test"), edit, claude.say("Done."));
  assert.deepEqual(
    entries.map(({ kind, call }) => call?.tool ?? kind),
    ["Edit", "result", "Bash", "result", "turn_end"],
  );
});

test("claude: a result whose call is lost holds back only a few entries", () => {
  const reader = hostNamed("claude").transcripts.reader("/app");
  const rows = [claude.edit("a.js")[1], ...Array.from({ length: 100 }, () => claude.shell("ls")).flat()];
  assert.equal(rows.flatMap((row) => reader.read(row, Date.parse(row.timestamp))).length, rows.length);
});

test("codex: each prompt is given once, with its skill, and a subagent has none", () => {
  const userItem = (text) => codex.row("response_item", { type: "message", role: "user", content: [{ text }] });
  const rows = () => [
    userItem("<environment_context>"),
    userItem("$ship it"),
    codex.event("user_message", { message: "$ship it" }),
    codex.item("UserMessage", { content: [{ text: "$ship it" }] }),
    userItem("<skill>Push.</skill>"),
    ...codex.say("Pushed."),
    codex.item("UserMessage", { content: [{ text: "Thanks." }] }),
  ];
  assert.deepEqual(prompts(entriesOf("codex", codex.start(), rows())), [
    { text: "$ship it", mayBeTyped: true, commandText: "<skill>Push.</skill>" },
    { text: "Thanks.", mayBeTyped: true },
  ]);
  const child = codexRows("/app", "child", { parent_thread_id: "root" });
  const childEntries = entriesOf("codex", child.start(), rows(), child.shell("ls"));
  assert.deepEqual(prompts(childEntries), []);
  assert.equal(only("call", childEntries)[0].agentId, "child");
});

test("codex: a result says whether the call ran, and who stopped it", () => {
  const answered = (output) => codex.request("exec_command", { cmd: "git push" }, output);
  const script = {
    type: "custom_tool_call",
    name: "exec",
    call_id: "c",
    input: 'tools.exec_command({cmd:"git push"})',
  };
  const entries = entriesOf(
    "codex",
    answered("Process exited with code 1\nOutput:\nrejected by user"),
    answered("Command blocked by PreToolUse hook: Blocked"),
    answered(`exec_command failed for \`${"x".repeat(99)}\`: Rejected("rejected by user")`),
    codex.item("CommandExecution", { command: ["ls"], status: "declined" }),
    codex.row("response_item", script),
    codex.row("response_item", {
      type: "custom_tool_call_output",
      call_id: "c",
      output: "Error\nblocked by PreToolUse hook",
    }),
  );
  assert.deepEqual(endings(entries).slice(0, 5), [RAN, REFUSED, REJECTED, REJECTED, REFUSED]);
});

test("codex: the user's answers are read with their questions", () => {
  const questions = [{ id: "push", question: "Push?" }];
  const output = JSON.stringify({ answers: { push: { answers: ["Yes"] } } });
  const [, result] = entriesOf("codex", codex.request("request_user_input", { questions }, output));
  assert.deepEqual(result.answers, [{ question: "Push?", answer: "Yes" }]);
});

test("codex: a result is read after a repeated command of any length", () => {
  const cmd = `cat <<EOF\nExit code: 0\nOutput:\n${"x".repeat(900)}\nEOF`;
  const output = `Command: ${cmd}\nChunk ID: 1a\nWall time: 0.1 seconds\nProcess exited with code 3\nOutput:\nbad`;
  const [, result] = entriesOf("codex", codex.request("exec_command", { cmd }, output));
  assert.deepEqual(result.readResult(), { status: "failed", output: "bad", hasEnd: true });
});
