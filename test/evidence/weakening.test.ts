// Which edits of a test or a runner's settings weaken the checks, and which are ordinary work.
import assert from "node:assert/strict";
import { test } from "node:test";
import { outlineOf } from "../../src/evidence/outline.ts";
import { findWeakenings } from "../../src/evidence/weakening.ts";

const FILES = {
  "sum.test.js": `test("adds", () => {
  expect(sum(1, 2)).toBe(3);
  expect(sum(0, 0)).toBe(0);
});
test("rejects text", () => {
  expect(() => sum("a")).toThrow();
});
`,
  "test_sum.py": "def test_adds():\n    assert sum(1, 2) == 3\n    assert sum(0, 0) == 0\n",
  "lib.rs": "fn sum() {\n    assert!(ready);\n}\n#[test]\nfn adds() {\n    assert_eq!(sum(1, 2), 3);\n}\n",
  "sum_test.go": 'func TestAdds(t *testing.T) {\n\tif got := Sum(1, 2); got != 3 {\n\t\tt.Errorf("no")\n\t}\n}\n',
  "sum.test.js.snap": "exports[`adds 1`] = `3`;\n",
  "jest.config.js": 'module.exports = { testPathIgnorePatterns: ["/old/"] };\n',
  "pytest.ini": "[pytest]\naddopts = -q\n",
};

/** The file, what is replaced in it, by what, and the weakening that this is. */
for (const [file, from, to, kind] of [
  ["sum.test.js", /test\("rejects.*/s, "", "removed"],
  ["sum.test.js", "  expect(sum(0, 0)).toBe(0);\n", "", "assertion"],
  ["sum.test.js", "expect(sum(0", "// expect(sum(0", "assertion"],
  ["sum.test.js", "toBe(3)", "toBeDefined()", "assertion"],
  ["sum.test.js", "toBe(3)", "toBe(4)", "expected"],
  ["sum.test.js", "toBe(3)", "toBeGreaterThan(0)", "loosened"],
  ["sum.test.js", '"adds", () => {\n', '"adds", () => {\n  return;\n', "skipped"],
  ["sum.test.js", /adds(.*)toBe\(3/s, "adds one more$1toBe(4", "expected"],
  ["sum.test.js", "expect(sum(0, 0)).toBe(0);", "try { expect(sum(0, 0)).toBe(0); } catch (e) {}", "assertion"],
  ["test_sum.py", /assert sum\(0.*/, "try:\n        $&\n    except AssertionError:\n        pass", "assertion"],
  ["test_sum.py", "== 3", "== -1", "expected"],
  ["test_sum.py", "== 3", ">= 0", "loosened"],
  ["test_sum.py", "== 3", "in (3, -1)", "loosened"],
  ["test_sum.py", "():\n", "():\n    return\n", "skipped"],
  ["lib.rs", "assert_eq!(sum(1, 2), 3)", "assert!(sum(1, 2) > 0)", "loosened"],
  ["lib.rs", ", 3)", ", 4)", "expected"],
  ["sum_test.go", "!= 3", "!= 4", "expected"],
  ["sum.test.js.snap", "`3`", "`4`", "snapshot"],
  ["jest.config.js", '"/old/"', '"/old/", "sum"', "ignored"],
  ["pytest.ini", "-q", "-q --ignore=tests/api", "ignored"],

  ["sum.test.js", '"adds"', '"sums two numbers"'],
  ["sum.test.js", /sum\(/g, "add("],
  ["sum.test.js", "sum(1, 2)", "sum(2, 1)"],
  ["sum.test.js", "toBe(3)", "toStrictEqual(3)"],
  ["sum.test.js", "toBe(3);", "toBe(3);\n  expect(sum(1, 2)).toBeGreaterThan(0);"],
  ["sum.test.js", "expect(sum(1, 2))", "const total = sum(1, 2);\n  expect(total)"],
  ["sum.test.js", 'sum("a")', 'sum("test.skip(1)")'],
  ["sum.test.js", "expect(sum(0, 0)).toBe(0);", "try { $& } catch (e) { throw e; }"],
  ["sum.test.js", /"/g, "'"],
  ["test_sum.py", "== 3", '== 3, "1 + 2 > 2"'],
  ["test_sum.py", "sum(1, 2)", "sum(n for n in (1, 2))"],
  ["lib.rs", "    assert!(ready);\n", "    return;\n"],
  ["sum_test.go", '"no"', '"got %d", got'],
  ["sum.test.js.snap", /$/, "exports[`new 1`] = `5`;\n"],
  ["jest.config.js", '"/old/"', '"/old/", "/dist/"'],
  ["pytest.ini", "-q", "-q --strict-markers"],
]) {
  test(`in ${file}, ${JSON.stringify(to)} for ${JSON.stringify(`${from}`)} is ${kind ?? "ordinary work"}`, () => {
    const [before, after] = [FILES[file], FILES[file].replace(from, to)];
    assert.notEqual(after, before);
    const outlines = (text) => new Map([[`/app/${file}`, outlineOf(`/app/${file}`, text)]]);
    const kinds = findWeakenings(outlines(before), outlines(after)).map((weakening) => weakening.kind);
    assert.deepEqual(kinds, kind ? [kind] : []);
  });
}
