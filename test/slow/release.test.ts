import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { HOSTS as DESCRIPTORS } from "../../src/hosts/hosts.ts";
import { PLUGIN_ID, PLUGIN_NAME } from "../../src/hosts/install/installer.ts";
import { CONTRACT_FILE, contractWith, MODE_FILE } from "../support/contracts.ts";
import { HOSTS, onRealHosts, realHost } from "../support/real-hosts.ts";
import { git, repository, scratchFolder } from "../support/scratch.ts";

const VERSIONED = [
  "package.json",
  "package-lock.json",
  ...DESCRIPTORS.map(({ installer }) => `plugins/${PLUGIN_NAME}/${installer.manifest}`),
];
const files = {
  [CONTRACT_FILE]: contractWith({ forbidden: ["action:install_local"] }),
  [MODE_FILE]: { mode: "balanced" },
};

/** This working tree as a repository of its own, so that no branch is made in the real one. */
function maintainersClone() {
  const folder = scratchFolder();
  const paths = git(repository, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const path of paths.filter((path) => path && existsSync(join(repository, path)))) {
    cpSync(join(repository, path), join(folder, path));
  }
  for (const path of ["node_modules", "test/hosts/node_modules"])
    symlinkSync(join(repository, path), join(folder, path));
  git(folder, "init", "--initial-branch=main");
  git(folder, "config", "user.name", "Test");
  git(folder, "config", "user.email", "test@example.invalid");
  git(folder, "add", "--all");
  git(folder, "commit", "--message=Start");
  return folder;
}

function release(cwd) {
  const env = { PATH: process.env.PATH, HOME: scratchFolder() };
  return spawnSync(process.execPath, ["--import", "tsx", "scripts/release.ts"], { cwd, env, encoding: "utf8" });
}

function edit(folder, paths, from, to) {
  for (const path of paths)
    writeFileSync(join(folder, path), readFileSync(join(folder, path), "utf8").replace(from, to));
}

function commitEdit(folder, ...change) {
  edit(folder, ...change);
  git(folder, "commit", "--all", "--message=Change");
}

const toVersion = (version) => [/"version": ".*"/, `"version": "${version}"`];

// The address looks like another machine's, but git reads the folder. It also ends lines as on Windows.
const URL = "https://git.example.invalid/guard.git";
const gitconfig = (folder) => `[url "file://${folder}"]\ninsteadOf = ${URL}\n[core]\nautocrlf = true\n`;
const COMMANDS = {
  claude: {
    install: [`marketplace add ${URL}#marketplace`, `install ${PLUGIN_ID}`],
    upgrade: ["marketplace update efg", `update ${PLUGIN_ID}`],
  },
  codex: {
    install: [`marketplace add ${URL} --ref marketplace`, `add ${PLUGIN_ID}`],
    upgrade: ["marketplace upgrade efg", `add ${PLUGIN_ID}`],
  },
};

async function runPluginCommands(host, purpose) {
  for (const line of COMMANDS[host.name][purpose]) await host.succeed([host.name, "plugin", ...line.split(" ")]);
}

/** The flag stands in for the person who trusts the hooks in Codex's terminal. */
async function assertGuarded(host, version) {
  const cli = join(host.home, `.${host.name}/plugins/cache/efg`, PLUGIN_NAME, version, "bin/efg.mjs");
  const steps = [{ shell: "pgrep -lx efg-guard" }, { shell: "npm install left-pad" }, { shell: `node "${cli}" -V` }];
  const args = host.name === "codex" ? ["--dangerously-bypass-hook-trust"] : [];
  const [warm, refusal, printed] = (await host.turn(steps, { args })).toolResults;
  assert.match(warm, /\d+ efg-guard/);
  assert.match(refusal, /forbids this/);
  assert.ok(printed.includes(version), printed);
  assert.doesNotMatch(readFileSync(join(cli, "../../hooks/standby.sh"), "utf8"), /\r/);
}

describe("npm run release", onRealHosts, () => {
  test("makes a branch from which both hosts install and upgrade, and touches nothing else", async () => {
    const folder = maintainersClone();
    commitEdit(folder, VERSIONED, ...toVersion("7.0.0"));
    const state = () => [readFileSync(join(folder, ".git/index")), git(folder, "ls-files", "--others", "--modified")];
    const before = state();
    const first = release(folder);
    assert.equal(first.status, 0, first.stderr);
    assert.deepEqual(state(), before);
    assert.doesNotMatch(git(folder, "ls-tree", "-r", "--name-only", "marketplace"), /\.cache$|\.ts$/m);
    assert.match(release(folder).stderr, /7\.0\.0 is already on the branch/);

    const homeFiles = { ".gitconfig": gitconfig(folder) };
    const codexConfig = { sandbox_mode: "danger-full-access" };
    const hosts = HOSTS.map((name) => realHost(name, { files, homeFiles, codexConfig }));
    for (const host of hosts) {
      await runPluginCommands(host, "install");
      await assertGuarded(host, "7.0.0");
    }

    commitEdit(folder, VERSIONED, ...toVersion("7.0.1"));
    assert.equal(release(folder).status, 0);
    assert.equal(git(folder, "log", "--format=%s", "marketplace"), "Release 7.0.1\nRelease 7.0.0");
    for (const host of hosts) {
      await runPluginCommands(host, "upgrade");
      await assertGuarded(host, "7.0.1");
    }
  });

  test("refuses uncommitted changes, versions that differ, and hooks that a host would drop", () => {
    const folder = maintainersClone();
    const faults = [
      [edit, ["NOTICE"], [/^/, "More"], /Commit or stash these first:\s+M NOTICE/],
      [commitEdit, [VERSIONED.at(-1)], toVersion("7.0.0"), /\.github\/plugin\/plugin\.json has 7\.0\.0/],
      [commitEdit, ["hooks/claude.json"], ['"Stop"', '"Stopp"'], /claude plugin validate.*Stopp/s],
      [commitEdit, ["hooks/codex.json"], ['"Stop"', '"Stopp"'], /Codex took only these/],
    ];
    const start = git(folder, "rev-parse", "HEAD");
    for (const [apply, paths, change, message] of faults) {
      apply(folder, paths, ...change);
      const { status, stderr } = release(folder);
      assert.match(stderr, message);
      assert.deepEqual([status, git(folder, "branch", "--list", "marketplace")], [1, ""]);
      git(folder, "reset", "--hard", start);
    }
  });
});
