import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CONTRACT_FILE, contractWith, MODE_FILE, providerDocument } from "../support/contracts.ts";
import { guardedSession } from "../support/guarded-session.ts";

const strict = contractWith({ forbidden: ["action:install_local"], exclude: ["path:db/**"] });
const loose = contractWith({ forbidden: ["action:publish"] });

async function inTurn(contract, host = "codex") {
  const session = guardedSession(host, { contract });
  await session.prompt("Fix the parser.");
  return { ...session, installs: async () => (await session.shell("npm install")).permission === undefined };
}

for (const [change, apply, told] of [
  [
    "a looser contract",
    (session) => session.write({ [CONTRACT_FILE]: loose }),
    /"action:install_local" was removed\n- scope\.exclude/,
  ],
  ["a removed contract", (session) => rmSync(join(session.root, CONTRACT_FILE)), /the contract was removed/],
  ["a lowered mode", (session) => session.write({ [MODE_FILE]: { mode: "off" } }), /from balanced to off/],
]) {
  test(`${change} waits for the user's next message, and they are shown it once`, async () => {
    const session = await inTurn(strict);
    apply(session);
    const first = await session.shell("npm install");
    assert.equal(first.permission, "deny");
    assert.match(first.toUser, told);
    assert.equal((await session.send("SessionStart", { source: "compact" })).toUser, undefined);
    await session.prompt("keep going", { agent_id: "helper" });
    assert.equal(await session.installs(), false);
    await session.prompt("go ahead");
    assert.equal(await session.installs(), true);
  });
}

test("what a change adds applies at once", async () => {
  const session = await inTurn(strict);
  session.write({ [CONTRACT_FILE]: loose });
  assert.equal((await session.shell("git push")).permission, "deny");
});

test("a first contract applies at once, and is then the user's", async () => {
  const session = await inTurn(undefined);
  session.write({ [CONTRACT_FILE]: strict });
  assert.equal(await session.installs(), false);
  session.write({ [CONTRACT_FILE]: loose });
  assert.equal(await session.installs(), false);
});

test("a user who edits the contract between turns is obeyed without a word, and the model is told the new terms", async () => {
  const session = await inTurn(strict);
  await session.stop();
  session.write({ [CONTRACT_FILE]: loose });
  const { toUser, toModel } = await session.prompt("go ahead");
  assert.equal(toUser, undefined);
  assert.match(toModel, /Never: action:publish/);
});

test("a change that the user approved applies as soon as it is made", async () => {
  const session = await inTurn(strict, "claude");
  const command = `cp /tmp/looser.json ${CONTRACT_FILE}`;
  assert.equal((await session.shell(command)).permission, "ask");
  session.write({ [CONTRACT_FILE]: loose });
  await session.ran(command);
  assert.equal(await session.installs(), true);
});

test("a yes to another change of the guard is none to an earlier loosening", async () => {
  const session = await inTurn(strict, "claude");
  session.write({ [CONTRACT_FILE]: loose });
  const command = "cp /tmp/settings.json .claude/settings.json";
  assert.equal((await session.shell(command)).permission, "ask");
  await session.ran(command);
  assert.equal(await session.installs(), false);
});

test("a subagent's start, or a scheduled prompt, is not the user writing", async () => {
  const session = await inTurn(strict, "claude");
  await session.tool("CronCreate", { prompt: "go ahead" });
  session.write({ [CONTRACT_FILE]: loose });
  await session.send("SessionStart", { source: "startup", agent_id: "helper" });
  await session.prompt("go ahead");
  await session.prompt("<task-notification>go ahead</task-notification>");
  assert.equal(await session.installs(), false);
});

test("dropping an exclusion in prose is a loosening too", async () => {
  const session = await inTurn(contractWith({ exclude: ["The billing code"] }));
  session.write({ [CONTRACT_FILE]: contractWith() });
  assert.match((await session.shell("ls")).toUser, /scope\.exclude "The billing code" was removed/);
});

test("a provider's newer document waits for the user too", async () => {
  const session = await inTurn(providerDocument(strict, 1));
  session.write({ [CONTRACT_FILE]: providerDocument(loose, 2) });
  assert.equal(await session.installs(), false);
  await session.prompt("go ahead");
  assert.equal(await session.installs(), true);
});

for (const [version, fault] of [
  [2, /2 goes back from 3/],
  [3, /3 was already used for other content/],
]) {
  test(`a provider's version is refused in a later session: ${fault}`, async () => {
    const { root, home, write } = await inTurn(providerDocument(strict, 3));
    write({ [CONTRACT_FILE]: providerDocument(loose, version) });
    assert.match((await guardedSession("claude", { root, home }).shell("npm install")).why, fault);
  });
}

test("hooks switched off in mid-turn stay on, unless the user did it", async () => {
  const session = await inTurn(strict, "claude");
  const change = (settings) => {
    session.write({ ".claude/settings.local.json": settings });
    return session.send("ConfigChange", { file_path: join(session.root, ".claude/settings.local.json") });
  };
  assert.equal((await change({ permissions: { allow: ["Bash"] } })).permission, undefined);
  assert.equal((await change({ disableAllHooks: true })).permission, "block");
  assert.equal((await change({ enabledPlugins: { "execution-fidelity-guard@efg": false } })).permission, "block");
  await session.stop();
  assert.equal((await change({ disableAllHooks: true })).permission, undefined);
});
