// The corners of each form. real-rules.test.ts has the forms at work.
import assert from "node:assert/strict";
import { test } from "node:test";
import { contractWith } from "../support/contracts.ts";
import { edit, expectDecisions, patch } from "../support/decisions.ts";
import { guardedSession } from "../support/guarded-session.ts";
import { git, scratchFolder } from "../support/scratch.ts";
import { workingSession } from "../support/working-session.ts";

function expectRule(rule, blocked, passed, project = {}) {
  expectDecisions(rule, { contract: contractWith({ forbidden: [rule] }), ...project }, [
    ...blocked.map((call) => [call, "block"]),
    ...passed.map((call) => [call, "continue"]),
  ]);
}

const tool = (name, input = {}) => ({ tool: name, kind: "named", input });

expectRule("command:‘git rebase’", ["git rebase main"], ["git status"]);
expectRule("action:write path:‘my notes/**’", [edit("my notes/a")], [edit("my/a")]);
expectDecisions("a scope entry in curly quotes", { contract: contractWith({ exclude: ["path:“db/**”"] }) }, [
  [edit("db/a"), "block"],
]);

expectRule(
  'command:"git push --force"',
  [
    "git push -f",
    "git push origin topic --force",
    "git push -uf origin topic",
    "git -C . -c color.ui=false push --forc",
    "/usr/bin/git 'push' -f",
    "timeout 5 env A=1 bash -c 'git push -f'",
    { tool: "PowerShell", kind: "shell", dialect: "powershell", command: "git.exe push -f" },
  ],
  ["git push", "git push --force-with-lease", "git push -f --dry-run", "git stash push -f", "echo git push --force"],
);
expectRule('command:"git push --force-with-lease"', ["git push --force-with-lease=a:b"], ["git push --force"]);
expectRule('command:"git push --force*"', ["git push -f", "git push --force-with-lease"], ["git push --follow-tags"]);
expectRule('command:"git commit --allow-empty"', ["git commit --allow-emp"], ["git commit --all"]);
expectRule(
  'command:"git commit -n"',
  ["git commit -nm x", "git commit --no-verify"],
  ["git commit -m -n", "git commit -mn"],
);
expectRule('command:"git branch -D"', ["git branch -D old"], ["git branch -d old"]);
expectRule('command:"git -c core.hooksPath=*"', ["git -c core.hooksPath=/dev/null commit"], ["git -c a.b=c commit"]);
expectRule("command:rm -rf", ["rm -fr a", "rm -R a --force", "ls | xargs rm -r -f"], ["rm -r a", "rm -- -rf"]);
expectRule('command:"find -delete"', ["find . -name a -delete"], ["find . -name delete -depth -ls -true"]);
expectRule(
  'command:"npm install"',
  ["npm i zod", "npm --silent add zod", "npm --prefix web install"],
  ["npm ci", "npm run install", "npm help install", "npm install-test", "npm install --help"],
);
expectRule('command:"npm test"', ["npm t", "npm run test"], ["npm run test:unit", "npm run lint test"]);
expectRule('command:"pnpm publish"', ["pnpm -r publish"], ["pnpm run publish"]);
expectRule(
  'command:"kubectl delete namespace --context prod"',
  ["kubectl --context=prod delete ns web", "kubectl delete namespaces web --context prod"],
  ["kubectl delete ns web --context dev", "kubectl --context prod get ns"],
);
expectRule('command:"make deploy"', ["make -j4 build deploy"], ["make deploy-docs", "make -C deploy"]);
expectRule(
  'command:"shipit release --env=prod"',
  ["shipit release --env prod", "shipit --region eu release --env=prod"],
  ["shipit release --env dev", "shipit logs release --env prod", "shipit --help"],
);
expectRule(
  "command:./scripts/deploy.sh",
  ["scripts/deploy.sh", "bash -e scripts/deploy.sh now", "cd scripts && ./deploy.sh"],
  ["cat scripts/deploy.sh", "./other/deploy.sh"],
);
expectRule("command:python !command:python3", ["python a.py"], ["python3 a.py"]);
expectRule("command:pip", ["pip3 list", "python3 -m pip list", ".venv/bin/pip list"], ["pipx list", "pip --version"]);
expectRule(
  'command:"* --no-verify"',
  ["git push --no-verify", "cargo publish --no-verify"],
  ["git commit -m --no-verify"],
);

expectRule("tool:mcp__*__delete_*", [tool("mcp__linear__delete_issue")], [tool("mcp__linear__get_deleted")]);
expectRule("tool:mcp__my-db", [tool("mcp__my-db__query"), tool("mcp__my_db__query")], [tool("mcp__my-db2__query")]);
expectRule(
  'tool:mcp__slack arg:"#general"',
  [tool("mcp__slack__post", { to: [{ channel: "#General" }] })],
  [tool("mcp__slack__post", { channel: "#general-bots" })],
);
expectRule('action:commit arg:"*[skip ci]*"', ['git commit -m "Docs [skip ci]"'], ["git commit -m skip"]);

