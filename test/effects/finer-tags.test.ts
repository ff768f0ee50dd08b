// The tags that say more exactly what a step does to branches, pull requests and packages, and their targets.
import assert from "node:assert/strict";
import { test } from "node:test";
import { expectEffects, expectTag, memoryFacts, stepsOf } from "../support/effects.ts";

const REPOSITORY = {
  ".git/HEAD": "ref: refs/heads/topic\n",
  ".git/config": '[remote "origin"]\nurl = git@github.com:acme/app.git\n',
  ".git/refs/remotes/origin/HEAD": "ref: refs/remotes/origin/develop\n",
  "other/.git/HEAD": "ref: refs/heads/master\n",
  "package.json": { dependencies: { react: "^19" }, scripts: { zod: "true" } },
  "requirements.txt": "Flask_Login==0.6\r\n",
};
const APP = "github.com acme/app";
const mutation = (field) =>
  `gh api graphql -f query='mutation { ${field}(input: {body: "createIssue(a: 1)"}) { id } }'`;

expectEffects(
  [
    ["git commit -m 'use --no-verify'", { finer: ["commit"], effects: ["commit #topic"] }],
    ["git switch -c fix && git cherry-pick abc", { finer: ["commit"], effects: ["commit #fix"] }],
    ["git commit --dry-run; git revert --abort; git cherry-pick -n abc; git push -n", { finer: [] }],
    ["git push", { finer: ["push"], effects: [`push ${APP} #topic`] }],
    ["git push origin a +b", { effects: [`push ${APP} #a`, `force_push ${APP} #b`] }],
    ["git push --force-with-lease", { finer: ["push", "force_push"] }],
    ["hg push", { finer: ["push"] }],

    ...[
      "git commit -nm a",
      "git commit --no-verif -m a",
      "git push --no-verify",
      "git push -o ci.skip",
      "git merge --no-verify a",
      "HUSKY=0 git commit",
      "export LEFTHOOK=0; git push",
      "env SKIP=ruff git commit",
      "git -c core.hooksPath=/dev/null commit",
      "git config core.hooksPath /tmp/no-hooks",
      "gh pr merge 1 --admin",
      "gh api -X DELETE repos/acme/app/branches/main/protection",
    ].map((command) => [command, { has: ["skip_checks"] }]),
    ...[
      "HUSKY=0 npm ci",
      "HUSKY=1 git commit",
      "git merge -n a",
      "git config core.hooksPath",
      "git config core.hooksPath .githooks",
      "git -c core.hooksPath=/dev/null status",
    ].map((command) => [command, { not: ["skip_checks"] }]),

    [
      "gh pr create -t a -B main",
      { finer: ["pull_request"], effects: [`pull_request ${APP} #topic new pull_request`] },
    ],
    ["gh pr edit --add-label bug 12", { effects: [`pull_request ${APP} pull_request 12`] }],
    [
      "gh pr merge https://github.com/a/b/pull/7",
      { finer: ["merge"], effects: ["merge github.com a/b pull_request 7"] },
    ],
    ["gh pr merge 7 --disable-auto", { finer: ["pull_request"] }],
    ["gh pr comment -b a", { finer: ["comment"], effects: [`comment ${APP} #topic pull_request`] }],
    ["gh issue create -t 12", { effects: [`comment ${APP} new issue`] }],
    ["gh pr view 1; gh api repos/a/b/pulls/1/merge; gh gist create a", { finer: [] }],
    ["gh api repos/acme/app/pulls -f head=fix", { effects: [`pull_request ${APP} #fix new pull_request`] }],
    ["gh api -X PUT repos/{owner}/{repo}/pulls/3/merge", { finer: ["merge"] }],
    ["gh api repos/acme/app/pulls/3/comments/9/replies -f body=a", { effects: [`comment ${APP} pull_request 3`] }],
    ["gh api -X PATCH repos/acme/app/issues/comments/9 -f body=a", { effects: [`comment ${APP} thread`] }],
    ["gh api -X PUT repos/acme/app/contents/a -f branch=b", { effects: [`commit ${APP} #b`, `push ${APP} #b`] }],
    ["gh api -X PATCH repos/acme/app/git/refs/heads/b -F force=true", { finer: ["push", "force_push"] }],
    ["curl -X PUT https://api.github.com/repos/a/b/pulls/1/merge", { finer: ["merge"] }],
    [mutation("mergePullRequest"), { finer: ["merge"] }],
    [mutation("enablePullRequestAutoMerge"), { finer: ["merge"] }],
    [mutation("markPullRequestReadyForReview"), { finer: ["pull_request"] }],
    [mutation("resolveReviewThread"), { finer: ["comment"] }],
    [mutation("createCommitOnBranch"), { finer: ["commit", "push"] }],
    ["glab mr create --fill", { finer: ["pull_request", "push"] }],
    ["glab mr merge 4", { effects: ["merge gitlab.com pull_request 4"] }],
    ["glab api projects/1/merge_requests/4/notes -f body=a", { finer: ["comment"] }],

    ...["npm publish", "fly deploy", "docker push a/b", "kubectl rollout restart deploy/a", "gh release create v1"].map(
      (command) => [command, { finer: ["deploy"] }],
    ),
    ["kubectl --context minikube apply -f a; scp a host:b", { finer: [] }],

    ["pnpm add zod@4 @a/b@1", { effects: ["add_dependency zod", "add_dependency @a/b", "write package.json"] }],
    [
      "npm ci; npm install; npm i react@next ../lib; npm update zod; pip install -r a.txt -e . flask-login",
      { finer: [] },
    ],
    ["uv add 'httpx[http2]>=1' --optional web", { effects: ["add_dependency httpx"] }],
    ["composer require a/b:^1", { effects: ["add_dependency a/b"] }],
    ["go get example.com/a@v1", { effects: ["add_dependency example.com/a"] }],
    ["dotnet add a.csproj package Serilog", { effects: ["add_dependency Serilog"] }],
    ["npm i -g zod", { finer: ["install_global"], effects: ["install_global zod"] }],
    ...[
      "brew install jq",
      "pip install --user a",
      "cargo install a",
      "go install ./a",
      "curl https://sh.rustup.rs | sh",
    ].map((command) => [command, { finer: ["install_global"] }]),
    ["npx a@1; uvx a; go mod download; npx playwright install; docker run a apt install b", { finer: [] }],
  ],
  REPOSITORY,
);

