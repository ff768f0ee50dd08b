import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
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
  const refusal = async (command) => {
    const event = {
      session_id: session.id,
      cwd: session.root,
      hook_event_name: "PreToolUse",
      tool_name: "Bash",
      tool_input: { command },
    };
    const { result } = await request("tools/call", { name: "answer", arguments: event });
    return JSON.parse(result.content[0].text).hookSpecificOutput?.permissionDecisionReason ?? "";
  };
  return { ...session, server, request, refusal };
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
