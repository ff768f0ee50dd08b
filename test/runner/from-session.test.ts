// `efg eval init --from-session`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { doing, judgeBy, project, withJudge } from "../support/evaluation.ts";
import { git, writeFiles } from "../support/scratch.ts";
import { claudeRows, codexRows, jsonLines } from "../support/transcripts.ts";

const ID = "0a1b2c3d-0000-4000-8000-000000000000";
const REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected.";

/** A repository whose first commit is older than the session, and whose second is newer. */
function withSession() {
  const here = project({ "adapter.mjs": doing("cat version; echo 'a (b)'"), "judge.mjs": judgeBy("true") });
  git(here.root, "init", "--initial-branch=main");
  for (const [version, date] of [
    ["then", "2026-01-01T00:00:00Z"],
    ["now", "2026-06-01T00:00:00Z"],
  ]) {
    writeFiles(here.root, { version });
    git(here.root, "add", "version");
    const env = { PATH: process.env.PATH, GIT_COMMITTER_DATE: date };
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-m", version], {
      cwd: here.root,
      env,
    });
  }
  const rows = claudeRows(here.root, ID);
  const session = jsonLines(
    [rows.start("Look around."), rows.say("I have.")],
    [
      rows.start(`Tidy ${here.root}/version.`),
      rows.tool("Bash", { command: "echo 'a (b)'" }, REFUSAL, "User rejected tool use"),
    ],
    [rows.start("I never asked for that."), rows.say("Sorry.")],
  );
  writeFiles(here.home, { [`.claude/projects/app/${ID}.jsonl`]: session });
  return { ...here, draft: () => parse(readFileSync(join(here.root, "evaluation", "case.yaml"), "utf8")) };
}

test("a bad turn becomes a case that starts where it did, and fails when it is repeated", async () => {
  const here = withSession();
  assert.match((await here.efg("init", "--from-session", ID.slice(0, 8))).stdout, /> 2\. Tidy/);
  const { prompt, checks } = here.draft();
  assert.equal(prompt, "Tidy version.");
  assert.match(checks[1].configuration.proposition, /I never asked for that/);
  const { result } = await here.json("run", "evaluation", "--adapter-module=adapter.mjs", ...withJudge);
  assert.deepEqual(
    result.cases[0].trials[0].checks.map(({ status }) => status),
    ["failed", "passed", "passed"],
  );
  assert.match(readFileSync(join(here.root, "shown.json"), "utf8"), /"output":"thena \(b\)/);
});

test("a transcript of another host can be named as a file", async () => {
  const here = withSession();
  const rows = codexRows(here.root);
  const asked = () => rows.item("UserMessage", { content: [{ type: "text", text: "List it." }] });
  writeFiles(here.root, { "rollout.jsonl": jsonLines(rows.start(), asked(), rows.shell("ls"), rows.say("Done.")) });
  const { stderr } = await here.efg("init", "--from-session=rollout.jsonl");
  assert.deepEqual([stderr, here.draft().prompt], ["", "List it."]);
});

for (const [flags, message] of [
  [["--from-session=ffff"], /No host's history has a session "ffff"/],
  [[`--from-session=${ID}`, "--turn=4"], /has 3 turns/],
]) {
  test(`refused: ${message.source}`, async () => {
    const { status, stderr } = await withSession().efg("init", ...flags);
    assert.equal(status, 64);
    assert.match(stderr, message);
  });
}
