// `efg receipts`, as a user runs it.
import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { bindContract } from "../../src/contract/bind.ts";
import { ruleId } from "../../src/contract/contract.ts";
import { sessionRef } from "../../src/store/session.ts";
import { draft, scratchStore, shadowDraft, times } from "../support/receipts.ts";
import { efg, repository, scratchFolder } from "../support/scratch.ts";

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
const binding = bindContract(readJson(repository, "examples", "contracts", "no-local-install.json"));
const contract = { status: "bound", ref: binding.contract.ref, version: 1 };
const install = {
  tool: "Bash",
  programs: ["npm"],
  tags: ["install_local"],
  rule_ids: [ruleId("forbidden", "action:install_local")],
};

function assertConforms(name, document) {
  const validate = new Ajv({ validateFormats: false }).compile(readJson(repository, "schemas", `${name}.schema.json`));
  assert.ok(validate(document), JSON.stringify(validate.errors));
}

function workspaceWith(drafts, settings) {
  const cwd = scratchFolder();
  const scratch = scratchStore(settings);
  scratch.record("first-session", drafts, cwd);
  return {
    ...scratch,
    cwd,
    run: (...args) => efg(["receipts", ...args], { cwd, env: { EFG_STATE_DIR: scratch.stateDir } }),
  };
}

test("show tells what ran, what was decided and by which rule, what was approved and verified", () => {
  const evidence = [{ requirement: 1, state: "pass", attestation: "hook_observed" }];
  const { run, session } = workspaceWith([
    draft({ contract, ...install, decision: "block" }),
    shadowDraft("ask", { contract, tool: "Bash\u001b[2J", call: "c", rule_ids: ["requires_user:gone"] }),
    shadowDraft(undefined, { contract, event: "after_tool", call: "c", decision: undefined }),
    draft({
      contract,
      event: "prompt",
      decision: undefined,
      approval: { code: "BCD234", state: "granted", scope: "session" },
    }),
    draft({ contract, event: "stop", reasons: ["completion_verified"], evidence }),
  ]);
  session("first-session").update((transaction) => {
    transaction.state = { held: { contract: binding } };
  });
  const { stdout } = run("show");
  assert.match(
    stdout,
    /1 .* blocked +Bash: npm \(install_local\)\n.*balanced mode.*\n +authorization.forbidden "action:install_local"/,
  );
  assert.match(stdout, /would ask +Bash\\u001b\[2J\n.*shadow mode.*\n +rule requires_user:gone/);
  assert.match(stdout, /approval BCD234 granted, for the session/);
  assert.match(stdout, /claimed, and verified\n +requirement 1 ".+": pass \(hook observed\)/);
  assert.doesNotMatch(stdout, /Finished/);
  assert.match(run("show", "--all").stdout, /Finished/);
});

test("summary counts every decision, trimmed ones too, and no observation", () => {
  const gap = { reasons: ["completion_unverified"], evidence: [{ requirement: 2, state: "stale" }] };
  const drafts = [
    ...times(60, () => draft({ decision: "block" })),
    draft({ event: "after_tool", decision: undefined }),
    draft({ event: "stop", decision: "continue_verification", ...gap }),
  ];
  const summary = JSON.parse(workspaceWith(drafts, { maxRecords: 50 }).run("summary", "--json").stdout);
  assertConforms("session-summary", summary);
  assert.deepEqual(summary.decisions, { continue: 0, remind: 0, ask: 0, block: 60, continue_verification: 1 });
  assert.equal(summary.receipts.total, 62);
  assert.deepEqual(summary.completion, { complete: false, reason: "unverified", missing: [2] });
});

test("verify exits 1 and names the first bad record", () => {
  const { run, editLog } = workspaceWith(times(4, () => draft()));
  assert.equal(run("verify", "--session", "first").status, 0);
  editLog("first-session", (lines) => lines.toSpliced(2, 1));
  const { status, stdout } = run("verify", "--session", "first");
  assert.deepEqual([status, /record 3 is missing/.test(stdout)], [1, true]);
  assert.match(run("show").stderr, /record 3 is missing/);
});

test("an export is private, never overwrites, and is checked without the state folder", () => {
  const { run, cwd } = workspaceWith(
    times(55, () => draft()),
    { maxRecords: 50 },
  );
  const file = join(cwd, "out", "one.json");
  assert.equal(run("export", "--output", "out/one.json").status, 0);
  const document = readJson(file);
  assertConforms("receipt-export", document);
  assertConforms("receipt", document.receipts[0]);
  assertConforms("receipt-checkpoint", document.checkpoint);
  assert.equal(statSync(file).mode & 0o077, 0);

  const again = run("export", "--output", file);
  assert.deepEqual([again.status, /already exists/.test(again.stderr), readJson(file)], [1, true, document]);

  assert.equal(efg(["receipts", "verify", "--file", file]).status, 0);
  writeFileSync(file, JSON.stringify({ ...document, receipts: document.receipts.slice(0, -1) }));
  assert.match(efg(["receipts", "verify", "--file", file]).stdout, /record 55 is missing/);
});

test("delete needs --yes and touches one session only", () => {
  const { run, record } = workspaceWith([draft()]);
  record("elsewhere", [draft()]);
  const listed = (...flags) =>
    JSON.parse(run("list", "--json", ...flags).stdout).sessions.map((row) => row.session_ref);
  assert.match(run("delete", "--session", "first-session").stderr, /Nothing was deleted.*--yes/);
  assert.deepEqual(listed(), [sessionRef("first-session")]);
  assert.equal(run("delete", "--session", "first-session", "--yes").status, 0);
  assert.deepEqual(listed("--all"), [sessionRef("elsewhere")]);
});

for (const command of ["show", "summary", "verify", "export", "delete"]) {
  test(`${command} says what to do about an unknown session`, () => {
    const { status, stderr } = efg(["receipts", command, "--session", "nobody"]);
    assert.equal(status, 1);
    assert.match(stderr, /^efg: session_not_found: .*efg receipts list --all.*\n$/);
  });
}

test("list --session lists that session only, from any workspace", () => {
  const { run, record } = workspaceWith([draft()]);
  record("elsewhere", [draft()]);
  const { sessions } = JSON.parse(run("list", "--session", "else", "--json").stdout);
  assert.deepEqual(
    sessions.map(({ host_id }) => host_id),
    ["elsewhere"],
  );
});
