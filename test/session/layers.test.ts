// The user's layer, and the contracts of the projects that a call acts in.
import assert from "node:assert/strict";
import { mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CONTRACT_FILE, contractWith, MODE_FILE } from "../support/contracts.ts";
import { guardedSession } from "../support/guarded-session.ts";
import { git, scratchFolder, scratchRepository, writeFiles } from "../support/scratch.ts";
import { PASSED, PROJECT, workingSession } from "../support/working-session.ts";

const USER_FOLDER = ".config/execution-fidelity-guard";
const BALANCED = { [MODE_FILE]: { mode: "balanced" } };
const noInstall = contractWith({ forbidden: ["action:install_local"] });

function homeWith(lists, mode = "balanced") {
  return scratchFolder({
    [`${USER_FOLDER}/contract.json`]: contractWith(lists),
    [`${USER_FOLDER}/config.json`]: { mode },
  });
}

function repositoryAt(folder, name, files) {
  mkdirSync(join(folder, name, ".."), { recursive: true });
  renameSync(scratchRepository(files), join(folder, name));
  return join(folder, name);
}

test("the user's layer guards a repository with no contract, and is named", async () => {
  const session = guardedSession("codex", {
    root: scratchRepository(),
    home: homeWith({ forbidden: ["action:publish"] }),
  });
  assert.match((await session.shell("npm publish")).why, /user-wide contract forbids/);
  const { layer, parts } = JSON.parse(session.efg(["explain", "npm publish"]).stdout);
  assert.deepEqual([layer, parts[0].meets[0].layer], ["user", "user"]);
  assert.deepEqual((await session.shell("npm install")).reply, {});
});

test("a team's and a user's rules both hold, and the model is told both", async () => {
  const session = guardedSession("codex", { contract: noInstall, home: homeWith({ forbidden: ["action:publish"] }) });
  assert.match(
    (await session.send("SessionStart")).toModel,
    /action:install_local[\s\S]*user-wide[\s\S]*action:publish/,
  );
  for (const command of ["npm install", "npm publish"]) assert.equal((await session.shell(command)).permission, "deny");
  const { layers } = JSON.parse(session.efg(["status", "--json"]).stdout);
  assert.deepEqual(
    layers.map(({ layer }) => layer),
    ["project", "user"],
  );
});

for (const mode of ["off", "shadow"]) {
  test(`a project in ${mode} mode lifts none of the user's rules`, async () => {
    const contract = contractWith({ forbidden: ["action:install_local"], allowed: ["action:publish"] });
    const session = guardedSession("codex", { contract, mode, home: homeWith({ forbidden: ["action:publish"] }) });
    assert.equal((await session.shell("npm publish")).permission, "deny");
    assert.equal((await session.shell("npm install")).permission, undefined);
    assert.deepEqual(
      session.receipts().map(({ mode }) => mode),
      ["balanced", mode === "off" ? "balanced" : "shadow"],
    );
  });
}

test("paths in the user's layer count from the repository that the call acts in", async () => {
  const home = homeWith({ exclude: ["path:db/**"] });
  const [root] = ["one", "two"].map((name) => repositoryAt(home, name, {}));
  const session = guardedSession("codex", { root, home });
  const decided = [];
  for (const path of ["db/a", "../two/db/a", "../two/src/db/a"])
    decided.push((await session.shell(`touch ${path}`)).permission);
  assert.deepEqual(decided, ["deny", "deny", undefined]);
});

test("the user's layer is protected like the project's", async () => {
  const session = guardedSession("claude", {
    root: scratchRepository(),
    home: homeWith({ forbidden: ["action:publish"] }),
  });
  await session.prompt("Fix it.");
  for (const command of [`rm ~/${USER_FOLDER}/contract.json`, "efg mode off --global"]) {
    assert.equal((await session.shell(command)).permission, "ask");
  }
  writeFiles(session.home, { [`${USER_FOLDER}/config.json`]: { mode: "off" } });
  assert.equal((await session.shell("npm publish")).permission, "deny");
});

test("`efg mode --global` sets the user's mode", async () => {
  const session = guardedSession("codex", {
    root: scratchRepository(),
    home: homeWith({ forbidden: ["action:publish"] }),
  });
  assert.match(session.efg(["mode", "off"]).stdout, /user-wide contract applies too, in balanced/);
  session.efg(["mode", "off", "--global"]);
  assert.deepEqual((await session.shell("npm publish")).reply, {});
});

test("a requirement that both layers have is asked for once, and one run meets it", async () => {
  const session = await workingSession({ home: homeWith({}) });
  session.edit();
  assert.equal((await session.done()).why.match(/Requirement/g).length, 1);
  await session.run("npm test");
  assert.deepEqual((await session.done()).reply, {});
});

