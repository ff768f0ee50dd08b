// Opens report pages in the Chromium on PATH, and records anything that a page should never do.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find((path) => existsSync(path));

/** Options for a test that needs the browser. */
export const inBrowser = { skip: executablePath === undefined && "Chromium is not on PATH" };

let launched: ReturnType<typeof chromium.launch> | undefined;
after(async () => (await launched)?.close());

/** `problems` collects errors, policy violations, dialogs and requests for anything but the page. */
export async function openPage(path, options = {}) {
  launched ??= chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const tab = await (await launched).newPage({ viewport: { width: 1280, height: 900 }, offline: true, ...options });
  const url = pathToFileURL(path).href;
  const problems = [];
  tab.on("pageerror", (error) => problems.push(error.message));
  tab.on("console", (message) => problems.push(message.text()));
  tab.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  tab.on("request", (request) => request.url() !== url && problems.push(request.url()));
  await tab.goto(url);
  return { tab, problems };
}