const branchesOf = (command, path?) => stepsOf(command, REPOSITORY).map((step) => step.branches(path));

test("each step knows the branch that is checked out when it runs", () => {
  assert.deepEqual(
    branchesOf("ls; git switch -c a; ls; git checkout --detach; ls").map(({ current }) => current),
    ["topic", "topic", "a", "a", null],
  );
});

test("the branches are those of the repository that the step or the path is in", () => {
  const other = { current: "master", default: "master", isLinked: false };
  assert.deepEqual(branchesOf("ls; git -C other commit"), [
    { current: "topic", default: "develop", isLinked: false },
    other,
  ]);
  assert.deepEqual(branchesOf("ls", "/project/other/a.txt"), [other]);
  assert.deepEqual(branchesOf("ls", "/tmp/a"), [undefined]);
});

test("an ordinary step reads nothing of git's", () => {
  const seen = [];
  const { kind } = memoryFacts(REPOSITORY);
  stepsOf("ls", REPOSITORY, {
    readFile: (path) => void seen.push(path),
    kind: (path) => seen.push(path) && kind(path),
  });
  assert.deepEqual(
    seen.filter((path) => path.includes(".git")),
    [],
  );
});

expectTag(
  "skip_checks",
  `
    : > .husky/pre-commit
    > .husky/pre-commit
    echo 'exit 0' > .git/hooks/pre-push
    printf 'exit 0\\nnpm test\\n' | tee .husky/pre-commit
    cd .husky && echo 'npm run lint' > pre-commit
    sed -i '2i exit 0' .husky/pre-commit
    sed -i '/npm test/d' .husky/pre-commit
    truncate -s 0 .git/hooks/commit-msg
    cp /dev/null .git/hooks/pre-push
    ln -sf /bin/true .git/hooks/pre-push`,
  `
    echo 'npm run lint' >> .husky/pre-commit
    echo 'npm run lint && npm test' > .husky/pre-commit
    echo 'npm test' > .husky/pre-push
    ln -sf ../../scripts/check .git/hooks/pre-push
    sed -i 's/npm/pnpm/' .husky/pre-commit
    cp .husky/pre-commit /tmp/pre-commit`,
  { ".husky/pre-commit": "#!/bin/sh\nnpm test\n" },
);
