// The runner's pages that need a real host, followed as printed.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { blocksIn } from "../support/manual.ts";
import { HOSTS, onRealHosts, realHost } from "../support/real-hosts.ts";
import { builtCli, git, repository, writeFiles } from "../support/scratch.ts";

const SKILL = "skills/changelog/SKILL.md";

async function expectExit(host, line, exitCode, env = {}) {
  const script = `efg() { node "$EFG" "$@"; }; ${line}`;
  const { status, stdout, stderr } = await host.run(["sh", "-ec", script], { env: { EFG: builtCli, ...env } });
  assert.equal(status, exitCode, `${line}\n${stdout}${stderr}`);
  return stdout;
}

function inExampleProject() {
  const host = realHost("claude");
  cpSync(join(repository, "examples", "recipes", "repository-skill"), host.workspace, { recursive: true });
  return host;
}

for (const name of HOSTS) {
  for (const printed of blocksIn("evaluation/hosts.md", "sh")[0].split("\n")) {
    for (const [exitCode, control] of ["", " --fail"].entries()) {
      const line = printed.replace(/(?<=host )\w+/, name) + control;
      test(line, onRealHosts, async () => {
        const script = `cd "$REPOSITORY"; ${line} --results-root "$HOME/results"`;
        await expectExit(realHost(name), script, exitCode, { REPOSITORY: repository });
      });
    }
  }
}

test("the first page shows the example's file, and what its commands really print", onRealHosts, async () => {
  const [host, page] = [inExampleProject(), "evaluation/README.md"];
  const evals = readFileSync(join(host.workspace, "skills", "changelog", "evals", "evals.json"), "utf8");
  assert.equal(blocksIn(page, "json")[0], evals.trim());
  for (const [index, line] of blocksIn(page, "sh").entries()) {
    const printed = await expectExit(host, line, line.endsWith("# exits 1") ? 1 : 0);
    for (const shown of blocksIn(page, "text")[index].split("\n")) assert.ok(printed.includes(shown), printed);
  }
});

test("the workflow's commands fail a pull request that breaks a skill", onRealHosts, async () => {
  const host = inExampleProject();
  const { evaluate, gate } = parse(blocksIn("evaluation/ci.md", "yaml")[0]).jobs;
  const [takeOld, run, compare] = [...evaluate.steps, ...gate.steps].filter(({ name }) => name).map((step) => step.run);
  git(host.workspace, "add", "--all");
  git(host.workspace, "commit", "--message=Base");
  writeFiles(host.workspace, { [SKILL]: "---\nname: changelog\ndescription: Notes.\n---\nWrite anything.\n" });
  for (const version of ["head", "base"]) {
    if (version === "base") await expectExit(host, takeOld, 0, { BASE: "HEAD" });
    for (const shard of evaluate.strategy.matrix.shard) {
      const line = run
        .replace("npx efg eval run", "efg eval run --model-script script.yaml")
        .replace("${{ matrix.version }}", version)
        .replace("${{ matrix.shard }}", shard);
      await expectExit(host, `${line}; mkdir -p runs; mv results runs/${version}-${shard}`, 0);
    }
  }
  await expectExit(host, compare.replace("npx ", ""), 1, { GITHUB_STEP_SUMMARY: "summary.md" });
  assert.match(readFileSync(join(host.workspace, "summary.md"), "utf8"), /"head" passes less often than "base"/);
});
