import assert from "node:assert/strict";
import { test } from "node:test";
import { sha256 } from "../../src/formats/sha256.ts";
import { workingSession } from "../support/working-session.ts";

const evidence = [
  { requirement: "The page looks right", acceptable_sources: ["real_page", "user"] },
  "evidence:test",
  "evidence:release",
];
const DIGEST = "ab".repeat(32);
const AGENT = { CODEX_THREAD_ID: "thread" };
const flags = (number, kind, rest) => `evidence add --requirement ${number} --kind ${kind} --status ${rest}`;
const ATTESTED = `pass --source screenshot --sha256 ${DIGEST}`;
const ARTIFACT = "pass --artifact README.md";

for (const [number, kind, rest, byAgent, byUser] of [
  [1, "real_page", ATTESTED, "attested", "attested"],
  [1, "real_page", ARTIFACT, "pass", "pass"],
  [1, "real_page", "fail --source browser", "fail", "fail"],
  [1, "user", "pass --source me", "missing", "attested"],
  [2, "test", ATTESTED, "missing", "missing"],
  [2, "test", ARTIFACT, "missing", "pass"],
  [3, "release", ATTESTED, "missing", "attested"],
  [3, "release", ARTIFACT, "pass", "pass"],
]) {
  const command = flags(number, kind, rest);
  test(`${command.replace(DIGEST, "DIGEST")}: ${byAgent} from the agent, ${byUser} from the user`, async () => {
    const session = await workingSession({ evidence });
    const state = () => session.status().requirements[number - 1].state;
    // The hook alone, as when the agent's shell cannot write to the state folder.
    const { permission } = await session.run(`env -u CODEX_THREAD_ID efg ${command}`, { output: "" });
    assert.deepEqual([state(), permission], [byAgent, byAgent === "missing" ? "deny" : undefined]);
    assert.equal(session.efg(command.split(" "), AGENT).status, byAgent === "missing" ? 1 : 0);
    assert.equal(session.efg(command.split(" ")).status, byUser === "missing" ? 1 : 0);
    assert.equal(state(), byUser);
  });
}

test("mistakes are named, and record nothing", async () => {
  const session = await workingSession({ evidence });
  for (const [command, expected] of [
    [flags(4, "test", ARTIFACT), /from 1 to 3/],
    [flags(1, "file", ARTIFACT), /accepts real_page, user, not file/],
    [flags(1, "real_page", "pas --source x"), /Did you mean "pass"/],
    [flags(1, "real_page", "pass --source x"), /needs a digest/],
    [flags(1, "real_page", "pass --source x --sha256 abc"), /64 hex/],
    [flags(1, "real_page", "pass --artifact src"), /not a regular file/],
    [flags(1, "real_page", `${ARTIFACT} --sha256 ${DIGEST}`), /the digest of README\.md is/],
  ]) {
    assert.match(session.efg(command.split(" ")).stderr, expected);
  }
  assert.match(
    session.efg(flags(1, "real_page", ARTIFACT).split(" "), { EFG_PERSIST: "0" }).stderr,
    /nothing is stored/,
  );
  assert.equal(session.status().counts.evidence, 0);
});

test("an artifact is hashed, recorded once, and goes stale", async () => {
  const session = await workingSession({ evidence });
  const command = flags(3, "release", ARTIFACT);
  await session.run(`efg ${command}`, { during: () => session.efg(command.split(" "), AGENT) });
  assert.deepEqual(
    session.receipts().flatMap((receipt) => receipt.evidence ?? []),
    [{ requirement: 3, kind: "release", state: "pass", attestation: "artifact_observed", sha256: sha256("# App\n") }],
  );
  session.edit();
  assert.equal(session.status().requirements[2].state, "stale");
});

const shell = (command) => ["Bash", { command }];

for (const [requirement, [tool_name, tool_input], expected, tool_response = {}] of [
  ["evidence:file path:docs", ["Write", { file_path: "docs/report.md" }], "pass"],
  ["evidence:file path:docs", ["Write", { file_path: "src/a.js" }], "missing"],
  ["evidence:api", ["mcp__crm__get_lead", {}], "pass"],
  ["evidence:api", ["mcp__crm__get_lead", {}], "fail", { isError: true }],
  ["evidence:api:action:external_side_effect", ["mcp__crm__get_lead", {}], "missing"],
  ["evidence:real_page", ["mcp__playwright__browser_navigate", {}], "pass"],
  ["evidence:command", shell("npm run lint"), "pass"],
  ["evidence:command", shell("ls && echo ok && git status"), "missing"],
  ["evidence:command", shell("npm test"), "missing"],
  ["evidence:command:action:publish", shell("git push origin topic"), "pass"],
  ["evidence:command:action:publish", shell("git push origin topic || true"), "missing"],
  ["evidence:release", shell("npm publish"), "missing"],
]) {
  test(`${requirement} after ${tool_input.command ?? tool_input.file_path ?? tool_name}: ${expected}`, async () => {
    const session = await workingSession({ evidence: [requirement] });
    await session.send("PostToolUse", { tool_name, tool_input, tool_response });
    await session.done();
    assert.equal(session.receipts().at(-1).evidence[0].state, expected);
  });
}
