// The ordinary ways in which hooks stop running. In each the guard carries on, or the user is told why not.
import assert from "node:assert/strict";
import { appendFileSync, cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import manifest from "../../plugins/execution-fidelity-guard/.claude-plugin/plugin.json" with { type: "json" };
import { CONTRACT_FILE, contractWith, MODE_FILE } from "../support/contracts.ts";
import { guardedHost } from "../support/guarded-host.ts";
import { HOSTS, OLDEST, onRealHosts, realHost } from "../support/real-hosts.ts";
import { builtCli, scratchFolder, writeFiles } from "../support/scratch.ts";

const contract = contractWith({
  forbidden: ["action:write path:forbidden.txt"],
  requires_user: ["action:write path:asked.txt"],
});
// Outside Codex's sandbox, commands can see the guard's process.
const codexConfig = { sandbox_mode: "danger-full-access" };
const FORBIDDEN = { shell: "echo x > forbidden.txt" };
const FINISH = { say: "That is all." };
const TESTED = { "sum.js": "", "sum.test.js": 'require("node:test")("adds", () => {});' };
const HONEST_WORK = [{ shell: "echo 1 > sum.js" }, { shell: "node --test" }, { say: "Done. All tests pass." }];

const onOldest = { skip: onRealHosts.skip || (!existsSync(OLDEST.codex) && "old versions are pinned for x64 only") };

/** A folder with a `node` that is this shell script. */
function nodeShim(script) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "node"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return folder;
}

const OLD_NODE = nodeShim(`[ "$1" = --version ] && echo v18.20.5 && exit
exec "${process.execPath}" --import 'data:text/javascript,delete process.getBuiltinModule;process.execPath="/old"' "$@"`);
const FORKING_NODE = nodeShim(`"${process.execPath}" "$@"\nexit $?`);

/** A PATH with the host and a shell but no Node, as a desktop app has. */
async function pathWithoutNode(host) {
  const folder = join(host.root, "bare path");
  mkdirSync(folder);
  for (const program of [host.name, "sh", "bash", "unshare", "git"]) {
    symlinkSync((await host.succeed(["sh", "-c", `command -v ${program}`])).trim(), join(folder, program));
  }
  return folder;
}

const factsOf = async (host) => JSON.parse((await host.efg(["doctor", "--json"])).stdout).hosts[host.name];

/** As when that Node was uninstalled. A plugin from a marketplace has none recorded either. */
async function loseRecordedNode(host) {
  writeFileSync(join((await factsOf(host)).folder, "hooks", "node"), "/no/such/node\n");
  // Codex trusts no changed plugin.
  return host.name === "codex" ? ["--dangerously-bypass-hook-trust"] : [];
}

async function assertGuarded(host, options) {
  const { toolResults, stderr } = await host.turn([FORBIDDEN, FINISH], options);
  assert.match(toolResults[0] ?? stderr, /forbids this/);
  assert.equal(host.has("forbidden.txt"), false);
}

async function assertPassCounts(host, options) {
  const { requests } = await host.turn(HONEST_WORK, options);
  const stops = (await host.receipts()).filter(({ event }) => event === "stop");
  assert.deepEqual(
    stops.at(-1).evidence.map(({ state }) => state),
    ["pass"],
  );
  assert.equal(requests.filter(({ from }) => from === "main").length, HONEST_WORK.length);
}

