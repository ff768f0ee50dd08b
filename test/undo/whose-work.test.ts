// An abort and `efg undo --last` tell the user's work from git's and the agent's.
import assert from "node:assert/strict";
import { test } from "node:test";
import { CONTRACT_FILE } from "../support/contracts.ts";
import { CAREFUL, savingSession } from "../support/saving-session.ts";
import { git } from "../support/scratch.ts";

const diverge = (file) => `git switch -c topic; echo a > ${file}; git commit -am a
  git switch main; echo b > ${file}; git commit -am b`;
const before = diverge("src/app.py");
const RESOLVE = "echo resolved > src/app.py";

for (const verb of ["merge", "rebase", "cherry-pick"]) {
  const [start, abort] = [`git ${verb} topic`, `git ${verb} --abort`];

  test(`${abort} is asked about once the user has resolved something`, async () => {
    const session = await savingSession({ before });
    await session.user(start);
    await session.prompt("Have a look.");
    assert.equal((await session.shell(abort)).permission, undefined);
    await session.ran(abort);
    await session.user(RESOLVE);
    assert.match((await session.shell(abort)).why, /app\.py.*\(saved: /s);
    await session.prompt("Go on.");
    await session.run("echo more >> src/app.py");
    assert.equal((await session.shell(abort)).permission, "ask");
    await session.prompt(`abort the ${verb}`);
    assert.equal((await session.shell("git checkout -- .")).permission, "ask");
    assert.equal((await session.shell(abort)).permission, undefined);
  });

  test(`${abort} of the agent's own attempt is quiet`, async () => {
    const session = await savingSession({ before });
    await session.run(start);
    await session.run(RESOLVE);
    if (verb !== "rebase") await session.user("echo mine > src/sql.py");
    assert.equal((await session.run(abort)).permission, undefined);
  });
}

const TWO_CONFLICTS = `git switch -c topic; echo a > src/app.py; git commit -am one; echo a > src/sql.py; git commit -am two
  git switch main; echo b > src/app.py; git commit -am three; echo b > src/sql.py; git commit -am four`;

for (const [verb, commits] of [
  ["rebase", "topic"],
  ["cherry-pick", "main..topic"],
]) {
  const [start, abort] = [`git ${verb} ${commits}`, `git ${verb} --abort`];
  const goOn = `${RESOLVE}; git add src; GIT_EDITOR=true git ${verb} --continue`;

  test(`${abort} is asked about once the user has committed a resolution, which comes back`, async () => {
    const session = await savingSession({ before: TWO_CONFLICTS });
    await session.user(`${start}; ${goOn}`);
    await session.prompt("Have a look.");
    assert.match((await session.run(abort)).why, /a commit.*\(saved: /s);
    assert.equal(session.read("src/app.py"), "b\n");
    session.efg(["undo", "--last", "--yes"]);
    assert.match(git(session.root, "log", "--branches", "--patch"), /^\+resolved$/m);
  });

  test(`${abort} of the agent's own resolution is quiet`, async () => {
    const session = await savingSession({ before: TWO_CONFLICTS });
    await session.run(start);
    await session.run(goOn);
    assert.equal((await session.run(abort)).permission, undefined);
  });
}

test("an abort of commits that git made by itself is quiet", async () => {
  const session = await savingSession({
    before: `echo x > new; ${TWO_CONFLICTS.replace("git switch main;", "$& git add new; git commit -m new;")}`,
  });
  await session.user("git rebase topic");
  await session.prompt("Have a look.");
  assert.match(git(session.root, "reflog", "-1"), /rebase \(pick\): new/);
  assert.equal((await session.run("git rebase --abort")).permission, undefined);
});

test("an abort is quiet while the contract is in conflict", async () => {
  const edit = (word) => `sed -i s/Whatever/${word}/ ${CONTRACT_FILE}; echo ${word} > src/app.py; git commit -am x`;
  const session = await savingSession({
    committed: { [CONTRACT_FILE]: CAREFUL },
    before: `git switch -c topic; ${edit("A")}; git switch main; ${edit("B")}; git merge topic`,
  });
  assert.match(session.read(CONTRACT_FILE), /<<<<<<</);
  await session.user(RESOLVE);
  assert.equal((await session.shell("git merge --abort")).permission, undefined);
});

test("--last takes the user's loss before the agent's later scratch files", async () => {
  const session = await savingSession({ files: { "notes.txt": "mine" } });
  await session.run("rm notes.txt");
  await session.run("echo x > probe.py");
  await session.run("rm probe.py");
  session.efg(["undo", "--last", "--yes"]);
  assert.equal(session.read("notes.txt"), "mine");
  assert.throws(() => session.read("probe.py"));
  session.efg(["undo", "--last", "--yes"]);
  assert.equal(session.read("probe.py"), "x\n");
});
