// Words become real paths, or are plainly unresolved.
import assert from "node:assert/strict";
import { test } from "node:test";
import { describeEffect, expectEffects, stepsOf } from "../../support/effects.ts";

const files = { "src/a.ts": "", "src/b.ts": "", "src/.hidden.ts": "", "docs/x.md": "" };

const DELETED = [
  ["cd src && rm a.ts", ["src/a.ts"]],
  ["(cd src); rm a", ["a"]],
  ["cd src | cat; rm a", ["a"]],
  ["cd src || exit 1; rm ../a", ["a"]],
  ["cd src; cd ../docs; cd -; rm a", ["src/a"]],
  ["pushd src; rm a; popd; rm b", ["src/a", "b"]],
  ["cd; rm a ~/b '~/c' $HOME/d", ["/home/user/a", "/home/user/b", "/home/user/~/c", "/home/user/d"]],
  ["cd $WHERE; rm a /b", ["?", "/b"]],
  ["env -C src rm a", ["src/a"]],
  ["export D=src; rm $D/a", ["src/a"]],
  ["D=src; D=docs rm $D/a", ["src/a"]],
  ["D=src bash -c 'rm $D/a'", ["src/a"]],
  ['F="a b"; rm $F "$F"', ["a", "b", "a b"]],
  ["if x; then D=a; else D=b; fi; rm $D", ["?"]],
  ["D=a; if x; then D=b; exit 1; fi; rm $D", ["a"]],
  ['D=a; [ -n "$X" ] && D=b; rm $D', ["?"]],
  ["[ -d src ] && cd src && rm a; rm b", ["src/a", "?"]],
  ["D=a; f() { local D=b; rm $D; }; f; rm $D", ["b", "a"]],
  ["D=a; read D; rm $D", ["?"]],
  ["F=src/a.ts; rm ${F%.ts}.js ${F##*/} ${F/a/z}", ["src/a.js", "a.ts", "src/z.ts"]],
  ["rm ${OUT:-dist}/a", ["dist/a"]],
  ["for f in a b; do rm $f.o; done", ["a.o", "b.o"]],
  ["rm {a,b{1..2}}.o", ["a.o", "b1.o", "b2.o"]],
  ["rm src/*.ts", ["src/a.ts", "src/b.ts"]],
  ["rm */[!b].??", ["docs/x.md", "src/a.ts"]],
  ["rm 'src/*.ts' none/*", ["src/*.ts", "none/*"]],
  ["rm $TMPDIR/a /tmp/log-$$", ["/tmp/a", "/tmp/*"]],
  ["rm src/$NAME", ["?"]],
  ["rm $(dirname src/a.ts)/$(basename docs/x.md .md)", ["src/x"]],
  ["find src -name '*.o' | while read f; do rm \"$f\"; done", ["src/*"]],
  ["rm ''", []],
] as const;

for (const [command, expected] of DELETED) {
  test(command, () => {
    const found = stepsOf(command, files).flatMap((step) => step.effects.filter((effect) => effect.tag === "delete"));
    assert.deepEqual(
      found.map(describeEffect),
      expected.map((path) => `delete ${path}`),
    );
  });
}

expectEffects([
  ["echo a >| x &>> y 2> z", { effects: ["write x", "write y", "write z"] }],
  ["{ echo a; } > x", { effects: ["write x"] }],
  ["> x", { effects: ["write x"] }],
  ["exec 3> x", { effects: ["write x"] }],
  ["git -C sub log > x", { effects: ["write x"] }],
  ["cat image > /dev/sda", { has: ["destructive"] }],
  ["echo > /dev/tcp/example.com/80", { only: ["network"], effects: ["network example.com"] }],
]);

test("what mktemp gives lies in the temp folder", () => {
  const [effect] = stepsOf('d=$(mktemp -d); cd "$d" && rm -rf work').at(-1).effects;
  assert.match(effect.path.path, /^\/tmp\/[^/]+\/work$/);
});

test("a `..` after a link is left for the engine to resolve", () => {
  const [step] = stepsOf("rm link/../a real/../b", {}, { isLink: (path) => path === "/project/link" });
  assert.deepEqual([...new Set(step.effects.map(({ path }) => path.path))], ["/project/link/../a", "/project/b"]);
});

expectEffects(
  [
    [
      "rm /d/work/a 'c:\\b' /tmp/c e 2>nul",
      { effects: ["delete D:/work/a", "delete C:/b", "delete C:/Temp/c", "delete C:/app/e"] },
    ],
  ],
  {},
  { platform: "windows", temp: "C:/Temp", cwd: "C:\\app" },
);
