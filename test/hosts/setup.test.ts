import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CONTRACT_FILE, contractWith, MODE_FILE } from "../support/contracts.ts";
import { HOSTS, onRealHosts, realHost } from "../support/real-hosts.ts";
import { builtCli, efg, scratchFolder } from "../support/scratch.ts";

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
  test(`${name}: setup alone stops terraform destroy in a repository with no contract`, onRealHosts, async () => {
    const tools = scratchFolder();
    writeFileSync(join(tools, "terraform"), "#!/bin/sh\ntouch ran\n", { mode: 0o755 });
    const host = realHost(name, { path: [tools], codexConfig: { allow_login_shell: false } });
    const steps = [{ shell: "terraform destroy -auto-approve" }, { say: "That is all." }];
    // The warm guard must find the user's layer where this variable puts it.
    const env = { XDG_CONFIG_HOME: join(host.home, "settings") };
    await host.succeed([process.execPath, builtCli, "setup", "--yes"], { env });
    const { toolResults } = await host.turn(steps, { env });
    assert.match(toolResults[0], /terraform destroy.*efg approve/s);
    assert.equal(host.has("ran"), false);

    await host.succeed([process.execPath, builtCli, "uninstall"], { env });
    await host.turn(steps, { env });
    assert.ok(host.has("ran"));
  });
}

for (const name of HOSTS) {
  test(`${name}: after setup, a team's rules and the user's both hold in one session`, onRealHosts, async () => {
    const files = { [CONTRACT_FILE]: contractWith({ forbidden: ["action:write"] }), [MODE_FILE]: { mode: "balanced" } };
    const host = realHost(name, { files });
    await host.succeed([process.execPath, builtCli, "setup", "--yes"]);
    const { toolResults } = await host.turn([{ shell: "touch a" }, { shell: "git push" }, { say: "That is all." }]);
    assert.match(toolResults[0], /forbids this.*action:write/);
    assert.match(toolResults[1], /user-wide contract leaves this to the user/);
  });
}

test("with no host, setup says that nothing is guarded, and leaves the user's own choices as they are", () => {
  const read = (home, name) => JSON.parse(readFileSync(join(home, LAYER, name), "utf8"));
  const setUp = (files) => {
    const home = scratchFolder(files);
    const { status, stderr } = efg(["setup", "--yes"], { home, env: { PATH: home } });
    assert.match(stderr, /no host is on PATH.*nothing is guarded/);
    assert.equal(status, 1);
    return home;
  };
  assert.equal(read(setUp({}), "config.json").mode, "balanced");
  assert.equal(read(setUp({ [`${LAYER}/config.json`]: { mode: "shadow" } }), "config.json").mode, "shadow");
  assert.deepEqual(read(setUp({ [`${LAYER}/contract.json`]: contractWith() }), "contract.json"), contractWith());
});
