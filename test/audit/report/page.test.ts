// Report pages, in a real browser.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { writePage } from "../../../src/audit/report/write-page.ts";
import { inBrowser, openPage } from "../../support/browser.ts";
import { scratchFolder } from "../../support/scratch.ts";

async function open(page, options = {}) {
  const path = join(scratchFolder(), "report.html");
  await writePage(path, page);
  return openPage(path, options);
}

function pageWithEverything(text) {
  const series = [{ name: text, tone: "bad", times: [0, 86_400_000] }];
  const rows = [{ cells: [text], details: [[text, text]] }];
  const sections = [
    { kind: "totals", totals: [{ label: text, value: text, hint: text }] },
    { kind: "facts", title: text, note: text, facts: [[text, text]] },
    { kind: "bars", series, bars: [{ label: text, values: [3] }] },
    { kind: "over_time", series },
    { kind: "intervals", range: [0, 1], intervals: [{ label: text, estimate: 0.5, low: 0.2, high: 0.8, text }] },
    { kind: "details", items: [{ summary: text, badge: text, sections: [{ kind: "code", text }] }] },
    { kind: "timeline", columns: [{ name: text, filter: true }], rows },
  ];
  return { title: text, subtitle: text, notice: text, sections };
}

test("text stays text in every part of a page", inBrowser, async () => {
  const text = `</script></title><!--<img src=x onerror=alert(1)>"'&amp;$&`;
  const { tab, problems } = await open(pageWithEverything(`${text}\u202e\u001b`));
  await tab.click("tbody tr");
  const shown = `${text}\\u202e\\u001b`;
  for (const part of ["h1", "h2", ".totals strong", "dd", ".lines span", ".legend li", "pre", "td", ".opened dd"]) {
    assert.equal(await tab.locator(part).first().textContent(), shown, part);
  }
  assert.equal(await tab.title(), shown);
  assert.equal(await tab.locator("img").count(), 0);
  assert.deepEqual(problems, []);
});

test("a script that found its way into the page would not run", inBrowser, async () => {
  const { tab } = await open(pageWithEverything("plain"));
  await assert.rejects(tab.addScriptTag({ content: "document.title = 'ran'" }), /Content Security Policy/);
});

test("a page follows the reader's light or dark setting, and fits a phone", inBrowser, async () => {
  const { tab } = await open(pageWithEverything("long ".repeat(30)), { viewport: { width: 390, height: 800 } });
  const background = () => tab.evaluate("getComputedStyle(document.body).backgroundColor");
  const light = await background();
  await tab.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  assert.equal(await tab.evaluate("document.documentElement.scrollWidth"), 390);
});

test("a table of 100,000 rows is paged, searched, filtered, sorted and followed", inBrowser, async () => {
  const columns = [{ name: "Number" }, { name: "Kind", filter: true }, { name: "Session", story: true }];
  const rows = Array.from({ length: 100_000 }, (_, index) => ({
    cells: [index, index % 4 === 0 ? "fourth" : "other", `s${Math.floor(index / 1000)}`],
    details: [["Note", `note-${index}.`]],
  }));
  const { tab, problems } = await open({ title: "Rows", sections: [{ kind: "table", columns, rows }] });
  const status = () => tab.textContent("output");
  const firstCell = () => tab.textContent("td");

  assert.equal(await tab.locator("tbody tr").count(), 50);
  await tab.click("text=Next");
  assert.equal(await status(), "51–100 of 100,000");
  await tab.getByLabel("Kind").selectOption("fourth");
  assert.equal(await status(), "1–50 of 25,000");
  await tab.dblclick("th >> text=Number");
  assert.equal(await firstCell(), "99,996");
  await tab.fill("input", "NOTE-7120.");
  assert.equal(await status(), "1–1 of 1");
  await tab.press("tbody tr", "Enter");
  await tab.click("text=Session timeline");
  assert.equal(await status(), "101–150 of 1,000");
  assert.equal(await tab.textContent(".rail .opened dd"), "note-7120.");
  await tab.fill("input", "absent");
  assert.equal(await status(), "No rows match");
  assert.deepEqual(problems, []);
});

test("a page is private, and replaces an earlier report but no other file", async () => {
  const folder = scratchFolder({ "notes.html": "mine" });
  const path = join(folder, "new", "report.html");
  await writePage(path, { title: "First", sections: [] });
  await writePage(path, { title: "Second", sections: [] });
  assert.match(readFileSync(path, "utf8"), /<h1>Second/);
  if (process.platform !== "win32") assert.equal(statSync(path).mode & 0o777, 0o600);

  for (const taken of [join(folder, "notes.html"), folder]) {
    await assert.rejects(writePage(taken, { title: "Third", sections: [] }), /is not a report/);
  }
  assert.equal(readFileSync(join(folder, "notes.html"), "utf8"), "mine");
});
