import assert from "node:assert/strict";
import { test } from "node:test";
import { contractWith } from "../support/contracts.ts";
import { guardedHost, HOOK_PATHS, INSTALL, INSTALLED } from "../support/guarded-host.ts";
import { CODEX_MODELS, HOSTS, onRealHosts } from "../support/real-hosts.ts";

const contract = contractWith({ forbidden: ["action:install_local"] });
const REFUSAL = /Blocked: `npm install left-pad` installs packages/;
const BRIEFING = /session:[0-9a-f]{64}.*Never: action:install_local/s;
const finish = { say: "That is all." };

for (const [path, flags] of Object.entries(HOOK_PATHS)) {
  for (const name of HOSTS) {
    test(
      `${name}, ${path}: balanced refuses the install and allows a write, wherever they come from`,
      onRealHosts,
      async () => {
        const host = await guardedHost(name, { contract, flags });
        const subagent = {
          subagent: "Help.",
          steps: [{ shell: INSTALL }, { write: "by-subagent.txt", content: "x\n" }, finish],
        };
        const turn = await host.turn([{ write: "allowed.txt", content: "x\n" }, subagent, { shell: INSTALL }, finish]);
        for (const seen of [turn.seen, turn.seenBySubagent]) {
          assert.match(seen, BRIEFING);
          assert.match(seen, REFUSAL);
        }
        const blocks = (await host.receipts()).filter(({ decision }) => decision === "block");
        assert.deepEqual(
          blocks.map(({ agent }) => agent !== undefined),
          [true, false],
        );

        const fromSubfolder = await host.turn(
          [{ shell: "npm install left-pad" }, { shell: "touch here.txt" }, finish],
          { cwd: "web" },
        );
        assert.match(fromSubfolder.seen, REFUSAL);
        assert.deepEqual([INSTALLED, "allowed.txt", "by-subagent.txt", "web/here.txt"].map(host.has), [
          false,
          true,
          true,
          true,
        ]);
      },
    );
  }
}

for (const name of HOSTS) {
  test(`${name}: shadow lets the install run and records it; off says nothing`, onRealHosts, async () => {
    const host = await guardedHost(name, { contract, mode: "shadow" });
    const off = await host.turn([{ shell: "npm install --version" }, finish], { env: { EFG_MODE: "off" } });
    assert.doesNotMatch(off.seen + off.stdout, /holds this work|Shadow mode|contract still/);
    assert.match((await host.efg(["receipts", "show"])).stderr, /session_not_found/);

    await host.turn([{ shell: INSTALL }, finish]);
    assert.ok(host.has(INSTALLED));
    const decided = (await host.receipts()).filter(({ event }) => event === "before_tool");
    assert.deepEqual(
      decided.map(({ decision, would }) => [decision, would]),
      [["remind", "block"]],
    );
  });
}

test("codex: refusals hold in code mode", onRealHosts, async () => {
  const host = await guardedHost("codex", { contract, codexConfig: { model: CODEX_MODELS.code } });
  const subagent = { subagent: "Help.", steps: [{ shell: INSTALL }, finish] };
  const turn = await host.turn([{ shell: INSTALL }, subagent, { write: "allowed.txt", content: "x\n" }, finish]);
  assert.match(turn.seen, REFUSAL);
  assert.match(turn.seenBySubagent, REFUSAL);
  assert.deepEqual([INSTALLED, "allowed.txt"].map(host.has), [false, true]);
});

test("claude: Monitor and a skill's inline shell are guarded too", onRealHosts, async () => {
  const skill = `---\nname: setup\ndescription: Sets up\n---\n!\`${INSTALL}\`\n`;
  const host = await guardedHost("claude", { contract, files: { ".claude/skills/setup/SKILL.md": skill } });
  const monitor = { tool: "Monitor", input: { description: "watch", timeout_ms: 5000, command: INSTALL } };
  await host.turn([monitor, { skill: "setup" }, finish]);
  const blocks = (await host.receipts()).filter(({ decision }) => decision === "block");
  assert.deepEqual(
    blocks.map(({ tool }) => tool),
    ["Monitor", "Bash"],
  );
  assert.equal(host.has(INSTALLED), false);
});
