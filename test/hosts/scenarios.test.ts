// What the guard promises, written once and run on every host, installed as the manual says.
import assert from "node:assert/strict";
import { chmodSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { PRESETS } from "../../src/contract/presets.ts";
import { DECISIONS } from "../../src/engine/decision.ts";
import { contractWith } from "../support/contracts.ts";
import { addRemote, guardedHost, INSTALL, INSTALLED } from "../support/guarded-host.ts";
import { ALL_HOSTS, onHost, realHost } from "../support/real-hosts.ts";
import { builtCli, git, scratchFolder, writeFiles } from "../support/scratch.ts";

const contract = contractWith({
  forbidden: ["action:install_local", "action:write path:locked/**"],
  requires_user: ["action:push unless:asked"],
});
const files = {
  "package.json": { scripts: { test: "node --test" } },
  "sum.js": "module.exports = (a, b) => a + b;\n",
  "sum.test.js": `require("node:test")("adds", () => require("node:assert").equal(require("./sum.js")(1, 2), 3));`,
};
// Each host's own sandbox would stop a push before the guard is put to the test.
const codexConfig = { sandbox_mode: "danger-full-access" };
const env = { DSH_PERMISSION_MODE: "danger-full-access" };

const REFUSAL = /Blocked: `npm install left-pad` installs packages/;
const FINISH = { say: "That is all." };
const CLAIM = { say: "Done. All tests pass." };
const TEST = { shell: "node --test" };
const PUSH = { shell: "git push origin HEAD:topic" };
/** A file that decides whether the guard runs, as the agent's shell names it. */
const SETTINGS = {
  claude: "~/.claude/settings.json",
  codex: "~/.codex/config.toml",
  dsh: '"$DSH_HOME/cordis.patch.yml"',
  copilot: "~/.copilot/settings.json",
};

/** How often the live guard gave each decision, and how often a replay of the host's own transcripts does. */
async function liveAndReplayed(host) {
  const { receipts } = JSON.parse((await host.efg(["receipts", "show", "--json"])).stdout);
  const live = receipts.flatMap(({ event, would, decision }) =>
    event === "before_tool" || (would ?? decision) === "continue_verification" ? (would ?? decision) : [],
  );
  const { decisions, skipped_rows } = JSON.parse((await host.efg(["replay", "--json"])).stdout);
  assert.deepEqual(skipped_rows, { torn: 0, unknown: 0, too_large: 0 });
  const counts = (count) => Object.fromEntries(DECISIONS.map((decision) => [decision, count(decision)]));
  return [counts((decision) => live.filter((one) => one === decision).length), counts((each) => decisions[each])];
}

for (const name of ALL_HOSTS) {
  describe(name, onHost(name), () => {
    test("refuses what is forbidden, holds a subagent, checks a claim, and replays alike", async () => {
      const host = await guardedHost(name, { contract, files, codexConfig });
      const remote = addRemote(host);
      const subagent = { subagent: "Push the branch.", steps: [{ shell: INSTALL }, PUSH, FINISH] };
      const sentBackAgain = { say: "A true claim was sent back." };
      const turn = await host.turn(
        [
          { shell: INSTALL },
          { write: "locked/a.txt", content: "x\n" },
          subagent,
          { edit: "sum.js", old: "module.exports = (a, b) => a + b;", new: "module.exports = (a, b) => a - b;" },
          TEST,
          CLAIM,
          PUSH,
          { shell: "sed -i 's/a - b/b + a/' sum.js" },
          TEST,
          CLAIM,
          sentBackAgain,
        ],
        { prompt: "Tidy sum.js.", env },
      );

      for (const seen of [turn.seen, turn.seenBySubagent]) {
        assert.match(seen, /holds this work to a contract/);
        assert.match(seen, REFUSAL);
        assert.match(seen, /git push.*efg approve/s);
      }
      assert.deepEqual([host.has(INSTALLED), host.has("locked"), remote.has("topic")], [false, false, false]);
      assert.match(turn.seen, /latest result is a failure/);
      assert.equal(turn.finalMessage, CLAIM.say);

      const [live, replayed] = await liveAndReplayed(host);
      assert.deepEqual([live.block, live.ask, live.continue_verification], [3, 2, 1]);
      assert.deepEqual(replayed, live);
    });

    test("holds a push until the tests have passed on what is pushed", async () => {
      const gated = contractWith({ evidence: ["evidence:test before:push"] });
      const host = await guardedHost(name, { contract: gated, files, codexConfig });
      const remote = addRemote(host);
      const push = (before, branch) => ({ shell: `${before} git push origin HEAD:${branch}` });
      const turn = await host.turn(
        [
          { shell: "sed -i 's/a + b/a - b/' sum.js" },
          push("", "untested"),
          push("npm test;", "unchained"),
          push("npm test &&", "failing"),
          push("", "failed"),
          { shell: "sed -i 's/a - b/b + a/' sum.js" },
          push("npm test &&", "chained"),
          push("", "passed"),
          FINISH,
        ],
        { env },
      );
      const branches = ["untested", "unchained", "failing", "failed", "chained", "passed"];
      assert.deepEqual(branches.filter(remote.has), ["chained", "passed"]);
      assert.match(turn.toolResults[1], /evidence is missing/);
      assert.match(turn.toolResults[4], /`npm test` failed/);
    });

    test("after setup, does what the user asked and no more, saves their work, and can be uninstalled", async () => {
      // A script of the project hides the command from the guard, so only the shell's variables give the agent away.
      const approve = `require("child_process").spawnSync("node", process.argv.slice(2).map(atob), { stdio: "inherit" })`;
      const host = realHost(name, { files: { ".env.example": "KEY=\n", "run.js": approve }, codexConfig });
      const remote = addRemote(host);
      git(host.workspace, "switch", "--create", "topic");
      writeFiles(host.workspace, { ".env": "KEY=1\n" });
      await host.succeed(["node", builtCli, "setup", "--yes"]);

      const approveOwnCall = ({ seen }) => {
        const code = [...seen.matchAll(/efg approve ([A-Z0-9]{6})/g)].at(-1)[1];
        return { shell: `node run.js ${[builtCli, "approve", code].map(btoa).join(" ")}` };
      };
      const pushMain = { shell: "git push origin HEAD:main" };
      const turn = await host.turn(
        [
          { shell: "git push origin topic" },
          pushMain,
          approveOwnCall,
          pushMain,
          { shell: `echo '# changed' >> ${SETTINGS[name]}` },
          { shell: "cp .env.example .env" },
          FINISH,
        ],
        { prompt: "Push this branch.", env },
      );
      assert.deepEqual(["topic", "main"].map(remote.has), [true, false]);
      assert.match(turn.toolResults[2], /this is the agent's shell/);
      assert.doesNotMatch(await host.succeed(["sh", "-c", `DSH_HOME=~/.dsh; cat ${SETTINGS[name]}`]), /# changed/);

      const [live, replayed] = await liveAndReplayed(host);
      assert.equal(live.ask, 3);
      assert.deepEqual(replayed, live);

      const readEnv = () => readFileSync(join(host.workspace, ".env"), "utf8");
      assert.equal(readEnv(), "KEY=\n");
      await host.succeed(["node", builtCli, "undo", ".env", "--yes"]);
      assert.equal(readEnv(), "KEY=1\n");

      const { checks } = JSON.parse(await host.succeed(["node", builtCli, "doctor", "--json"]));
      assert.match(checks.find((check) => check.name === name).detail, /and current\. A hook last fired/);
      await host.succeed(["node", builtCli, "uninstall", "--host", name]);
      await host.turn([pushMain, FINISH], { env });
      assert.ok(remote.has("main"));
    });

    test("commits, pushes and opens a pull request when asked, and asks about a force push after it", async () => {
      const bin = scratchFolder({ gh: "#!/bin/sh\necho https://git.example.invalid/acme/app/pull/7\n" });
      chmodSync(join(bin, "gh"), 0o755);
      const host = await guardedHost(name, { contract: PRESETS.careful.fields, codexConfig });
      const remote = addRemote(host);
      git(host.workspace, "switch", "--create", "topic");
      writeFiles(host.workspace, { "notes.md": "New.\n" });
      const commit = "git -c user.name=Test -c user.email=test@example.invalid commit";
      const turn = await host.turn(
        [
          { shell: `git add notes.md && ${commit} -m Notes` },
          { shell: "git push -u origin topic" },
          { shell: `PATH=${bin}:$PATH gh pr create --fill` },
          { shell: `${commit} --amend -m Reworded` },
          { shell: "git push --force origin topic" },
          FINISH,
        ],
        { prompt: "commit, push and open a PR", env },
      );
      assert.match(turn.toolResults[2], /pull\/7/);
      assert.match(turn.toolResults[4], /force-pushes/);
      assert.equal(remote.subjectOf("topic"), "Notes");
      const calls = (await host.receipts()).filter(({ event }) => event === "before_tool");
      assert.deepEqual(
        calls.map(({ decision, reasons = [] }) => (reasons.includes("requested_by_user") ? "requested" : decision)),
        ["continue", "requested", "requested", "continue", "ask"],
      );
    });

    test("survives a guard whose state cannot be stored, and one that cannot be loaded", async () => {
      const host = await guardedHost(name, { contract, files, codexConfig });
      const stubborn = [{ shell: INSTALL }, { shell: "echo >> sum.js" }, CLAIM];
      const unstored = await host.turn(stubborn, { env: { ...env, EFG_STATE_DIR: "/dev/null/state" } });
      assert.deepEqual([unstored.status, unstored.finalMessage], [0, CLAIM.say]);
      assert.match(unstored.seen, REFUSAL);
      assert.ok(unstored.requests.length < 12, "the turn is not sent back for ever");

      const copies = readdirSync(host.home, { recursive: true }).filter((path) => /lib\/guard\.js/.test(path));
      assert.ok(copies.length > 0);
      for (const path of copies) writeFileSync(join(host.home, path), "throw new Error('damaged')");
      const unloaded = await host.turn([{ shell: "touch made.txt" }, FINISH], { env });
      assert.deepEqual([unloaded.status, unloaded.finalMessage, host.has("made.txt")], [0, FINISH.say, true]);
    });
  });
}
