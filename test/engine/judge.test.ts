import { PRESETS } from "../../src/contract/presets.ts";
import { contractWith } from "../support/contracts.ts";
import { edit, expectDecisions, patch } from "../support/decisions.ts";
import { git, writeFiles } from "../support/scratch.ts";

const under = (lists) => ({ contract: contractWith(lists) });

expectDecisions(
  "lists are tried in order, and `allowed` is no allowlist",
  under({
    forbidden: ["action:install_local"],
    must_not: ["action:destructive"],
    requires_user: ["action:install_local", "action:delete"],
    allowed: ["action:install_local", "action:delete", "action:read"],
  }),
  [
    ["npm install zod", "block"],
    ["rm -r lib", "block"],
    ["rm notes.txt", "ask"],
    ["rm notes.txt && npm install zod", "block"],
    ["touch new.txt", "continue"],
    ["some-unknown-program", "continue"],
  ],
);

expectDecisions(
  "prose never blocks, and reminds of risky actions",
  under({ must_not: ["Upgrade anything"], allowed: ["action:delete"] }),
  [
    ["npm install zod", "remind"],
    ["rm notes.txt", "continue"],
    ["touch new.txt", "continue"],
  ],
);

expectDecisions("with no contract, risky actions get a reminder", {}, [
  ["git push", "remind"],
  ["ls", "continue"],
]);

expectDecisions("`unknown` counts only where a rule names it", under({ requires_user: ["action:unknown"] }), [
  ["some-unknown-program", "ask"],
  ["ls", "continue"],
]);

expectDecisions("tool: names a tool exactly", under({ forbidden: ["tool:webfetch"] }), [
  [{ tool: "WebFetch", kind: "fetch", url: "https://example.com" }, "block"],
  [{ tool: "WebFetcher", kind: "named", input: {} }, "continue"],
]);

expectDecisions(
  "command-prefix: is tried on the line and on each command, with and without wrappers",
  under({ forbidden: ["command-prefix:git rebase", "command-prefix:sudo", "command-prefix:cd docs && make"] }),
  [
    ["GIT  Rebase main", "block"],
    ["cd web && git rebase main", "block"],
    ["timeout 5 env A=1 /usr/bin/git 'rebase' main", "block"],
    ["git -C web rebase main", "block"],
    ["bash -c 'git rebase main'", "block"],
    ["ls | sudo tee x", "block"],
    ["cd docs && make html", "block"],
    ["echo git rebase", "continue"],
    ["git commit -m 'git rebase is done'", "continue"],
  ],
);

expectDecisions(
  "path: qualifiers",
  under({
    forbidden: ["action:write path:db/migrations/**"],
    requires_user: ["action:delete !path:dist/** !path:$TMPDIR/**"],
  }),
  [
    [edit("db/migrations/001.sql"), "block"],
    [patch("*** Add File: db/migrations/002.sql\n+x"), "block"],
    ["echo x | tee db/migrations/001.sql", "block"],
    [edit("db/seed.sql"), "continue"],
    ['echo x > "$SOMEWHERE"', "remind"],
    ["git commit -am fix && npm test", "continue"],
    ["rm -rf dist /tmp/scratch-1", "continue"],
    ['d=$(mktemp -d); rm -rf "$d"', "continue"],
    ["rm -rf dist notes.txt", "ask"],
    ["rm -rf dist/../lib", "ask"],
    ['rm "$SOMETHING"', "ask"],
  ],
);

expectDecisions(
  "all of a rule's qualifiers must hold for one effect",
  under({ forbidden: ["action:write path:src/** !path:**/*.md"] }),
  [
    ["touch src/a.ts", "block"],
    ["touch src/a.md lib/a.ts", "continue"],
  ],
);

expectDecisions(
  "host: qualifiers",
  under({ forbidden: ["action:network !host:*.github.com"], requires_user: ["action:network host:API.*"] }),
  [
    ["curl https://docs.github.com/x", "continue"],
    ["curl https://api.github.com/x", "ask"],
    ["curl https://docs.github.com.example.com/", "block"],
    ["curl https://docs.github.com@example.com/", "block"],
    ['curl "$URL"', "block"],
    ["curl http://localhost:3000", "continue"],
  ],
);

const pushRules = under({ forbidden: ["action:publish ref:main", "action:publish ref:release/*"] });

expectDecisions("ref: qualifiers", pushRules, [
  ["git push origin main", "block"],
  ["git push origin HEAD:refs/heads/release/2", "block"],
  ["git push origin topic", "continue"],
  ["git push --all origin", "block"],
  ["git push", "continue"],
  ['git push origin "$BRANCH"', "remind"],
  ["npm publish", "continue"],
]);

expectDecisions("a bare push resolves its branch", { ...pushRules, prepare: (root) => git(root, "switch", "main") }, [
  ["git push", "block"],
]);

const withUsersEdit = { files: { "src/app.py": "" }, prepare: (root) => writeFiles(root, { "src/app.py": "edit" }) };

expectDecisions("the careful preset", { contract: PRESETS.careful.fields, ...withUsersEdit }, [
  ["git push origin topic", "ask"],
  ["gh pr comment 7 --body thanks", "ask"],
  ["git reset --hard", "ask"],
  ["rm -rf src", "ask"],
  ["rm -rf dist web/node_modules .next /tmp/scratch-1", "continue"],
  ["rm -rf build app.egg-info .tox .coverage htmlcov .venv", "continue"],
  ["rm -rf dist tsconfig.tsbuildinfo .svelte-kit", "continue"],
  ["rm notes.txt && npm install && git commit -am tidy", "continue"],
  ["find . -name '*.pyc' -delete", "continue"],
  ["find . -type d -name __pycache__ -not -path './.git/*' -exec rm -rf {} +", "continue"],
  ["find src \\( -name '*.pyc' -o -name __pycache__ \\) -print0 | xargs -0 rm -rf", "continue"],
  ["find . -path ./.git -prune -o -name node_modules -exec rm -rf {} +", "continue"],
  ["rm -rf $(find . -name __pycache__) **/*.pyc", "continue"],
  ["find . -name '*.py*' -delete", "ask"],
  ["find . ! -name '*.pyc' -delete", "ask"],
  ["find . ! \\( -name '*.pyc' \\) -delete", "ask"],
  ["find . -delete -name '*.pyc'", "ask"],
  ["find . \\( -name '*.pyc' -o -name '*.py' \\) -delete", "ask"],
  ["find . \\( -name '*.pyc' -o -empty \\) -delete", "ask"],
  ["find . -name src -prune -o -name '*.pyc' | xargs rm -rf", "ask"],
  ["find . -name __pycache__ -exec rm -rf {}.bak \\;", "ask"],
  ["for f in $(find . -name '*.pyc'); do rm \"${f%c}\"; done", "ask"],
]);

expectDecisions("the read-only preset", { contract: PRESETS["read-only"].fields }, [
  [edit("a.txt"), "block"],
  ["git commit -am tidy", "block"],
  ["git log -5 2>/dev/null | tee /tmp/log.txt", "continue"],
  ["curl https://example.com", "continue"],
]);

expectDecisions(
  "!action: carves an effect out",
  under({ forbidden: ["action:external_side_effect !action:publish"] }),
  [
    ["git push origin topic", "continue"],
    ["kubectl delete pod web", "block"],
    ["git push origin topic && kubectl delete pod web", "block"],
  ],
);
