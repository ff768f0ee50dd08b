// The examples in the pages about "done".
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { contractWith } from "../support/contracts.ts";
import { guardedProject } from "../support/guarded-session.ts";
import { blocksIn } from "../support/manual.ts";
import { builtCli, git, scratchFolder, writeFiles } from "../support/scratch.ts";
import { FAILED, workingSession } from "../support/working-session.ts";

test("the guide's send-backs are what the guard really says", async () => {
  const expecting = (value) => ({ "test/api.test.js": `test("adds", () => assert.equal(sum(1, 2), ${value}));\n` });
  const scripts = { test: "node --test", "test:unit": "node --test test/unit" };
  const session = await workingSession({ files: { "package.json": { scripts }, ...expecting(3) } });
  const [failure, weakening] = blocksIn("done.md", "text");
  const claim = async () => (await session.done("All tests pass.")).why.replace(session.root, "/work/app");
  session.edit("src/sum.js");
  await session.run("npm test", { fails: true, output: `not ok 1 - adds\n${FAILED}` });
  await session.run("npm run test:unit");
  assert.equal((await claim()).slice(0, failure.length), failure);
  session.write(expecting(-1));
  await session.run("npm test");
  assert.equal(await claim(), weakening);
});

test("the pre-push hook stops a branch that leaves the scope, and no other", () => {
  const root = guardedProject({ contract: contractWith({ exclude: ["path:db/**"] }) });
  const [remote, bin] = [scratchFolder(), scratchFolder()];
  git(remote, "init", "--bare");
  git(root, "remote", "set-url", "origin", remote);
  git(root, "push", "origin", "main");
  symlinkSync(builtCli, join(bin, "efg"));
  writeFileSync(join(root, ".git/hooks/pre-push"), blocksIn("reference/evidence.md", "bash")[0], { mode: 0o755 });
  const env = { PATH: `${bin}${delimiter}${process.env.PATH}`, HOME: bin };
  const pushWith = (file) => {
    writeFiles(root, { [file]: "" });
    git(root, "add", "--all");
    git(root, "commit", "--message=Work");
    return spawnSync("git", ["push", "origin", "topic"], { cwd: root, env, encoding: "utf8" });
  };
  assert.equal(pushWith("src/a.js").status, 0);
  const { status, stdout } = pushWith("db/a.sql");
  assert.match(stdout, /outside the scope\n- db\/a\.sql/);
  assert.equal(status, 1);
});
