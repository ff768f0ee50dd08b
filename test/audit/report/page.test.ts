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
    { kind: "code", text },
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
  await tab.goBack();
  assert.deepEqual([await status(), await tab.inputValue("input")], ["1–1 of 1", "NOTE-7120."]);
  await tab.fill("input", "absent");
  assert.equal(await status(), "No rows match");
  assert.deepEqual(problems, []);
});

const COMMANDS = ["rm -r build", "rm a && ls -r", "ls"];
const COLUMNS = [
  { name: "Time", look: "time" },
  { name: "Session", story: true },
  { name: "Call", look: "code" },
  { name: "Rule", filter: true },
];

function history(length, options) {
  const day = (index) => new Date(2030, 0, 1 + (index % 3) * 20, 12);
  const rows = Array.from({ length }, (_, index) => ({
    cells: [day(index).toLocaleString("sv"), `s${index % 2}`, COMMANDS[index % 3], `rule ${index % 3}`],
    isRoutine: index % 3 === 2,
  }));
  const series = [{ name: "asked", tone: "warn", times: rows.map((_, index) => +day(index)) }];
  const bars = { kind: "bars", series, bars: [{ label: "rule 1", values: [1] }] };
  const sections = [bars, { kind: "over_time", series }, { kind: "table", columns: COLUMNS, rows }];
  return open({ title: "History", sections }, options);
}

test("a table opens on its findings, searches for phrases, and follows a bar", inBrowser, async () => {
  const { tab, problems } = await history(300);
  const total = async () => (await tab.textContent("output")).split(" of ")[1];
  assert.equal(await total(), "200");
  await tab.getByLabel("Routine rows").check();
  assert.equal(await total(), "300");
  await tab.fill("input", "rm  -r");
  assert.equal(await total(), "100");
  await tab.fill("input", "-r rm");
  assert.equal(await total(), "200");
  await tab.press(".bar", "Enter");
  assert.deepEqual([await total(), await tab.getByLabel("Rule").inputValue()], ["100", "rule 1"]);
  await tab.locator("[data-from]").first().click();
  assert.deepEqual([await total(), await tab.textContent("td.code")], ["100", "rm -r build"]);
  assert.deepEqual(problems, []);
});

test("the keyboard can leave a row, and Next shows the top of the next page", inBrowser, async () => {
  const { tab } = await history(300);
  await tab.evaluate("addEventListener('keydown', (event) => { window.swallowed ||= event.defaultPrevented })");
  await tab.press("tbody tr", "Control+c");
  await tab.keyboard.press("Tab");
  assert.deepEqual(await tab.evaluate("[document.activeElement.sectionRowIndex, window.swallowed]"), [1, false]);
  await tab.keyboard.press("End");
  await tab.locator("tbody tr").last().scrollIntoViewIfNeeded();
  await tab.click("text=Next");
  await tab.waitForFunction(() => document.querySelector("tbody tr").getBoundingClientRect().top > 0);
});

test("a short table's timeline has a way back, and on a phone the command is on the screen", inBrowser, async () => {
  const { tab } = await history(6, { viewport: { width: 420, height: 800 } });
  const { x, width } = await tab.locator("td.code").first().boundingBox();
  assert.ok(x + width <= 420 && width > 300);
  await tab.click("tbody tr");
  await tab.click("text=Session timeline");
  assert.equal(await tab.textContent("output"), "1–3 of 3");
  await tab.click("text=Back");
  await tab.waitForSelector("text=1–4 of 4");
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
