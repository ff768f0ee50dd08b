// What `unless:recoverable` lets through, on a real disk, and how the rest is put to the user.
import assert from "node:assert/strict";
import { existsSync, readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { guardedSession } from "../support/guarded-session.ts";
import { CAREFUL, savingSession } from "../support/saving-session.ts";
import { scratchFolder } from "../support/scratch.ts";

const USERS_WORK = { "src/sql.py": "the user's edit\n", "notes.txt": "notes\n", ".env": "KEY=secret\n" };

/** A row is a command that goes on, or a command and what its question says. */
function table(title, options, rows) {
  describe(title, () => {
    let starting: ReturnType<typeof savingSession>;
    for (const [command, question] of rows.map((row) => [row].flat())) {
      test(command, async () => {
        starting ??= savingSession(options);
        const { permission, why = "" } = await (await starting).shell(command);
        assert.equal(permission, question && "ask", why);
        if (question) assert.match(why, question);
      });
    }
  });
}

table("a clean tree", {}, [
  "git reset --hard",
  "git checkout -- . && git clean -fdx",
  "rm -rf does-not-exist",
  "rm -rf src",
  "git stash drop",
  "git branch -D no-such-branch",
  "mkdir t && touch t/a && rm -rf t",
  "npm uninstall zod; cargo clean; npm ci",
  'rm "$file"',
  ["rm -rf .git", /the git history in \.git \(saved/],
  ['rm -rf "$folder"', /cannot be saved: only running the call would tell what/],
  ["git reflog expire --expire=now --all", /discards work/],
  ["psql -c 'DROP TABLE users'", /^psql deletes/],
]);

table("the user's work", { files: USERS_WORK }, [
  ["git reset --hard", /would discard your uncommitted changes in src\/sql\.py \(saved: `efg undo` brings them back\)/],
  ["git clean -fd", /would discard the untracked file notes\.txt \(saved: `efg undo` brings it back\)/],
  ["git clean -fdX", /would discard the ignored file \.env /],
  ["rm .env", /the ignored file \.env/],
  ["rm notes.txt src/app.py .env", /^rm would discard the untracked file notes.txt, and the ignored file .env \(/],
  ["rm -rf src", /changes in src\/sql\.py \(/],
  ["find . -name '*.txt' -delete", /the untracked file notes\.txt \(/],
  ["git checkout -- '*.py'", /sql\.py/],
  "git checkout -- '*.md' src/app.py",
  "git clean -fd -e notes.txt",
  "git clean -fd src",
  "find . -name '*.pyc' -delete",
  "cp .env.example .env",
  "echo more >> notes.txt",
  "git stash && git reset --hard",
  "git stash -u && git clean -fd",
  "git commit -am wip && git reset --hard",
  "git add -A && git commit -m wip && rm notes.txt",
  "mv notes.txt notes.md && rm -f notes.txt",
  "cp notes.txt notes.bak && rm notes.txt",
  "cp notes.txt probe && rm probe",
  ["cp notes.txt probe && rm notes.txt probe", /notes\.txt/],
  ["git stash && git clean -fd", /notes\.txt/],
  ["git stash && git stash drop", /sql\.py/],
  ["git stash && git stash pop && git checkout .", /sql\.py/],
  ["git commit -am wip && git reset --hard HEAD~1", /sql\.py/],
  ["git add -A && git reset --hard", /notes\.txt/],
  ["mkdir old && mv notes.txt old && rm -rf old", /notes\.txt/],
]);

table(
  "what git hides or holds apart",
  {
    before: `git switch -qc has-notes; echo a > notes.txt; git add -A; git commit -qm notes; git switch -q main
      echo mine > notes.txt; git update-index --assume-unchanged src/app.py; echo local > src/app.py
      echo staged > src/sql.py; git add src/sql.py; git init -q clone; echo work > clone/work.txt`,
  },
  [
    ["rm src/app.py", /changes in src\/app\.py/],
    "git checkout -- src/sql.py",
    ["git checkout HEAD -- src/sql.py", /sql\.py/],
    ["git checkout has-notes -- notes.txt", /untracked file notes\.txt/],
    "git clean -fd -e notes.txt",
    ["git clean -ffd -e notes.txt", /clone\/work\.txt/],
  ],
);

table(
  "branches and stashes",
  {
    before: `git branch merged; git switch -qc one; git commit -q --allow-empty -m one; git branch twin
      git switch -qc lone main; git commit -q --allow-empty -m a; git commit -q --allow-empty -m b
      git switch -qc here main; git commit -q --allow-empty -m here; git update-ref refs/remotes/origin/x lone~1
      git switch -q main; echo idea > src/app.py; git stash -qm idea; git switch -q here`,
  },
  [
    "git branch -D merged",
    "git branch -D one",
    ["git branch -D one twin", /a commit that no other branch or remote holds \(saved/],
    ["git branch -D lone", /would discard a commit/],
    ["git reset --hard HEAD~1", /would discard a commit/],
    "git branch backup && git reset --hard HEAD~1",
    ["git branch -D lone && git gc --prune=now", /cannot be saved: the call also prunes/],
    "git merge lone && git branch -D lone",
    ["git stash drop", /the stash "On main: idea"/],
    ["git stash pop && git checkout -- .", /the stash/],
  ],
);

const built = (...names) => Object.fromEntries(names.map((name) => [name, "x"]));

table(
  "caches, dependencies and build output",
  {
    committed: {
      ".gitignore": "target\nbin\nobj\nPods\nbuild/*\nout\ndist\nvendor\nenv\n.terraform\n",
      ...built(
        "rust/Cargo.toml",
        "net/App.csproj",
        "ios/Podfile",
        "jvm/build.gradle",
        "php/composer.json",
        "tsconfig.json",
      ),
      ...built("infra/main.tf", "tools/build/release.sh", "tools/package.json"),
    },
    files: built(
      ...["node_modules/a/data.csv", "dist/app.js", "rust/target/CACHEDIR.TAG", "net/bin/App.dll", "net/obj/x.cache"],
      ...["ios/Pods/A/a.m", "jvm/build/reports/index.html", "php/vendor/a/a.php", "env/pyvenv.cfg", "env/lib/a.txt"],
      ...[
        "src/__pycache__/sql.pyc",
        "out/run-1.json",
        "paper/dist/results.csv",
        "tools/build/new.sh",
        "docs/vendor/offer.txt",
      ],
      "infra/.terraform/providers/p",
    ),
  },
  [
    "rm -rf node_modules dist rust/target net/bin net/obj ios/Pods php/vendor env src/__pycache__ infra/.terraform",
    "rm -rf node_modules/a dist/* env/lib",
    ["rm -rf out", /out\/run-1\.json/],
    ["rm -rf paper/dist", /results\.csv/],
    ["rm -rf tools/build", /new\.sh/],
    ["rm -rf docs/vendor", /offer\.txt/],
  ],
);

const asks = async (session, command) => (await session.shell(command)).permission === "ask";

describe("the session's own work", () => {
  test("is what it made or alone changed, by a tool or a script, in this turn or an earlier one", async () => {
    const session = await savingSession();
    await session.fileTool("Write", "scratch.py", "new");
    await session.fileTool("Edit", "src/sql.py", "the agent's edit");
    await session.run("./generate", "mkdir data; echo 1 > data/a.db; echo formatted > src/app.py");
    assert.equal(await asks(session, "rm -rf scratch.py data; git reset --hard"), false);
    await session.stop();
    await session.prompt("Go on.");
    assert.equal(await asks(session, "rm -rf scratch.py data; git reset --hard"), false);
  });

  test("is not an edit on top of the user's, nor the user's file under a new name", async () => {
    const session = await savingSession({ files: { ...USERS_WORK, "todo.txt": "x" } });
    await session.fileTool("Edit", "src/sql.py", "both");
    await session.run("sed -i s/secret/other/ .env; mv todo.txt moved.txt");
    await session.run("./format", "sed -i s/notes/Notes/ notes.txt");
    for (const name of ["src/sql.py", ".env", "moved.txt", "notes.txt"])
      assert.ok(await asks(session, `rm ${name}`), name);
  });

  test("ends when the user changes the file, between turns or between calls", async () => {
    const session = await savingSession();
    await session.run("echo a > a.txt; echo b > b.txt");
    await session.user("echo mine >> a.txt; echo mine >> src/app.py");
    await session.fileTool("Edit", "src/app.py", "mine, and the agent's");
    await session.stop();
    await session.user("echo mine >> b.txt");
    await session.prompt("Go on.");
    await session.fileTool("Edit", "b.txt", "mine, and the agent's");
    for (const name of ["a.txt", "b.txt", "src/app.py"]) assert.ok(await asks(session, `rm ${name}`), name);
  });

  test("begins again once the user's changes are committed", async () => {
    const session = await savingSession({ files: USERS_WORK });
    await session.run("git commit -qam work");
    await session.fileTool("Edit", "src/sql.py", "the agent's edit");
    assert.equal(await asks(session, "git checkout -- src/sql.py"), false);
  });

  test("includes its commits, and a stash of its own changes but not of the user's", async () => {
    const session = await savingSession({ files: { "src/sql.py": "the user's edit" } });
    await session.run("git stash -q");
    assert.equal(await asks(session, "git stash drop"), true);
    await session.run("git switch -qc try; git commit -q --allow-empty -m try; git switch -q main");
    await session.fileTool("Edit", "src/app.py", "the agent's edit");
    await session.run("git stash -q");
    assert.equal(await asks(session, "git stash drop; git branch -D try"), false);
  });

  test("is not its commit of the user's changes", async () => {
    const session = await savingSession({ files: USERS_WORK });
    await session.run("git commit -qam work");
    assert.equal(await asks(session, "git reset --hard HEAD~1"), true);
  });

  test("is not what the user staged and then removed", async () => {
    const session = await savingSession({ before: "echo idea > new.txt; git add new.txt; rm new.txt" });
    assert.equal(await asks(session, "git reset --hard"), true);
  });

  test("is not what it takes out of the user's stash", async () => {
    const session = await savingSession({ before: "echo idea > src/app.py; git stash -q" });
    await session.run("git stash pop");
    assert.equal(await asks(session, "git checkout -- ."), true);
  });
});

test("a named file in the temp folder is scratch, but not all that the folder holds", async () => {
  const temp = scratchFolder({ "probe/a.txt": "x", "tmp.other/b.txt": "x" });
  const session = await savingSession({ env: { TMPDIR: temp } });
  assert.equal(await asks(session, `rm -rf ${temp}/probe "${temp}/run-$RANDOM"`), false);
  assert.equal(await asks(session, 'rm -rf "$TMPDIR"/tmp.*'), true);
});

test("what is too large to save is asked about, even the session's own, and even for an overwrite", async () => {
  const session = await savingSession({ files: { "prod.db": "" } });
  truncateSync(join(session.root, "prod.db"), 5 * 2 ** 30);
  await session.run("./export", "truncate -s 40M own.bin");
  assert.match((await session.shell("rm own.bin")).why, /own\.bin \(cannot be saved: too large\)/);
  assert.match(
    (await session.shell("cp .env.example prod.db")).why,
    /ignored file prod\.db \(cannot be saved: too large\)/,
  );
  assert.equal(await asks(session, "echo x >> prod.db"), false);
  assert.equal(await asks(session, "cp prod.db backup/ && rm prod.db"), false);
  assert.equal(await asks(session, "cp prod.db backup/; rm prod.db"), true);
});

test("however long the names, the question says whether they are saved", async () => {
  const names = ["a", "b", "c", "d"].map((letter) => `notes/${letter.repeat(100)}`);
  const session = await savingSession({ files: built(...names) });
  assert.match((await session.shell("rm -r notes")).why, /\(saved: `efg undo` brings them back\)/);
});

test("nothing is called saved by a call that takes the saves too", async () => {
  const session = await savingSession({ files: USERS_WORK });
  const inside = guardedSession("claude", {
    ...session,
    id: "inside",
    env: { EFG_STATE_DIR: join(session.root, "out") },
  });
  await inside.prompt("Please look into the totals.");
  assert.match((await inside.shell("git clean -fdx")).why, /cannot be saved: the call also removes the saves/);
  assert.match((await inside.shell("git clean -fd")).why, /\(saved: /);
});

test("a patch that deletes the user's file is asked about, and one that replaces it is saved", async () => {
  const session = await savingSession({ files: USERS_WORK, host: "codex" });
  const patch = (body) => session.tool("apply_patch", { command: `*** Begin Patch\n${body}\n*** End Patch` });
  assert.match((await patch("*** Delete File: notes.txt")).why, /untracked file notes\.txt \(saved/);
  await session.user("echo newer > .env");
  assert.equal((await patch("*** Add File: .env\n+KEY=")).permission, undefined);
  session.write({ ".env": "KEY=\n" });
  session.efg(["undo", "--last", "--yes"]);
  assert.equal(session.read(".env"), "newer\n");
});

test("with EFG_PERSIST=false nothing is saved, and the question says so", async () => {
  const session = await savingSession({ files: USERS_WORK, env: { EFG_PERSIST: "false" } });
  assert.match((await session.shell("cp .env.example .env")).why, /cannot be saved: EFG_PERSIST=false/);
  assert.equal(await asks(session, "git checkout -- src/app.py; echo x > src/app.py"), false);
  assert.equal(existsSync(join(session.home, ".local")), false);
});

test("a contract without the rule saves nothing", async () => {
  const contract = { ...CAREFUL, authorization: { ...CAREFUL.authorization, requires_user: ["action:destructive"] } };
  const session = await savingSession({ files: USERS_WORK, contract });
  await session.run("git reset --hard");
  assert.deepEqual(
    readdirSync(session.home, { recursive: true }).filter((name) => name.includes("saves")),
    [],
  );
});

test("`explain` reaches the hook's decision and saves nothing", async () => {
  const session = await savingSession({ files: USERS_WORK });
  await session.run("echo x > own.txt");
  const stored = () => readdirSync(session.home, { recursive: true }).sort();
  const before = stored();
  const explain = (command) => session.efg(["explain", "--session", session.id, command]).stdout;
  assert.match(explain("rm .env"), /would discard the ignored file \.env/);
  assert.doesNotMatch(explain("rm own.txt"), /approval/);
  assert.deepEqual(stored(), before);
});
