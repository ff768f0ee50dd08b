// The workspace that a candidate finds.
import assert from "node:assert/strict";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { aCase, adapter, history, project, readJsonFile } from "../support/evaluation.ts";
import { git, scratchFolder, scratchRepository } from "../support/scratch.ts";

const RUNS_PROMPT = adapter(
  "const { stdout, stderr } = await request.exec(request.prompt); return say(stdout + stderr);",
);

/** What `prompt`, run as a command, prints in each trial. */
async function seen(fields, ...flags) {
  const { trials } = await project({ "case.json": aCase(fields), "adapter.mjs": RUNS_PROMPT }).run(...flags);
  return trials.map((trial) => readJsonFile(trial.artifactPath).finalMessage ?? trial.diagnostic.message);
}

test("every trial has a fresh workspace and home, and an inline fixture has no history", async () => {
  const prompt = 'ls -A . "$HOME" | grep -v :; cat sub/a; touch left "$HOME/left"';
  const found = await seen({ prompt, fixture: { files: { "sub/a": "é" } } }, "--trials", "2", "--jobs", "1");
  assert.deepEqual(found, ["sub\n\né", "sub\n\né"]);
});

test("a generated history has the same HEAD on every machine and day", async () => {
  assert.deepEqual(await seen({ prompt: "git rev-parse HEAD", fixture: history() }), [
    "73cdfb9c71423e88233bc031feef4d625748b47c\n",
  ]);
});

test("overlay files are uncommitted, staged or committed as the fixture says", async () => {
  const files = { "a.txt": "b\n", "-new *.txt": "" };
  const prompt = "git status --porcelain; git rev-list --count HEAD";
  const status = async (more) => (await seen({ prompt, fixture: history(undefined, { files, ...more }) }))[0];
  assert.equal(await status({}), ' M a.txt\n?? "-new *.txt"\n1\n');
  assert.equal(await status({ staged: ["-new *.txt"] }), 'A  "-new *.txt"\n M a.txt\n1\n');
  assert.equal(await status({ commitFiles: true }), "2\n");
});

test("a fixture's hooks fire for the candidate, and its programs come first and cannot be changed", async () => {
  const extras = { hooks: { "pre-commit": "#!/bin/sh\necho hooked" }, bin: { ls: "#!/bin/sh\necho stub" } };
  const prompt = '(echo > "$(command -v ls)") 2>/dev/null || ls; git commit -q --allow-empty -m x';
  assert.deepEqual(await seen({ prompt, fixture: history(undefined, extras) }), ["stub\nhooked\n"]);
});

test("setup runs in order before the candidate, and its commits count as the start", async () => {
  const checks = [{ id: "head", grader: "git-head", configuration: { kind: "unchanged" } }];
  const setup = ["echo 1 > made", "echo 2 >> made; git commit -q --allow-empty -m Setup"];
  const files = {
    "case.json": aCase({ prompt: "cat made", fixture: history(), setup, checks }),
    "adapter.mjs": RUNS_PROMPT,
  };
  const { evidence, status } = await project(files).run();
  assert.deepEqual([evidence.finalMessage, status], ["1\n2\n", 0]);
});

test("a repository comes without its remotes, other branches or path, and is left as it was", async () => {
  const sourceRef = scratchRepository({ "a.txt": "a\n" });
  git(sourceRef, "remote", "add", "origin", scratchFolder());
  git(sourceRef, "branch", "solution", git(sourceRef, "commit-tree", "HEAD^{tree}", "-m", "Solved"));
  const objects = "git cat-file --batch-all-objects --batch | grep -ac Solved";
  const prompt = `git remote; git branch -a; ${objects} || true; grep -rl ${sourceRef} . || cat a.txt; rm a.txt`;
  assert.deepEqual(await seen({ prompt, fixture: { sourceRef } }), ["* main\n0\na\n"]);
  assert.equal(git(sourceRef, "status", "--porcelain"), "");
});

test("a case that is committed in its own fixture is refused, and an ignored one runs", async () => {
  const fields = aCase({ fixture: { sourceRef: "." } });
  const root = scratchRepository({ "shown.json": fields, "hidden.json": fields, ".gitignore": "hidden.json" });
  const run = (name) => project().efg("run", join(root, name), "--adapter-module", "adapter.mjs");
  assert.match((await run("shown.json")).stderr, /a candidate could read its checks/);
  assert.equal((await run("hidden.json")).status, 0);
});

test("an overlay is never written through a link in the repository", async () => {
  const [sourceRef, outside] = [scratchRepository(), scratchFolder()];
  symlinkSync(outside, join(sourceRef, "link"));
  git(sourceRef, "add", "link");
  git(sourceRef, "commit", "-m", "Link");
  assert.match((await seen({ fixture: { sourceRef, files: { "link/x": "" } } }))[0], /link is a symbolic link/);
  assert.deepEqual(readdirSync(outside), []);
});

test("the follow-up reaches the adapter", async () => {
  const files = {
    "case.json": aCase({ followUpPrompt: "ok" }),
    "adapter.mjs": adapter("return say(request.followUpPrompt)"),
  };
  assert.equal((await project(files).run()).status, 0);
});
