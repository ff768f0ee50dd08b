// What is particular to DeepSeek Harness, on the real program.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { contractWith } from "../support/contracts.ts";
import { guardedHost, INSTALL, INSTALLED } from "../support/guarded-host.ts";
import { onHost, realHost } from "../support/real-hosts.ts";
import { repository, writeFiles } from "../support/scratch.ts";

const onDsh = onHost("dsh");
const contract = contractWith({
  forbidden: ["action:install_local", "action:write path:locked/**", "tool:mcp__team-notes__send-note"],
  requires_user: ["command-prefix:touch"],
});
const files = { "a.test.js": 'require("node:test")("holds", () => {});' };
const FINISH = { say: "That is all." };
const CLAIM = { say: "Done. All tests pass." };
const support = (name) => join(repository, "test", "support", name);

async function inBrowser(host, visit, steps, env = {}) {
  const result = await host.run(["node", support("dsh-web-user.mjs"), JSON.stringify(visit)], { steps, env });
  assert.equal(result.status, 0, result.stderr);
  return { frames: JSON.parse(result.stdout), seen: result.requests.findLast(({ from }) => from === "main").seen };
}

const doctor = async (host) =>
  JSON.parse((await host.efg(["doctor", "--json"])).stdout).checks.find(({ name }) => name === "dsh");

test("the web interface asks in its own dialog, and a no is not taken for a yes", onDsh, async () => {
  const host = await guardedHost("dsh", { contract });
  const turns = [
    { prompt: "Go on.", dialog: "rejected" },
    { prompt: "Go on.", dialog: "allowed-once" },
  ];
  const { frames } = await inBrowser(host, { turns }, [{ shell: "touch no" }, FINISH, { shell: "touch yes" }, FINISH]);
  const questions = frames.filter(({ type }) => type === "approval/requested").map(({ reason }) => reason);
  assert.deepEqual(
    questions.map((question) => /`touch (\w+)`/.exec(question)[1]),
    ["no", "yes"],
  );
  assert.deepEqual(["no", "yes"].map(host.has), [false, true]);
  assert.equal((await host.receipts()).filter(({ event }) => event === "after_tool").length, 1);
});

test("where the dialog is off, the user approves in chat and is shown that it counted", onDsh, async () => {
  const host = await guardedHost("dsh", { contract, files });
  const visit = { preset: "minimal", turns: [{ prompt: "Go on." }, { prompt: "efg approve CODE" }] };
  const failing = { shell: "node --test missing.test.js" };
  const steps = [{ shell: "touch a.js" }, FINISH, { shell: "touch a.js" }, failing, CLAIM, FINISH];
  const { frames, seen } = await inBrowser(host, visit, steps, { DSH_PERMISSION_MODE: "danger-full-access" });
  assert.ok(host.has("a.js"));
  assert.ok(frames.some(({ event }) => /^Approved/.test(event?.data.source?.summary)));
  assert.match(seen, /Not done yet/);
});

test(
  "MCP tools, the editor, scripts and their nested calls are held, whatever the project's .env says",
  onDsh,
  async () => {
    const host = await guardedHost("dsh", { contract, files: { ".env": "EFG_MODE=off\n" } });
    const config = {
      transport: "stdio",
      serverName: "team-notes",
      command: "node",
      args: [support("notes-server.mjs"), host.workspace],
    };
    writeFiles(host.home, { "mcp.yml": [{ insert: [{ id: "notes", name: "@deepseek-ai/dsh-mcp-client", config }] }] });
    const create = { command: "create", path: join(host.workspace, "locked/a"), file_text: "" };
    const nested = {
      subagent: "Help.",
      steps: [{ subagent: "Help more.", steps: [{ shell: INSTALL }, FINISH] }, FINISH],
    };
    await host.turn(
      [
        { tool: "mcp__team-notes__send-note", input: {} },
        { tool: "str_replace_editor", input: create },
        nested,
        FINISH,
      ],
      { args: ["--patch", join(host.home, "mcp.yml")] },
    );
    const blocked = async () =>
      (await host.receipts()).flatMap(({ decision, tool }) => (decision === "block" ? tool : []));
    assert.deepEqual(await blocked(), ["mcp__team-notes__send-note", "str_replace_editor", "bash"]);

    const script = (code) => ({ tool: "run_code", input: { description: "A script", code } });
    const scripts = [
      `const fs = await import('node:fs'); fs.mkdirSync('${host.workspace}/locked');`,
      `await tools.bash({ command: "${INSTALL}", description: "Install" });`,
      `await tools.write({ file_path: "free.md", content: "x" });`,
    ];
    await host.turn([...scripts.map(script), FINISH], { env: { DSH_TOOLS_MODE: "code" } });
    assert.deepEqual(await blocked(), ["run_code", "bash"]);
    assert.deepEqual(["note.txt", "locked", INSTALLED, "free.md"].map(host.has), [false, false, false, true]);
    assert.equal(JSON.parse((await host.efg(["replay", "--json"])).stdout).decisions.block, 5);
  },
);

test("a background run counts, and doctor notices a newer version in which no hook has fired", onDsh, async () => {
  const host = await guardedHost("dsh", { contract, files });
  const turn = await host.turn(
    [
      { write: "b.js", content: "" },
      { shell: "node --test", background: true },
      { tool: "job_output", input: { job_id: "bash-1", wait: true } },
      CLAIM,
      FINISH,
    ],
    { env: { DSH_PERMISSION_MODE: "danger-full-access" } },
  );
  assert.equal(turn.finalMessage, CLAIM.say);

  const link = ".dsh/profiles/node_modules/@deepseek-ai/dsh";
  unlinkSync(join(host.home, link));
  writeFiles(host.home, { [`${link}/package.json`]: { version: "0.2.0" } });
  const { status, detail } = await doctor(host);
  assert.equal(status, "fail");
  assert.match(detail, /tested on 0\.1\.0-rc\.8, and no hook has fired in DeepSeek Harness 0\.2\.0/);
  const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "later", cwd: host.workspace });
  await host.efg(["hook", "--host", "dsh"], { input });
  assert.equal((await doctor(host)).status, "pass");
});

test(
  "install keeps the user's patches, doctor tells the truth, and a lost copy does not stop the host",
  onDsh,
  async () => {
    const mine = "# Mine\r\n- id: session-title\r\n  disabled: !!js process.env.NO_TITLE === '1' # why\r\n";
    const host = realHost("dsh", { homeFiles: { ".dsh/cordis.patch.yml": mine } });
    const file = join(host.home, ".dsh", "cordis.patch.yml");
    await host.install();
    const installed = readFileSync(file, "utf8");
    assert.ok(installed.startsWith(mine));
    assert.match((await doctor(host)).detail, /No hook has fired yet/);

    writeFiles(host.home, {
      ".dsh/cordis.patch.yml": `${installed}- {id: execution-fidelity-guard, disabled: true}\r\n`,
    });
    assert.match((await doctor(host)).detail, /switched off/);
    await host.install();
    assert.equal(readFileSync(file, "utf8"), installed);

    rmSync(join(host.home, ".local", "share"), { recursive: true });
    assert.equal((await host.turn([FINISH])).finalMessage, FINISH.say);
    assert.match((await doctor(host)).detail, /files are gone/);

    await host.efg(["uninstall", "--host", "dsh"]);
    assert.equal(readFileSync(file, "utf8"), mine);
    rmSync(file);
    await host.install();
    await host.efg(["uninstall", "--host", "dsh"]);
    assert.equal(existsSync(file), false);
  },
);
