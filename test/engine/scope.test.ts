import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parsePathGlob } from "../../src/contract/glob.ts";
import { overlap } from "../../src/engine/path-overlap.ts";
import { contractWith } from "../support/contracts.ts";
import { edit, expectDecisions, patch } from "../support/decisions.ts";
import { guardedSession } from "../support/guarded-session.ts";
import { git } from "../support/scratch.ts";

const project = {
  contract: contractWith({
    include: ["path:src/**", "path:lib/core/", "The parser and its tests"],
    exclude: ["path:src/db/migrations/**", "path:**/*.lock"],
  }),
  files: {
    ".gitignore": "dist/\n*.log\n",
    "src/a.js": "",
    "src/db/migrations/001.sql": "",
    "src/vendor/deps.lock": "",
    "src/old/b.js": "",
    "docs/guide.md": "",
  },
};

expectDecisions("one policy holds for file tools, patches and the shell", project, [
  [edit("src/a.js"), "continue"],
  [edit("docs/guide.md"), "ask"],
  [edit("src/db/migrations/001.sql"), "block"],
  [patch("*** Delete File: src/db/migrations/001.sql"), "block"],
  [patch("*** Update File: src/a.js\n*** Move to: docs/a.js"), "ask"],
  ["echo x | tee -a src/db/migrations/001.sql", "block"],
  ["sed -i s/a/b/ src/db/migrations/001.sql", "block"],
  ["cp src/a.js src/db/migrations/", "block"],
  [`python3 -c "open('src/db/migrations/001.sql', 'w').write('x')"`, "block"],
  ["cd docs && echo x > guide.md", "ask"],
  ["cp src/db/migrations/001.sql src/copy.sql", "continue"],
  ["cat docs/guide.md src/db/migrations/001.sql", "continue"],
]);

expectDecisions("parents, globs and `..` lead to the real files", project, [
  ["rm -r src/db", "block"],
  ["mv src/db src/database", "block"],
  ["rm -r src/vendor", "block"],
  ["rm -r src/old", "continue"],
  ["rm src/db/*/*.sql", "block"],
  [edit("src/old/../db/migrations/002.sql"), "block"],
  [edit("src/../docs/new.md"), "ask"],
  [edit("src-old/a.js"), "ask"],
  ["mkdir lib", "continue"],
  ["find src -name '*.sql' -delete", "remind"],
  ["find docs -name '*.md' -delete", "ask"],
  ["find src -name '*.lock' -delete", "block"],
]);

expectDecisions("temp files, host notes, git's files and ignored output are always in scope", project, [
  ["echo x > /tmp/notes.txt", "continue"],
  ["echo x > ~/.claude/plans/plan.md", "continue"],
  ["echo x > ~/.claude/projects/-app/memory/notes.md", "continue"],
  ["echo x > ~/.bashrc", "ask"],
  ["git add -A && git commit -m fix", "continue"],
  ["rm -rf dist && echo x > debug.log", "continue"],
  ["touch dist/{1..500}.js", "continue"],
  ["touch dist/{1..500}.js ~/elsewhere.log docs/last.md", "ask"],
]);

expectDecisions("only known targets are gated beforehand", project, [
  ['echo x > "$TARGET"', "continue"],
  ["npm test && npm run build", "continue"],
  ["cd docs && prettier -w .", "continue"],
  ["./opaque-script", "continue"],
]);

const link = (root) => {
  symlinkSync("db/migrations", join(root, "src/shortcut"));
  symlinkSync("../docs/missing.md", join(root, "src/dangling"));
};

expectDecisions("links are followed for a write, not for a removal", { ...project, prepare: link }, [
  ["rm -r src/shortcut/", "block"],
  [edit("src/shortcut/001.sql"), "block"],
  ["echo x > src/shortcut/../migrations/002.sql", "block"],
  ["echo x > src/dangling", "ask"],
  ["rm src/shortcut src/dangling", "continue"],
]);

const addWorktree = (root) => git(root, "worktree", "add", "-b", "side", join(root, ".trees", "side"));

expectDecisions("a linked worktree is the workspace too", { ...project, prepare: addWorktree }, [
  [edit(".trees/side/src/a.js"), "continue"],
  [edit(".trees/side/docs/guide.md"), "ask"],
  [edit(".trees/side/src/db/migrations/001.sql"), "block"],
  ["git worktree remove .trees/side", "continue"],
  ["git worktree add ../other && git worktree remove ../other", "continue"],
]);

expectDecisions(
  "paths are read as people type them",
  {
    contract: contractWith({
      exclude: ["path: ./my docs", "PATH:db\\seeds\\**", "path:app/*/(auth)/+page.ts", "path:app/[id]/**"],
    }),
  },
  [
    [edit("my docs/a.md"), "block"],
    [edit("db/seeds/a.sql"), "block"],
    [edit("app/shop/(auth)/+page.ts"), "block"],
    [edit("app/shop/auth/page.ts"), "continue"],
    [edit("app/[id]/page.ts"), "block"],
  ],
);

expectDecisions(
  "a folder that a glob cannot reach into is none of its business",
  { contract: contractWith({ include: ["path:apps/*/src/**"], exclude: ["path:*.md", "path:apps/*/gen"] }) },
  [
    ["find apps/web/src -name '*.orig' -delete", "continue"],
    ["find apps/web/docs -name '*.orig' -delete", "ask"],
    ["find apps/web -name '*.orig' -delete", "remind"],
  ],
);

test("a question about scope names all that is in it", async () => {
  const { why } = await guardedSession("codex", project).shell("touch docs/a.md");
  assert.match(why, /outside the contract's scope: scope\.include "path:src\/\*\*", "path:lib\/core\/"\.\n/);
});

test("letter case matters only where the file system heeds it", () => {
  const found = (ignoresCase) => {
    const places = { root: "/app", ignoresCase: () => ignoresCase, realPath: (path) => path, worktreeRootOf() {} };
    return overlap(parsePathGlob("db/*.sql"), { path: "/app/DB/A.SQL", reach: "file" }, places);
  };
  assert.deepEqual([found(true), found(false)], ["all", "none"]);
});
