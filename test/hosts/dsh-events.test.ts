// How DeepSeek Harness's results and log read, and what the plugin does when the guard misbehaves.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DshLog } from "../../src/hosts/dsh/log.ts";
import { guardHost } from "../../src/hosts/dsh/plugin.ts";
import { dshResult, dshReturn } from "../../src/hosts/dsh/tools.ts";
import { dshTranscripts } from "../../src/hosts/dsh/transcript.ts";
import { entriesIn } from "../../src/hosts/transcript.ts";

for (const [output, status] of [
  ["ok\n", "succeeded"],
  ["[exit code: 1]\nwas printed\n", "succeeded"],
  ["out\n[stderr]\nerr\n[exit code: 3]", "failed"],
  ["9\n[exit code: 1]\n\n(Omitted 14356 bytes. Full formatted result stored at: /tmp/a.txt. Use read.)", "failed"],
  ["[killed by signal: SIGKILL]", "failed"],
  ["(no output)\n[timed out after 300ms]\n[killed by signal: SIGTERM]", "unknown"],
  ["started background job bash-1", "running"],
]) {
  test(`${JSON.stringify(output)} has ${status}`, () => assert.equal(dshResult("bash", output, false).status, status));
}

test("the user's answers are matched with their questions", () => {
  const questions = [
    { id: "a", question: "Push?" },
    { id: "b", question: "Where?" },
  ];
  const answers = [
    { id: "b", selected: [], custom: "topic" },
    { id: "a", selected: ["Yes"] },
  ];
  assert.deepEqual(dshReturn("ask_user_question", { questions }, JSON.stringify({ answers })).answers, [
    { question: "Where?", answer: "topic" },
    { question: "Push?", answer: "Yes" },
  ]);
});

test("a session that the user forked is their own, and does not repeat its parent", () => {
  const header = { type: "session", id: "b", createdAt: 1, parentSession: "a", delegationDepth: 0, seedLength: 1 };
  const said = (seq, text) => ({ type: "user/message", seq, data: { content: text, source: { kind: "user" } } });
  const prompts = (first) =>
    entriesIn([first, said(0, "Old"), said(1, "New")], new DshLog("/")).map(({ text }) => text);
  assert.equal(dshTranscripts.threadOf(header).parentId, undefined);
  assert.deepEqual(prompts(header), ["New"]);
  assert.deepEqual(prompts({ ...header, delegationDepth: 1 }), []);
});

function pluginWith(guard) {
  const listeners = {};
  guardHost({ on: (name, listener) => Object.assign(listeners, { [name]: listener }), get: () => undefined }, guard);
  const steered = [];
  const agent = { session: { header: { id: "s", cwd: "/" }, events: [] }, steer: (message) => steered.push(message) };
  return { listeners, agent, steered };
}

test("a guard that always sends back is overruled until the next turn", async () => {
  const { listeners, agent, steered } = pluginWith(async () => ({ refuse: "Again." }));
  for (let stops = 0; stops < 30; stops++) await listeners["agent/turn-stopping"]({ agent });
  assert.equal(steered.length, 4);
  await listeners["session/event"](agent.session, { type: "turn/end" });
  await listeners["agent/turn-stopping"]({ agent });
  assert.equal(steered.length, 5);
});

test("a guard that throws is reported once, and no listener rejects", async (t) => {
  const report = t.mock.method(console, "error", () => {});
  const { listeners, agent } = pluginWith(() => Promise.reject(new Error("broken")));
  const [entered, allowed] = [{ kind: "enter", messages: [] }, { kind: "allow" }];
  assert.deepEqual(await listeners["agent/pre-step"]({ agent, messages: [], step: 1 }, async () => entered), entered);
  assert.equal(await listeners["tools/pre-execute"]({ agent, name: "bash" }, async () => allowed), allowed);
  await listeners["tools/execute"]({ agent, name: "bash" }, async () => ({}));
  await listeners["agent/turn-stopping"]({ agent });
  await listeners["agent/disposed"]({ agent });
  assert.equal(report.mock.callCount(), 1);
});
