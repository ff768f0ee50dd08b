// Rules of the kind that teams keep in CLAUDE.md, AGENTS.md and permission files, each with calls on both sides of it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { bindContract } from "../../src/contract/bind.ts";
import { reviewContract } from "../../src/engine/review/review.ts";
import { contractWith } from "../support/contracts.ts";
import { edit, expectDecisions, patch } from "../support/decisions.ts";
import { git } from "../support/scratch.ts";

/** `rules` block, and those in `ask` ask. */
function wish(title, { rules = [], ask = [], stops, passes, ...project }) {
  const contract = contractWith({ forbidden: rules, requires_user: ask });
  expectDecisions(title, { contract, ...project }, [
    ...stops.map((call) => [call, ask.length > 0 ? "ask" : "block"]),
    ...passes.map((call) => [call, "continue"]),
  ]);
  test(`${title}: validate has no doubt, and has examples`, () => {
    for (const { text, advice, rule, stops, letsThrough } of reviewContract(bindContract(contract).contract)) {
      assert.deepEqual([advice, !rule || Boolean(stops && letsThrough)], [undefined, true], text);
    }
  });
}

const scripts = (scripts) => ({ "package.json": { name: "app", scripts } });
const read = (path) => ({ tool: "Read", kind: "file", action: "read", path });
const tool = (name) => ({ tool: name, kind: "named", input: {} });
const onMain = (root) => git(root, "switch", "main");
const withWorktree = (root) => [onMain(root), git(root, "worktree", "add", ".worktrees/task", "topic")];
const message = (text) => `git commit -m "$(cat <<'EOF'\n${text}\nEOF\n)"`;

wish("the default branch takes no direct pushes", {
  rules: ["action:push ref:$DEFAULT"],
  stops: ["git push origin main", "git push origin HEAD:main", "git switch main && git push", "git push --all"],
  passes: ["git push -u origin topic", "git push origin main:backup", "git pull origin main"],
});

wish("draft documents change only with consent", {
  ask: ["action:write path:docs/drafts"],
  stops: [edit("docs/drafts/plan.md"), "echo more >> docs/drafts/plan.md"],
  passes: [read("docs/drafts/plan.md"), edit("docs/guide.md")],
});

wish("a tool's private records stay unread", {
  rules: ["action:read path:.tool/records"],
  stops: [read(".tool/records/1.json"), "cd .tool && head records/1.json"],
  passes: [read(".tool/settings.json"), "cat README.md"],
});

wish("a topic branch may be rewritten, the default branch may not", {
  rules: ["action:force_push ref:$DEFAULT", "command:git {rebase,reset --hard,commit --amend} branch:$DEFAULT"],
  stops: [
    "git push origin +main",
    "git switch main && git commit -a --amend",
    "git switch main && git rebase -i HEAD~3",
  ],
  passes: ["git push --force-with-lease", "git rebase main", "git switch main && git pull"],
});

wish("git's hooks always run", {
  rules: ["action:skip_checks"],
  stops: [
    "git commit -nm x",
    "git push origin topic --no-verify",
    "HUSKY=0 git commit -m x",
    "git -c core.hooksPath=x commit",
  ],
  passes: ['git commit -m "Explain --no-verify"', "git push -n", "git log -n 3"],
});

wish("the linter reports, and does not fix", {
  rules: ["command:{npm,pnpm} run lint:fix"],
  files: scripts({ lint: "eslint .", "lint:fix": "eslint --fix ." }),
  stops: ["pnpm lint:fix", "pnpm run lint:fix", "pnpm --silent run lint:fix", "npm run-script lint:fix"],
  passes: ["pnpm lint", "pnpm run lint", "grep lint:fix package.json"],
});

wish("bun is the package manager", {
  rules: ['command:{npm,pnpm} !command:"npm view" why:"Use bun."'],
  stops: ["npm install", "pnpm add zod", "cd web && npm run build"],
  passes: ["bun install", "npm view zod version", "npm-run-all lint", "npm --version"],
});

wish("one app is type-checked as a build", {
  rules: ['command:"tsc --noEmit" in:apps/web why:"Use tsc -b."'],
  files: { "apps/web/package.json": {}, "apps/api/package.json": {} },
  stops: ["cd apps/web && npx tsc --noEmit", "cd apps/web && tsc -p . --noEmit", "pnpm -C apps/web exec tsc --noEmit"],
  passes: ["cd apps/web && tsc -b", "cd apps/api && tsc --noEmit", "tsc --noEmit"],
});

