// What steps say that they would lose.
import assert from "node:assert/strict";
import { test } from "node:test";
import { lossesOf } from "../../src/effects/loss.ts";
import { stepsOf } from "../support/effects.ts";

const FILES = { ".git/HEAD": "ref: refs/heads/main", "src/a.js": "" };
const [root, main] = ["/project", "refs/heads/main"];
const content = { kind: "content" };
const sweep = { kind: "untracked", takesUntracked: true, takesIgnored: false, entersFolders: false, spared: [] };

for (const [command, expected] of [
  ["rm a", [content]],
  ["echo x > a", [content]],
  ["echo x >> a", []],
  ["sed -i s/x/y/ a", []],
  ["cp -n a b", []],
  ["cp -r src lib", [{ kind: "content", from: "/project/src" }]],
  ["npm uninstall zod; cargo clean; git rm a; git branch -d topic; rmdir a", []],
  ["git checkout -- a", [{ kind: "edits" }]],
  ["git checkout v1 -- '*.snap'", [{ kind: "edits", source: "v1", pattern: "/project/*.snap" }]],
  ["git restore -SW a", [{ kind: "edits", source: "HEAD" }]],
  ["git clean -f", [sweep]],
  ["git clean -fdx -e .env", [{ ...sweep, takesIgnored: true, entersFolders: true, spared: [".env"] }]],
  ["git clean -fX", [{ ...sweep, takesUntracked: false, takesIgnored: true }]],
  // `-e` makes git ignore an untracked .env, so `-X` takes it too.
  ["git clean -fX -e .env", [{ ...sweep, takesIgnored: true }]],
  ["git branch -D topic", [{ kind: "commits", root, ref: "refs/heads/topic" }]],
  ["git branch -f topic", [{ kind: "commits", root, ref: "refs/heads/topic", movedTo: main }]],
  [
    "git switch topic && git reset --hard HEAD~2",
    [
      { kind: "edits", source: "refs/heads/topic~2" },
      { kind: "commits", root, ref: "refs/heads/topic", movedTo: "refs/heads/topic~2" },
    ],
  ],
  ["git stash drop 2", [{ kind: "stashes", root, which: "stash@{2}" }]],
  ["git gc --prune=now", [{ kind: "permanent" }]],
]) {
  test(command, () => {
    const losses = stepsOf(command, FILES).flatMap(({ effects }) =>
      effects.flatMap((effect) => lossesOf(effect) ?? []),
    );
    assert.deepEqual([...new Set(losses)], expected);
  });
}