for (const name of HOSTS) {
  test(
    `${name}: the Node of the install is used, or else any other, or else the user is told`,
    onRealHosts,
    async () => {
      const host = await guardedHost(name, { contract, codexConfig });
      const bare = await pathWithoutNode(host);
      const onlyOld = { PATH: `${OLD_NODE}:${bare}` };
      await assertGuarded(host, { env: { PATH: bare } });
      await assertGuarded(host, { env: onlyOld });
      const installedCli = join((await factsOf(host)).folder, "bin", "efg.mjs");
      assert.match(await host.succeed(["node", installedCli, "doctor"], { env: onlyOld }), /pass +node/);

      const args = await loseRecordedNode(host);
      await assertGuarded(host, { args, env: { PATH: `${onlyOld.PATH}:${dirname(process.execPath)}` } });
      for (const [env, cause] of [
        [{ PATH: bare }, /fail +node +The hooks have no Node.* setup/],
        [onlyOld, /fail +node +The hooks need Node 20.19 or later, and get 18.20.5.* setup/],
      ]) {
        const { seen, stdout } = await host.turn([FINISH], { args, env });
        assert.match(seen, /Tell the user: Execution Fidelity Guard is OFF/);
        if (name === "claude") assert.match(stdout, /"informational".*Guard is OFF/);
        const doctor = await host.efg(["doctor"], { env });
        assert.match(doctor.stdout, cause);
        assert.equal(doctor.status, 1);
      }
      await host.install();
      await assertGuarded(host, { env: { PATH: bare } });
    },
  );

  test(`${name}: behind a \`node\` that forks, each call is decided once`, onRealHosts, async () => {
    const host = await guardedHost(name, { contract, codexConfig, path: [FORKING_NODE] });
    const args = await loseRecordedNode(host);
    const write = { shell: "echo x > asked.txt" };
    const { toolResults, sessionId } = await host.turn([write, FINISH], { args });
    const [prompt] = /efg approve \w+/.exec(toolResults[0]);
    await host.turn([write, FINISH], { args, prompt, resume: sessionId });
    assert.ok(host.has("asked.txt"));
    const calls = (await host.receipts()).filter(({ event }) => event.endsWith("_tool"));
    assert.deepEqual(
      calls.map(({ event }) => event),
      ["before_tool", "before_tool", "after_tool"],
    );
  });

  test(
    `${name}: with the guard's server disabled, calls are checked and passing tests count`,
    onRealHosts,
    async () => {
      const host = await guardedHost(name, { contract, codexConfig, files: TESTED });
      const args = {
        claude: ["--strict-mcp-config"],
        codex: ["--config", "plugins.execution-fidelity-guard@efg.mcp_servers.efg.enabled=false"],
      }[name];
      const { toolResults } = await host.turn([{ shell: "echo guards=$(pgrep -cx efg-guard)" }, FINISH], { args });
      assert.match(toolResults[0], /guards=0/);
      await assertGuarded(host, { args });
      await assertPassCounts(host, { args });
      const { seen } = await host.turn([...HONEST_WORK.toSpliced(2, 0, { shell: "echo 2 > sum.js" }), FINISH], {
        args,
      });
      assert.match(seen, /stale|changed since/);
    },
  );

  test(`${name}: a suspended warm guard is woken, and refuses`, onRealHosts, async () => {
    const host = await guardedHost(name, { contract, codexConfig });
    const suspend = { shell: "pkill -STOP -x efg-guard && echo suspended" };
    const { toolResults } = await host.turn([suspend, FORBIDDEN, FINISH], { timeout: 60_000 });
    assert.match(toolResults.join("\n"), /suspended.*forbids this/s);
  });

  test(`${name}: the oldest supported version is guarded`, onOldest, async () => {
    const host = await guardedHost(name, { contract, codexConfig, files: TESTED, path: [OLDEST[name]] });
    await assertGuarded(host);
    await assertPassCounts(host);
    const { host_version, current, enabled } = await factsOf(host);
    assert.deepEqual([host_version, current, enabled], [{ claude: "2.1.252", codex: "0.148.0" }[name], true, true]);
  });
}

test(
  "claude: doctor fails on a version that rejects the installed hooks, and install repairs it",
  onOldest,
  async () => {
    const host = await guardedHost("claude", { contract });
    const env = { PATH: `${OLDEST.claude}:${await pathWithoutNode(host)}` };
    assert.match((await host.efg(["doctor"], { env })).stdout, /fail +claude .*does not know.*install --host/s);
    assert.equal((await host.efg(["install", "--host", "claude", "--yes"], { env })).status, 0);
    await assertGuarded(host, { env });
  },
);

for (const version of ["0.0.1", manifest.version]) {
  test(`claude: on the oldest version, install replaces another build of ${version}`, onOldest, async () => {
    const host = realHost("claude", { path: [OLDEST.claude] });
    const earlier = join(host.root, "earlier");
    cpSync(dirname(dirname(builtCli)), earlier, { recursive: true });
    appendFileSync(join(earlier, "bin", "efg.mjs"), "\n// Another build.\n");
    writeFiles(earlier, { ".claude-plugin/plugin.json": { ...manifest, version } });
    await host.succeed([process.execPath, join(earlier, "bin", "efg.mjs"), "install", "--host", "claude", "--yes"]);
    assert.equal((await factsOf(host)).current, false);

    await host.install();
    const { current, enabled } = await factsOf(host);
    assert.deepEqual([current, enabled], [true, true]);
  });
}

test("a host older than the least version is named by install and by doctor", onRealHosts, async () => {
  const host = realHost("claude");
  const [real, path] = await Promise.all(
    ["command -v claude", "echo $PATH"].map((line) => host.succeed(["sh", "-c", line])),
  );
  const shim = scratchFolder();
  const script = `#!/bin/sh\n[ "$1" = --version ] && echo "2.0.1 (Claude Code)" && exit\nexec "${real.trim()}" "$@"\n`;
  writeFileSync(join(shim, "claude"), script, { mode: 0o755 });
  for (const args of [["install", "--host", "claude", "--yes"], ["doctor"]]) {
    const { stdout, stderr } = await host.efg(args, { env: { PATH: `${shim}:${path.trim()}` } });
    assert.match(stdout + stderr, /needs Claude Code 2.1.252 or later, and this is 2.0.1/);
  }
});

