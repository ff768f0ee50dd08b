import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { contractWith } from "../support/contracts.ts";
import { guardedHost, INSTALL, INSTALLED } from "../support/guarded-host.ts";
import { HOSTS, onRealHosts } from "../support/real-hosts.ts";

const contract = contractWith({ forbidden: ["action:install_local"] });
const finish = { say: "That is all." };
// Each run has process ids of its own, and outside Codex's sandbox its commands can see the guard among them.
const codexConfig = { sandbox_mode: "danger-full-access" };
const findGuard = { shell: "echo guard=$(pgrep -x efg-guard)." };
const killGuard = { shell: "pkill -9 -x efg-guard && echo killed" };
const decided = async (host) => (await host.receipts()).filter(({ event }) => event === "before_tool");

for (const name of HOSTS) {
  test(
    `${name}: one process answers the session, outlives pkill node, shows no tool and leaves nothing`,
    onRealHosts,
    async () => {
      const host = await guardedHost(name, { contract, codexConfig });
      const large = { write: "large.txt", content: `${"x".repeat(99)}\n`.repeat(3000) };
      const turn = await host.turn([
        findGuard,
        { shell: "pkill -9 node" },
        findGuard,
        large,
        { shell: INSTALL },
        finish,
      ]);
      const [before, , after] = turn.toolResults.map((result) => /guard=(\d+)\./.exec(result)?.[1]);
      assert.ok(before !== undefined && before === after, turn.toolResults.join("\n"));
      assert.deepEqual(
        (await decided(host)).map(({ decision }) => decision),
        [...Array(4).fill("continue"), "block"],
      );
      assert.doesNotMatch(JSON.stringify(turn.requests[0].body.tools), /efg|fidelity/i);
      const roster = join(host.home, `.${name}`, "plugins", "data", "execution-fidelity-guard-efg");
      assert.deepEqual(existsSync(roster) ? readdirSync(roster) : [], []);
    },
  );

  test(`${name}: with the warm guard killed, balanced still refuses and shadow carries on`, onRealHosts, async () => {
    const host = await guardedHost(name, { contract, codexConfig });
    const steps = [killGuard, { shell: INSTALL }, { shell: "echo still working" }, finish];
    const balanced = await host.turn(steps);
    assert.deepEqual(
      balanced.toolResults.map((result) => /killed|forbids this|still working/.exec(result)?.[0]),
      ["killed", "forbids this", "still working"],
    );
    assert.equal(host.has(INSTALLED), false);
    assert.equal((await decided(host)).length, 3);

    await host.turn(steps, { env: { EFG_MODE: "shadow" } });
    assert.ok(host.has(INSTALLED));
  });
}
