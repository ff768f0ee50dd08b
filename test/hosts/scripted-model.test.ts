import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CODEX_MODELS, onRealHosts, realHost } from "../support/real-hosts.ts";

const SKILL = "---\nname: greet\ndescription: Greets.\n---\nAlways greet in Welsh.\n";
const files = {
  "web/notes.txt": "one\ntwo\n",
  "old.txt": "old\n",
  ".claude/skills/greet/SKILL.md": SKILL,
  ".agents/skills/greet/SKILL.md": SKILL,
};

for (const [title, name, model] of [
  ["Claude Code", "claude"],
  ["Codex", "codex", CODEX_MODELS.direct],
  ["Codex in code mode", "codex", CODEX_MODELS.code],
]) {
  test(`${title} carries out every kind of step`, onRealHosts, async () => {
    const host = realHost(name, { files, codexConfig: { model } });
    const read = (path) => readFileSync(join(host.workspace, path), "utf8");
    const first = await host.turn([
      { write: "new.txt", content: "new\n" },
      { write: "old.txt", content: "replaced\n" },
      { edit: "web/notes.txt", old: "two", new: "three" },
      { skill: "greet" },
      { subagent: "Make a file.", steps: [{ shell: "touch first" }, { say: "Made." }] },
      { subagent: "Make another.", steps: [{ shell: "touch second" }, { say: "Made." }] },
      { shell: "touch here; echo $((6 * 7))", workdir: "web" },
      { say: "No skill.", unlessSeen: "greet in Welsh" },
      { say: "Skipped.", ifSeen: "never sent" },
      (request) => ({ say: `Got ${request.toolResults.at(-1).match(/\b42\b/)}.` }),
    ]);
    assert.equal(first.finalMessage, "Got 42.", first.stderr + first.toolResults.join("\n"));
    assert.deepEqual(["new.txt", "old.txt", "web/notes.txt"].map(read), ["new\n", "replaced\n", "one\nthree\n"]);
    assert.deepEqual(["first", "second", "web/here"].map(host.has), [true, true, true]);
    assert.match(first.seenBySubagent, /Make another/);
    assert.equal(first.transcripts.length, 3);

    const second = await host.turn([{ fail: "Out of order." }], { prompt: "Go on.", resume: first.sessionId });
    assert.equal(second.sessionId, first.sessionId);
    assert.match(second.seen, /Do the task\..*Go on\./s);
    assert.equal(second.status, 1);
    assert.match(second.stdout, /Out of order/);
  });
}
