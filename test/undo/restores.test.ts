// `efg undo`, after commands that really ran.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bash, savingSession, treeOf } from "../support/saving-session.ts";
import { git, scratchFolder } from "../support/scratch.ts";

const files = { "src/sql.py": "the user's edit\n", "notes.txt": "notes\n", ".env": "KEY=hunter2\n" };

function undo(session, ...args) {
  const { status, stdout, stderr } = session.efg(["undo", ...args]);
  assert.equal(status, 0, stderr + stdout);
  return stdout;
}

test("lists what was lost, with when and by what, and --last brings it all back", async () => {
  const before = "chmod 751 notes.txt; ln -s notes.txt link; mkdir -m 700 keys; echo k > keys/a";
  const session = await savingSession({ files, before });
  const tree = treeOf(session.root);
  assert.match(undo(session), /Nothing here has been lost/);
  await session.run("git reset --hard && git clean -fd");
  await session.stop();
  await session.send("SessionEnd");
  assert.match(
    undo(session),
    /^\w{6} {2}\d{4}-\d\d-\d\d \d\d:\d\d {2}git reset --hard; git clean -fd\n {2}src\/sql\.py \(changed\)\n/,
  );
  assert.equal(JSON.parse(undo(session, "--json"))[0].files.length, 4);

  session.write({ "later.txt": "made since" });
  undo(session, "--last", "--yes");
  assert.deepEqual(treeOf(session.root), { ...tree, "later.txt": treeOf(session.root)["later.txt"] });
  assert.equal(session.read("later.txt"), "made since");
  assert.equal(statSync(join(session.root, "keys")).mode & 0o777, 0o700);
});

test("writing over a committed file is an ordinary edit, and hides no earlier loss", async () => {
  const session = await savingSession({ files });
  await session.run("git reset --hard");
  await session.fileTool("Write", "src/sql.py", "the agent's\n");
  await session.fileTool("Write", "src/app.py", "the agent's too\n");
  assert.doesNotMatch(undo(session), /Write/);
  assert.match(undo(session, "--all"), /Write .*app\.py/);
  undo(session, "src/sql.py", "src/app.py", "--yes");
  assert.deepEqual([session.read("src/sql.py"), session.read("src/app.py")], [files["src/sql.py"], "committed too\n"]);
});

test("--diff shows first, and without --yes nothing changes", async () => {
  const session = await savingSession({ files });
  await session.run("cp .env.example .env");
  assert.match(undo(session, "--diff", ".env"), /\n-KEY=\n\+KEY=hunter2\n/);
  assert.equal(session.efg(["undo", ".env"]).status, 1);
  assert.equal(session.read(".env"), "KEY=\n");
});

test("an undo can be undone, and another version can be chosen", async () => {
  const session = await savingSession({ files });
  await session.fileTool("Write", "notes.txt", "second");
  await session.fileTool("Write", "notes.txt", "third");
  const after = (...args) => undo(session, ...args, "--yes") && session.read("notes.txt");
  assert.deepEqual([after("notes.txt"), after("notes.txt")], ["notes\n", "third"]);
  assert.equal(after("--from", JSON.parse(undo(session, "--json")).at(-2).id), "second");
});

test("an ordinary edit can be undone, but does not hide an earlier loss", async () => {
  const session = await savingSession({ files });
  await session.fileTool("Edit", "notes.txt", "edited");
  await session.run("cp .env.example .env");
  await session.run("echo MORE=1 >> .env");
  assert.doesNotMatch(undo(session), /notes/);
  assert.match(undo(session, "--all"), /notes/);
  undo(session, "notes.txt", ".env", "--yes");
  assert.deepEqual([session.read("notes.txt"), session.read(".env")], [files["notes.txt"], files[".env"]]);
});

