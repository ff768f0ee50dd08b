// The pages of a session and of a pilot, in a browser.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { inBrowser, openPage } from "../support/browser.ts";
import { scratchStore, shadowDraft, times } from "../support/receipts.ts";
import { efg, scratchFolder } from "../support/scratch.ts";

const tool = "</script><img src=x onerror=alert(1)>";

for (const [command, rows] of [
  [["receipts", "show"], 3],
  [["pilot", "summary"], 2],
]) {
  test(`${command.join(" ")} --html shows its rows and charts, with a tool's name as text`, inBrowser, async () => {
    const cwd = scratchFolder();
    const { record, stateDir } = scratchStore();
    record("s", [shadowDraft("block", { tool, rule_ids: ["forbidden:00"] }), shadowDraft("ask"), shadowDraft()], cwd);
    assert.equal(efg([...command, "--html", "page.html"], { cwd, env: { EFG_STATE_DIR: stateDir } }).status, 0);
    const { tab, problems } = await openPage(join(cwd, "page.html"));
    const text = await tab.locator("body").innerText();
    assert.equal(await tab.locator("tbody tr").count(), rows);
    for (const expected of [tool, "By rule", "rule forbidden:00", "Over time"])
      assert.ok(text.includes(expected), expected);
    assert.deepEqual(problems, []);
  });
}

test("a row that meets two rules is found under each, and long rules stay inside the page", inBrowser, async () => {
  const cwd = scratchFolder();
  const { record, stateDir } = scratchStore();
  const [one, other] = ["forbidden:00", `forbidden:${"1".repeat(300)}`];
  const drafts = times(12, (index) => shadowDraft("block", { rule_ids: index < 3 ? [one, other] : [one] }));
  record("s", drafts, cwd);
  efg(["pilot", "summary", "--html", "page.html"], { cwd, env: { EFG_STATE_DIR: stateDir } });
  const { tab } = await openPage(join(cwd, "page.html"));
  assert.equal(await tab.locator(".scroll").evaluate((box) => box.scrollWidth - box.clientWidth), 0);
  for (const [index, rows] of [
    [1, 12],
    [2, 3],
  ]) {
    await tab.getByLabel("Why").selectOption({ index });
    assert.equal(await tab.locator("tbody tr").count(), rows);
  }
});
