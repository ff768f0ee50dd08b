// Every edit to a log is found and named, and stays found; what editors do to a file is no edit.
import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { withHash } from "../../src/store/chain.ts";
import { exportOf, parseExport } from "../../src/store/export.ts";
import { sessionTotals } from "../../src/store/history.ts";
import { draft, scratchStore, times } from "../support/receipts.ts";

const blocked = (count) => times(count, () => draft({ decision: "block", rule_ids: ["forbidden:00"] }));
const softened = (line) => line.replace('"block"', '"continue"');
const viaExport = (history) => parseExport(JSON.parse(JSON.stringify(exportOf(history, new Date()))), "export");

function rehashed(line) {
  const { hash: _, ...content } = JSON.parse(line);
  return JSON.stringify(withHash(content));
}

const EDITS = [
  ["a changed record", (lines) => lines.with(2, softened(lines[2])), 3],
  ["a changed last record", (lines) => lines.with(5, softened(lines[5])), 6],
  ["a changed record with a new hash", (lines) => lines.with(2, rehashed(softened(lines[2]))), 4],
  ["a changed last record with a new hash", (lines) => lines.with(5, rehashed(softened(lines[5]))), 6],
  ["an added field", (lines) => lines.with(1, lines[1].replace("{", '{"note":1,')), 2],
  ["a line that is no longer JSON", (lines) => lines.with(3, lines[3].slice(0, 40)), 4],
  ["a removed record", (lines) => lines.toSpliced(2, 1), 3],
  ["a removed first record", (lines) => lines.slice(1), 1],
  ["a removed last record", (lines) => lines.slice(0, -1), 6],
  ["an emptied log", () => [], 1],
  ["a swap of two records", (lines) => lines.with(1, lines[2]).with(2, lines[1]), 2],
  ["a doubled record", (lines) => lines.toSpliced(2, 0, lines[1]), 3],
  ["a doubled last record", (lines) => [...lines, lines[5]], 7],
];

for (const [name, edit, firstBad] of EDITS) {
  test(`${name} is found, also in an export and after appends and trimming`, () => {
    const { record, editLog, history } = scratchStore({ maxRecords: 50 });
    record("s", blocked(6));
    editLog("s", edit);
    assert.equal(history("s").fault?.seq, firstBad);
    assert.equal(viaExport(history("s")).fault?.seq, firstBad);
    record("s", blocked(1));
    assert.ok(history("s").fault);
    record("s", blocked(70));
    assert.ok(history("s").checkpoint);
    assert.ok(history("s").fault);
  });
}

const RESAVINGS = [
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["a byte order mark", (text) => `\ufeff${text}`],
  ["blank lines", (text) => text.replaceAll("\n", "\n\n")],
  ["no last line break", (text) => text.trimEnd()],
];

for (const [name, resave] of RESAVINGS) {
  test(`a log saved with ${name} verifies and takes appends`, () => {
    const { record, path, history } = scratchStore();
    record("s", blocked(3));
    writeFileSync(path("s", "receipts.jsonl"), resave(readFileSync(path("s", "receipts.jsonl"), "utf8")));
    assert.equal(history("s").fault, undefined);
    record("s", blocked(1));
    assert.deepEqual([history("s").fault, history("s").receipts.length], [undefined, 4]);
  });
}

test("another session's log does not pass as this one's", () => {
  const { record, path, history } = scratchStore();
  record("a", blocked(2));
  record("b", blocked(2));
  for (const name of ["receipts.jsonl", "head.json"]) writeFileSync(path("b", name), readFileSync(path("a", name)));
  assert.equal(history("b").fault?.seq, 1);
});

test("removing the head along with the last records is found, also after an append", () => {
  const { record, editLog, path, history } = scratchStore();
  record("s", blocked(4));
  editLog("s", (lines) => lines.slice(0, 2));
  rmSync(path("s", "head.json"));
  assert.equal(history("s").fault?.seq, 3);
  record("s", blocked(1));
  assert.equal(history("s").fault?.seq, 3);
});

test("trimming keeps the limit, the newest receipts, the totals and the working state", () => {
  const { record, session, path, history } = scratchStore({ maxRecords: 50 });
  session("s").update((transaction) => {
    transaction.state = { continuations: 2 };
  });
  for (let written = 1; written <= 80; written++) {
    record("s", blocked(1));
    const current = history("s");
    const { fault, receipts } = current;
    assert.deepEqual([fault, receipts.at(-1).seq], [undefined, written]);
    assert.ok(receipts.length >= Math.min(written, 40));
    assert.ok(readFileSync(path("s", "receipts.jsonl"), "utf8").trimEnd().split("\n").length <= 50);
    assert.deepEqual(sessionTotals(current).rules, { "forbidden:00": written });
  }
  assert.deepEqual(session("s").peek(), { continuations: 2 });
  assert.equal(viaExport(history("s")).fault, undefined);
});

const TRIMMED_EDITS = [
  ["a removed checkpoint", (lines) => lines.slice(1)],
  ["a changed total", (lines) => lines.with(0, softened(lines[0]))],
  ["a removed oldest receipt", (lines) => lines.toSpliced(1, 1)],
];

for (const [name, edit] of TRIMMED_EDITS) {
  test(`in a trimmed log, ${name} is found`, () => {
    const { record, editLog, history } = scratchStore({ maxRecords: 50 });
    record("s", blocked(55));
    editLog("s", edit);
    assert.ok(history("s").fault);
  });
}