test("what a script took comes back, and the user is told once", async () => {
  const session = await savingSession({ files: { ...files, "moved.txt": "x" } });
  await session.run("mv moved.txt elsewhere.txt");
  await session.run("./tidy", "rm notes.txt; git checkout -q src");
  const { toUser } = await session.stop();
  assert.match(
    toUser,
    /^[^\n]*: notes\.txt is gone, by a route that the guard could not see\. `efg undo` brings it back\.$/,
  );
  await session.prompt("Where are my notes?");
  assert.equal((await session.stop()).toUser, undefined);
  undo(session, "notes.txt", "src", "--yes");
  assert.deepEqual([session.read("notes.txt"), session.read("src/sql.py")], [files["notes.txt"], files["src/sql.py"]]);
});

test("a script's overwrite of a small ignored file comes back, and so does a mode", async () => {
  const session = await savingSession({ files, before: "chmod +x src/app.py" });
  const tree = treeOf(session.root);
  await session.run("./setup", "cp .env.example .env; git checkout -q src/app.py");
  undo(session, "--last", "--yes");
  assert.deepEqual(treeOf(session.root), tree);
});

test("a call that was refused, or took something else, does not explain why a file is gone", async () => {
  const session = await savingSession({ files });
  await session.shell("rm notes.txt");
  await session.run("git reset --hard");
  await session.run("./tidy", "rm notes.txt");
  assert.match((await session.stop()).toUser, /notes\.txt is gone/);
});

test("a staged version comes back with its file, but never over one that was staged since", async () => {
  const session = await savingSession({ before: "echo 1 > src/app.py; git add -A; echo 2 > src/app.py" });
  const staged = () => git(session.root, "show", ":src/app.py");
  await session.run("git reset --hard");
  await session.user("echo 3 > src/app.py; git add -A");
  assert.match(session.efg(["undo", "src/app.py", "--yes"]).stderr, /could not restore the staged version/);
  assert.deepEqual([session.read("src/app.py"), staged()], ["2\n", "3"]);
  await session.user("git reset -q");
  undo(session, "src/app.py", "--yes");
  assert.equal(staged(), "1");
});

test("the user is also told of a file that went and was too large to save", async () => {
  const session = await savingSession({ files, before: "truncate -s 40M film.mp4" });
  await session.run("./tidy", "rm notes.txt film.mp4");
  const told = /film\.mp4 and notes\.txt are gone, .* film\.mp4 could not be saved\. `efg undo` brings the rest back/;
  assert.match((await session.stop()).toUser, told);
});

test("a project without git is saved at a turn's start too", async () => {
  const session = await savingSession({ files, before: "rm -rf .git" });
  await session.run("./tidy", "rm -r src");
  undo(session, "--last", "--yes");
  assert.equal(session.read("src/app.py"), "committed too\n");
});

test("the user's own later changes, and a call that was refused, are no loss", async () => {
  const session = await savingSession({ files });
  await session.shell("rm .env");
  await session.stop();
  await session.user("echo more >> notes.txt");
  assert.match(undo(session), /Nothing here has been lost/);
});

test("the user is told of a stash that the turn left behind, and of no other", async () => {
  const session = await savingSession({ files, before: "echo x > src/app.py; git stash -q -- src/app.py" });
  await session.run("git stash -qu && git stash pop");
  assert.equal((await session.stop()).toUser, undefined);
  await session.prompt("Go on.");
  await session.run("git stash -qum parked");
  assert.match((await session.stop()).toUser, /^[^\n]*left work in a stash: "On main: parked"[^\n]*$/);
});

test("a branch, a stash and the commits of a reset come back, and no ref is moved", async () => {
  const before = `git switch -qc topic; git commit -q --allow-empty -m topic; git switch -q main
    git commit -q --allow-empty -m mine; echo idea > src/app.py; git stash -q`;
  const session = await savingSession({ before });
  const at = (name) => git(session.root, "rev-parse", name);
  const [topic, stash, main, start] = ["topic", "stash", "main", "main~1"].map(at);
  await session.run("git branch -D topic && git stash clear");
  await session.run("git reset --hard HEAD~1");
  undo(session, "--last", "--yes");
  undo(session, "--last", "--yes");
  assert.deepEqual(["topic", "stash", `restored-${main.slice(0, 7)}`, "main"].map(at), [topic, stash, main, start]);
});

