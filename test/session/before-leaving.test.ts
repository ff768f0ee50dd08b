// What is checked before work leaves the machine: `before:`, `efg status --check` and `efg verify`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { CONTRACT_FILE, contractWith, MODE_FILE } from "../support/contracts.ts";
import { guardedProject, guardedSession } from "../support/guarded-session.ts";
import { efg, git, repository, scratchFolder, writeFiles } from "../support/scratch.ts";
import { PROJECT, workingSession } from "../support/working-session.ts";

const GATED = { evidence: ["evidence:test !path:**/*.md before:push"] };

test("a push goes through only where it waits for a run that counts", async () => {
  const session = await workingSession(GATED);
  session.edit();
  const rows = [
    ["git push", "deny"],
    ["git commit -am x", undefined],
    ["npm test && git push", undefined],
    ["npm test && git commit -am x && git push 2>&1 | tail -3; echo sent", undefined],
    ["set -e; npm test; git push", undefined],
    ["sh -c 'npm test && git push'", undefined],
    ["if npm test; then git commit -am x; git push; else echo no; fi", undefined],
    ["npm test && git push && git push --tags", undefined],
    ["if npm test; then echo yes; else git push; fi", "deny"],
    ["if npm test; then echo yes; fi; git push", "deny"],
    ["if ! npm test; then git push; fi", "deny"],
    ["git push; npm test && git push", "deny"],
    ["git push && npm test && git push --tags", "deny"],
    ["npm test && (git commit -am x; git push)", undefined],
    ["npm test; git push", "deny"],
    ["npm test || git push", "deny"],
    ["npm test | tail && git push", "deny"],
    ["git push && npm test", "deny"],
    ["npm test && sed -i s/1/2/ src/a.js && git push", "deny"],
  ];
  for (const [command, permission] of rows)
    assert.equal((await session.shell(command)).permission, permission, command);
});

test("a fresh pass opens the gate, an edit shuts it, and the refusal says what to run", async () => {
  const session = await workingSession(GATED);
  session.edit();
  await session.run("npm test");
  assert.equal((await session.shell("git push")).permission, undefined);
  assert.equal((await session.shell("echo 2 > src/a.js && git push")).permission, "deny");
  session.edit();
  const { why, code } = await session.shell("git push");
  assert.match(why, /stale: src\/a\.js changed afterwards\. Run `.*npm test`/);
  await session.prompt(`efg approve ${code}`);
  assert.equal((await session.shell("git push")).permission, undefined);
});

for (const wasTested of [false, true]) {
  test(`a pass that rests on uncommitted code does not vouch for the commit (tested itself: ${wasTested})`, async () => {
    const session = await workingSession(GATED);
    session.edit();
    await session.run("npm test", { fails: !wasTested });
    git(session.root, "commit", "--all", "--message=Work");
    session.edit();
    await session.run("npm test");
    assert.match((await session.shell("git push")).why ?? "sent", wasTested ? /^sent$/ : /a\.js that is not committed/);
    assert.equal((await session.shell("git commit -am Fix && git push")).permission, undefined);
    git(session.root, "commit", "--all", "--message=Fix");
    assert.equal((await session.shell("git push")).permission, undefined);
  });
}

test("an idle second session does not hide one that only ran the tests", async () => {
  const session = await workingSession();
  await session.run("npm test");
  await guardedSession("claude", { root: session.root, home: session.home }).send("SessionStart");
  assert.equal(session.efg(["status", "--check"]).status, 0);
});

test("work on exempt files alone needs no run before the push", async () => {
  const session = await workingSession(GATED);
  assert.equal((await session.shell("git push")).permission, "deny");
  session.edit("README.md");
  assert.equal((await session.shell("git push")).permission, undefined);
});

test("a question about a push mentions a standing failure", async () => {
  const session = await workingSession({ requires_user: ["action:publish"] });
  assert.doesNotMatch((await session.shell("git push")).why, /fail/);
  await session.run("npm test", { fails: true });
  assert.match((await session.shell("git push")).why, /npm test.* failed/);
});

