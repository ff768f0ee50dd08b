// The guard's pages, followed as a user would: in one project, with both hosts installed, on a scripted model.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { CONTRACT_FILE, contractWith } from "../support/contracts.ts";
import { guardedSession } from "../support/guarded-session.ts";
import { blocksIn } from "../support/manual.ts";
import { onRealHosts, realHost } from "../support/real-hosts.ts";
import { builtCli, repository, writeFiles } from "../support/scratch.ts";

const byHand = (kind) => ({ requirement: "It looks right", acceptable_sources: [kind] });
const contract = contractWith({
  requires_user: ["action:publish"],
  evidence: ["evidence:test", byHand("real_page"), byHand("user")],
});

/** Runs each command of the pages in a fresh project. `prepare` may give the project a history first. */
function followPages(pages, prepare = async () => {}) {
  test(`the commands in ${pages.join(", ")} work as printed`, onRealHosts, async () => {
    const host = realHost("codex", { files: { "screenshot.png": "picture" } });
    cpSync(join(repository, "examples", "events"), join(host.workspace, "examples", "events"), { recursive: true });
    symlinkSync(builtCli, join(host.root, "efg"));
    await prepare(host);
    for (const line of pages.flatMap((page) => blocksIn(page, "sh")).flatMap((block) => block.split("\n"))) {
      const { status, stdout, stderr } = await host.run(["sh", "-c", `PATH="$0:$PATH"; ${line}`, host.root], {
        input: "y\n",
      });
      assert.equal(status, 0, `${line}\n${stdout}${stderr}`);
    }
  });
}

followPages(["../README.md"]);
followPages(["reference/contracts.md", "reference/effects.md", "reference/cli.md", "reference/installing.md"]);
followPages(["reference/pilot.md", "reference/replay.md", "reference/evidence.md"], async (host) => {
  writeFiles(host.workspace, { [CONTRACT_FILE]: contract });
  await host.install();
  await host.turn([{ shell: "git push origin topic" }, { say: "It has no remote." }]);
});

test("the README's refusal and its send-back are what the guard really says", async () => {
  const [refusal, sendBack] = blocksIn("../README.md", "text");
  const files = { "package.json": { scripts: { setup: "pnpm add zod", test: "node --test" } }, "src/sum.js": "" };
  const session = guardedSession("claude", { contract: contractWith({ forbidden: ["action:install_local"] }), files });
  await session.prompt("Fix the sum.");
  assert.equal((await session.shell("npm run setup")).why, refusal);
  await session.shell("npm test");
  await session.ran("npm test", { tool_response: { stdout: "# tests 1\n# pass 1\n# fail 0\n" } });
  session.write({ "src/sum.js": "changed" });
  const { why } = await session.stop("Done. The tests pass.");
  assert.equal(why.replace(session.root, "/work/app").slice(0, sendBack.length), sendBack);
});

test("every link in the manual leads to a file and a heading", () => {
  const pages = [".", "docs", "docs/reference", "docs/evaluation"].flatMap((folder) =>
    readdirSync(join(repository, folder)).flatMap((name) =>
      name.endsWith(".md") ? join(repository, folder, name) : [],
    ),
  );
  const anchorsIn = (page) =>
    [...readFileSync(page, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/\]\((?!http)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(target) && (anchor === undefined || anchorsIn(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  assert.deepEqual(broken, []);
});
