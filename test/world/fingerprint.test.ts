import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { memoryAttachments } from "../../src/store/session.ts";
import { diskCheckouts } from "../../src/world/fingerprint/disk-checkouts.ts";
import { scratchFolder, scratchRepository } from "../support/scratch.ts";

const FILES = { "a.js": "one\n", "src/b c.js": "two\n", ".gitignore": "*.log\n" };
const identity = { GIT_AUTHOR_NAME: "T", GIT_AUTHOR_EMAIL: "t@example.invalid" };
const committer = { GIT_COMMITTER_NAME: "T", GIT_COMMITTER_EMAIL: "t@example.invalid" };
const env = { PATH: process.env.PATH, HOME: scratchFolder(), GIT_CONFIG_NOSYSTEM: "1", ...identity, ...committer };
const sh = (cwd, script) => execFileSync("sh", ["-ec", script], { cwd, env, stdio: "pipe" });
const onPosix = { skip: process.platform === "win32" };

/** The files that have changed since a mark that was taken between the two scripts. */
function changed(root, before, after, { workspace = ".", variables = env } = {}) {
  const attachments = memoryAttachments();
  sh(root, before);
  const mark = diskCheckouts(attachments, variables, []).mark(join(root, workspace));
  sh(root, after);
  const paths = diskCheckouts(attachments, variables, []).changedSince(mark);
  return paths.map((path) => relative(root, path));
}

const EDIT = "echo edit >> a.js";
const COMMIT = "git add -A; git commit -qm x";
const SUBMODULE = `git init -q ../$$; (cd ../$$; echo s > s.js; ${COMMIT})
  git -c protocol.file.allow=always submodule -q add "$PWD/../$$" lib; ${COMMIT}`;
const CRLF = "git config core.autocrlf true";

for (const [name, before, after, expected] of [
  ["an edit", "", EDIT, ["a.js"]],
  [
    "an edit that keeps the size and the time",
    EDIT,
    "cp -p a.js t.log; tr e E < t.log > a.js; touch -r t.log a.js",
    ["a.js"],
  ],
  ["a committed edit", "", `${EDIT}; ${COMMIT}`, ["a.js"]],
  [
    "a new file, a deletion and a rename",
    "",
    "echo > new.js; git mv 'src/b c.js' d.js",
    ["d.js", "new.js", "src/b c.js"],
  ],
  ["an executable bit", "", "chmod +x a.js", ["a.js"]],
  ["a link that points elsewhere", "ln -s a.js l", "ln -sf other l", ["l"]],
  ["a stash", EDIT, "git stash -q", ["a.js"]],
  ["another branch", `git switch -qc b; ${EDIT}; ${COMMIT}`, "git switch -q main", ["a.js"]],
  ["new line endings", "", "printf 'one\\r\\n' > a.js", ["a.js"]],
  [
    "a conflict",
    `git switch -qc b; ${EDIT}; ${COMMIT}; git switch -q main; echo x >> a.js; ${COMMIT}`,
    "git merge b || :",
    ["a.js"],
  ],
  ["an edit in a submodule", SUBMODULE, "echo t >> lib/s.js", ["lib/s.js"]],
  ["a commit in a submodule", SUBMODULE, `cd lib; echo t >> s.js; ${COMMIT}`, ["lib/s.js"]],
  ["an edit in a clone within", "git clone -q . inner", "echo t >> inner/a.js", ["inner/a.js"]],
  ["staging", `${EDIT}; echo > new.js`, "git add -A", []],
  ["committing", `${EDIT}; echo > new.js; rm 'src/b c.js'; chmod +x a.js`, COMMIT, []],
  ["taking a commit back", `${EDIT}; echo > new.js; ${COMMIT}`, "git reset -q HEAD~1", []],
  ["untracking", "", "git rm -q --cached a.js", []],
  ["undoing", "", `${EDIT}; git add a.js; echo one > a.js`, []],
  ["stashing and popping", EDIT, "git stash -q; git stash pop -q", []],
  ["touching", EDIT, "touch a.js .gitignore", []],
  ["an ignored file", "", "echo > out.log", []],
  ["the guard's settings", "", "mkdir .execution-fidelity; echo > .execution-fidelity/contract.json", []],
  ["committing CRLF as LF", `${CRLF}; printf 'x\\r\\n' > a.js`, COMMIT, []],
  ["uncommitting CRLF", `${CRLF}; printf 'x\\r\\n' > a.js; ${COMMIT}`, "git reset -q --soft HEAD~1", []],
  ["committing in a submodule", `${SUBMODULE}; echo t >> lib/s.js`, `(cd lib; ${COMMIT}); ${COMMIT}`, []],
  ["a linked worktree within", "", "git worktree add -q trees/w; echo t >> trees/w/a.js", []],
]) {
  test(`${name} is ${expected.length > 0 ? "a" : "no"} change`, onPosix, () => {
    assert.deepEqual(changed(scratchRepository(FILES), before, after), expected);
  });
}

for (const [name, before, after, expected] of [
  ["no repository", "", `${EDIT}; mkdir node_modules; echo > node_modules/x; touch 'src/b c.js'`, ["a.js"]],
  ["no repository, and a deletion", "", "rm a.js; echo > new.js", ["a.js", "new.js"]],
  ["a repository that is started later", "", `git init -q; ${COMMIT}`, []],
  ["no commit yet", "git init -q", `echo > new.js; ${COMMIT}`, ["new.js"]],
  ["SHA-256 objects", `git init -q --object-format=sha256; ${COMMIT}`, `git rm -q --cached a.js; echo > n`, ["n"]],
]) {
  test(`with ${name}`, onPosix, () => assert.deepEqual(changed(scratchFolder(FILES), before, after), expected));
}

test("without git installed, the files are read instead", onPosix, () => {
  assert.deepEqual(changed(scratchRepository(FILES), "", EDIT, { variables: { PATH: "/nowhere" } }), ["a.js"]);
});

test("a workspace below the checkout's root is bound to all of it, unless git ignores the workspace", onPosix, () => {
  assert.deepEqual(changed(scratchRepository(FILES), "", EDIT, { workspace: "src" }), ["a.js"]);
  const ignored = changed(scratchRepository(FILES), "mkdir w.log", `${EDIT}; echo > w.log/x`, { workspace: "w.log" });
  assert.deepEqual(ignored, ["w.log/x"]);
});

test("looking writes nothing to the repository, and starts no filter or monitor", onPosix, () => {
  const root = scratchRepository({ ...FILES, ".gitattributes": "*.js filter=spy\n" });
  sh(root, "git config filter.spy.clean 'touch ran.log; cat'; git config core.fsmonitor 'touch ran.log; false'");
  sh(root, "git config filter.spy.required true; echo two > a.js; touch -t 203001010000 'src/b c.js'");
  const contents = () =>
    readdirSync(join(root, ".git"), { recursive: true })
      .map((name) => join(root, ".git", name))
      .map((path) => [path, statSync(path).mtimeMs, statSync(path).isFile() && readFileSync(path, "hex")]);
  const before = contents();
  assert.deepEqual(changed(root, "", "echo six > a.js"), ["a.js"]);
  assert.deepEqual(contents(), before);
  assert.equal(existsSync(join(root, "ran.log")), false);
});
