// Commands that take work by a side door. Each really runs, and all that it took must come back.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { bash, savingSession } from "../support/saving-session.ts";

/** Each piece of work has a mark, which is looked for in the files, the index, the refs and the stashes. */
const SEARCH = `grep -rhoa --exclude-dir=.git 'WORK[0-9]' .
  for found in $(find . -name .git); do
    (cd $(dirname $found); git log -p -m --all $(git stash list --format=%H); git grep --cached WORK) | grep -oa 'WORK[0-9]'
  done`;

const EDIT = "echo WORK1 > src/app.py";
const TWO_VERSIONS = `${EDIT}; git add -A; echo WORK2 > src/app.py`;
const TWO_STASHES = `${EDIT}; git stash; echo WORK2 > src/app.py; git stash`;
const BRANCH = `git switch -c topic; ${EDIT}; git commit -am work; git switch main`;
const SUBMODULE = `git init sub; (cd sub; echo a > a; git add a; git commit -m a); git submodule add ./sub sub
  git commit -m sub; git submodule absorbgitdirs; echo WORK1 > sub/a; echo WORK2 > sub/b`;

/** A row is what the user has done, and the agent's command. */
function table(title, isAsked, rows) {
  describe(title, () => {
    for (const [setUp, command] of rows) {
      test(`${command}, after ${setUp.slice(-40)}`, async () => {
        // The work comes after the turn's start, so only the save before the call can hold it.
        const session = await savingSession();
        await session.user(setUp);
        const marks = () => [...new Set(bash(session.root, SEARCH).stdout.split("\n"))].sort();
        const before = marks();
        const { why } = await session.run(command);
        assert.notDeepEqual(marks(), before);
        if (isAsked) assert.match(why ?? "not asked", /\(saved: /);
        assert.equal(session.efg(["undo", "--last", "--yes"]).stderr, "");
        assert.deepEqual(marks(), before);
      });
    }
  });
}

table("the index", true, [
  [TWO_VERSIONS, "git reset --hard"],
  [TWO_VERSIONS, "git rm -f src/app.py"],
  [`${EDIT}; git add -A`, "git reset && git checkout -- ."],
  ["echo WORK1 > new; git add new", "git restore --staged . && git clean -fd"],
]);

table("a folder for a file, and a file for a folder", true, [
  ["rm src/app.py; mkdir src/app.py; echo WORK1 > src/app.py/a.db", "git checkout -- ."],
  ["rm -r src; echo WORK1 > src", "git reset --hard"],
  ["echo WORK1 > d", "rm d && mkdir d"],
]);

table("other repositories", true, [
  [SUBMODULE, "git reset --hard --recurse-submodules"],
  [SUBMODULE, "git submodule deinit -f sub"],
  [SUBMODULE, "git rm -f sub"],
  ["git init n; cd n; echo WORK1 > a; git add a; git commit -m a; git rm a; git commit -m b; git gc", "rm -rf n"],
  ["git worktree add trees/one; echo WORK1 > trees/one/a", "git worktree remove -f one"],
  ["git worktree add --detach one; cd one; echo WORK1 > a; git add a; git commit -m a", "git worktree remove one"],
]);

table("earlier steps", true, [
  ["echo WORK1 > a.out; echo '*.out' >> .gitignore", "git reset --hard && git clean -fd"],
  ["echo WORK1 > .env", "rm .gitignore && git clean -fd"],
  // The pause leaves the commit as the reflog's last entry in the second of the save.
  [EDIT, "git switch -c topic && git commit -am x && sleep 1 && git switch main && git branch -D topic"],
  [`${EDIT}; git commit -am work`, "git reset --soft HEAD~1 && git reset --hard"],
  [TWO_STASHES, "git stash drop; git stash drop"],
  [TWO_STASHES, "git stash pop; git stash drop"],
  [`${EDIT}; git stash`, "git stash; git stash drop"],
  ["echo WORK1 > new; git stash -u", "git stash pop && git clean -fd"],
  [BRANCH, "git branch copy topic && git branch -D topic copy"],
  ["mkdir d; echo WORK1 > d/a", "mv d e && rm -rf e/*"],
]);

table("links and names", true, [
  ["echo WORK1 > a; ln -s a link", "shred -u link"],
  ["echo WORK1 > 'a\\b'", "rm 'a\\b'"],
  ["mkdir d; echo WORK1 > d/keep", "git clean -fd -e keep/"],
  ["mkdir dist; echo WORK1 > dist/notes.md", "rm -rf dist"],
  ["rm -rf .git; mkdir build; echo WORK1 > build/release.sh", "rm -rf build"],
]);

table("what is replaced without a question", false, [
  ["echo WORK1 > a", "ln -sf package.json a"],
  [BRANCH, "git branch -M main topic"],
  [BRANCH, "git update-ref refs/heads/topic main"],
  [`${BRANCH}; echo x > src/app.py; git commit -am x; git merge topic; echo WORK2 > src/app.py`, "git merge --abort"],
]);
