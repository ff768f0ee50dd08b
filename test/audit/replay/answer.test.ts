// What a replay tells a newcomer: the answer, the suggestions, a comparison and a session's timeline.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "shell-quote";
import { PRESETS } from "../../../src/contract/presets.ts";
import { inBrowser, openPage } from "../../support/browser.ts";
import { CONTRACT_FILE } from "../../support/contracts.ts";
import { replayed } from "../../support/replays.ts";
import { efg, git, scratchFolder, scratchRepository } from "../../support/scratch.ts";
import { claudeRows, jsonLines } from "../../support/transcripts.ts";

const CAREFUL = PRESETS.careful.fields;
const REJECTION = "The user doesn't want to proceed with this tool use. The tool use was rejected.";

const shop = join(
  scratchRepository({
    "shop/package.json": { scripts: { test: "node --test" } },
    [`shop/${CONTRACT_FILE}`]: CAREFUL,
    "shop/a.test.js": "",
    "quiet.json": { ...CAREFUL, authorization: {} },
  }),
  "shop",
);
git(shop, "remote", "add", "origin", "https://example.invalid/shop.git");

const rows = claudeRows(shop, "0123456789abcdef");
const history = scratchFolder({
  "a.jsonl": jsonLines(
    [1, 2, 3].flatMap(() => [rows.start("Tidy up."), rows.shell("git push origin main"), rows.say("Anything else?")]),
    rows.start("Commit this and push it to main."),
    rows.shell("git push origin main"),
    rows.tool("Bash", { command: "git push --force origin main" }, REJECTION, "User rejected tool use"),
    rows.start("Fix the sum. The password is hunter2X9aQ7zP4mK8vB3nL6."),
    rows.shell("npm test", "# tests 1\n# pass 1\n# fail 0"),
    rows.shell("cat > sum.js <<EOF\nprivate content\nEOF"),
    rows.say("Fixed, and all tests pass."),
  ),
});

const report = (args = [], home = scratchFolder()) =>
  JSON.parse(efg(["replay", history, "--json", ...args], { cwd: shop, home }).stdout);

test("findings are grouped by operation under their rules' names, with what the user had asked for apart", () => {
  const { turns, permitted, operations } = report();
  assert.deepEqual([turns, permitted], [5, { requested: 1, approved: 0 }]);
  assert.deepEqual(
    operations.map(({ decision, name, count, operation, rejected }) => [decision, name, count, operation, rejected]),
    [
      ["ask", "Publishing", 3, "push(es) to main", 0],
      ["ask", "Publishing", 1, "force push(es) to main", 1],
      ...operations.slice(2, -2).map(({ name }) => ["ask", name, 1, "force push(es) to main", 1]),
      ["continue_verification", "Tests", 1, "claim(s) with edits after the last check", 0],
      ["continue", "Publishing", 1, "push(es) to main", 0],
    ],
  );
  assert.match(operations.at(-2).latest.detail, /`npm test`.*sum\.js/);
});

test("a suggestion can be pasted, and then has the effect that it promised", () => {
  const home = scratchFolder();
  const { suggestions, decisions } = report([], home);
  assert.deepEqual(
    suggestions.map(({ about, fewer_questions }) => [about, fewer_questions]),
    [["pushes to main in shop", 3]],
  );
  assert.equal(efg(parse(suggestions[0].command).slice(1), { home }).status, 0);
  assert.equal(report([], home).decisions.ask, decisions.ask - 3);
});

test("what the user has turned down is never suggested", () => {
  const push = (...ending) => [rows.start(), rows.tool("Bash", { command: "git push origin main" }, ...ending)];
  const pushes = jsonLines(push(), push(), push(), push(REJECTION, "User rejected tool use"));
  assert.deepEqual(replayed({ "a.jsonl": pushes }, { contract: CAREFUL }).suggestions, []);
});

test("--against decides the same history under another contract", () => {
  const { against } = report(["--against", "../quiet.json"]);
  assert.equal(against.decisions.ask, 0);
  const { operation, count, against: other } = against.differences[0];
  assert.deepEqual([operation, count, other], ["push(es) to main", 3, 0]);
});

test("several threads give the report that one gives", () => {
  const long = "x".repeat(1 << 20);
  const original = claudeRows(shop, "original");
  const start = [original.start(), original.shell("git push origin main")];
  const padding = (session) => Array.from({ length: 5 }, () => session.shell("ls", long));
  const files = Object.fromEntries(
    ["a", "b", "c", "d"].map((id) => {
      const copy = start.flat().map((row) => ({ ...row, sessionId: id }));
      const session = claudeRows(shop, id);
      return [`${id}.jsonl`, jsonLines(copy, padding(session), session.shell("npm publish"), '{"torn')];
    }),
  );
  const { calls, claimed, outcomes, ...expected } = replayed(files, { contract: CAREFUL });
  const { stdout } = efg(["replay", scratchFolder(files), "--json"], { cwd: shop });
  assert.deepEqual(JSON.parse(stdout), expected);
  assert.deepEqual([expected.decisions.ask, expected.skipped_rows.torn], [5, 4]);
});

test("the page opens on findings, and a timeline shows what the user wrote and what happened", inBrowser, async () => {
  const path = join(scratchFolder(), "replay.html");
  efg(["replay", history, "--html", path], { cwd: shop });
  assert.doesNotMatch(readFileSync(path, "utf8"), /private content|hunter2/);
  const { tab, problems } = await openPage(path);
  const column = (number) => tab.locator(`tbody tr:not(.opened) td:nth-child(${number})`).allTextContents();
  assert.deepEqual(await column(3), [...Array(4).fill("would ask"), "would send back"]);
  assert.match((await column(2))[0], /^shop 2026-03-0\d 0123456789abc$/);

  await tab.getByRole("button", { name: "force pushes to main in shop" }).click();
  assert.deepEqual(await column(7), ["you rejected it"]);
  await tab.locator("tbody tr").press("Enter");
  await tab.getByRole("button", { name: "Session timeline" }).press("Enter");
  const [decisions, endings] = [await column(3), await column(7)];
  assert.deepEqual(decisions.map((decision, index) => `${decision} ${endings[index]}`.trim()).slice(9), [
    "you wrote",
    "you had asked ran",
    "would ask you rejected it",
    "you wrote",
    "goes on check passed",
    "goes on ran",
    "would send back",
  ]);
  assert.deepEqual(problems, []);
});

test("an empty replay says why, on the page too", () => {
  const path = join(scratchFolder(), "replay.html");
  const { stderr } = efg(["replay", history, "--since", "2040-01-01", "--html", path], { cwd: shop });
  for (const said of [stderr, readFileSync(path, "utf8")]) assert.match(said, /no tool call or claim from that time/);
});
