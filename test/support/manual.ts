// The examples in the manual's pages.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { repository } from "./scratch.ts";

export function blocksIn(page, language) {
  const text = readFileSync(join(repository, "docs", page), "utf8");
  const blocks = [...text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)\\n\`\`\`$`, "gms"))].map(
    ([, block]) => block,
  );
  assert.notEqual(blocks.length, 0, `${page} has no ${language} block`);
  return blocks;
}
