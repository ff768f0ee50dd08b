// Facts from a real disk and real git repositories.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { analyse } from "../../src/effects/analyse.ts";
import { diskFacts, findCheckout } from "../../src/world/disk-facts.ts";
import { git, scratchFolder, scratchRepository } from "../support/scratch.ts";

const facts = () => diskFacts({ HOME: scratchFolder() });

test("a push from a linked worktree resolves that worktree's branch", () => {
  const main = scratchRepository();
  const cwd = join(scratchFolder(), "linked");
  git(main, "remote", "add", "origin", "https://example.com/acme/app.git");
  git(main, "worktree", "add", "-b", "topic", cwd);

  const [step] = analyse({ kind: "shell", tool: "Bash", dialect: "bash", cwd, command: "git push" }, facts());
  assert.deepEqual(step.effects[0], { tag: "network", host: "example.com", resource: "acme/app", ref: "topic" });
  assert.deepEqual(findCheckout(join(cwd, "not", "there")), {
    root: cwd,
    gitDir: join(main, ".git", "worktrees", "linked"),
    commonDir: join(main, ".git"),
  });
});

test("a pipe, a folder and a large file are not read", () => {
  const folder = scratchFolder({ large: "x".repeat(1 << 20), "sub/small": "x" });
  spawnSync("mkfifo", [join(folder, "pipe")]);
  const texts = ["pipe", "sub", "large", "missing", "sub/small"].map((name) => facts().readFile(join(folder, name)));
  assert.deepEqual(texts, [undefined, undefined, undefined, undefined, "x"]);
});

test("text is the same with a byte order mark, and in UTF-16 as Windows PowerShell saves it", () => {
  const folder = scratchFolder({ marked: "\uFEFFrm a", wide: Buffer.from("\uFEFFrm a", "utf16le") });
  for (const name of ["marked", "wide"]) assert.equal(facts().readFile(join(folder, name)), "rm a");
});

test("of the environment, only folders are known", () => {
  const { variable } = diskFacts({ CODEX_HOME: "/codex/", API_KEY: "secret" });
  assert.deepEqual(["CODEX_HOME", "API_KEY"].map(variable), ["/codex", undefined]);
});
