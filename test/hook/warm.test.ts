import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { mock, test } from "node:test";
import { answerPayload } from "../../src/hook/hook.ts";
import { hostNamed } from "../../src/hosts/hosts.ts";
import { readSettings } from "../../src/workspace/settings.ts";
import { CONTRACT_FILE, contractWith } from "../support/contracts.ts";
import { guardedSession } from "../support/guarded-session.ts";
import { builtCli, scratchFolder } from "../support/scratch.ts";

const contract = contractWith({ forbidden: ["action:install_local"], requires_user: ["action:publish"] });
const onPosix = { skip: process.platform === "win32" && "Windows uses command hooks" };

/** A warm guard for the session, whose other methods act as further processes would. */
function warmSession(t, files = {}) {
  const session = guardedSession("codex", { contract, files });
  const env = { HOME: session.home, TMPDIR: scratchFolder() };
  const server = spawn(process.execPath, [join(builtCli, "../../hooks/hook.cjs"), "--warm", "codex"], { env });
  t.after(() => server.kill());
  const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const request = async (method, params) => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 7, method, params })}\n`);
    return JSON.parse((await replies.next()).value);
  };
  const answer = async (hook_event_name, command, fields) => {
    const call = { hook_event_name, tool_name: "Bash", tool_input: { command }, ...fields };
    const event = { session_id: session.id, cwd: session.root, ...call };
    const { result } = await request("tools/call", { name: "answer", arguments: event });
    return JSON.parse(result.content[0].text);
  };
  const refusal = async (command) =>
    (await answer("PreToolUse", command)).hookSpecificOutput?.permissionDecisionReason ?? "";
  return { ...session, server, request, answer, refusal };
}

test("the warm guard notices changed scripts, contracts and approvals, and others' receipts", onPosix, async (t) => {
  const session = warmSession(t, { "setup.sh": "ls" });
  assert.equal(await session.refusal("sh setup.sh"), "");
  session.write({ "setup.sh": "npm install" });
  assert.match(await session.refusal("sh setup.sh"), /^Blocked/);

  const [, code] = /efg approve (\w+)/.exec(await session.refusal("git push"));
  assert.equal(session.efg(["approve", code]).status, 0);
  assert.equal(await session.refusal("git push"), "");

  session.write({ [CONTRACT_FILE]: contractWith({ forbidden: ["action:read"] }) });
  await session.prompt("go ahead");
  assert.match(await session.refusal("ls"), /"action:read"/);
  assert.equal(session.receipts().length, 7);
  assert.equal(session.efg(["receipts", "verify"]).status, 0);
});

test("it lists no tool, survives a bad line and an oversized one, and ends with its input", onPosix, async (t) => {
  const session = warmSession(t);
  session.server.stdin.write("not JSON\n");
  assert.deepEqual((await session.request("tools/list")).result, { tools: [] });
  assert.equal((await session.request("resources/list")).error.code, -32601);
  assert.match(await session.refusal("x".repeat(65 << 20)), /limit of 64 MiB/);
  assert.equal(await session.refusal("ls"), "");
  session.server.stdin.end();
  assert.deepEqual(await once(session.server, "exit"), [0, null]);
  assert.equal(existsSync(join(session.home, ".codex/plugins/data/execution-fidelity-guard-efg")), false);
});

test("a call's end that is answered first is noted in its place, even as the last event", onPosix, async (t) => {
  const session = warmSession(t);
  for (const tool_use_id of ["1", "2"]) {
    await session.answer("PreToolUse", "ls", { tool_use_id });
    assert.deepEqual(await session.answer("PostToolUse", "ls", { tool_use_id, tool_response: "" }), {});
  }
  session.server.stdin.end();
  await once(session.server, "exit");
  assert.deepEqual(
    session.receipts().map(({ event }) => event),
    ["before_tool", "after_tool", "before_tool", "after_tool"],
  );
});

test("a contract that such a call loosens unseen is still reported, at the turn's end", onPosix, async (t) => {
  const session = warmSession(t);
  await session.prompt("Fix the parser");
  await session.answer("PreToolUse", "./tool", { tool_use_id: "1" });
  session.write({ [CONTRACT_FILE]: contractWith() });
  assert.deepEqual(await session.answer("PostToolUse", "./tool", { tool_use_id: "1", tool_response: "" }), {});
  await session.request("ping");
  assert.match((await session.stop()).toUser, /loosened during the agent's turn/);
});

const ENDINGS = [
  ["grep -n parse src/dates.js", true],
  ["echo x > notes.txt && ./tool", true],
  ["npm test | tail -3", false],
  ["make check", false],
  ["git commit -m x", false],
  ["./smoke.sh", false],
  ["efg evidence add --requirement 1", false],
  ["git push", false],
];

test("the host waits for the end of a call that can bring evidence or an approval", () => {
  const evidence = ["evidence:test", 'evidence:test command:"./smoke.sh"'];
  const session = guardedSession("claude", { contract: contractWith({ requires_user: ["action:publish"], evidence }) });
  const endsQuietly = (tool_name, tool_input) => {
    const event = { session_id: session.id, cwd: session.root, hook_event_name: "PreToolUse", tool_name, tool_input };
    const onQuietCall = mock.fn();
    answerPayload(hostNamed("claude"), event, readSettings({}, { HOME: session.home }), onQuietCall);
    return onQuietCall.mock.callCount() === 1;
  };
  for (const [command, isQuiet] of ENDINGS) assert.equal(endsQuietly("Bash", { command }), isQuiet, command);
  assert.equal(endsQuietly("AskUserQuestion", { questions: [] }), false);
});
