import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { packProduct } from "../support/packed-product.ts";
import { HOSTS, onRealHosts, realHost } from "../support/real-hosts.ts";
import { git, repository, scratchFolder } from "../support/scratch.ts";

/** The skill's way to run the CLI, filled in as a model would. */
function cliOfSkill(skillFolder) {
  const [, command] = /`EFG` stands for `(.+?)`/.exec(readFileSync(join(skillFolder, "SKILL.md"), "utf8"));
  return command.replace("<this skill's folder>", skillFolder);
}

/** Returns the folder that the host runs the plugin from. */
async function setUp(host, prefix) {
  const efg = (...args) => host.succeed([join(prefix, "bin", "efg"), ...args]);
  await efg("init", "--preset", "no-local-install", "--mode", "balanced");
  await efg("install", "--host", host.name, "--yes");
  return JSON.parse(await efg("doctor", "--json")).hosts[host.name].folder;
}

test("the tarball guards a session on each host, and its skill works once `efg` is gone", onRealHosts, async () => {
  const hosts = HOSTS.map((name) => realHost(name));
  const prefix = join(scratchFolder(), "my tools");
  await hosts[0].succeed(["npm", "install", "--global", "--offline", "--prefix", prefix, packProduct()]);
  const folders = await Promise.all(hosts.map((host) => setUp(host, prefix)));
  rmSync(prefix, { recursive: true });

  for (const [index, host] of hosts.entries()) {
    const cache = host.name === "codex" ? "guard.cache.br" : "guard.cache";
    assert.ok(existsSync(join(folders[index], "lib", cache)), "install makes the cache that the tarball lacks");
    const cli = cliOfSkill(join(folders[index], "skills", "execution-fidelity"));
    const rows = [
      ["npm install left-pad", /forbids this/],
      [`${cli} contract validate`, /Valid and bound/],
      [`${cli} explain --mode balanced "npm install zod"`, /"decision": "block"/],
      [`${cli} mode`, /balanced \(set by/],
      [`${cli} status`, /missing +evidence:test/],
    ];
    const { toolResults } = await host.turn(rows.map(([shell]) => ({ shell })));
    for (const [row, [, expected]] of rows.entries()) assert.match(toolResults[row], expected);
  }
});

test("a fresh clone can be packed, and `npx` sets the guard up from its git URL", onRealHosts, async () => {
  const [clone, cache] = [scratchFolder(), scratchFolder()];
  git(clone, "clone", repository, ".");
  // The build's tools come from the packages that npm has kept, or else from the registry.
  const env = { ...process.env, npm_config_prefer_offline: "true" };
  const npm = (cwd, ...args) => execFileSync("npm", args, { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
  const tarball = npm(clone, "pack", "--silent");
  assert.match(execFileSync("tar", ["-tf", join(clone, tarball)], { encoding: "utf8" }), /bin\/efg\.mjs/);

  // Setup runs with no network, so npx fetches and builds first.
  symlinkSync(join(npm(clone, "config", "get", "cache"), "_cacache"), join(cache, "_cacache"));
  const npx = ["exec", "--yes", `--cache=${cache}`, "--", `git+file://${clone}`];
  npm(cache, ...npx, "--version");
  rmSync(join(cache, "_cacache"));
  const host = realHost("codex");
  const said = await host.succeed(["npm", "--offline", ...npx, "setup", "--yes"]);
  assert.match(said, /Installed the guard in Claude Code.*Installed the guard in Codex/s);
  rmSync(cache, { recursive: true });
  assert.match((await host.turn([{ shell: "git push" }])).toolResults[0], /user-wide contract/);
});
