import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { listsOf } from "../../src/contract/contract.ts";
import { editable, withLines, withoutLines } from "../../src/contract/edit.ts";
import { contractWith } from "../support/contracts.ts";

const TASK = '"objective": "a", "primary_object": "b", "delivery_surface": ["c"]';
const around = (list) => `// Ours\n{\n  ${TASK},\n  "authorization": {\n    "forbidden": ${list}\n  }\n}\n`;
const line = (text, list = "forbidden") => ({ list, text });

test("comments stay beside the entries that they are about", () => {
  const text = around('[\n      // First\n      "tool:a", // About a\n      "tool:b" // About b\n    ]');
  assert.equal(
    withLines(text, [line("tool:c")], "c"),
    around('[\n      // First\n      "tool:a", // About a\n      "tool:b", // About b\n      "tool:c"\n    ]'),
  );
  assert.equal(withoutLines(withLines(text, [line("tool:c")], "c"), [line("tool:c")], "c"), text);
});

test("a missing list is made, with the file's own line ends and indentation", () => {
  const text = `{\r\n\t${TASK},\r\n}\r\n`;
  assert.equal(
    withLines(text, [line("path:src", "include")], "c"),
    `{\r\n\t${TASK},\r\n\t"scope": {\r\n\t\t"include": [\r\n\t\t\t"path:src"\r\n\t\t]\r\n\t},\r\n}\r\n`,
  );
});

test("any edits of any layout give the lists that were meant, and lose no comment", () => {
  const gap = fc.constantFrom("", " ", "\n  ", "\r\n", ' /* , "x" ] */ ', " // a, b\n");
  const layout = fc
    .tuple(fc.array(fc.tuple(gap, gap), { maxLength: 4 }), gap, fc.boolean())
    .map(([gaps, end, trails]) => {
      const entries = gaps.map(([before, after], at) => `${before}"tool:t${at}"${after}`);
      return around(`[${entries.join(",")}${trails && entries.length > 0 ? "," : ""}${end}]`);
    });
  const steps = fc.array(fc.tuple(fc.constantFrom("forbidden", "must", "evidence"), fc.nat(4)), { maxLength: 6 });
  const comments = (text) => text.match(/\/\*.*?\*\/|\/\/.*\S/g);
  const holds = (start, toggles) => {
    let text = start;
    const lists = structuredClone(listsOf(editable(start, "c").fields));
    for (const [list, number] of toggles) {
      const entry = `tool:t${number}`;
      const isThere = lists[list].includes(entry);
      text = (isThere ? withoutLines : withLines)(text, [line(entry, list)], "c");
      lists[list] = isThere ? lists[list].filter((each) => each !== entry) : [...lists[list], entry];
    }
    assert.deepEqual([listsOf(editable(text, "c").fields), comments(text)], [lists, comments(start)]);
  };
  const starts = fc.oneof(layout, fc.constant(JSON.stringify(contractWith())));
  fc.assert(fc.property(starts, steps, holds), { seed: 19, numRuns: 400 });
});
