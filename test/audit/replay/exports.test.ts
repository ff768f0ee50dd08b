// Replaying receipt exports that the real guard wrote.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { contractWith } from "../../support/contracts.ts";
import { guardedSession } from "../../support/guarded-session.ts";
import { replayed } from "../../support/replays.ts";

const original = contractWith({ requires_user: ["action:write path:db/**"] });
const session = guardedSession("claude", { contract: original, mode: "shadow" });
for (const command of ["ls", "npm i zod", "touch db/a", "touch b", "efg mode off"]) await session.shell(command);
await session.tool("Read", { file_path: "a" });
session.efg(["receipts", "export", "--output", "export.json"]);
const exported = readFileSync(join(session.root, "export.json"), "utf8");

const CONTRACTS = [
  ["the same contract", original, "continue continue ask continue ask continue"],
  [
    "a tag rule",
    contractWith({ forbidden: ["action:install_local"] }),
    "continue block continue continue ask continue",
  ],
  ["a tool rule", contractWith({ requires_user: ["tool:read"] }), "continue continue continue continue ask ask"],
  [
    "a prefix rule",
    contractWith({ forbidden: ["command-prefix:npm"] }),
    "unknown unknown unknown unknown unknown continue",
  ],
  [
    "a path rule that was met before",
    contractWith({ forbidden: ["action:write path:db/**"] }),
    "continue unknown block unknown",
  ],
  ["a negated path", contractWith({ forbidden: ["action:write !path:b"] }), "continue unknown unknown unknown"],
  ["a scope", contractWith({ include: ["path:src/**"] }), "continue unknown unknown unknown ask continue"],
  [
    "a host rule under a sure one",
    contractWith({ forbidden: ["action:install_local"], requires_user: ["action:network host:x"] }),
    "continue block",
  ],
  ["prose", contractWith({ must_not: ["Add no dependency"] }), "continue remind continue continue ask continue"],
];

for (const [name, contract, decisions] of CONTRACTS) {
  test(`under ${name}: ${decisions}`, () => {
    const { outcomes, sessions, tool_calls } = replayed({ "a.json": exported }, { contract });
    assert.deepEqual([sessions, tool_calls], [1, 6]);
    assert.match(outcomes.map(({ decision }) => decision).join(" "), new RegExp(`^${decisions}`));
  });
}

test("overlapping exports count once, however they are saved", () => {
  const files = {
    "a.json": `\ufeff${exported.replaceAll("\n", "\r\n")}`,
    "b.json": JSON.stringify(JSON.parse(exported)),
  };
  const report = replayed(files);
  assert.deepEqual([report.tool_calls, report.exports.length], [6, 2]);
});

test("an export whose chain is broken is named and not replayed, and the command fails", () => {
  session.write({ "edited.json": exported.replace('"install_local"', '"read"') });
  const { status, stdout } = session.efg(["replay", "edited.json"]);
  const report = JSON.parse(stdout);
  assert.deepEqual([status, report.tool_calls, report.exports[0].chain_whole], [1, 0, false]);
  assert.match(report.unread_files[0].problem, /chain is broken: record 2/);
});

test("a claim is unbacked only if the live guard would have sent the agent back for it", async () => {
  const live = guardedSession("claude", { contract: original, mode: "shadow" });
  await live.stop("Done.");
  await live.tool("Write", { file_path: "a.js", content: "" });
  live.write({ "a.js": "" });
  await live.stop("Done, all tests pass.");
  const files = { "a.json": live.efg(["receipts", "export"]).stdout };
  const { outcomes } = replayed(files, { contract: original });
  assert.deepEqual(
    outcomes.flatMap(({ kind, decision }) => (kind === "claim" ? decision : [])),
    ["continue", "continue_verification"],
  );
});
