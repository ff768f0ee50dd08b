import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { contractWith, MODE_FILE } from "../support/contracts.ts";
import { guardedProject, guardedSession } from "../support/guarded-session.ts";
import { efg, scratchFolder } from "../support/scratch.ts";

const contract = contractWith({ forbidden: ["action:install_local"] });
const invalid = contractWith({ forbidden: ["action:install-local"] });

test("an invalid contract in shadow: work goes on, and the user is told once", async () => {
  const session = guardedSession("claude", { contract: invalid, mode: "shadow" });
  assert.match((await session.send("SessionStart")).toUser, /invalid[\s\S]*Did you mean "install_local"/);
  assert.deepEqual((await session.prompt("go on")).reply, {});
  assert.equal((await session.shell("touch a")).permission, undefined);
});

test("an invalid contract in balanced: the refusal gives the cause and the way out, and the turn can end", async () => {
  const session = guardedSession("codex", { contract: invalid });
  assert.match((await session.shell("touch a")).why, /Did you mean "install_local"\?\n.*repair/);
  assert.equal((await session.stop("Done.")).permission, undefined);
});

for (const broken of [{ env: { EFG_MODE: "balnced" } }, { mode: "strict" }, { files: { [MODE_FILE]: "{" } }]) {
  test(`a hook reads a broken mode as balanced: ${JSON.stringify(broken)}`, async () => {
    const { permission, toUser } = await guardedSession("codex", { contract, ...broken }).shell("npm i a");
    assert.equal(permission, "deny");
    assert.match(toUser, /runs as balanced/);
  });
}

test("when receipts cannot be written, decisions hold and the user is told once", async () => {
  const env = { EFG_STATE_DIR: join(scratchFolder({ file: "" }), "file", "state"), TMPDIR: scratchFolder() };
  const session = guardedSession("codex", { contract, env });
  const [first, second] = [await session.shell("npm i a"), await session.shell("npm i a")];
  assert.deepEqual([first.permission, second.permission, second.toUser], ["deny", "deny", undefined]);
  assert.match(first.toUser, /receipts cannot be written/);
});

const event = (cwd, fields) => JSON.stringify({ session_id: "s", cwd, hook_event_name: "PreToolUse", ...fields });
const write = (megabytes) => ({
  tool_name: "Write",
  tool_input: { file_path: "a", content: "x".repeat(megabytes << 20) },
});

function hook(project, makeInput) {
  const cwd = guardedProject(project);
  const { status, stdout } = efg(["hook", "--host", "claude"], {
    cwd,
    input: makeInput(cwd),
    env: { TMPDIR: scratchFolder() },
  });
  assert.equal(status, 0);
  return JSON.parse(stdout || "{}");
}

for (const [fault, makeInput, cause] of [
  ["cut short", (cwd) => event(cwd, write(0)).slice(0, -9), /not valid JSON/],
  ["empty", () => "", /is empty/],
  ["without its command", (cwd) => event(cwd, { tool_name: "Bash", tool_input: {} }), /tool_input\.command/],
  ["past the size limit", (cwd) => event(cwd, write(65)), /limit of 64 MiB/],
]) {
  test(`an event that is ${fault} is refused only while a contract is enforced`, () => {
    assert.match(hook({ contract }, makeInput).hookSpecificOutput.permissionDecisionReason, cause);
    for (const project of [{ contract, mode: "shadow" }, {}]) {
      assert.deepEqual(Object.keys(hook(project, makeInput)), ["systemMessage"]);
    }
  });
}

test("a broken event lets a read go on and a turn end", () => {
  for (const fields of [{ tool_name: "Read" }, { hook_event_name: "Stop" }]) {
    assert.deepEqual(Object.keys(hook({ contract }, (cwd) => event(cwd, fields).slice(0, -1))), ["systemMessage"]);
  }
});

test("a 10 MB write, or an event with a BOM, is ordinary", () => {
  assert.deepEqual(
    hook({ contract }, (cwd) => `\uFEFF${event(cwd, write(10))}\r\n`),
    {},
  );
});
