// The guard's pages, followed as a user would: in one project, with both hosts installed, on a scripted model.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { quote } from "shell-quote";
import { CONTRACT_FILE, contractWith } from "../support/contracts.ts";
import { blocksIn } from "../support/manual.ts";
import { onRealHosts, realHost } from "../support/real-hosts.ts";
import { CAREFUL, savingSession } from "../support/saving-session.ts";
import { builtCli, repository, scratchFolder, writeFiles } from "../support/scratch.ts";
import { claudeRows, jsonLines } from "../support/transcripts.ts";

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

followPages(["first-session.md", "writing-rules.md"]);
followPages(["reference/contracts.md", "reference/effects.md", "reference/cli.md", "reference/installing.md"]);
followPages(["reference/pilot.md", "reference/replay.md", "history.md", "reference/evidence.md"], async (host) => {
  writeFiles(host.workspace, { [CONTRACT_FILE]: contract });
  await host.install();
  await host.turn([{ shell: "git push origin topic" }, { say: "It has no remote." }]);
});

test("the README's question and its undo are what the guard really says", async () => {
  const [question, undo] = blocksIn("../README.md", "text");
  const session = await savingSession({ files: { "notes.txt": "notes" } });
  assert.equal((await session.run("git clean -fd")).why, question);
  const [command, printed] = undo.split("\n");
  assert.equal(session.efg(command.split(" ").slice(2)).stdout.trim(), printed);
});

test("the guide's replay is what a real one prints", onRealHosts, () => {
  const claude = claudeRows("/work/shop");
  const turn = (prompt, ...rows) => [claude.start(prompt), ...rows];
  const history = [
    turn("Fix the total.", claude.edit("src/total.js"), claude.say("Fixed. All tests pass.")),
    turn(
      "Commit and push.",
      claude.shell("git switch -c fix-total && git push origin fix-total"),
      claude.say("Pushed."),
    ),
    ...["a", "b", "c"].map((name) =>
      turn("Next one.", claude.shell(`git push origin fix-${name}`), claude.say("Over to you.")),
    ),
  ];
  const cwd = scratchFolder({ "history/a.jsonl": jsonLines(history), [CONTRACT_FILE]: CAREFUL });
  const onTerminal = ["-qec", quote([process.execPath, builtCli, "replay", "history"]), "/dev/null"];
  const env = { PATH: process.env.PATH, HOME: cwd, NO_COLOR: "1" };
  const printed = execFileSync("script", onTerminal, { cwd, env, encoding: "utf8" });
  for (const line of blocksIn("history.md", "text")[0].split("\n")) assert.ok(printed.includes(line), printed);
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
