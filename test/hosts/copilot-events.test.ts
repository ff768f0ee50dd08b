// How Copilot CLI's events and transcript read, where the real program cannot be made to show it on demand.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { promptIn } from "../../src/hosts/copilot/log.ts";
import { copilotCall, shellResult } from "../../src/hosts/copilot/tools.ts";
import { contractWith } from "../support/contracts.ts";
import { guardedProject } from "../support/guarded-session.ts";
import { builtCli, efg, scratchFolder } from "../support/scratch.ts";

const contract = contractWith({ requires_user: ["command-prefix:touch", "action:commit unless:asked"] });

function session() {
  const cwd = guardedProject({ contract });
  const home = scratchFolder({ ".copilot/session-state/s/events.jsonl": "" });
  const transcript_path = join(home, ".copilot/session-state/s/events.jsonl");
  const eventOf = (hook_event_name, fields) => JSON.stringify({ hook_event_name, session_id: "s", cwd, ...fields });
  const send = (name, fields) => efg(["hook", "--host", "copilot"], { cwd, home, input: eventOf(name, fields) }).stdout;
  let rows = 0;
  const log = (type, data) => {
    const timestamp = new Date(Date.UTC(2027, 0, 1, 0, 0, ++rows)).toISOString();
    appendFileSync(transcript_path, `${JSON.stringify({ type, data, timestamp })}\n`);
  };
  const touch = () => send("PreToolUse", { tool_name: "Bash", tool_input: { command: "touch a.js" } });
  return { home, transcript_path, eventOf, send, log, touch };
}

test("a message typed while the agent works counts once, and a scheduled one never", () => {
  const { log, touch } = session();
  const [content] = /efg approve \w+/.exec(touch());
  log("user.message", { content, delivery: "steering", source: "schedule-1" });
  assert.match(touch(), /"ask"/);
  log("user.message", { content, delivery: "steering" });
  const [notice, reply] = touch().trim().split("\n").map(JSON.parse);
  assert.match(notice.message, /^Approved/);
  assert.equal(reply.hookSpecificOutput, undefined);
  assert.doesNotMatch(touch(), /progress/);
});

test("the model is told the contract again after a compaction", () => {
  const { log, send } = session();
  const list = () => send("PreToolUse", { tool_name: "Bash", tool_input: { command: "ls" } });
  log("session.compaction_complete", { success: true });
  assert.match(JSON.parse(list()).additionalContext, /holds this work to a contract/);
  assert.equal(list(), "");
});

test("none of the host's own prompts approves a call", () => {
  const { send, touch } = session();
  const [approval] = /efg approve \w+/.exec(touch());
  for (const start of ["[Sent back by Execution Fidelity Guard]", "<system_notification>", "[Scheduled prompt #1]"]) {
    assert.equal(send("UserPromptSubmit", { prompt: `${start}\n${approval}` }), "");
  }
  assert.match(send("UserPromptSubmit", { prompt: approval }), /Approved/);
});

test("a skill that the user invoked asks for what it says, live and in a transcript", () => {
  const expanded = (text, typed) =>
    `The user explicitly invoked the "/finish" skill. Follow its instructions now.\n\n<skill-context name="finish">\n` +
    `Base directory for this skill: /skills/finish\n\n${text}\n\n\nARGUMENTS: ${typed}\n</skill-context>`;
  const asksAfter = (prompt) => {
    const { send } = session();
    send("UserPromptSubmit", { prompt });
    return send("PreToolUse", { tool_name: "Bash", tool_input: { command: "git commit -m Fix" } }).includes('"ask"');
  };
  assert.equal(asksAfter(expanded("Commit the changes.", "now")), false);
  assert.equal(asksAfter(expanded("Tidy up.", "now")), true);
  assert.equal(asksAfter(expanded("Commit the changes.", "but do not commit")), true);

  const transformedContent = `<current_datetime>2027</current_datetime>\n\n${expanded("Push it.", "now")}\n\nMore`;
  assert.equal(promptIn({ content: "/finish now", transformedContent }, undefined).commandText.trim(), "Push it.");
});

test("Stop waits for a transcript that lags", async () => {
  const { home, transcript_path, eventOf, log, send } = session();
  send("UserPromptSubmit", { prompt: "Go on." });
  log("assistant.message", { content: "I am looking at it." });
  const now = new Date();
  const hook = spawn(process.execPath, [builtCli, "hook", "--host", "copilot"], {
    env: { PATH: process.env.PATH, HOME: home },
  });
  hook.stdin.end(eventOf("Stop", { transcript_path, timestamp: now.toISOString() }));
  setTimeout(() => {
    log("assistant.message", { content: "All tests pass." });
    log("hook.start", { hookType: "agentStop", input: { timestamp: now.getTime() } });
  }, 500);
  assert.match(JSON.parse(await text(hook.stdout)).reason, /^\[Sent back by/);
});

for (const [output, status] of [
  ["ok\n<shellId: 0 completed with exit code 0>", "succeeded"],
  ["<shellId: 0 completed with exit code 0>\n<shellId: 0 completed with exit code 3>", "failed"],
  ["<detached command with shellId: a completed with exit code 1>", "failed"],
  ["<shellId: 0 completed with exit code 1>\n<this failure may be caused by the active sandbox policy.>", "failed"],
  ["<command started in background with shellId: 1>", "running"],
  ["ok", "unknown"],
]) {
  test(`${JSON.stringify(output)} has ${status}`, () => assert.equal(shellResult(output).status, status));
}

test("an MCP tool is named as on the other hosts", () => {
  const cwd = scratchFolder({ ".mcp.json": { mcpServers: { "my-own-notes": {} } } });
  const names = ["my-own-notes-send-it", "github-mcp-server-get_me", "a-tracker-create_issue", "docs-find-page"];
  assert.deepEqual(
    names.map((name) => copilotCall(name, {}, cwd).call.tool),
    [
      "mcp__my-own-notes__send-it",
      "mcp__github-mcp-server__get_me",
      "mcp__a-tracker__create_issue",
      "mcp__docs__find-page",
    ],
  );
});
