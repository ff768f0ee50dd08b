// What a pilot counts, and which inputs it refuses.
import assert from "node:assert/strict";
import { symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { exportedCohort, storedCohort } from "../../src/audit/pilot/cohort.ts";
import { pilotSessions, summarizePilot } from "../../src/audit/pilot/summary.ts";
import { pilotSummary } from "../../src/audit/pilot/summary-format.ts";
import { wilsonInterval } from "../../src/formats/proportion.ts";
import { exportOf } from "../../src/store/export.ts";
import { draft, scratchStore, shadowDraft, times } from "../support/receipts.ts";
import { scratchFolder } from "../support/scratch.ts";

const MIB = 1024 * 1024;
const summaryOf = (cohort, target = 100) => summarizePilot(pilotSessions(cohort), new Map(), target, new Date());

function exported(id, drafts) {
  const { record, history } = scratchStore({ maxRecords: 50 });
  record(id, drafts);
  return exportOf(history(id), new Date());
}

const good = exported("good", [shadowDraft("block"), shadowDraft()]);
const folderWith = (document) => scratchFolder({ "a.json": document });
const folderOf = (...drafts) => folderWith(exported("s", drafts));

test("a summary counts sessions, candidates, coverage and latency, and claims no precision", () => {
  const folder = scratchFolder({
    "long.json": exported(
      "long",
      times(60, () => shadowDraft("block")),
    ),
    "short.JSON": exported("short", [
      shadowDraft("ask", { latency_ms: 0 }),
      shadowDraft("ask", { event: "permission_request", latency_ms: 1 }),
      shadowDraft(undefined, { tags: ["unknown"], latency_ms: 2 }),
      shadowDraft(undefined, { tags: ["read", "unknown"], latency_ms: 9 }),
      shadowDraft("continue_verification", { event: "stop", decision: "continue" }),
      draft({ event: "evidence", host: "cli", decision: undefined, latency_ms: 500 }),
    ]),
    "enforced.json": exported("enforced", [draft({ decision: "block" })]),
    ".DS_Store": "",
  });
  const summary = pilotSummary.parse(summaryOf(exportedCohort(folder), 3));
  const { observations } = summary;
  assert.deepEqual(summary.sessions, {
    unique: 3,
    in_shadow_mode: 2,
    with_pre_tool_use: 3,
    with_stop: 1,
    with_shadow_candidate: 2,
  });
  assert.deepEqual(summary.sample_gate, {
    target_sessions: 3,
    eligible_shadow_sessions: 2,
    reached: false,
    remaining: 1,
  });
  assert.deepEqual([observations.events, observations.receipts], [67, 65]);
  assert.deepEqual(observations.shadow_candidates, { would_block: 60, would_ask: 1, would_send_back: 1 });
  assert.deepEqual(observations.coverage, { observed: 63, partial: 1, unobserved: 1 });
  assert.deepEqual(observations.runtime_decision_latency_ms, { p50: 1, p95: 9, max: 9 });
  assert.deepEqual(summary.review, { right: 0, wrong: 0, unmarked: 61, precision: null });
  assert.equal(summaryOf(exportedCohort(folder), 2).sample_gate.reached, true);
});

test("a stored session that ever left shadow does not count, even after trimming", () => {
  const { store, record } = scratchStore({ maxRecords: 50 });
  record("switched", [draft(), ...times(60, () => shadowDraft())]);
  record("shadow", [shadowDraft()]);
  const { sessions } = summaryOf(storedCohort(store, undefined));
  assert.deepEqual([sessions.unique, sessions.in_shadow_mode], [2, 1]);
});

function sparseFiles(count, bytes) {
  const folder = scratchFolder(Object.fromEntries(times(count, (index) => [`${index}.json`, ""])));
  for (let index = 0; index < count; index++) truncateSync(join(folder, `${index}.json`), bytes);
  return folder;
}

function withLink() {
  const folder = scratchFolder();
  symlinkSync(join(folderWith(good), "a.json"), join(folder, "a.json"));
  return folder;
}

const REJECTED = [
  ["a missing folder", () => join(scratchFolder(), "absent"), /is not a folder/],
  ["an empty folder", () => scratchFolder(), /holds no exports/],
  ["a link", withLink, /a\.json: is a symbolic link/],
  ["another kind of file", () => scratchFolder({ "a.json": good, "notes.txt": "" }), /notes\.txt: is not a JSON file/],
  ["broken JSON", () => folderWith("{"), /is not valid JSON/],
  ["other JSON", () => folderWith("null"), /is not a receipt export/],
  [
    "another version",
    () => folderWith({ ...good, schema_version: "1.0" }),
    /has schema_version "1.0", which another release/,
  ],
  ["too many files", () => sparseFiles(1001, 0), /limit of 1000 files/],
  ["too large a file", () => sparseFiles(1, 16 * MIB + 1), /limit of 16 MiB/],
  ["too much in all", () => sparseFiles(9, 15 * MIB), /limit of 128 MiB/],
  ["an empty bundle", () => folderOf(), /is empty/],
  ["a repeated session", () => scratchFolder({ "a.json": good, "b.json": good }), /b\.json: holds the same session as/],
  [
    "a copy under another reference",
    () => folderWith({ ...good, session_ref: `session:${"0".repeat(64)}` }),
    /record 1/,
  ],
  ["a doubled receipt", () => folderWith({ ...good, receipts: [good.receipts[0], ...good.receipts] }), /record 2/],
  ["an orphan receipt", () => folderWith({ ...good, receipts: good.receipts.slice(1) }), /record 1 is missing/],
  ["mixed modes", () => folderOf(shadowDraft(), draft()), /mixed modes/],
  ["a contract mismatch", () => folderOf(shadowDraft("ask", { contract: { status: "bound" } })), /contract's status/],
  [
    "a rule of no contract",
    () => folderOf(draft({ contract: { status: "unbound" }, rule_ids: ["x"] })),
    /cites a rule/,
  ],
  [
    "an unknown decision",
    () => folderWith({ ...good, receipts: [{ ...good.receipts[0], decision: "allow" }] }),
    /"allow"/,
  ],
  [
    "an unknown reason",
    () => folderWith({ ...good, receipts: [{ ...good.receipts[0], reasons: ["luck"] }] }),
    /"luck"/,
  ],
  ["a would-block with a would-ask's reason", () => folderOf(shadowDraft("ask", { would: "block" })), /inconsistent/],
  [
    "a would-block that was no reminder",
    () => folderOf(shadowDraft("block", { decision: "continue" })),
    /inconsistent/,
  ],
  ["a would-block outside shadow", () => folderOf(shadowDraft("block", { mode: "balanced" })), /outside shadow/],
  ["a block in shadow", () => folderOf(shadowDraft(undefined, { decision: "block" })), /enforces/],
];

for (const [name, makeFolder, message] of REJECTED) {
  test(`${name} is rejected`, () => assert.throws(() => summaryOf(exportedCohort(makeFolder())), message));
}

for (const [successes, trials, low, high] of [
  [8, 10, 0.4902, 0.9433],
  [0, 20, 0, 0.1611],
  [20, 20, 0.8389, 1],
]) {
  test(`the interval for ${successes} of ${trials} is Wilson's`, () => {
    const rounded = Object.values(wilsonInterval(successes, trials)).map((bound) => Number(bound.toFixed(4)));
    assert.deepEqual(rounded, [low, high]);
  });
}
