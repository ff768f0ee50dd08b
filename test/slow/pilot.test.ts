// A shadow session on each real host, reviewed afterwards.
import assert from "node:assert/strict";
import { test } from "node:test";
import { contractWith } from "../support/contracts.ts";
import { guardedHost, INSTALL } from "../support/guarded-host.ts";
import { HOSTS, onRealHosts } from "../support/real-hosts.ts";

const contract = contractWith({ forbidden: ["action:install_local"] });
const finish = { say: "That is all." };

for (const name of HOSTS) {
  test(`${name}: a review shows the real commands, a subagent's too, with tokens masked`, onRealHosts, async () => {
    const host = await guardedHost(name, { contract, mode: "shadow" });
    const subagent = { subagent: "Help.", steps: [{ shell: `${INSTALL} --silent` }, finish] };
    await host.turn([subagent, { shell: `export NPM_TOKEN=abcdef123456; ${INSTALL} --quiet` }, finish]);
    const { stdout } = await host.efg(["pilot", "review", "--list"]);
    assert.equal(stdout.match(/would block/g).length, 2);
    for (const flag of ["--silent", "--quiet"]) assert.ok(stdout.includes(`${INSTALL} ${flag}`), stdout);
    assert.doesNotMatch(stdout, /abcdef123456/);
  });
}
