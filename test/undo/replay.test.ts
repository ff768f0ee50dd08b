// `unless:recoverable` in a replay, which has only the transcript to go by.
import assert from "node:assert/strict";
import { test } from "node:test";
import { GONE, replayed } from "../support/replays.ts";
import { CAREFUL } from "../support/saving-session.ts";
import { claudeRows, jsonLines } from "../support/transcripts.ts";

const CLEAN = ["git status", "On branch main\nnothing to commit, working tree clean"];
const DIRTY = ["git status --short", " M src/mine.go\n?? notes.txt"];
const MESSAGE = { says: "Go on." };

/** Each row is what came before, the last command, and its decision. */
for (const [earlier, command, decision] of [
  [[], "git reset --hard", "ask"],
  [[], "rm -rf docs", "ask"],
  [[], "rm notes.txt", "continue"],
  [[], "rm -rf node_modules web/dist && find . -name '*.pyc' -delete", "continue"],
  [[], "rm -rf out", "ask"],
  [[], "rm -rf /var/folders/ab/cd/T/tmp.x1 /private/tmp/probe", "continue"],
  [[], "rm -rf /var/folders/ab/cd/T/tmp.*", "ask"],
  [[], "git checkout -- src/a.go", "ask"],
  [[{ edits: "src/a.go" }], "git checkout -- src/a.go", "continue"],
  [[{ edits: "src/a.go" }], "git checkout -- .", "ask"],
  [[DIRTY, { edits: "src/mine.go" }], "git checkout -- src/mine.go", "ask"],
  [[DIRTY], "git checkout -- src/formatted.go", "continue"],
  [[CLEAN], "git reset --hard", "continue"],
  [[CLEAN, MESSAGE], "git reset --hard", "ask"],
  [[CLEAN], "git reset --hard origin/main", "ask"],
  [[CLEAN, ["git commit -am x"]], "git reset --hard HEAD~1", "continue"],
  [[CLEAN, ["git commit -am x"]], "git reset --hard HEAD~2", "ask"],
  [[["mkdir probe"]], "rm -rf probe", "continue"],
  [[["git switch -c try"]], "git branch -D try", "continue"],
  [[], "git branch -D try", "ask"],
  [[["git merge topic", "CONFLICT", 1]], "git checkout --theirs src/a.go", "continue"],
  [[["git stash"]], "git stash drop", "ask"],
  [[["git stash"], ["git stash apply"]], "git stash drop", "continue"],
  [
    [["git stash"], ["git stash pop", "error: Your local changes would be overwritten by merge", 1]],
    "git stash drop",
    "ask",
  ],
]) {
  test(`${JSON.stringify(earlier)}, then ${command}: ${decision}`, () => {
    const { start, edit, shell } = claudeRows(GONE);
    const rowsOf = (each) => (each.says ? start(each.says) : each.edits ? edit(each.edits) : shell(...each));
    const transcript = jsonLines(start(), earlier.map(rowsOf), shell(command));
    assert.equal(replayed({ "a.jsonl": transcript }, { contract: CAREFUL }).calls.at(-1), `${decision}: ${command}`);
  });
}