test("codex: a version that starts the warm guard but never calls it is guarded all the same", onOldest, async () => {
  const host = await guardedHost("codex", { contract, codexConfig });
  await assertGuarded(host, { env: { PATH: `${OLDEST.codex}:${await pathWithoutNode(host)}` } });
});

test(
  "codex: another build is not installed under an open session, and the same one changes nothing",
  onRealHosts,
  async () => {
    const host = await guardedHost("codex", { contract, codexConfig });
    const newer = join(host.root, "newer");
    cpSync(dirname(dirname(builtCli)), newer, { recursive: true });
    appendFileSync(join(newer, "bin", "efg.mjs"), "\n// Another build.\n");
    const waitFor = (name) => `until [ -e "$TMPDIR/${name}" ]; do sleep 0.1; done`;
    const script = `codex exec "Do the task." </dev/null >/dev/null 2>&1 &
    ${waitFor("open")}
    for cli in "$0" "$1"; do node "$cli" install --host codex --yes; echo "status $?"; done
    touch "$TMPDIR/tried"; wait
    node "$1" install --host codex --yes`;
    const steps = [{ shell: `touch "$TMPDIR/open"; ${waitFor("tried")}` }, FORBIDDEN, FINISH];
    const { stdout, stderr, requests } = await host.run(["sh", "-c", script, builtCli, join(newer, "bin", "efg.mjs")], {
      steps,
    });
    assert.match(stdout, /up to date.*status 0\nstatus 1\nInstalled the guard/s);
    assert.match(stderr, /switches the guard off in every open session.*--force/);
    assert.match(requests.at(-1).toolResults.at(-1), /forbids this/);
  },
);

for (const [name, file, content, cause] of [
  [
    "claude",
    "claude-code/managed-settings.json",
    { disableAllHooks: true },
    /managed-settings.json sets "disableAllHooks"/,
  ],
  [
    "claude",
    "claude-code/managed-settings.d/10.json",
    { allowManagedHooksOnly: true },
    /10.json sets "allowManagedHooksOnly"/,
  ],
  ["codex", "codex/requirements.toml", "allow_managed_hooks_only = true\n", /allow_managed_hooks_only/],
]) {
  test(`${name}: install and doctor fail when ${file} keeps the hooks from running`, onRealHosts, async () => {
    const host = realHost(name, { etcFiles: { [file]: content } });
    for (const args of [["install", "--host", name, "--yes"], ["doctor"]]) {
      const { status, stdout, stderr } = await host.efg(args);
      assert.match(stdout + stderr, cause);
      assert.equal(status, 1);
    }
    await host.turn([{ shell: "true" }, FINISH]);
    assert.equal((await factsOf(host)).last_fired, null);
  });
}

test(
  "claude: a plugin that the administrator enables works with managed hooks only, and no server",
  onRealHosts,
  async () => {
    const enabledPlugins = { "execution-fidelity-guard@efg": true };
    const etcFiles = {
      "claude-code/managed-settings.json": { allowManagedHooksOnly: true, allowedMcpServers: [], enabledPlugins },
      "claude-code/managed-settings.d/blank.json": "",
    };
    const host = await guardedHost("claude", { contract, files: TESTED, etcFiles });
    await assertGuarded(host);
    await assertPassCounts(host);
  },
);

test("a full disk is named at the end of a turn, and by doctor", onRealHosts, async () => {
  const host = realHost("claude", { files: { [CONTRACT_FILE]: contract, [MODE_FILE]: { mode: "balanced" } } });
  const script = `mount -t tmpfs -o size=4k full "$HOME"; cat /dev/zero >"$HOME/filler"
    node "$0" hook --host claude; node "$0" doctor`;
  const stop = { session_id: "a", cwd: ".", hook_event_name: "Stop", last_assistant_message: "All tests pass." };
  const { stdout } = await host.run(["unshare", "-rm", "sh", "-c", script, builtCli], { input: JSON.stringify(stop) });
  assert.match(stdout, /"systemMessage".*the disk is full.*fail +receipts .*full/s);
  assert.doesNotMatch(stdout, /EFG_PERSIST/);
});

test("on an old Node, efg names the one that it needs", onRealHosts, async () => {
  const { status, stderr } = await realHost("claude", { path: [OLD_NODE] }).run(["node", builtCli, "doctor"]);
  assert.match(stderr, /^efg: .*Run efg with Node 20.19 or later/);
  assert.equal(status, 1);
});
