// A kill or a full disk, at every change that a save or a restore makes.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { bash, savingSession, treeOf } from "../support/saving-session.ts";
import { builtCli, efg, scratchFolder } from "../support/scratch.ts";

const files = { ".env": "KEY=secret\n", "data.db": "rows\n" };
const OVERWRITE = "cp .env.example .env; echo empty > data.db";

const failingAt = (how, step) => ({
  NODE_OPTIONS: `--require ${join(import.meta.dirname, "fail-at.cjs")}`,
  FAIL_AT: `${how} ${step}`,
});

function eventOf({ id, root }, command) {
  const call = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } };
  return JSON.stringify({ session_id: id, cwd: root, ...call });
}

for (const how of ["kill", "full"]) {
  test(`${how}: a save that fails is never reported as made, and the next one is whole`, async () => {
    let step = 0;
    for (let hasFailed = true; hasFailed; ) {
      const session = await savingSession({ files });
      const { root: cwd, home } = session;
      const tree = treeOf(cwd);
      const env = failingAt(how, ++step);
      const { stdout, stderr } = efg(["hook", "--host", "claude"], {
        cwd,
        home,
        env,
        input: eventOf(session, OVERWRITE),
      });
      hasFailed = stderr.includes("[failed]");
      if (hasFailed && how === "full") assert.match(stdout, /"ask".*cannot be saved: the disk is full/);
      else assert.equal(stdout, "");
      assert.doesNotMatch(stdout, /\(saved/);
      assert.deepEqual(treeOf(cwd), tree);

      await session.run(OVERWRITE);
      assert.equal(session.efg(["undo", "--last", "--yes"]).status, 0);
      assert.deepEqual(treeOf(cwd), tree, `step ${step}`);
    }
    // At the least, a copy and a record are each written and renamed.
    assert.ok(step > 4, `${step}`);
  });

  test(`${how}: a restore that fails leaves each file whole, and both versions can still be had`, async () => {
    let step = 0;
    for (let hasFailed = true; hasFailed; ) {
      const session = await savingSession({ files });
      await session.run(OVERWRITE);
      const [{ id }] = JSON.parse(session.efg(["undo", "--json"]).stdout);
      const { status, stdout, stderr } = session.efg(["undo", "--last", "--yes"], failingAt(how, ++step));
      hasFailed = stderr.includes("[failed]");
      assert.equal(status === 0, !hasFailed);
      for (const [name, overwritten] of [
        [".env", "KEY=\n"],
        ["data.db", "empty\n"],
      ]) {
        assert.ok([files[name], overwritten].includes(session.read(name)), `step ${step}`);
        if (stdout.includes(`Restored ${name}`)) assert.equal(session.read(name), files[name]);
      }
      session.efg(["undo", "--from", id, "--yes"]);
      assert.deepEqual([session.read(".env"), session.read("data.db")], Object.values(files));
      session.efg(["undo", ".env", "data.db", "--yes"]);
      assert.deepEqual([session.read(".env"), session.read("data.db")], ["KEY=\n", "empty\n"], `step ${step}`);
    }
    assert.ok(step > 10, `${step}`);
  });
}

const withOwnMounts = { skip: spawnSync("unshare", ["-Urm", "true"]).status !== 0 && "needs a mount namespace" };

test("on a disk that really is too small, an overwrite is asked about", withOwnMounts, async () => {
  const session = await savingSession({ files: { "data.db": "x".repeat(300_000) } });
  const [small, input] = [scratchFolder(), scratchFolder({ "event.json": eventOf(session, "echo empty > data.db") })];
  const hook = `HOME=${session.home} EFG_STATE_DIR=${small} node ${builtCli} hook --host claude < ${input}/event.json`;
  const { stdout } = bash(session.root, `unshare -Urm sh -c 'mount -t tmpfs -o size=128k none ${small} && ${hook}'`);
  assert.match(stdout, /"ask".*data\.db \(cannot be saved: the disk is full\)/);
});
