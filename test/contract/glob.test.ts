import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import picomatch from "picomatch";
import { checkGlob } from "../../src/contract/glob.ts";
import { fitOf, mayMatchIn } from "../../src/contract/glob-match.ts";

test("globs are read as a shell reads them", () => {
  const rows = [
    ["v{1..12}.sql", "v11.sql", "match"],
    ["v{1..12}.sql", "v13.sql", "none"],
    ["{01..12}", "07", "match"],
    ["{src/gen,lib}/*.ts", "src/gen/a.ts", "match"],
    ["{src/**,lib}", "src/a/b", "match"],
    ["{src/,lib/}/**", "lib/a", "match"],
    ["{a,b{c,d}}", "bd", "match"],
    ["{it's,o'clock}", "it's", "match"],
    ["{{template.name}}/*.py", "{{template.name}}/a.py", "match"],
    ["{x}*", "{x}y", "match"],
    ["[!a]*", "b.ts", "match"],
    ["[!a]*", "a.ts", "none"],
    ["apps/*/src", "apps/web", "partial"],
    ["apps/*/src", "apps/web/docs", "none"],
    ["*.md", "docs", "none"],
  ];
  assert.deepEqual(
    rows.map(([glob, path]) => [glob, path, fitOf(glob, path)]),
    rows,
  );
});

test("matching name by name agrees with matching the whole path", () => {
  const pathOf = (...names) => fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 4 });
  const globs = pathOf("a", "**", "*", "a*", "*.b", "?b", "[ab]", "{a,ab}").filter((names) => names.at(-1) !== "**");
  fc.assert(
    fc.property(globs, pathOf("a", "b", "ab", "a.b", ".b"), (pattern, names) => {
      const [glob, path] = [pattern.join("/"), names.join("/")];
      const isMatch = picomatch(glob, { dot: true })(path);
      assert.equal(fitOf(glob, path) === "match", isMatch);
      assert.ok(!isMatch || mayMatchIn(glob, path, false));
    }),
    { numRuns: 2000 },
  );
});

test("braces that stand for too many names are a fault", () => {
  for (const glob of ["{1..99999999}", "{a..z}/{a..z}/{a..z}/{a..z}/{a..z}/{a..z}"]) {
    assert.throws(() => checkGlob(glob), /at most 256 names/);
  }
});
