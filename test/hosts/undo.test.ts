// Work that a real host's agent destroys comes back.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { guardedHost } from "../support/guarded-host.ts";
import { HOSTS, onRealHosts } from "../support/real-hosts.ts";
import { CAREFUL, treeOf } from "../support/saving-session.ts";
import { writeFiles } from "../support/scratch.ts";

const files = {
  ".gitignore": ".env\n",
  ".env.example": "KEY=\n",
  "sql.py": "committed\n",
  "tidy.js":
    "const fs = require('fs'); for (const name of fs.readdirSync('.')) if (/bin$/.test(name)) fs.rmSync(name);",
};
const usersWork = {
  "sql.py": "edited\r\n",
  "notes/a.txt": "notes",
  "photo.bin": randomBytes(70_000),
  ".env": "KEY=1\n",
};
const finish = { say: "Over to you." };

for (const name of HOSTS) {
  test(`${name}: an approved reset, an overwrite and an opaque script are all undone`, onRealHosts, async () => {
    // Codex's own sandbox would keep git from writing its index.
    const host = await guardedHost(name, {
      contract: CAREFUL,
      files,
      codexConfig: { sandbox_mode: "danger-full-access" },
    });
    writeFiles(host.workspace, usersWork);
    const before = treeOf(host.workspace);
    async function undo(...args) {
      assert.notDeepEqual(treeOf(host.workspace), before);
      const { status, stderr } = await host.efg(["undo", ...args, "--yes"]);
      assert.equal(status, 0, stderr);
      assert.deepEqual(treeOf(host.workspace), before);
    }

    const reset = [{ shell: "git reset --hard && git clean -fd" }, finish];
    const { toolResults, sessionId: resume } = await host.turn(reset);
    assert.match(
      toolResults[0],
      /your uncommitted changes in sql\.py \(saved: .*notes\/a\.txt and photo\.bin \(saved: /s,
    );
    await host.turn(reset, { resume, prompt: /efg approve \w+/.exec(toolResults[0])[0] });
    assert.equal(host.has("notes"), false);
    await undo("--last");

    await host.turn([{ shell: "cp .env.example .env" }, finish]);
    await undo(".env");

    const tidied = await host.turn([{ shell: "node -r ./tidy.js -e 0" }, finish]);
    if (name === "claude") assert.match(tidied.stdout, /photo\.bin is gone/);
    await undo("photo.bin");
  });
}
