import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Ajv2020 } from "ajv/dist/2020.js";
import { efg, repository } from "../support/scratch.ts";
import { workingSession } from "../support/working-session.ts";

test("status follows the evidence, and --check fails until all is met", async () => {
  const session = await workingSession({ started: false });
  const check = () => session.efg(["status", "--check"]);
  assert.deepEqual([session.status().session_status, check().status], ["session_not_found", 1]);
  await session.prompt("Fix it.");
  session.edit();
  assert.deepEqual(session.status().completion, { complete: false, reason: "unverified", missing: [1] });
  assert.match(session.status().next_action, /npm test/);
  await session.run("npm test");
  assert.match(check().stdout, /1\. pass +evidence:test\n +passed \(\d+ s ago\)/);
  assert.equal(check().status, 0);
  await session.done();
  session.edit();
  assert.deepEqual([check().status, session.efg(["status"]).status], [1, 0]);
  assert.match(check().stdout, /stale: src\/a\.js changed/);
});

test("with no contract, status says so and --check fails", () => {
  const { stdout, status } = efg(["status", "--check", "--json"]);
  assert.deepEqual([JSON.parse(stdout).contract_status, status], ["unbound", 1]);
});

for (const route of ["chat", "terminal"]) {
  test(`a requirement that the user waives by ${route} shows as waived`, async () => {
    const session = await workingSession();
    session.edit();
    const { code } = await session.done();
    assert.deepEqual(session.status().waiting_approvals, [{ code, line: "waive requirement 1 (evidence:test)" }]);
    assert.equal((await session.shell(`efg approve ${code}`)).permission, "deny");
    if (route === "chat") await session.prompt(`efg approve ${code}`);
    else session.efg(["approve", code]);
    assert.deepEqual((await session.done("All tests pass.")).reply, {});
    assert.deepEqual(session.receipts().at(-1).evidence, [{ requirement: 1, state: "waived" }]);
    const { requirements, completion, waiting_approvals } = session.status();
    assert.deepEqual([requirements[0].state, completion.complete, waiting_approvals], ["waived", true, []]);
  });
}

test("a snapshot lists what is open, fits its schema, and overwrites nothing", async () => {
  const session = await workingSession({ evidence: ["evidence:test", "evidence:release"] });
  await session.run("npm test");
  const snapshot = JSON.parse(session.efg(["status", "--snapshot"]).stdout);
  const schema = JSON.parse(readFileSync(join(repository, "schemas", "continuity-snapshot.schema.json"), "utf8"));
  assert.ok(new Ajv2020({ validateFormats: false }).validate(schema, snapshot));
  assert.deepEqual([snapshot.phase, snapshot.open_commitments], ["in_progress", ["evidence:release"]]);
  assert.match(snapshot.evidence_refs.join(), /^session:\w+#1:pass$/);
  assert.equal(session.efg(["status", "--snapshot", "handover.json"]).status, 0);
  assert.match(session.efg(["status", "--snapshot", "handover.json"]).stderr, /already exists/);
});
