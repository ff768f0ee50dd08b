// What 0.3.0 stored opens whole.
import assert from "node:assert/strict";
import { test } from "node:test";
import released from "../fixtures/session-0.3.0.json" with { type: "json" };
import { CONTRACT_FILE, contractWith } from "../support/contracts.ts";
import { guardedSession } from "../support/guarded-session.ts";
import { replayed } from "../support/replays.ts";
import { scratchFolder } from "../support/scratch.ts";

function resumed(contract = released.contract) {
  const files = Object.entries(released.files).map(([name, bytes]) => [name, Buffer.from(bytes, "base64")]);
  const env = { EFG_STATE_DIR: scratchFolder(Object.fromEntries(files)) };
  const session = guardedSession("codex", { id: "released", contract, env });
  return {
    ...session,
    json: (...args) => JSON.parse(session.efg([...args, "--session", "released", "--json"]).stdout),
  };
}

test("its receipts are read whole, and new ones continue their chain", async () => {
  const session = resumed();
  await session.shell("ls");
  const { receipts, chain, decisions } = session.json("receipts", "summary");
  assert.deepEqual([receipts.total, receipts.kept, chain.whole, decisions.block, decisions.ask], [7, 7, true, 1, 1]);
});

test("its export replays to the decisions that it recorded", () => {
  const { outcomes, exports } = replayed({ "a.json": released.export }, { contract: released.contract });
  assert.deepEqual(
    [outcomes.map(({ decision }) => decision), exports[0].chain_whole],
    [["block", "continue", "ask"], true],
  );
});

test("its working state keeps the agreed contract and the evidence", async () => {
  const session = resumed(contractWith());
  assert.equal(session.json("status").counts.evidence, 1);
  assert.equal((await session.shell("npm install zod")).permission, "deny");
  session.write({ [CONTRACT_FILE]: contractWith() });
  await session.prompt("Go ahead.");
  assert.equal((await session.shell("npm install zod")).permission, undefined);
});

test("a question that it left waiting can still be answered", async (t) => {
  const askedAt = Date.parse(JSON.parse(released.export).exported_at);
  t.mock.method(Date, "now", () => askedAt + 60_000);
  assert.match((await resumed().prompt(`efg approve ${released.code}`)).toUser, /^Approved once: npm publish/);
});
