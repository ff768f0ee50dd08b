// The guide to questions and undo shows what the guard really says.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { careful } from "../support/conversations.ts";
import { git } from "../support/scratch.ts";

const undated = (text) => text.replace(/^\w{6} {2}\d{4}-\d\d-\d\d \d\d:\d\d/m, "").trim();

test("the guide's blocks are the output of its session", async () => {
  const session = careful("claude", { files: { "src/cart.js": "1\n" } });
  git(session.root, "remote", "set-url", "origin", "git@github.com:acme/shop.git");
  git(session.root, "switch", "--create", "fix-cart");
  const printed = (line) => session.efg(line.split(" ")).stdout;

  await session.prompt("commit and push");
  assert.equal(await session.passes("git push -u origin fix-cart"), true);
  const said = [printed("allow"), (await session.shell("git push --force")).why];
  await session.stop();
  session.write({ "src/cart.js": "2\n" });
  await session.prompt("Try another approach.");
  said.push((await session.shell("git reset --hard")).why);
  git(session.root, "reset", "--hard");
  await session.ran("git reset --hard");
  said.push(["undo", "undo src/cart.js --yes"].map((line) => `$ efg ${line}\n${printed(line)}`).join(""));

  const guide = readFileSync(new URL("../../docs/questions-and-undo.md", import.meta.url), "utf8");
  const blocks = [...guide.matchAll(/```\w*\n(.*?)```/gs)].map(([, block]) => undated(block));
  assert.deepEqual(blocks, said.map(undated));
});
