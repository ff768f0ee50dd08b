import assert from "node:assert/strict";
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { HOSTS, onRealHosts, realHost } from "../support/real-hosts.ts";
import { builtCli, repository } from "../support/scratch.ts";

const SETTINGS = { claude: ".claude/settings.json", codex: ".codex/config.toml" };
const homeFiles = { ".claude/settings.json": '{\n  "theme": "dark"\n}\n' };
const files = {
  ".execution-fidelity/contract.json": readFileSync(join(repository, "examples/contracts/no-local-install.json")),
  ".execution-fidelity/config.json": { mode: "balanced" },
};

/** A copy of the built plugin that can be changed or deleted, like a checkout or an npx cache. */
function download(host, name) {
  const folder = join(host.root, name);
  cpSync(dirname(dirname(builtCli)), folder, { recursive: true });
  return { folder, cli: join(folder, "bin", "efg.mjs") };
}

async function assertGuarded(host) {
  const { toolResults } = await host.turn([{ shell: "touch ran; npm install left-pad" }]);
  assert.match(toolResults[0], /install_local/);
  assert.equal(host.has("ran"), false);
}

for (const name of HOSTS) {
  const install = ["install", "--host", name, "--yes"];
  const examine = async (host, cli) => JSON.parse((await host.efg(["doctor", "--json"], { cli })).stdout).hosts[name];

  test(
    `${name}: the guard outlives its source, upgrades, and leaves no trace in the settings`,
    onRealHosts,
    async () => {
      const host = realHost(name, { files, homeFiles });
      const settings = () => readFileSync(join(host.home, SETTINGS[name]), "utf8");
      const before = settings();

      const older = download(host, "older copy");
      appendFileSync(older.cli, "\n// The same version, built earlier.\n");
      assert.equal((await host.efg(install, older)).status, 0);
      rmSync(older.folder, { recursive: true });
      await assertGuarded(host);
      const stale = await examine(host);
      assert.deepEqual([stale.installed, stale.trusted, stale.current], [true, true, false]);
      assert.ok(Date.parse(stale.last_fired) <= Date.now());

      await host.install();
      const installedCli = join((await examine(host)).folder, "bin", "efg.mjs");
      assert.equal((await host.efg([...install, "--command-hooks"], { cli: installedCli })).status, 0);
      const fresh = await examine(host);
      assert.deepEqual([fresh.enabled, fresh.trusted, fresh.current], [true, true, true]);
      await assertGuarded(host);

      assert.match((await host.efg(["uninstall", "--host", name], { cli: installedCli })).stdout, /^Removed/);
      assert.match((await host.efg(["uninstall", "--host", name])).stdout, /not installed/);
      assert.equal(settings(), before);
      assert.deepEqual(readdirSync(join(host.home, ".local/share/execution-fidelity-guard")), []);
    },
  );

  test(`${name}: without --yes, install shows the hooks and takes only a yes`, onRealHosts, async () => {
    const host = realHost(name);
    for (const input of ["", "no\n"]) {
      const declined = await host.efg(["install", "--host", name], { input });
      assert.match(declined.stdout, /PreToolUse.*\[y\/N\]/s);
      assert.match(declined.stderr, /Nothing was installed/);
      assert.equal(existsSync(join(host.home, ".local")), false);
    }
    assert.equal((await host.efg(["install", "--host", name], { input: "Y\r\n" })).status, 0);
    await host.efg(["uninstall", "--host", name]);
    assert.equal(existsSync(join(host.home, SETTINGS.claude)), false);
  });

  test(`${name}: doctor fails when the lasting copy is gone, and install repairs it`, onRealHosts, async () => {
    const host = realHost(name);
    await host.install();
    rmSync(join(host.home, ".local"), { recursive: true });
    const broken = await host.efg(["doctor"]);
    assert.equal(broken.status, 1);
    assert.match(broken.stdout, /To repair it/);
    await host.install();
    assert.equal((await host.efg(["doctor"])).status, 0);
  });

  test(`${name}: a missing host is named, and nothing is written`, onRealHosts, async () => {
    const { home, efgAlone } = realHost("claude");
    const { status, stderr } = await efgAlone(install);
    assert.equal(stderr, `efg: \`${name}\` was not found. Install it, or put it on PATH.\n`);
    assert.deepEqual([status, readdirSync(home)], [1, []]);
  });
}

test("doctor fails when Codex would skip the hooks in silence", onRealHosts, async () => {
  const host = realHost("codex", { files });
  await host.run(["codex", "plugin", "marketplace", "add", join(repository, "plugins")]);
  await host.run(["codex", "plugin", "add", "execution-fidelity-guard@efg"]);
  const untrusted = await host.efg(["doctor"]);
  assert.equal(untrusted.status, 1);
  assert.match(untrusted.stdout, /not trusted.*install --host codex/);
  await host.install();
  assert.equal((await host.efg(["doctor"])).status, 0);
});

test("doctor fails when a project switches Claude Code's hooks off", onRealHosts, async () => {
  const host = realHost("claude", { files: { ".claude/settings.json": { disableAllHooks: true } } });
  await host.install();
  const { status, stdout } = await host.efg(["doctor"]);
  assert.equal(status, 1);
  assert.match(stdout, /switched off.*disableAllHooks/);
});