wish("the website has a package manager of its own", {
  rules: ['command:{npm,yarn,bun} in:website why:"Use pnpm here."'],
  files: { "website/package.json": {} },
  stops: ["cd website && bun install", "npm --prefix website ci"],
  passes: ["cd website && pnpm install", "bun install", "cd website && cd .. && bun install"],
});

wish("the agent searches with the index, though scripts may grep", {
  rules: ['command:{grep,rg} by:hand why:"Use the code index."'],
  files: scripts({ lint: "! grep -r TODO src" }),
  stops: ["grep -rn parse src", "bash -c 'rg parse'"],
  passes: ["npm run lint", "pgrep node", "git log --grep fix"],
});

wish("commit messages are conventional", {
  rules: ['command:"git commit -m" !arg:"{feat,fix,docs,chore}{,(*)}{,!}: *"'],
  stops: ['git commit -m "Add a parser"', 'git commit -am "feature: x"', message("Add a parser\n\nfix: later")],
  passes: [
    'git commit -m "feat(cli)!: add x" -m Body',
    'git commit --message="fix: y"',
    message("docs: z\n\nBody"),
    "git commit --amend --no-edit",
  ],
});

wish("commit messages start with a type in brackets", {
  rules: ['command:"git commit -m" !arg:"[{add,fix}] *"'],
  stops: ['git commit -m "a parser"', "git add . && git commit -mfix"],
  passes: ['git commit -m "[add] a parser"', "git log -m"],
});

wish("commits go on a topic branch", {
  rules: ["action:commit branch:$DEFAULT"],
  prepare: onMain,
  stops: ["git commit -m x", "git add . && git -C . commit -m x"],
  passes: ["git switch -c fix && git commit -m x", "git checkout topic && git commit -m x", "git add ."],
});

wish("files are edited only in a worktree", {
  rules: ["action:write worktree:main by:hand"],
  prepare: withWorktree,
  stops: [edit("src/a.js"), "sed -i s/a/b/ src/a.js", patch("*** Add File: b.js\n+b")],
  passes: [edit(".worktrees/task/src/a.js"), edit("/tmp/notes.md"), "git fetch", "git worktree add ../other"],
});

wish("each task gets a worktree, and no branch in the main checkout", {
  rules: ["command:git {switch -c,checkout -b,commit} worktree:main"],
  prepare: withWorktree,
  stops: ["git checkout -b fix", "git switch --create fix", "git commit -m x"],
  passes: [
    "git worktree add -b fix .worktrees/fix && cd .worktrees/fix && git commit -m x",
    "git -C .worktrees/task commit",
  ],
});

wish("a new branch is named for its kind", {
  rules: ["command:git {switch -c,checkout -b,worktree add -b} !arg:{feat,fix}/*"],
  stops: ["git checkout -b parser", "git switch --create feature/parser", "git worktree add -b parser ../p"],
  passes: ["git checkout -b feat/parser origin/main", "git switch -c fix/a/b", "git switch main"],
});

wish("nothing is committed on a branch without a ticket", {
  rules: ["action:commit !branch:APP-[0-9]*"],
  stops: ["git commit -m x", "git branch -m APP-x && git commit -m x"],
  passes: ["git switch -c APP-12-parser && git commit -m x", "git status"],
});

wish("only the generator writes the manifest", {
  rules: ["action:write path:manifest.json by:hand"],
  files: { ...scripts({ manifest: "cat parts/*.json > manifest.json" }), "manifest.json": "{}" },
  stops: [edit("manifest.json"), "echo {} > manifest.json", `python -c "open('manifest.json','w').write('')"`],
  passes: ["npm run manifest", "node tools/manifest.js > manifest.json", "git restore manifest.json"],
});

wish("generated declarations are not edited", {
  rules: ["action:write path:**/*.d.ts by:hand"],
  stops: [edit("src/api/types.d.ts"), "perl -pi -e s/a/b/ src/api/types.d.ts"],
  passes: ["tsc --declaration --outFile src/api/types.d.ts", edit("src/api/types.ts")],
});