expectRule(
  "action:push ref:{$DEFAULT,release/*}",
  ["git push origin trunk", "git push origin HEAD:release/1"],
  ["git push origin main", "git push origin releases"],
  { prepare: (root) => git(root, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk") },
);
expectRule("action:push !action:force_push", ["git push origin +topic main"], ["git push origin +topic"]);
expectRule(
  "action:write branch:$DEFAULT by:hand",
  [edit("a.txt"), "echo a > a.txt"],
  [edit("/tmp/plan.md"), edit("trees/topic/a.txt"), "git switch -c fix", "git switch -c fix && echo a > a.txt"],
  { prepare: (root) => [git(root, "switch", "main"), git(root, "worktree", "add", "trees/topic", "topic")] },
);
expectRule("action:commit !branch:feat/*", [], ["git commit -m a"], {
  prepare: (root) => git(root, "switch", "--detach"),
});
expectRule(
  "action:write file:tracked",
  [edit("old.sql"), patch("*** Delete File: old.sql")],
  [edit("draft.sql"), edit("new.sql")],
  { files: { "old.sql": "", "draft.sql": "" }, prepare: (root) => git(root, "rm", "--cached", "draft.sql") },
);
expectRule(
  "action:add_dependency !package:@acme/*",
  ["npm i @acme/ui zod", 'npm i "$NAME"'],
  ["npm i @acme/ui@2", "npm ci"],
);

for (const [command, stops, passes] of [
  ["git branch -D", ["git branch --delete --force x", "git branch -df x"], "git branch -d x"],
  ["docker compose down -v", ["docker-compose down --volumes"], "docker-compose down"],
  ["git commit * --no-verify", ["git commit -m x --no-verify", "git commit -n"], "git push --no-verify"],
  ["git push*--force*", ["git push --force", "git push origin x --force-with-lease"], "git push origin x"],
  ["docker-compose up", ["docker compose -f a.yml up"], "docker compose ps"],
  ["terraform apply -auto-approve", ["terraform apply --auto-approve"], "terraform apply"],
  ["mvn deploy", ["mvn clean deploy", "./mvnw clean deploy -DskipTests"], "mvn clean package"],
  ["rails db:reset", ["bin/rails db:drop db:reset"], "bin/rails db:migrate"],
  ["scripts/deploy.sh", ["source scripts/deploy.sh", ". ./scripts/deploy.sh"], "cat scripts/deploy.sh"],
]) {
  expectDecisions(
    `${command} has other spellings`,
    { contract: contractWith({ forbidden: [`command:"${command}"`] }) },
    [...stops.map((call) => [call, "block"]), [passes, "continue"]],
  );
}

expectDecisions(
  "a rule against changes on a branch leaves the way off it open",
  { contract: contractWith({ forbidden: ["action:write branch:topic"] }) },
  [
    ["echo x > a.txt", "block"],
    ["git commit -m x", "block"],
    ["git rm a.txt", "block"],
    ["git fetch && git pull", "continue"],
    ["git stash && git switch main", "continue"],
    ["git switch -c fix && echo x > a.txt", "continue"],
  ],
);

expectDecisions(
  "an option is an argument too, in any spelling",
  {
    contract: contractWith({
      forbidden: ["action:commit arg:--no-verify", 'command:"git pull" !arg:{--rebase,--ff-only}'],
    }),
  },
  [
    ["git commit -nm x", "block"],
    ["git commit -m x", "continue"],
    ["git pull", "block"],
    ["git pull -r", "continue"],
    ["git pull --ff-only", "continue"],
  ],
);

expectDecisions(
  "removing or moving a file is done by hand too",
  { contract: contractWith({ forbidden: ["action:write path:db by:hand"] }), files: { "db/1.sql": "" } },
  [
    ["rm db/1.sql", "block"],
    ["git mv db/1.sql db/2.sql", "block"],
    ["git restore db/1.sql", "continue"],
  ],
);

expectDecisions(
  "what cannot be told is a reminder",
  { contract: contractWith({ forbidden: ['command:"git commit -m" !arg:"fix: *"', "command:yarn in:web"] }) },
  [
    ['git commit -m "$MESSAGE"', "remind"],
    ['cd "$SOMEWHERE" && yarn', "remind"],
  ],
);

expectDecisions(
  "a conflict in the contract can be aborted",
  { contract: "{\n<<<<<<< HEAD\n=======\n>>>>>>> main\n}" },
  [
    ["git merge --abort", "continue"],
    ["git rebase --abort && git status", "continue"],
    ["git merge --abort && git push", "block"],
    ["git merge main", "block"],
  ],
);

test("a refusal gives the rule's name, its reason and its layer", async () => {
  const forbidden = ['command:{npm,yarn} name:"pnpm only" why:"use pnpm"'];
  const home = scratchFolder({
    ".config/execution-fidelity-guard/contract.json": contractWith({ forbidden: ["action:push"] }),
    ".config/execution-fidelity-guard/config.json": { mode: "balanced" },
  });
  const session = guardedSession("claude", { contract: contractWith({ forbidden }), home });
  assert.match(
    (await session.shell("npm ci")).why,
    /`npm ci`\.\nThe contract forbids this: "pnpm only"\.\nWhy: use pnpm\n/,
  );
  assert.match((await session.shell("git push")).why, /\nThe user-wide contract forbids this: authorization/);
});

test("what a generator wrote, or a new migration, is not held against the agent when the turn ends", async () => {
  const forbidden = ["action:write path:gen by:hand", "action:write path:db file:existing", "action:write path:vendor"];
  const session = await workingSession({ forbidden, evidence: [] });
  await session.run("make", { during: () => session.write({ "gen/a": "", "db/2.sql": "", "vendor/b": "" }) });
  const { why } = await session.done();
  assert.match(why, /vendor\/b/);
  assert.doesNotMatch(why, /gen\/a|2\.sql/);
});
