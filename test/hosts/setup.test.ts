import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CONTRACT_FILE, contractWith, MODE_FILE } from "../support/contracts.ts";
import { HOSTS, onRealHosts, realHost } from "../support/real-hosts.ts";
import { builtCli, scratchFolder, writeFiles } from "../support/scratch.ts";

const LAYER = ".config/execution-fidelity-guard";
const COPIES = ".local/share/execution-fidelity-guard";

test(
  "setup asks once, installs in every host, shows the history, and is undone by uninstall",
  onRealHosts,
  async () => {
    const host = realHost("claude");
    await host.turn([{ shell: "git push --force origin main" }, { say: "That is all." }]);

    const declined = await host.efg(["setup"], { input: "n\n" });
    assert.match(declined.stdout, /Claude Code.*Codex.*careful preset.*balanced.*\[y\/N\]/s);
    assert.deepEqual([declined.status, existsSync(join(host.home, LAYER))], [1, false]);

    const { status, stdout, stderr } = await host.efg(["setup"], { input: "y\n" });
    assert.equal(status, 0, stderr);
    assert.match(
      stdout,
      /Installed the guard in Claude Code.*Installed the guard in Codex.*last 30 days.*git push --force/s,
    );

    const again = await host.efg(["setup", "--yes"]);
    assert.match(again.stdout, /keep your contract.*already in Claude Code.*already in Codex/s);

    assert.match(
      (await host.efg(["uninstall"])).stdout,
      /Removed the guard from Claude Code.*Removed the guard from Codex/s,
    );
    assert.deepEqual(readdirSync(join(host.home, COPIES)), []);
    assert.ok(existsSync(join(host.home, LAYER, "contract.json")));
  },
);

for (const name of HOSTS) {
  test(`${name}: setup alone stops terraform destroy, and a team's rules hold beside it`, onRealHosts, async () => {
    const tools = scratchFolder();
    writeFileSync(join(tools, "terraform"), "#!/bin/sh\ntouch ran\n", { mode: 0o755 });
    const host = realHost(name, { path: [tools], codexConfig: { allow_login_shell: false } });
    const [destroy, finish] = [{ shell: "terraform destroy -auto-approve" }, { say: "That is all." }];
    // The guard must find the user's layer where this variable puts it, also in a host that was started without it.
    const env = { XDG_CONFIG_HOME: join(host.home, "settings") };
    await host.succeed([process.execPath, builtCli, "setup", "--yes"], { env });
    assert.match((await host.turn([destroy, finish])).toolResults[0], /terraform destroy.*efg approve/s);

    const contract = contractWith({ forbidden: ["action:install_local"] });
    writeFiles(host.workspace, { [CONTRACT_FILE]: contract, [MODE_FILE]: { mode: "balanced" } });
    const { toolResults } = await host.turn([{ shell: "npm install zod" }, destroy, finish], { env });
    assert.match(toolResults[0], /forbids this.*action:install_local/);
    assert.match(toolResults[1], /user-wide contract leaves this to the user/);
    assert.equal(host.has("ran"), false);

    await host.succeed([process.execPath, builtCli, "uninstall"], { env });
    await host.turn([destroy, finish], { env });
    assert.ok(host.has("ran"));
  });
}

test("with no host, setup says that nothing is guarded, and keeps the user's own choices", onRealHosts, async () => {
  const [contract, config] = [`${LAYER}/contract.json`, `${LAYER}/config.json`];
  for (const [homeFiles, plan, file, content] of [
    [{}, /careful preset.*in balanced mode/, config, { mode: "balanced" }],
    [{ [config]: { mode: "off" } }, /careful preset.*in off mode/, config, { mode: "off" }],
    [{ [contract]: contractWith() }, /keep your contract.*in shadow mode/, contract, contractWith()],
  ]) {
    const host = realHost("claude", { homeFiles });
    const { status, stdout, stderr } = await host.efgAlone(["setup", "--yes"], "EFG_MODE=shadow");
    assert.match(stdout, plan);
    assert.match(stderr, /no host is on PATH.*nothing is guarded/);
    assert.deepEqual([status, JSON.parse(readFileSync(join(host.home, file), "utf8"))], [1, content]);
  }
});

test("setup names a fault in the user's contract, and changes nothing", onRealHosts, async () => {
  const host = realHost("claude", { homeFiles: { [`${LAYER}/contract.json`]: "{" } });
  const { status, stderr } = await host.efg(["setup", "--yes"]);
  assert.match(stderr, /Nothing was changed.*contract\.json/s);
  assert.deepEqual([status, readdirSync(host.home)], [1, [".config"]]);
});

test("doctor names each layer, and says how to enforce it", onRealHosts, async () => {
  const balanced = (folder) => ({
    [`${folder}/contract.json`]: contractWith(),
    [`${folder}/config.json`]: { mode: "balanced" },
  });
  const files = { [CONTRACT_FILE]: contractWith(), ...balanced("api/.execution-fidelity") };
  const host = realHost("claude", { files, homeFiles: balanced(LAYER) });
  const doctor = async (...variables) => (await host.efgAlone(["doctor", "--cwd", "api"], ...variables)).stdout;
  assert.match(await doctor(), /\(project layer\).*\(user layer\).*warn +mode +shadow.* mode balanced --cwd /s);
  assert.match(await doctor("EFG_MODE=off"), /user-wide contract refuses nothing.*, drop EFG_MODE\.\n/);
});
