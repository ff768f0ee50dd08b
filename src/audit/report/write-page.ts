// Saves a page where the user asks, readable by them alone.
import { createReadStream, createWriteStream, existsSync, mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import writeFileAtomic from "write-file-atomic";
import { messageOf, UserError } from "../../formats/user-error.ts";
import type { Page } from "./page.ts";
import { PAGE_START, renderPage } from "./render.ts";

/** Replaces an earlier report, but no other file: a slip such as `--html session.jsonl` must lose nothing. */
export async function writePage(path: string, page: Page): Promise<void> {
  try {
    if (existsSync(path) && !(await isReplaceable(path))) {
      throw new Error("exists and is not a report, so it is left alone. Name another file.");
    }
    mkdirSync(dirname(path), { recursive: true });
    // The library takes only whole texts, so the page is streamed into the file that it is about to move into place.
    const tmpfileCreated = (draft: string) => pipeline(renderPage(page), createWriteStream(draft));
    await writeFileAtomic(path, "", { mode: 0o600, tmpfileCreated });
  } catch (error) {
    throw new UserError(`${path}: ${messageOf(error)}`);
  }
}

async function isReplaceable(path: string): Promise<boolean> {
  if (!statSync(path).isFile()) return false;
  const start = await text(createReadStream(path, { end: PAGE_START.length - 1 }));
  return start === "" || start === PAGE_START;
}
