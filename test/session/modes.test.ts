import assert from "node:assert/strict";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { sessionRef } from "../../src/store/session.ts";
import { CONTRACT_FILE, contractWith, MODE_FILE } from "../support/contracts.ts";
import { guardedSession } from "../support/guarded-session.ts";
import { git, scratchFolder, scratchRepository, writeFiles } from "../support/scratch.ts";

const contract = contractWith({ forbidden: ["action:install_local"], requires_user: ["action:publish"] });

for (const host of ["claude", "codex"]) {
  test(`${host}: balanced refuses in one shape, with no field that the host could reject`, async () => {
    const files = { "package.json": { scripts: { setup: "pnpm add zod" } } };
    const { reply } = await guardedSession(host, { contract, files }).shell("npm run setup");
    const permissionDecisionReason = [
      'Blocked: `pnpm add zod` (run by the "setup" script) installs packages.',
      'The contract forbids this: authorization.forbidden "action:install_local".',
      "Carry on without it, or tell the user what you need and why.",
    ].join("\n");
    assert.deepEqual(reply, {
      json: {
        hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason },
      },
    });
  });

  test(`${host}: a harmless call gets silence, never "allow", and a receipt`, async () => {
    const session = guardedSession(host, { contract });
    assert.deepEqual((await session.shell("ls")).reply, {});
    assert.deepEqual(
      (await session.send("PermissionRequest", { tool_name: "Bash", tool_input: { command: "ls" } })).reply,
      {},
    );
    const [{ decision, tags, programs }] = session.receipts();
    assert.deepEqual({ decision, tags, programs }, { decision: "continue", tags: ["read"], programs: ["ls"] });
  });

  test(`${host}: a permission request for a forbidden call is denied`, async () => {
    const fields = { tool_name: "Bash", tool_input: { command: "pip install x" } };
    assert.equal((await guardedSession(host, { contract }).send("PermissionRequest", fields)).permission, "deny");
  });

  test(`${host}: every start tells the model the contract, limits first`, async () => {
    const session = guardedSession(host, { contract });
    const starts = ["startup", "resume", "compact"].map((source) => ["SessionStart", { source }]);
    for (const [name, fields] of [...starts, ["SubagentStart", { agent_id: "helper" }]]) {
      const { toModel } = await session.send(name, fields);
      assert.match(
        toModel,
        new RegExp(`${sessionRef(session.id)}.*\nNever: action:install_local\n.*Objective: Fix`, "s"),
      );
    }
  });
}

test("ask is Claude Code's own dialog, and a refusal wherever no dialog can be relied on", async () => {
  const claude = guardedSession("claude", { contract });
  assert.equal((await claude.shell("git push")).permission, "ask");
  assert.equal((await claude.shell("git push", { permission_mode: "bypassPermissions" })).permission, "ask");
  const inline = await claude.send("PreSkillShellCommand", { tool_name: "Bash", tool_input: { command: "git push" } });
  assert.match(inline.reply.stderr, /efg approve/);
  const codex = await guardedSession("codex", { contract }).shell("git push");
  assert.deepEqual([codex.permission, codex.code.length], ["deny", 6]);
});

test("shadow reminds once, and every receipt says what would have happened", async () => {
  const session = guardedSession("codex", { contract, mode: "shadow" });
  const first = await session.shell("npm install a");
  assert.equal(first.permission, undefined);
  assert.match(first.toModel, /would have been blocked: `npm install a`/);
  assert.deepEqual((await session.shell("npm install b")).reply, {});
  await session.shell("git push");
  const outcomes = session.receipts().map(({ decision, would }) => `${decision} ${would}`);
  assert.deepEqual(outcomes, ["remind block", "remind block", "remind ask"]);
});

test("shadow is the default, and EFG_MODE outranks the workspace's mode", async () => {
  const root = scratchFolder({ [CONTRACT_FILE]: contract });
  assert.match((await guardedSession("codex", { root }).shell("npm i a")).toModel, /^Shadow mode/);
  const overridden = guardedSession("codex", { contract, mode: "off", env: { EFG_MODE: " Balanced" } });
  assert.equal((await overridden.shell("npm i a")).permission, "deny");
});

