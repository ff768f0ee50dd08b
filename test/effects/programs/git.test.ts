// Git, in a repository that is on the branch `topic`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { expectGroups } from "../../support/effect-groups.ts";
import { expectEffects, stepsOf } from "../../support/effects.ts";

const config = `[remote "origin"]
\turl = git@github.com:acme/app.git
[remote "backup"]
\turl = ../backup.git
[branch "topic"]
\tremote = origin
\tmerge = refs/heads/trunk
[alias]
\tpf = push --force ; a comment
\tnuke = "!git reset --hard && git clean -fd"
`;

const files = {
  ".git/HEAD": "ref: refs/heads/topic\n",
  ".git/config": config,
  ".git/refs/remotes/origin/HEAD": "ref: refs/remotes/origin/trunk\n",
  ".git/packed-refs": "1111 refs/heads/docs\n",
  "docs/a.md": "",
  "src/a.ts": "",
};

const each = (expected, commands) => commands.map((command) => [`git ${command}`, expected]);
const pushes = (ref) => ({
  has: ["network", "external_side_effect"],
  not: ["delete", "destructive"],
  effects: [`publish github.com acme/app #${ref}`],
});

expectEffects(
  [
    ...each({ only: ["read"] }, [
      "--no-pager -c color.ui=false log -p --grep push",
      "--version",
      "branch -avv",
      "branch --merged main",
      "tag -l 'v*'",
      "stash list",
      "remote -v",
      "config user.name",
      "config --get-regexp a b",
      "reflog show main",
      "worktree list",
      "clean -nfd",
      "rm -n -r src",
      "push --dry-run --force",
      "reset --hard --help",
      "apply --check x.diff",
      "help reset",
    ]),
    ...each({ only: ["write"], effects: ["write .git/*"] }, [
      "add -A",
      "commit -anm '--help: git push'",
      "commit --amend",
      "checkout -b new",
      "checkout docs",
      "checkout dependabot/npm/next.js",
      "checkout origin/x --track",
      "switch -C main",
      "restore --staged .",
      "reset --soft HEAD~",
      "reset HEAD src",
      "branch -f a b",
      "rm -r --cached src",
      "stash -u",
      "stash pop",
      "rebase --abort",
      "gc",
      "config user.name x",
    ]),
    ...each({ has: ["write", "destructive"], not: ["network"] }, [
      "reset HEAD~ --har",
      "reset --merge",
      "checkout .",
      "checkout src/a.ts",
      "checkout lib/deleted.ts",
      "checkout main -- gone.ts",
      "checkout HEAD src",
      "checkout -qf main",
      "switch --discard-changes main",
      "restore -SW src",
      "clean -xdf",
      "branch -D a",
      "branch --delete --force a",
      "stash drop",
      "stash clear",
      "worktree remove -f ../w",
      "reflog expire --expire=now --all",
      "gc --prune=now",
      "filter-repo --path a",
      "update-ref -d refs/heads/a",
      "rm -rf src",
      "submodule foreach --recursive git reset --hard",
      "nuke",
      "-c alias.x='reset --hard' x",
    ]),
    ...each({ only: ["write", "delete"] }, ["branch -d a", "tag -d v1", "rm src/a.ts", "worktree remove ../w"]),
    ...each({ has: ["publish", "destructive"] }, [
      "push -uf origin a",
      "push origin +a",
      "push --mirror",
      "push --force-with-lease=a",
      "pf",
    ]),
    ...each({ has: ["delete", "external_side_effect"] }, ["push origin :a", "push -d origin a"]),

    ["git push", pushes("topic")],
    ["git -C src push -u origin HEAD", pushes("topic")],
    ["git push origin $(git branch --show-current)", pushes("topic")],
    ["git push --follow-tags origin a:refs/heads/b", pushes("b")],
    ["git -c push.default=upstream push", pushes("trunk")],
    ["git switch -c fix && git push", pushes("fix")],
    ["git checkout main && git merge topic && git push", pushes("main")],
    ["git worktree add -b fix ../w && cd ../w && git push", pushes("fix")],
    ["git push backup", { only: ["write"], effects: ["write /backup.git/*"] }],
    ["git remote add o /tmp/o && git push o", { only: ["write"] }],
    ["git fetch", { only: ["write", "network"], effects: ["network github.com acme/app"] }],
    ["git clone -b x https://example.com/a/b.git", { effects: ["network example.com a/b", "write b/*"] }],
    ["git clone . /tmp/copy && git -C /tmp/copy push", { only: ["write"] }],
    ["git restore src/a.ts docs", { effects: ["write src/a.ts", "write docs/*"] }],
    ["git mv src/a.ts docs", { only: ["write"], effects: ["write docs/a.ts"] }],
    ["git frobnicate", { only: ["unknown"] }],

    ["gh pr view 1 --json body", { only: ["network"], effects: ["network github.com acme/app"] }],
    [
      "gh -R a/b issue comment 1 -b --help",
      { only: ["network", "external_side_effect"], effects: ["network github.com a/b"] },
    ],
    ["gh pr merge https://github.com/a/b/pull/1 -d", { effects: ["delete github.com a/b"] }],
    ["gh pr create --dry-run", { only: ["read"] }],
    ["gh release create v1", { has: ["publish"] }],
    ["gh repo delete a/b --yes", { effects: ["destructive github.com a/b"] }],
    ["gh run download 1 -D out", { effects: ["write out/*"] }],
    ["gh api repos/a/b/issues -f title=x", { effects: ["external_side_effect github.com a/b"] }],
    ["gh api -XDELETE repos/{owner}/{repo}/labels/x", { effects: ["delete github.com acme/app"] }],
    ["gh api graphql -f query='query { viewer { login } }'", { only: ["network"] }],
    [`gh api graphql -f query='{ search(query: "mutation testing") { issueCount } }'`, { only: ["network"] }],
    ["gh api graphql -f query='query A { a } mutation B($id: ID) { b }'", { has: ["external_side_effect"] }],
    ["gh api graphql -f query='mutation { addStar }'", { has: ["external_side_effect"] }],
  ],
  files,
);

test("a push says when it goes to the default branch", () => {
  const isDefault = (command) => stepsOf(command, files)[0].effects.every((effect) => effect.isDefaultBranch);
  assert.deepEqual(["git push origin trunk", "git push origin main", "git push"].map(isDefault), [true, false, false]);
});

expectGroups({
  reads: [
    "git reset --hard -h",
    "git clean -dx",
    "git commit --porcelain",
    "git rerere diff",
    "git lfs track",
    "git replace --list",
    "gh issue help",
  ],
  writes: ["git submodule update -N"],
  destroys: [
    "git -c clean.requireForce=false clean -d",
    "git clean $FLAGS",
    "git clean -n --no-dry-run -f",
    "git -c core.pager='rm -r lib' log",
    "GIT_PAGER='rm -r lib' git log",
    "git difftool --extcmd 'rm -r lib'",
    "/usr/libexec/git-core/git-clean -fd",
  ],
  unknown: ["git clean -i"],
  contacts: ["git ls-remote -h origin", "gh issue develop --list 4", "gh api markdown -f text=a"],
  publishes: ["git review main", "hub push origin topic", "git send-pack example.com:app topic", "git p4 submit"],
  unknownRemote: ["gh pr $VERB 4"],
  changesRemote: ["gh label clone acme/app"],
  overwritesRemote: ["gh repo sync me/app --force"],
  destroysRemote: ["gh cache delete --all"],
  overwrites: ["bfg --strip-blobs-bigger-than 1M"],
});