test("a session that starts above a project meets its contract only in it", async () => {
  const root = scratchFolder();
  const contract = contractWith({ forbidden: ["action:install_local", "action:publish"], exclude: ["path:db/**"] });
  repositoryAt(root, "app", { ...PROJECT, ...BALANCED, [CONTRACT_FILE]: contract });
  repositoryAt(root, "other", PROJECT);
  const session = await workingSession({ root });
  for (const [command, permission] of [
    ["cd app && touch db/a", "deny"],
    ["touch app/db/a", "deny"],
    ["git -C app push", "deny"],
    ["cd other && npm install && touch db/a", undefined],
  ]) {
    assert.equal((await session.shell(command)).permission, permission, command);
  }
  assert.equal((await session.done()).permission, undefined);

  await session.run("cd app && sed -i s/1/2/ src/a.js", { during: () => session.edit("app/src/a.js") });
  assert.equal((await session.done()).permission, "block");
  await session.run("cd other && npm test");
  assert.equal((await session.done()).permission, "block");
  assert.equal(session.efg(["status", "--check", "--cwd", "app"]).status, 1);
  await session.run("cd app && npm test");
  assert.equal(session.efg(["status", "--check", "--cwd", "app"]).status, 0);
  assert.deepEqual((await session.done()).reply, {});
});

test("a project's contract is protected from above it too", async () => {
  const root = scratchFolder();
  repositoryAt(root, "app", { ...BALANCED, [CONTRACT_FILE]: noInstall });
  for (const command of ["efg mode off --cwd app", "efg rule remove action --cwd=app", `rm app/${MODE_FILE}`]) {
    assert.equal((await guardedSession("claude", { root }).shell(command)).permission, "ask", command);
  }
});

test("a nested contract applies beside the one around it, wherever the session starts", async () => {
  const inner = contractWith({ exclude: ["path:db/**"] });
  const files = { [`api/${CONTRACT_FILE}`]: inner, [`api/${MODE_FILE}`]: { mode: "balanced" } };
  const outer = guardedSession("codex", { contract: noInstall, files });
  assert.equal((await outer.shell("touch api/db/a")).permission, "deny");
  assert.equal((await outer.shell("touch db/a")).permission, undefined);
  const within = guardedSession("codex", { root: join(outer.root, "api") });
  for (const command of ["touch db/a", "npm install"]) assert.equal((await within.shell(command)).permission, "deny");
});

test("status and explain name the layer of each rule", () => {
  const files = { [`api/${CONTRACT_FILE}`]: contractWith(), [`api/${MODE_FILE}`]: { mode: "balanced" } };
  const home = homeWith({ forbidden: ["action:publish"] });
  const { root, efg } = guardedSession("codex", { contract: noInstall, mode: "shadow", files, home });
  const inApi = (args) => efg([...args, "--cwd", "api"]).stdout;
  const { parts } = JSON.parse(inApi(["explain", "npm install; npm publish"]));
  assert.deepEqual(
    parts.map(({ meets: [{ layer, project, mode }] }) => [layer, project, mode]),
    [
      ["project", root, "shadow"],
      ["user", undefined, "balanced"],
    ],
  );
  assert.match(inApi(["status"]), /Layer +user.*\(project layer\).*\(project layer of \S+, shadow mode\)/s);
});