test("off says nothing and stores nothing", async () => {
  const session = guardedSession("claude", { contract, mode: "off" });
  assert.deepEqual([(await session.send("SessionStart")).reply, (await session.shell("npm i a")).reply], [{}, {}]);
  assert.deepEqual(readdirSync(session.home), []);
});

test("with EFG_PERSIST=false calls are checked, but nothing is stored and no code is given", async () => {
  const session = guardedSession("codex", { contract, env: { EFG_PERSIST: "false" } });
  const { permission, code } = await session.shell("git push");
  assert.deepEqual([permission, code, readdirSync(session.home)], ["deny", undefined, []]);
});

test("the contract is found above the start, and holds wherever the session goes", async () => {
  const files = { "web/a.txt": "", [`other/${CONTRACT_FILE}`]: contractWith() };
  const session = guardedSession("codex", { contract, files });
  for (const cwd of [join(session.root, "web"), scratchFolder(), join(session.root, "other")]) {
    assert.equal((await session.shell("npm i a", { cwd })).permission, "deny", cwd);
  }
});

test("the contract is found from a link to a folder of the workspace", async () => {
  const { root } = guardedSession("codex", { contract, files: { "web/a.txt": "" } });
  const link = join(scratchFolder(), "web");
  symlinkSync(join(root, "web"), link);
  assert.equal((await guardedSession("codex", { root: link }).shell("npm i a")).permission, "deny");
});

test("Claude Code's tools for its own team and its user change no other system", async () => {
  const session = guardedSession("claude", { contract: contractWith({ forbidden: ["action:external"] }) });
  for (const tool of ["TeamCreate", "TeamDelete", "SendUserMessage", "PushNotification"]) {
    assert.deepEqual((await session.tool(tool, {})).reply, {}, tool);
  }
});

test("a session that starts in a linked worktree is held to the contract and mode that were never committed", async () => {
  const main = scratchRepository({ "web/a.txt": "" });
  const worktree = join(scratchFolder(), "tree");
  git(main, "worktree", "add", worktree);
  writeFiles(main, { [CONTRACT_FILE]: contractWith({ include: ["path:web/**"] }), [MODE_FILE]: { mode: "balanced" } });
  const session = guardedSession("codex", { root: join(worktree, "web") });
  assert.equal((await session.shell("touch b.txt")).permission, undefined);
  assert.match((await session.shell("touch ../b.txt")).why, /changes files \(b\.txt\)/);
  assert.match((await session.shell(`rm ${join(main, MODE_FILE)}`)).why, /only the user may do/);
  writeFiles(worktree, { [MODE_FILE]: { mode: "off" } });
  assert.equal((await guardedSession("codex", { root: worktree }).shell("touch b.txt")).permission, undefined);
});

test("the user is told at the start when the contract that they named is not there", async () => {
  const session = guardedSession("claude", { env: { EFG_CONTRACT_PATH: join(scratchFolder(), "tsak.json") } });
  assert.match((await session.send("SessionStart")).toUser, /tsak\.json does not exist, so no contract applies/);
  assert.deepEqual((await guardedSession("claude").send("SessionStart")).reply, {});
});

test("EFG_CONTRACT_PATH names another contract", async () => {
  const session = guardedSession("codex", {
    files: { "task.json": contract },
    env: { EFG_CONTRACT_PATH: "task.json" },
  });
  assert.equal((await session.shell("npm i a")).permission, "deny");
  assert.match((await session.shell("rm task.json")).why, /only the user may do/);
});

test("EFG_DELETE_ON_SESSION_END leaves nothing of the session", async () => {
  const session = guardedSession("claude", { contract, env: { EFG_DELETE_ON_SESSION_END: "yes" } });
  await session.shell("ls");
  await session.send("SessionEnd");
  assert.throws(session.receipts, /session_not_found/);
});
