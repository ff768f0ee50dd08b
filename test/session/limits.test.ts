// The session's layer: explicit lines, limits in prose, a subagent's task, and what the agent adds.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { guardedSession } from "../support/guarded-session.ts";
import { PROJECT, workingSession } from "../support/working-session.ts";

const permissions = async (session, commands, fields) => {
  const found = [];
  for (const command of commands) found.push((await session.shell(command, fields)).permission);
  return found;
};

for (const mode of ["shadow", "balanced"]) {
  test(`explicit lines hold with no contract in ${mode}, are echoed, and outlast compaction and resuming`, async () => {
    const session = guardedSession("claude", { mode, files: PROJECT });
    const { toUser } = await session.prompt("Fix the parser.\nefg forbid push\nefg only src");
    assert.match(toUser, /^Execution Fidelity Guard: holding to never action:push; changes only in path:src\.$/);
    await session.send("SessionEnd");
    for (const source of ["resume", "compact"])
      assert.match((await session.send("SessionStart", { source })).toModel, /never action:push/);
    await session.prompt("Now push it.");
    const expected = ["deny", "ask", undefined];
    assert.deepEqual(await permissions(session, ["git push", "touch a.js", "touch src/b.js"]), expected);
    assert.match((await session.send("SubagentStart", { agent_id: "helper" })).toModel, /never action:push/);
    assert.deepEqual(
      await permissions(session, ["git push", "touch a.js", "touch src/b.js"], { agent_id: "helper" }),
      expected,
    );
  });
}

test("nothing holds while the guard is off", async () => {
  const session = guardedSession("claude", { mode: "off" });
  await session.prompt("efg forbid push");
  assert.deepEqual((await session.shell("git push")).reply, {});
});

test("a limit in prose asks, follows the mode, and ends when the user asks for the thing", async () => {
  const session = await workingSession();
  assert.match((await session.prompt("Fix the parser, but don't push.")).toUser, /holding to no push\./);
  assert.deepEqual(await permissions(session, ["git push", "git commit -am x"]), ["ask", undefined]);
  await session.prompt("Good. Push it.");
  assert.equal((await session.shell("git push")).permission, undefined);

  const shadowed = await workingSession({ mode: "shadow" });
  await shadowed.prompt("Don't push.");
  const { permission, toUser } = await shadowed.shell("git push");
  assert.deepEqual([permission, /would have needed approval/.test(toUser)], [undefined, true]);
});

test("under a limit on edits, tests, builds, fetches, notes and ignored files go on", async () => {
  const session = await workingSession({ files: { ...PROJECT, ".gitignore": "*.log\n" } });
  await session.prompt("Just review it, don't change any files.");
  const harmless = [
    "npm test",
    "npx tsc",
    "git fetch",
    "echo a > run.log",
    "echo a > /tmp/notes",
    "touch ~/.claude/plans/a.md",
  ];
  assert.deepEqual(new Set(await permissions(session, harmless)), new Set([undefined]));
  assert.deepEqual(await permissions(session, ["sed -i s/1/2/ src/a.js", "git stash"]), ["ask", "ask"]);
  session.edit();
  assert.match((await session.stop()).toUser, /src\/a\.js/);
  assert.deepEqual(session.status().out_of_scope, []);
});

test("a subagent that was told not to edit is held to it, and its parent is not", async () => {
  const session = await workingSession();
  await session.tool("Agent", {
    prompt: "Review the parser. Do not edit any files.",
    subagent_type: "general-purpose",
  });
  await session.send("SubagentStart", { agent_id: "reviewer" });
  const edit = (fields) => session.tool("Edit", { file_path: join(session.root, "src/a.js") }, fields);
  assert.deepEqual([(await edit({ agent_id: "reviewer" })).permission, (await edit()).permission], ["ask", undefined]);
});

test("the agent tightens the session's layer without approval, and only the user lifts it", async () => {
  const session = await workingSession({ evidence: [] });
  const add = (rest) => session.run(`efg rule add --session ${rest}`, { output: "" });
  assert.match(
    (await add("action:install_local")).toUser,
    /agent set limits for this session: never action:install_local/,
  );
  await add("--list include 'path:src/**'");
  await add("--list include 'path:**'");
  await add("evidence:test");
  assert.deepEqual(await permissions(session, ["npm i zod", "touch a.js", "touch src/b.js"]), [
    "deny",
    "ask",
    undefined,
  ]);
  session.edit();
  assert.equal((await session.done()).permission, "block");
  assert.match(session.efg(["rule", "list"]).stdout, /this session's limits.*action:install_local/s);

  assert.equal((await session.shell("efg rule remove --session install_local")).permission, "ask");
  assert.equal(session.efg(["rule", "remove", "--session", "install_local"], { CLAUDECODE: "1" }).status, 1);
  assert.equal(session.efg(["rule", "remove", "--session", "install_local"]).status, 0);
  assert.equal((await session.shell("npm ci")).permission, undefined);
});

test("from the user's terminal the session's layer is tightened at once, and a faulty line is named", async () => {
  const session = await workingSession();
  assert.match(session.efg(["rule", "add", "--session", "action:pussh"]).stderr, /Did you mean "push"/);
  assert.match(
    session.efg(["rule", "add", "--session", "--list", "allowed", "action:push"]).stderr,
    /only be tightened/,
  );
  session.efg(["rule", "add", "--session", "--ask", "action:commit"]);
  assert.equal((await session.shell("git commit -am x")).permission, "ask");
});

test("status --check fails while a question is unanswered", async () => {
  const session = await workingSession({ host: "codex", requires_user: ["action:publish"], evidence: [] });
  assert.equal(session.efg(["status", "--check"]).status, 0);
  await session.shell("npm publish");
  await session.stop();
  assert.equal(session.efg(["status", "--check"]).status, 1);
});

test("a limit on code leaves documents free, and one on all edits leaves the report that was asked for", async () => {
  const session = await workingSession();
  const writes = ["mkdir notes", "echo a > notes/plan.md", "echo a > README.md", "echo a > src/a.js"];
  await session.prompt("Think it through. No code changes.");
  assert.deepEqual(await permissions(session, writes), [undefined, undefined, undefined, "ask"]);
  await session.prompt("Do not edit any files. Save your findings to notes/plan.md.");
  assert.deepEqual(await permissions(session, writes), [undefined, undefined, "ask", "ask"]);
});

test("a yes to an edit ends the limit that asked, and for that subagent alone", async () => {
  const session = await workingSession();
  for (const agent_id of ["one", "two"]) {
    await session.tool("Agent", { prompt: "Review the parser. Do not edit any files." });
    await session.send("SubagentStart", { agent_id });
  }
  const tool_input = { file_path: join(session.root, "src/a.js") };
  const edit = async (agent_id) => (await session.tool("Edit", tool_input, { agent_id })).permission;
  assert.equal(await edit("one"), "ask");
  await session.ran("", { tool_name: "Edit", tool_input, agent_id: "one" });
  assert.deepEqual([await edit("one"), await edit("two")], [undefined, "ask"]);
});

test("a run that did nothing but meet a question is the one that status --check reports on", async () => {
  const earlier = await workingSession({ host: "codex", requires_user: ["action:publish"], evidence: [] });
  await earlier.run("touch a.md");
  const run = guardedSession("codex", { root: earlier.root, home: earlier.home });
  await run.prompt("Carry on.");
  await run.shell("npm publish");
  await run.stop();
  assert.equal(run.efg(["status", "--check"]).status, 1);
});
