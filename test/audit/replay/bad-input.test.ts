// Transcripts as people, Windows and crashes leave them.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { replayReport } from "../../../src/audit/replay/report-format.ts";
import { MAX_ROW_BYTES } from "../../../src/audit/replay/rows.ts";
import { GONE, replayed } from "../../support/replays.ts";
import { claudeRows, codexRows, jsonLines } from "../../support/transcripts.ts";

const [claude, codex] = [claudeRows(GONE), codexRows(GONE)];
const sessionOn = (host) => [host.start(), host.shell("echo 日本語"), host.edit("a.ts"), host.shell("npm i")].flat();
const SESSIONS = { claude: sessionOn(claude), codex: sessionOn(codex) };
const NOTHING_SKIPPED = { torn: 0, unknown: 0, too_large: 0 };

const SAVINGS = {
  "a byte order mark": (text) => `\ufeff${text}`,
  "CRLF line ends": (text) => text.replaceAll("\n", "\r\n"),
  "blank and indented lines": (text) => `\n${text.replaceAll("\n", "\n \n\t")}`,
  "no final line end": (text) => text.trimEnd(),
  "every row twice": (text) => text + text,
};

for (const [host, rows] of Object.entries(SESSIONS)) {
  for (const [name, save] of Object.entries(SAVINGS)) {
    test(`${host}: ${name} changes nothing`, () => {
      const clean = replayed({ "a.jsonl": jsonLines(rows) });
      const saved = replayed({ "Copy of A.JSONL": save(jsonLines(rows)) });
      assert.equal(clean.tool_calls, 3);
      assert.deepEqual([saved.calls, saved.skipped_rows], [clean.calls, NOTHING_SKIPPED]);
    });
  }

  test(`${host}: torn and unknown rows are skipped and counted`, () => {
    const torn = JSON.stringify(rows[1]).slice(0, 60);
    const report = replayed({ "a.jsonl": jsonLines(torn, "null", rows, { type: "future" }, "\0\0", torn) });
    assert.deepEqual([report.tool_calls, report.skipped_rows], [3, { torn: 4, unknown: 1, too_large: 0 }]);
  });
}

test("a Write of 10 MB is read, and a row past the limit is counted", () => {
  const write = claude.tool("Write", { file_path: "db/a", content: "é".repeat(5_000_000) });
  const report = replayed({ "a.jsonl": jsonLines(write, "x".repeat(MAX_ROW_BYTES + 1), claude.shell("ls")) });
  assert.deepEqual(report.calls, ["block: Write db/a", "continue: ls"]);
  assert.deepEqual(report.skipped_rows, { ...NOTHING_SKIPPED, too_large: 1 });
});

const UNREADABLE = [
  ["empty.jsonl", "", /holds no conversation/],
  ["log.jsonl", '{"level":"info"}\n', /holds no conversation/],
  ["pretty.jsonl", JSON.stringify(SESSIONS.claude, null, 2), /JSON Lines/],
  ["utf16.jsonl", Buffer.from(`\ufeff${jsonLines(SESSIONS.claude)}`, "utf16le"), /not UTF-8/],
  ["old.jsonl.gz", "", /compressed/],
  ["damaged.jsonl.zst", "This is not what its name says.\n", /invalid zstd data/],
];

for (const [name, content, problem] of UNREADABLE) {
  test(`${name} is reported, and the other files are still replayed`, () => {
    const report = replayed({ [name]: content, "good.jsonl": jsonLines(SESSIONS.codex), "package.json": {} });
    assert.deepEqual([report.tool_calls, report.unread_files.length], [3, 1]);
    assert.ok(report.unread_files[0].path.endsWith(name));
    assert.match(report.unread_files[0].problem, problem);
  });
}

test("a path that does not exist is an error", () => {
  assert.throws(() => replayed({}, { named: ["typo.jsonl"] }), /typo\.jsonl: does not exist/);
});

/** The value with one of its parts, chosen by `route`, replaced. */
function damaged(value, [turn, ...route], junk) {
  const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
  if (turn === undefined || keys.length === 0) return junk;
  const key = keys[turn % keys.length];
  return Object.assign(structuredClone(value), { [key]: damaged(value[key], route, junk) });
}

test("whatever damages some rows, the others are replayed and the totals add up", () => {
  const olderCodex = [codex.request("shell", { command: ["ls"] }, "Exit code: 0\nOutput:\n"), codex.say("Done.")];
  const pools = [
    [claude, [...SESSIONS.claude, ...claude.shell("npm test", "", 1), claude.say("Done.")]],
    [codex, [...SESSIONS.codex, ...olderCodex.flat()]],
  ];
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(1e300, -1, "\0", "file://%", "C:", "/".repeat(9000)),
  );
  const damage = fc.array(fc.tuple(fc.nat(), fc.array(fc.nat(), { minLength: 1, maxLength: 6 }), junk), {
    size: "max",
    maxLength: 12,
  });
  const property = fc.property(fc.constantFrom(...pools), damage, ([host, pool], blows) => {
    const rows = [...pool];
    for (const [at, route, value] of blows) rows[at % rows.length] = damaged(rows[at % rows.length], route, value);
    const { calls, claimed, outcomes, ...report } = replayed({
      "a.jsonl": jsonLines(rows, host.shell("git push")),
    });
    const { continue_verification, ...ofCalls } = report.decisions;
    assert.equal(calls.at(-1), "ask: git push");
    assert.equal(
      Object.values(ofCalls).reduce((a, b) => a + b),
      report.tool_calls,
    );
    replayReport.parse(report);
  });
  fc.assert(property, { seed: 6, numRuns: 200 });
});