for (const [fault, files] of [
  ["a change outside the scope", { "db/a.sql": "" }],
  ["a weakened check", { "test/a.test.js": 'test.skip("a", () => {});\n' }],
]) {
  test(`status --check fails on ${fault}, also after an idle second session`, async () => {
    const session = await workingSession({ exclude: ["path:db/**"] });
    await session.run("node generate.js", { during: () => session.write(files) });
    await session.run("npm test");
    const idle = guardedSession("claude", session);
    await idle.send("SessionStart");
    await idle.prompt("What does this do?");
    await idle.shell("ls");
    const { status, stdout } = session.efg(["status", "--check", "--markdown"]);
    assert.equal(status, 1);
    assert.match(
      stdout,
      new RegExp(`failed[^]*${git(session.root, "rev-parse", "--short=12", "HEAD")}\`, with uncommitted`),
    );
    assert.match(stdout, new RegExp(`- \`${Object.keys(files)}`));
  });
}

function branchWith(files) {
  const nested = { [`api/${CONTRACT_FILE}`]: contractWith({ exclude: ["path:gen/**"] }) };
  const root = guardedProject({
    contract: contractWith({ exclude: ["path:db/**"] }),
    files: { ...PROJECT, ...nested },
  });
  writeFiles(root, files);
  git(root, "add", "--all");
  git(root, "commit", "--message=Work");
  return root;
}

const verify = (cwd, ...flags) => efg(["verify", "--base", "main", ...flags], { cwd });

for (const [name, files, expected] of [
  ["a file outside the scope", { "db/a.sql": "" }, /outside the scope\n- db\/a\.sql/],
  ["a file outside a nested contract's scope", { "api/gen/a.js": "" }, /outside the scope\n- api\/gen\/a\.js/],
  ["a skipped test", { "test/a.test.js": 'test.skip("a", () => {});\n' }, /Weakened checks\n- test\/a\.test\.js/],
  ["a lowered mode", { [MODE_FILE]: { mode: "off" } }, /loosened\n- the mode was changed from balanced to off/],
  [
    "a contract that lets it off",
    { "db/a.sql": "", [CONTRACT_FILE]: contractWith() },
    /db\/a\.sql[\s\S]*"path:db\/\*\*" was removed/,
  ],
]) {
  test(`verify fails a branch with ${name}`, () => {
    const { status, stdout } = verify(branchWith(files));
    assert.match(stdout, expected);
    assert.equal(status, 1);
  });
}

for (const [terms, change, expected] of [
  [{ forbidden: ["action:delete path:src/**"] }, "rm src/a.js README.md", ["src/a.js"]],
  [{ forbidden: ["action:delete"], exclude: ["path:src/**"] }, "rm src/a.js", ["src/a.js"]],
  [{ forbidden: ["action:delete"] }, "mv src/a.js src/b.js", []],
  [{ requires_user: ["action:delete"] }, "rm src/a.js", []],
]) {
  test(`verify names ${expected.length} after git ${change} under ${JSON.stringify(terms)}`, () => {
    const root = guardedProject({ contract: contractWith(terms), files: PROJECT });
    git(root, ...change.split(" "));
    git(root, "commit", "--message=Work");
    const { status, stdout } = verify(root, "--json");
    assert.deepEqual([JSON.parse(stdout).out_of_scope, status], [expected, expected.length]);
  });
}

test("verify judges the branch's commits alone: not uncommitted files, nor what the base has gained", () => {
  const root = branchWith({ "src/b.js": "" });
  git(root, "switch", "main");
  writeFiles(root, { "db/new.sql": "", [CONTRACT_FILE]: contractWith({ exclude: ["path:db/**", "path:ops/**"] }) });
  git(root, "add", "--all");
  git(root, "commit", "--message=Later");
  git(root, "switch", "topic");
  writeFiles(root, { "db/mine.sql": "", "test/a.test.js": "" });
  assert.deepEqual([verify(root).status, JSON.parse(verify(root, "--json").stdout).ok], [0, true]);
  assert.match(efg(["verify", "--base", "nowhere"], { cwd: root }).stderr, /"nowhere" is no commit here/);
});

test("the GitHub Action fails the step and writes the account, in which a file's name stays text", () => {
  const { run } = parse(readFileSync(join(repository, "action.yml"), "utf8")).runs.steps.at(-1);
  const summary = join(scratchFolder(), "summary.md");
  const env = {
    PATH: process.env.PATH,
    HOME: scratchFolder(),
    BASE: "main",
    GITHUB_ACTION_PATH: repository,
    GITHUB_STEP_SUMMARY: summary,
  };
  assert.equal(spawnSync("bash", ["-e", "-c", run], { cwd: branchWith({ "db/`<b>`.sql": "" }), env }).status, 1);
  assert.match(readFileSync(summary, "utf8"), /- `` db\/`<b>`\.sql ``/);
});
