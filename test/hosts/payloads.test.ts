import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PRESETS } from "../../src/contract/presets.ts";
import { HOSTS, hostNamed, likelyHost } from "../../src/hosts/hosts.ts";
import { guardedSession } from "../support/guarded-session.ts";
import { repository, scratchFolder } from "../support/scratch.ts";
import { sharedData, withSharedData } from "../support/shared-data.ts";

const IGNORED = ["Interrupt", "PermissionDenied", "PostToolBatch", "UserPromptExpansion"];

for (const host of HOSTS.filter(({ readWarmCall }) => readWarmCall)) {
  test(`${host.name}: every recorded payload is handled, or ignored on purpose`, withSharedData, async () => {
    const folder = join(sharedData, "hosts", host.name, "payloads");
    for (const name of readdirSync(folder)) {
      const session = guardedSession(host.name, { contract: PRESETS.careful.fields });
      const payload = JSON.parse(readFileSync(join(folder, name), "utf8").replaceAll("/workspace", session.root));
      const isIgnored = IGNORED.includes(payload.hook_event_name);
      assert.equal(host.readEvent(payload) === undefined, isIgnored, name);
      const { toUser } = await session.send(payload.hook_event_name, { ...payload, session_id: session.id });
      assert.doesNotMatch(toUser ?? "", /could not be checked/, name);
      if (!isIgnored) assert.equal(session.receipts().length, 1, name);
      if ("tool_name" in payload) assert.equal(likelyHost(payload), host, name);
    }
  });

  test(`${host.name}: the standby hook reads the roster that the warm guard writes`, () => {
    const registration = readFileSync(join(repository, "hooks", `${host.name}.json`), "utf8");
    const roster = host.files({}, "HOME").roster.replaceAll("\\", "/");
    assert.ok(registration.replace("}/plugins", "/plugins").includes(`$${roster}`));
  });
}

const resultOf = (host, fields) => {
  const call = {
    session_id: "s",
    cwd: ".",
    hook_event_name: "PostToolUse",
    tool_name: "Bash",
    tool_input: { command: "x" },
  };
  return hostNamed(host)
    .readEvent({ ...call, tool_use_id: "call_1", ...fields })
    .readResult();
};
const file = (content) => join(scratchFolder({ file: content }), "file");
const failure = (error) => ({ hook_event_name: "PostToolUseFailure", error });
const record = (id, exit_code) =>
  `${JSON.stringify({ payload: { type: "item_completed", item: { type: "CommandExecution", id, exit_code, aggregated_output: "all" } } })}\n`;

for (const [how, host, fields, [status, output, hasEnd]] of [
  ["exit 0", "claude", { tool_response: { stdout: "ok" } }, ["succeeded", "ok", true]],
  [
    "exit 1 passed off as success",
    "claude",
    { tool_response: { returnCodeInterpretation: "No matches" } },
    ["failed", "", true],
  ],
  ["a background run", "claude", { tool_response: { backgroundTaskId: "b1" } }, ["running", "", false]],
  [
    "long output",
    "claude",
    { tool_response: { stdout: "a", persistedOutputPath: file("a z") } },
    ["succeeded", "a z", true],
  ],
  [
    "long output that is gone",
    "claude",
    { tool_response: { stdout: "a", persistedOutputPath: "/gone" } },
    ["succeeded", "a", false],
  ],
  ["a failure", "claude", failure("Exit code 3\nbad"), ["failed", "bad", true]],
  [
    "a failure whose end is cut",
    "claude",
    failure(`Exit code 1\n${"x".repeat(1e4)}`),
    ["failed", "x".repeat(1e4), false],
  ],
  ["no rollout", "codex", { tool_response: "text", transcript_path: null }, ["unknown", "text", true]],
  [
    "the rollout",
    "codex",
    { transcript_path: file(`${record("call_1", 3)}${record("call_10", 0)}{"call_1"`) },
    ["failed", "all", true],
  ],
  [
    "a record far back",
    "codex",
    { transcript_path: file(record("call_1", 0) + record("x", 1).repeat(9000)) },
    ["succeeded", "all", true],
  ],
]) {
  test(`${host}: the result is read from ${how}`, () =>
    assert.deepEqual(resultOf(host, fields), { status, output, hasEnd }));
}

test("codex: on Windows the tool called Bash runs PowerShell", () => {
  const payload = {
    session_id: "s",
    cwd: "C:\\work",
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command: "ls" },
  };
  assert.equal(hostNamed("codex").readEvent(payload).call.dialect, "powershell");
});
