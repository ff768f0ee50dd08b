import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { git } from "../../support/scratch.ts";
import { workingSession } from "../../support/working-session.ts";

const scoped = (options) => workingSession({ include: ["path:src/**"], exclude: ["path:src/gen/**"], ...options });

test("what a script changed outside the scope is reported, and the agent accounts for it once", async () => {
  const session = await scoped();
  for (const path of ["src/a.js", "src/gen/x.js", "README.md"]) session.edit(path);
  git(session.root, "commit", "--all", "--message=x");
  const { why, toUser } = await session.stop();
  assert.match(
    toUser,
    /\n- README\.md \(not in scope\.include\)\n- src\/gen\/x\.js \(scope\.exclude "path:src\/gen\/\*\*"\)$/,
  );
  assert.match(why, /README\.md.*leave them as they are/s);
  assert.deepEqual(session.receipts().at(-1).reasons, ["changed_outside_scope"]);
  assert.deepEqual((await session.stop()).reply, {});
  assert.deepEqual(session.status().out_of_scope, ["README.md", "src/gen/x.js"]);
  await session.prompt("Go on.");
  assert.deepEqual((await session.stop()).reply, {});
});

test("the guard reverts nothing, and sends nobody back once the cap is reached", async () => {
  const session = await scoped({ env: { EFG_MAX_STOP_CONTINUATIONS: "0" } });
  session.write({ "README.md": "from another session" });
  const { why, toUser } = await session.stop();
  assert.deepEqual([why, /README\.md/.test(toUser)], [undefined, true]);
  assert.equal(readFileSync(join(session.root, "README.md"), "utf8"), "from another session");
});

test("the user's edits do not count, but an interrupted turn's do", async () => {
  const session = await scoped({ started: false });
  session.edit("before.md");
  await session.prompt("Look around.");
  assert.deepEqual((await session.stop()).reply, {});
  session.edit("between.md");
  await session.prompt("Change it.");
  session.edit("interrupted.md");
  await session.prompt("Wait.");
  assert.match((await session.stop()).toUser, /work\.\n- interrupted\.md [^\n]*$/);
});

for (const [host, fields] of [["claude"], ["claude", { tool_use_id: undefined }], ["codex"]]) {
  test(`${host}: a write that the user approved is not reported again${fields ? ", with no ids" : ""}`, async () => {
    const session = await scoped({ host });
    const command = "echo hello > README.md";
    if (host === "codex") await session.prompt(`efg approve ${(await session.shell(command)).code}`);
    await session.run(command, { during: () => session.edit("README.md"), ...fields });
    assert.deepEqual((await session.stop()).reply, {});
    await session.prompt("Go on.");
    session.edit("README.md");
    assert.match((await session.stop()).toUser, /README\.md/);
  });
}

test("the user is told but nobody is sent back in shadow mode, or for a runner's leftovers", async () => {
  const [shadow, balanced] = [await scoped({ mode: "shadow" }), await scoped()];
  shadow.edit("junit.xml");
  await balanced.run("npm test", { during: () => balanced.edit("junit.xml") });
  for (const session of [shadow, balanced]) {
    const { why, toUser } = await session.stop();
    assert.deepEqual([why, /junit\.xml/.test(toUser)], [undefined, true]);
  }
});

test("a rule against writing is checked afterwards too", async () => {
  const session = await workingSession({ forbidden: ["action:write path:test/**"] });
  session.remove("test");
  assert.match((await session.stop()).why, /test\/a\.test\.js \(authorization\.forbidden/);
});