test("restoring removes no folder, and writes through no new link", async () => {
  const session = await savingSession({ files: { ...files, "docs/a.txt": "a" } });
  const elsewhere = scratchFolder();
  await session.run("rm -r notes.txt docs .env");
  await session.user(`mkdir notes.txt; echo keep > notes.txt/inner; ln -s ${elsewhere} docs`);
  const { status, stderr } = session.efg(["undo", "--last", "--yes"]);
  assert.notEqual(status, 0);
  assert.match(stderr, /docs\/a\.txt was not restored: .* behind a link/);
  assert.equal(session.read("notes.txt.restored"), files["notes.txt"]);
  assert.deepEqual(
    [session.read("notes.txt/inner"), readdirSync(elsewhere), session.read(".env")],
    ["keep\n", [], files[".env"]],
  );
});

test("a damaged copy is never restored, and an unknown path is an error", async () => {
  const session = await savingSession({ files });
  await session.run("cp .env.example .env");
  for (const name of readdirSync(session.home, { recursive: true }).filter((each) => /content\/\w+$/.test(each))) {
    writeFileSync(join(session.home, name), readFileSync(join(session.home, name)).reverse());
  }
  assert.match(session.efg(["undo", ".env", "--yes"]).stderr, /its saved copy is gone or damaged/);
  assert.match(session.efg(["undo", "nowhere", "--yes"]).stderr, /nowhere: nothing of it is saved/);
  assert.equal(session.read(".env"), "KEY=\n");
});

test("saves are sealed, stay out of the repository and the export, and go with their session", async () => {
  const session = await savingSession({ files });
  const repository = () => bash(session.root, "find .git -type f -exec sha1sum {} + | sort").stdout;
  const before = repository();
  await session.run("rm .env");
  await session.prompt("Go on.");
  assert.equal(repository(), before);
  assert.equal(bash(session.home, "grep -rE 'hunter2|notes\\.txt|\\.env' .local").stdout, "");
  assert.doesNotMatch(session.efg(["receipts", "export"]).stdout, /hunter2|\.env/);
  assert.equal(session.efg(["receipts", "delete", "--session", session.id, "--yes"]).status, 0);
  assert.equal(bash(session.home, "find . -path '*saves*'").stdout, "");
  assert.equal(existsSync(join(session.root, ".env")), false);
});

test("the agent may list saves, and its restore is a write", async () => {
  const session = await savingSession({ files });
  const tags = (command) => JSON.parse(session.efg(["explain", "--json", command]).stdout).action_tags;
  assert.deepEqual(tags("efg undo --all"), ["read"]);
  for (const command of ["efg undo notes.txt --yes", "efg undo --last -y"]) assert.ok(tags(command).includes("write"));
  assert.equal((await session.shell("efg undo .execution-fidelity/contract.json --yes")).permission, "ask");
});

for (const [path, commands] of [
  [".env", ["cp .env.example .env", "echo KEY=dummy > .env"]],
  ["notes.txt", ["rm notes.txt", "echo new > notes.txt", "rm notes.txt"]],
  ["src/sql.py", ["git checkout .", "echo debug >> src/sql.py", "git checkout src/sql.py"]],
]) {
  test(`the user's ${path} comes back, and not what the same turn put in its place and lost too`, async () => {
    const session = await savingSession({ files });
    for (const command of commands) await session.run(command);
    await session.stop();
    undo(session, path, "--yes");
    assert.equal(session.read(path), files[path]);
  });
}

test("of the agent's own versions, the latest comes back", async () => {
  const session = await savingSession({ files });
  await session.run("echo first > notes.txt");
  await session.stop();
  await session.prompt("Go on.");
  for (const command of ["echo second > notes.txt", "rm notes.txt"]) await session.run(command);
  undo(session, "notes.txt", "--yes");
  assert.equal(session.read("notes.txt"), "second\n");
});