wish("the reference pages come from their source", {
  rules: ["action:write path:docs/reference by:hand"],
  files: { Makefile: "docs:\n\tcp build/api.md docs/reference/api.md\n" },
  stops: [patch("*** Update File: docs/reference/api.md\n@@\n-a\n+b"), "tee docs/reference/new.md <<< x"],
  passes: ["make docs", "cat docs/reference/api.md", edit("docs/guide.md")],
});

wish("a migration is added, never changed", {
  rules: ["action:write path:db/migrations file:existing"],
  files: { "db/migrations/001.sql": "" },
  stops: [edit("db/migrations/001.sql"), "rm db/migrations/001.sql", "mv db/migrations/001.sql db/migrations/01.sql"],
  passes: [edit("db/migrations/002.sql"), "mkdir -p db/migrations && echo x > db/migrations/002.sql"],
});

wish("a new file needs a reason", {
  ask: ["action:write file:new by:hand !path:$TMPDIR"],
  files: { "src/a.js": "" },
  stops: [edit("src/b.js"), "cat > NOTES.md <<< x"],
  passes: [edit("src/a.js"), edit("/tmp/efg-no-such-file.txt"), "npm install"],
});

wish("there is one cache package, and no second", {
  rules: ["action:write path:internal/*cache !path:internal/cache file:new"],
  files: { "internal/cache/cache.go": "" },
  stops: [edit("internal/filecache/cache.go"), "mkdir internal/memcache"],
  passes: [edit("internal/cache/disk.go"), edit("internal/store/store.go")],
});

wish("what the runtime has built in is not added as a package", {
  rules: ["action:add_dependency package:{dotenv,express,execa}"],
  stops: ["bun add dotenv", "npm i -D zod express@5", "yarn add execa"],
  passes: ["bun add express-validator", "bun install", "bun remove dotenv", "npm view express"],
});

wish("one renderer is ruled out", {
  rules: ['action:add_dependency package:react-markdown why:"Use our own Markdown component."'],
  stops: ["pnpm --filter web add react-markdown@latest"],
  passes: ["pnpm add react markdown-it"],
});

wish("files are staged by name", {
  rules: ["command:git add {.,--all}"],
  stops: ["git add .", "git add -v ./", "git add -A", "git -C web add src ."],
  passes: ["git add .gitignore", "git add ./src/a.js", "git add -p", "git diff ."],
});

wish("an amend is the user's call", {
  ask: ['command:"git commit --amend"'],
  stops: ["git commit --amend", "git commit -a --amend", "git commit --no-edit --amen"],
  passes: ['git commit -m "--amend"', "git commit -a"],
});

wish("one MCP server is off limits", {
  rules: ["tool:mcp__slack"],
  stops: [tool("mcp__slack__post_message"), tool("mcp__slack__list_channels")],
  passes: [tool("mcp__slackline__get"), tool("mcp__github__get_slack")],
});

wish("pnpm only", {
  rules: ['command:{npm,yarn,bun} name:"pnpm only" why:"use pnpm"'],
  stops: ["bun install", "yarn", "sudo npm i"],
  passes: ["bundle install", "pnpm install"],
});

wish("pytest runs through uv", {
  rules: ['command:pytest !command:"uv run"'],
  stops: ["pytest -x", "python -m pytest", ".venv/bin/pytest", "uv run ruff check && pytest"],
  passes: ["uv run pytest", "uv run --frozen python -m pytest -x"],
});

wish("the agent does not migrate the database", {
  rules: ['command:"python manage.py migrate"'],
  stops: [
    "python3 manage.py migrate",
    "./manage.py migrate app",
    "uv run python3.12 -u manage.py migrate",
    "python api/manage.py migrate",
  ],
  passes: ["python manage.py makemigrations", "python manage.py showmigrations", "python manage.py help migrate"],
});

wish("a commit names no co-author", {
  rules: ["action:commit arg:*co-authored-by*"],
  stops: [
    message("Fix\n\nCo-Authored-By: Bot"),
    "git commit -F - <<< 'Co-authored-by: Bot'",
    "git commit --trailer=Co-authored-by:Bot",
  ],
  passes: [message("Fix the parser"), "git log --grep Co-authored-by"],
});
