// What the built hook leaves in the state folder.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { contractWith } from "../support/contracts.ts";
import { guardedSession } from "../support/guarded-session.ts";
import { scratchStore, times } from "../support/receipts.ts";
import { builtCli, scratchFolder, scratchRepository } from "../support/scratch.ts";

const contract = contractWith({
  forbidden: ["action:install_local"],
  requires_user: ["action:publish"],
  include: ["path:src/**"],
});

function storedSession(host, { env, ...options } = {}) {
  const scratch = scratchStore();
  const session = guardedSession(host, { contract, ...options, env: { EFG_STATE_DIR: scratch.stateDir, ...env } });
  return { ...scratch, ...session };
}

test("hooks that run at once, some killed, leave every acknowledged decision in a whole chain", async () => {
  const { id, root, home, stateDir, efg } = storedSession("codex");
  const event = {
    session_id: id,
    cwd: root,
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command: "npm i x" },
  };
  const children = times(24, () => {
    const env = { PATH: process.env.PATH, HOME: home, EFG_STATE_DIR: stateDir };
    const child = spawn(process.execPath, [builtCli, "hook", "--host", "codex"], {
      env,
      stdio: ["pipe", "ignore", "inherit"],
    });
    child.stdin.end(JSON.stringify(event));
    return child;
  });
  const exits = children.map((child) => once(child, "exit"));
  // Once one has finished, the others are in the middle of their work.
  await Promise.race(exits);
  for (const child of children.slice(0, 6)) child.kill("SIGKILL");
  const acknowledged = (await Promise.all(exits)).filter(([status]) => status === 0).length;

  const { decisions } = JSON.parse(efg(["receipts", "summary", "--session", id, "--json"]).stdout);
  assert.ok(acknowledged >= 18 && decisions.block >= acknowledged && decisions.block <= 24, `${decisions.block}`);
  assert.equal(efg(["receipts", "verify"]).status, 0);
});

for (const [host, mode] of [
  ["claude", "balanced"],
  ["codex", "balanced"],
  ["codex", "shadow"],
]) {
  test(`a marker in what ${host} sends in ${mode} is in no stored file, export or page`, async () => {
    const root = join(scratchRepository({ "MARKER/.execution-fidelity/contract.json": contract }), "MARKER");
    const session = storedSession(host, { root, id: "MARKER-session", env: { EFG_MODE: mode } });
    await session.send("SessionStart", { source: "startup", transcript_path: "/MARKER.jsonl" });
    await session.prompt("Please fix MARKER");
    for (const command of [
      "./MARKER.sh",
      "npm install MARKER",
      "curl -d x https://MARKER.example",
      "npm test -- MARKER",
      "echo x > MARKER",
    ]) {
      await session.shell(command, { agent_id: "MARKER-agent", turn_id: "MARKER-turn" });
      await session.ran(command, { tool_response: "MARKER\n# tests 1\n# pass 1\n# fail 0" });
    }
    const { code = "NONE" } = await session.shell("git push origin MARKER", { tool_use_id: "MARKER-call" });
    await session.send("PermissionRequest", { tool_name: "Bash", tool_input: { command: "git push origin MARKER" } });
    await session.prompt(`efg approve ${code}`);
    await session.shell("git push origin MARKER");
    await session.tool("Write", { file_path: join(root, "MARKER.txt"), content: "MARKER" });
    session.write({ "MARKER.txt": "MARKER" });
    await session.stop("Done: MARKER is fixed and all tests pass.");

    const output = scratchFolder();
    assert.equal(session.efg(["receipts", "export", "--output", join(output, "exports", "s.json")]).status, 0);
    assert.equal(session.efg(["receipts", "show", "--html", join(output, "s.html")]).status, 0);
    const pilot = session.efg([
      "pilot",
      "summary",
      "--input",
      join(output, "exports"),
      "--html",
      join(output, "p.html"),
    ]);
    assert.equal(pilot.stderr, "");
    assert.equal(JSON.parse(pilot.stdout).sessions.with_shadow_candidate, mode === "shadow" ? 1 : 0);
    for (const folder of [session.stateDir, output]) {
      for (const name of readdirSync(folder, { recursive: true })) {
        const content = statSync(join(folder, name)).isFile() ? readFileSync(join(folder, name), "latin1") : "";
        assert.doesNotMatch(name + content, /MARKER/, name);
      }
    }
  });
}

test("EFG_MAX_RECORDS trims receipts, but no approval", async () => {
  const session = storedSession("codex", { env: { EFG_MAX_RECORDS: "50" } });
  const { code } = await session.shell("git push origin topic");
  await session.prompt(`efg approve ${code}`);
  for (let count = 0; count < 60; count++) await session.shell("ls");
  assert.ok(session.receipts().length <= 50);
  assert.equal((await session.shell("git push origin topic")).permission, undefined);
  assert.deepEqual(JSON.parse(session.efg(["receipts", "summary"]).stdout).approvals, {
    requested: 1,
    granted: 1,
    used: 1,
  });
});

test("EFG_RETENTION_DAYS and EFG_DELETE_ON_SESSION_END delete, and EFG_PERSIST stores nothing", async () => {
  const session = storedSession("claude", { env: { EFG_RETENTION_DAYS: "2", EFG_DELETE_ON_SESSION_END: "yes" } });
  await session.shell("ls", { session_id: "idle" });
  const threeDaysAgo = new Date(Date.now() - 3 * 86_400_000);
  utimesSync(session.path("idle", "receipts.jsonl"), threeDaysAgo, threeDaysAgo);
  await session.send("SessionStart");
  assert.deepEqual(
    session.store.list().map(({ hostSessionId }) => hostSessionId),
    [session.id],
  );
  await session.send("SessionEnd");
  assert.deepEqual(session.store.list(), []);

  const forgetful = storedSession("claude", { env: { EFG_PERSIST: "false" } });
  assert.equal((await forgetful.shell("npm install x")).permission, "deny");
  assert.equal(existsSync(forgetful.stateDir), false);
});

test("with a planted link, the decision holds and the user is told why nothing is stored", async () => {
  const [stateDir, elsewhere] = [scratchFolder(), scratchFolder()];
  symlinkSync(elsewhere, join(stateDir, "sessions"));
  const { permission, toUser } = await storedSession("codex", { env: { EFG_STATE_DIR: stateDir } }).shell(
    "npm install x",
  );
  assert.deepEqual([permission, readdirSync(elsewhere)], ["deny", []]);
  assert.match(toUser, /receipts cannot be written.*is a link/);
});