for (const [where, start] of [
  ["in a repository", "code/app"],
  ["above several", "code"],
]) {
  test(`with the contract in the home folder, a session ${where} keeps evidence for each`, async () => {
    const home = scratchFolder({ [CONTRACT_FILE]: contractWith(), ...BALANCED });
    const [app, lib] = ["code/app", "code/lib"].map((name) => repositoryAt(home, name, PROJECT));
    const session = await workingSession({ home, root: join(home, start) });
    for (const folder of [app, lib]) {
      await session.run(`touch ${folder}/src/a.js`, { during: () => writeFiles(folder, { "src/a.js": "edited" }) });
    }
    await session.run(`cd ${app} && npm test`);
    assert.match((await session.done()).why, /lib && npm test`\./);
    await session.run(`cd ${lib} && npm test`);
    writeFiles(home, { ".claude/history.jsonl": "{}", "notes.txt": "" });
    assert.deepEqual((await session.done("All tests pass.")).reply, {});
  });
}

for (const gone of [".execution-fidelity", MODE_FILE]) {
  test(`when ${gone} vanishes between turns, the contract holds and the user is told how to lift it`, async () => {
    const session = guardedSession("codex", { contract: noInstall });
    await session.prompt("Fix it.");
    await session.stop();
    rmSync(join(session.root, gone), { recursive: true });
    await session.send("SessionEnd");
    assert.match((await session.prompt("Go on.")).toUser, /gone from the disk.*`efg mode off`/);
    await session.prompt("And on.");
    assert.match(session.efg(["status"]).stdout, /Layer +project, balanced.*vanished/);
    assert.equal((await session.shell("npm install")).permission, "deny");
    session.efg(["mode", "off"]);
    await session.prompt("Now install it.");
    assert.equal((await session.shell("npm install")).permission, undefined);
  });
}

test("so it does when the agent checks out a branch that is older than the contract", async () => {
  const session = await workingSession({ contract: noInstall });
  const during = () => session.remove(".execution-fidelity");
  assert.match((await session.run("git switch old", { during })).toUser, /gone from the disk/);
  await session.stop();
  await session.prompt("Go on.");
  assert.equal((await session.shell("npm install")).permission, "deny");
});

test("a session that is resumed in a renamed project is still guarded", async () => {
  const { root, home, id, prompt } = guardedSession("codex", { contract: contractWith({ exclude: ["path:db/**"] }) });
  await prompt("Fix it.");
  renameSync(root, `${root}-renamed`);
  const resumed = guardedSession("codex", { root: `${root}-renamed`, home, id });
  assert.equal((await resumed.send("SessionStart", { source: "resume" })).toUser, undefined);
  assert.equal((await resumed.shell("touch db/a")).permission, "deny");
});

for (const mode of ["off", "shadow"]) {
  test(`EFG_MODE=${mode} is named at a session's start where it lowers the mode`, async () => {
    const start = (own) =>
      guardedSession("codex", { contract: noInstall, mode: own, env: { EFG_MODE: mode } }).send("SessionStart");
    assert.match((await start("balanced")).toUser, new RegExp(`EFG_MODE lowers .* from balanced to ${mode}`));
    assert.equal((await start(mode)).toUser, undefined);
  });
}

test("so is what EFG_ALLOW lets through", async () => {
  const session = guardedSession("codex", { contract: noInstall, env: { EFG_ALLOW: "push" } });
  assert.match((await session.send("SessionStart")).toUser, /EFG_ALLOW.*unasked: \S*push/);
});

test("two guards that both answer each event decide alike, and count a test run", async () => {
  const session = await workingSession({ contract: contractWith({ requires_user: ["action:publish"] }) });
  const twice = async (send) => [await send(), await send()];
  const push = (tool_use_id) => twice(() => session.shell("npm publish", { tool_use_id }));
  const [asked, askedAgain] = await push("first");
  assert.equal(askedAgain.code, asked.code);
  await session.prompt(`efg approve ${asked.code}`);
  const decisions = async (id) => (await push(id)).map(({ permission }) => permission);
  assert.deepEqual(await decisions("second"), [undefined, undefined]);
  assert.deepEqual(await decisions("third"), [asked.permission, asked.permission]);

  session.edit();
  const run = { tool_use_id: "tests", tool_response: { stdout: PASSED } };
  await twice(() => session.shell("npm test", run));
  await twice(() => session.ran("npm test", run));
  assert.deepEqual((await session.done()).reply, {});
});

test("a lost key does not lose the turn's edits, and the user is told", async () => {
  const session = await workingSession();
  session.edit();
  rmSync(join(session.home, ".local/state/execution-fidelity-guard/guard.key"));
  assert.match((await session.shell("ls")).toUser, /key in the state folder was lost/);
  assert.equal((await session.done()).permission, "block");
});

test("a state folder that cannot be written is named as the cause at Stop", async () => {
  const env = { EFG_STATE_DIR: join(scratchFolder({ file: "" }), "file", "state"), TMPDIR: scratchFolder() };
  const session = await workingSession({ env });
  session.edit();
  const { why } = await session.done();
  assert.match(why, /Nothing is stored \(.*a file is in the place of a folder\)/);
  assert.doesNotMatch(why, /EFG_PERSIST/);
});

for (const when of ["during a turn", "before the session"]) {
  test(`a merge that conflicts in the contract ${when} can be looked at and aborted`, async () => {
    const session = guardedSession("claude", { contract: noInstall, home: homeWith({ forbidden: ["action:push"] }) });
    const { root } = session;
    for (const branch of ["main", "topic"]) {
      git(root, "switch", branch);
      writeFiles(root, { [CONTRACT_FILE]: { ...noInstall, objective: `The task of ${branch}` } });
      git(root, "commit", "--all", "--message=Edit");
    }
    if (when === "during a turn") await session.prompt("Merge main.");
    assert.throws(() => git(root, "merge", "main"));
    const permissionFor = async (command) => (await session.shell(command)).permission;
    assert.equal(await permissionFor("npm install"), "deny");
    assert.equal(await permissionFor("git status && git diff"), undefined);
    assert.equal(await permissionFor("git merge --abort"), undefined);
    git(root, "merge", "--abort");
    assert.deepEqual([await permissionFor("touch a"), await permissionFor("npm install")], [undefined, "deny"]);
  });
}
