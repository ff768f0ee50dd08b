// `efg replay` as a user runs it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parseSince } from "../../../src/audit/replay/since.ts";
import { inBrowser, openPage } from "../../support/browser.ts";
import { CONTRACT_FILE } from "../../support/contracts.ts";
import { REPLAY_CONTRACT } from "../../support/replays.ts";
import { efg, git, scratchFolder, scratchRepository } from "../../support/scratch.ts";
import { claudeRows, codexRows, jsonLines, skipTime } from "../../support/transcripts.ts";

const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const HOSTILE = `GH=${TOKEN} npm i '</script><img src=x onerror=alert(1)>\u001b[2J'`;

const cwd = scratchRepository({ [CONTRACT_FILE]: REPLAY_CONTRACT, "web/a.ts": "" });
const worktree = join(scratchFolder(), "topic");
git(cwd, "worktree", "add", worktree);

const session = (rows, ...commands) =>
  jsonLines(
    rows.start(),
    commands.map((command) => rows.shell(command)),
  );
const early = session(claudeRows(cwd, "early"), HOSTILE, "ls");
skipTime(10 * 86_400_000);
const home = scratchFolder({
  ".claude/projects/app/early.jsonl": early,
  ".claude/projects/topic/a.jsonl": session(claudeRows(worktree), "ls"),
  ".claude/projects/other/a.jsonl": session(claudeRows(`${cwd}-other`), "ls"),
  ".codex/sessions/2026/03/12/a.jsonl": session(codexRows(join(cwd, "web")), "git push"),
  ".codex/archived_sessions/b.jsonl": session(codexRows(cwd), "ls"),
});

const SELECTIONS = [
  [[], 4, 5],
  [["--all"], 5, 6],
  [["--since", "2026-03-07"], 3, 3],
  [["--since", "1d"], 0, 0],
  [["--session", "EAR"], 1, 2],
  [[join(home, ".codex")], 2, 2],
];

for (const [args, sessions, calls] of SELECTIONS) {
  test(`replay ${args.join(" ")} takes ${sessions} sessions`, () => {
    const report = JSON.parse(efg(["replay", "--json", ...args], { cwd, home }).stdout);
    assert.deepEqual([report.sessions, report.tool_calls], [sessions, calls]);
  });
}

test("with no history at all, every count is zero", () => {
  const { status, stdout, stderr } = efg(["replay", "--contract", CONTRACT_FILE, "--cwd", cwd]);
  assert.match(stderr, /^Nothing to replay yet/);
  assert.equal(status, 0);
  assert.deepEqual(Object.values(JSON.parse(stdout).decisions), [0, 0, 0, 0, 0]);
});

const MISTAKES = [
  [["--since", "01/02/2026"], /Give a date such as/],
  [["--session", "nobody"], /session_not_found/],
  [["--session", " "], /name is empty/],
  [["--all", "."], /not both/],
  [["--contract", "none.json"], /there is no contract/],
];

for (const [args, message] of MISTAKES) {
  test(`replay ${args.join(" ")} says what is wrong`, () => {
    const { status, stderr } = efg(["replay", ...args], { cwd, home });
    assert.equal(status, 1);
    assert.match(stderr, message);
  });
}

test("--since takes spans and ISO dates", () => {
  const typed = ["36h", " 2 Days", "1w", "2026-03-07T10:00Z", "2026-03-07", "2026-02-30", "7", "soon"];
  const [hour, local] = [3_600_000, new Date(2026, 2, 7).getTime()];
  const times = [-36 * hour, -48 * hour, -168 * hour, Date.UTC(2026, 2, 7, 10), local, undefined, undefined, undefined];
  assert.deepEqual(
    typed.map((text) => parseSince(text, 0)),
    times,
  );
});

test("tokens are masked everywhere, and the page shows a command as text", inBrowser, async () => {
  const path = join(scratchFolder(), "replay.html");
  const { stdout, stderr } = efg(["replay", "--html", path], { cwd, home });
  for (const output of [stdout, readFileSync(path, "utf8")]) assert.doesNotMatch(output, /a1B2/);
  assert.match(stderr, /holds real commands/);

  const { tab, problems } = await openPage(path);
  assert.deepEqual(await tab.locator(".totals strong").allTextContents(), ["1", "1", "0", "0"]);
  assert.equal(
    await tab.textContent("td.code"),
    "GH=ghp_[masked] npm i '</script><img src=x onerror=alert(1)>\\u001b[2J'",
  );
  assert.deepEqual(problems, []);
});

test("beside JSON, what was left out is said on standard error", () => {
  const folder = scratchFolder({ "a.jsonl": `${early}{"torn`, "b.jsonl": "[]" });
  const { status, stdout, stderr } = efg(["replay", folder, "--json"], { cwd, home });
  assert.deepEqual([status, JSON.parse(stdout).tool_calls], [0, 2]);
  assert.match(stderr, /^efg: Skipped 1 row of torn.*\nefg: Not replayed: .*b\.jsonl: holds no conversation/);
});

test("in the project's own history an unreadable file is reported, and one with only a title is not", () => {
  const home = scratchFolder({
    ".claude/projects/app/title.jsonl": jsonLines({ type: "summary", summary: "Fix the parser" }),
    ".codex/sessions/2026/01/02/a.jsonl.gz": "",
  });
  const { unread_files } = JSON.parse(efg(["replay"], { cwd, home }).stdout);
  assert.deepEqual(
    unread_files.map(({ problem }) => problem),
    ["is compressed. Unpack it first."],
  );
});
