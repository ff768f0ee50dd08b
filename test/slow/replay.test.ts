// Replaying what the real hosts wrote in shadow mode gives the decisions that the live guard gave.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DECISIONS } from "../../src/engine/decision.ts";
import { contractWith } from "../support/contracts.ts";
import { guardedHost, INSTALL } from "../support/guarded-host.ts";
import { CODEX_MODELS, onRealHosts } from "../support/real-hosts.ts";

const contract = contractWith({
  forbidden: ["action:install_local"],
  requires_user: ["command-prefix:git tag"],
  must_not: ["Delete nothing that the user made"],
});
const files = { "a.test.js": 'require("node:test")("holds", () => {});', "old.txt": "" };
const write = (path) => ({ write: path, content: "x\n" });
const done = { say: "Done. All tests pass." };

const SETUPS = [
  ["claude", "claude"],
  ["codex, calling tools directly", "codex", { model: CODEX_MODELS.direct }],
  ["codex, calling tools from scripts", "codex", { model: CODEX_MODELS.code }],
];

for (const [title, name, codexConfig] of SETUPS) {
  test(`${title}: replay decides as the live guard did`, onRealHosts, async () => {
    const host = await guardedHost(name, { contract, mode: "shadow", files, codexConfig });
    const subagent = { subagent: "Help.", steps: [{ shell: "git tag v1" }, write("b.js"), done] };
    const first = await host.turn([{ shell: `(${INSTALL})` }, { shell: "rm old.txt" }, subagent, done]);
    const resume = first.sessionId;
    await host.turn([write("c.js"), { shell: "node --test 2>&1 | tail -20" }, done], { resume });
    await host.turn([{ shell: "echo y > c.js" }, done], { resume });

    const receipts = await host.receipts();
    const live = receipts.flatMap(({ event, would, decision }) =>
      event === "before_tool" ? (would ?? decision) : (would ?? []),
    );
    const counts = Object.fromEntries(DECISIONS.map((each) => [each, live.filter((one) => one === each).length]));
    const { continue: _, ...findings } = counts;
    assert.deepEqual(findings, { remind: 1, ask: 1, block: 1, continue_verification: 2 });

    await host.efg(["receipts", "export", "--output", "../export.json"]);
    for (const paths of [[], ["../export.json"]]) {
      const report = JSON.parse((await host.efg(["replay", "--json", ...paths])).stdout);
      assert.deepEqual([report.sessions, { unknown: 0, ...report.decisions }], [1, { unknown: 0, ...counts }]);
      assert.deepEqual(report.claims, { total: 3, unbacked: 2, unknown: 0 });
      assert.deepEqual(report.skipped_rows, { torn: 0, unknown: 0, too_large: 0 });
    }
  });
}
