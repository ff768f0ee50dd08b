// Replay asks what the user would really have been asked.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PRESETS } from "../../../src/contract/presets.ts";
import { GONE, replayed } from "../../support/replays.ts";
import { claudeRows, jsonLines } from "../../support/transcripts.ts";

test("a plain push is of the branch that the transcript names", () => {
  const decisionsOn = (gitBranch) => {
    const claude = claudeRows(GONE, "one", { gitBranch });
    const turns = ["push", "fix the typo"].map((text) => [claude.start(text), claude.shell("git push")]);
    const { outcomes } = replayed({ "a.jsonl": jsonLines(turns) }, { contract: PRESETS.careful.fields });
    return outcomes.filter(({ kind }) => kind === "call").map(({ decision }) => decision);
  };
  assert.deepEqual(decisionsOn("topic"), ["continue", "continue"]);
  assert.deepEqual(decisionsOn("main"), ["continue", "ask"]);
});
