// Has the pinned hosts judge the built marketplace in the given folder. scripts/release.ts runs it.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { PLUGIN_ID, PLUGIN_NAME } from "../../src/hosts/install/installer.ts";
import { onRealHosts, realHost } from "../support/real-hosts.ts";
import { scratchFolder } from "../support/scratch.ts";

assert.ok(!onRealHosts.skip, `This needs Linux: ${onRealHosts.skip}.`);
// The hosts see no temporary folder but the scratch ones.
const marketplace = scratchFolder();
cpSync(process.argv[2], marketplace, { recursive: true });
const plugin = join(marketplace, PLUGIN_NAME);

const claude = realHost("claude");
for (const folder of [marketplace, plugin]) await claude.succeed(["claude", "plugin", "validate", "--strict", folder]);

// Codex has no validator, and drops a hook that it does not understand in silence. So count those that it takes.
const codex = realHost("codex");
await codex.succeed(["codex", "plugin", "marketplace", "add", marketplace]);
await codex.succeed(["codex", "plugin", "add", PLUGIN_ID]);
await codex.succeed(["node", join(plugin, "bin", "efg.mjs"), "install", "--host", "codex", "--yes"]);
const taken = Object.keys(parse(readFileSync(join(codex.home, ".codex", "config.toml"), "utf8")).hooks.state);
const { hooks } = JSON.parse(readFileSync(join(plugin, "hooks", "codex.json"), "utf8"));
const handlers = Object.values(hooks).flatMap((groups) => groups.flatMap((group) => group.hooks));
assert.equal(taken.length, handlers.length, `Codex took only these of hooks/codex.json:\n${taken.join("\n")}`);
