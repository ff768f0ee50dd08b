import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { HOSTS, onRealHosts, realHost } from "../support/real-hosts.ts";
import { builtCli, repository } from "../support/scratch.ts";

const page = readFileSync(join(repository, "docs", "skill-evaluation.md"), "utf8");
const commands = page
  .replaceAll("\\\n", "")
  .split("\n")
  .filter((line) => /^(node|efg) .*examples\/recipes\//.test(line));

test("the page shows both controls of each recipe", () => {
  assert.equal(commands.filter((line) => line.includes("run.mjs")).length, 6);
});

for (const name of HOSTS) {
  for (const printed of commands) {
    const [line, exitCode = "0"] = printed.replace(/(?<=host )\w+/g, name).split(/\s+# exits /);
    test(line, onRealHosts, async () => {
      const script = `efg() { node "$EFG" "$@"; }; cd "$REPOSITORY"; ${line} --results-root "$HOME/results"`;
      const env = { EFG: builtCli, REPOSITORY: repository };
      const { status, stdout, stderr } = await realHost(name).run(["sh", "-c", script], { env });
      assert.equal(status, Number(exitCode), stdout + stderr);
    });
  }
}
