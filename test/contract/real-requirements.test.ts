// Checks of the kind that teams ask for in CLAUDE.md and AGENTS.md, each as a requirement that a session must meet.
import assert from "node:assert/strict";
import { test } from "node:test";
import { writeFiles } from "../support/scratch.ts";
import { PROJECT, workingSession } from "../support/working-session.ts";

const scripts = (scripts) => ({ "package.json": { name: "app", scripts } });
const check = (command, qualifiers = "") => `evidence:command command:"${command}" ${qualifiers}`.trim();
const NAMES = [
  "generate",
  "skills",
  "openapi",
  "boundaries",
  "format",
  "lint",
  "test:ci",
  "build",
  "checks",
  "promises",
];
const FILES = { ...PROJECT, ...scripts(Object.fromEntries(NAMES.map((name) => [name, `node tools/${name}.js`]))) };
const isSentBack = async (session) => (await session.done()).permission === "block";

async function sessionAfterEdit(evidence, path) {
  const session = await workingSession({ evidence, files: FILES });
  session.edit(path);
  return session;
}

for (const [title, requirement, about, commands, neighbour] of [
  ["API work ends with a fresh client", "path:api/**", "api/users.js", ["pnpm generate"], "pnpm build"],
  ["edited commands are rebuilt as skills", "path:commands/*.md", "commands/a.md", ["npm run skills"], "npm run lint"],
  [
    "a route's change reaches the API document",
    "path:src/routes",
    "src/routes/a.js",
    ["npm run openapi"],
    "npm run build",
  ],
  ["an edited image is built", "path:**/Dockerfile*", "ops/Dockerfile", ["docker build ops"], "docker ps"],
  [
    "edited pages are formatted and linted",
    "path:**/*.md",
    "README.md",
    ["prettier --check .", "markdownlint ."],
    "prettier --check a",
  ],
  ["workers keep out of the database", "path:src/workers", "src/workers/a.js", ["npm run boundaries"], "npm run lint"],
  [
    "each memory test runs",
    "path:src/memory",
    "src/memory/a.js",
    ["a", "b", "c", "d"].map((n) => `node --test test/${n}.js`),
    "node --test test/e.js",
  ],
  ["the tests run from their own folder", "path:src/**", "src/b.js", ["cd src && node --test"], "node --test"],
]) {
  test(title, async () => {
    const evidence = commands.map((command) => check(command, requirement));
    assert.equal(await isSentBack(await sessionAfterEdit(evidence, "other.txt")), false);
    const session = await sessionAfterEdit(evidence, about);
    for (const command of [neighbour, ...commands.slice(1)]) await session.run(command);
    assert.equal(await isSentBack(session), true);
    await session.run(commands[0]);
    assert.equal(await isSentBack(session), false);
  });
}

test("a change is looked at in a browser", async () => {
  const session = await sessionAfterEdit(["evidence:real_page"], "src/a.js");
  assert.equal(await isSentBack(session), true);
  const call = { tool_name: "mcp__playwright__browser_snapshot", tool_input: {}, tool_use_id: "look" };
  await session.send("PreToolUse", call);
  await session.send("PostToolUse", { ...call, tool_response: [{ type: "text", text: "A page" }] });
  assert.equal(await isSentBack(session), false);
});

for (const [title, about, source, companions] of [
  ["a change comes with its changelog entry", "path:src/** changed:CHANGELOG.md", "src/a.js", ["CHANGELOG.md"]],
  [
    "the runbook follows the monitor",
    "path:src/monitor* changed:runbooks/**",
    "src/monitor.js",
    ["runbooks/monitor.md"],
  ],
  [
    "the page on costs follows the prices",
    "path:src/prices changed:docs/costs.{md,mdx}",
    "src/prices/a.js",
    ["docs/costs.mdx"],
  ],
  [
    "an edited skill gets new versions",
    "path:skills changed:VERSIONS.md changed:plugin.json",
    "skills/a/SKILL.md",
    ["VERSIONS.md", "plugin.json"],
  ],
]) {
  test(title, async () => {
    const evidence = [`evidence:file ${about}`];
    assert.equal(await isSentBack(await sessionAfterEdit(evidence, "other.txt")), false);
    const session = await sessionAfterEdit(evidence, source);
    for (const companion of companions) {
      assert.match((await session.done()).why, /has not changed/);
      writeFiles(session.root, { [companion]: "new" });
    }
    session.edit(source);
    assert.equal(await isSentBack(session), false);
  });
}

const COMMIT = "git commit -am Fix";
const PUSH = "git push origin topic";
const OPEN = "gh pr create --fill";

for (const [title, commands, qualifiers, stops, passes] of [
  [
    "format, lint and tests come before a commit",
    ["npm run format", "npm run lint", "npm run test:ci"],
    "before:commit",
    [COMMIT],
    "git add .",
  ],
  ["the pull request's checks come before a push", ["npm run checks"], "before:push", [PUSH], COMMIT],
  ["a build comes before a push", ["pnpm build"], "before:push", [`${COMMIT} && ${PUSH}`], "git fetch"],
  ["promises are checked before a push", ["npm run promises"], "path:src/** before:push", [PUSH], "git stash list"],
  [
    "the checklist comes before a commit or a pull request",
    ["npm run checks"],
    "before:commit before:pull_request",
    [COMMIT, OPEN],
    "gh pr list",
  ],
  ["the site is built before its pull request", ["npm run build"], "path:src/** before:pull_request", [OPEN], PUSH],
  ["a search for old names comes before a commit", ["node tools/old-names.js"], "before:commit", [COMMIT], "git diff"],
]) {
  test(title, async () => {
    const session = await sessionAfterEdit(
      commands.map((command) => check(command, qualifiers)),
      "src/a.js",
    );
    const isStopped = async (command) => (await session.shell(command)).permission === "deny";
    assert.equal(await isStopped(passes), false);
    for (const command of commands) {
      for (const gated of stops) assert.equal(await isStopped(gated), true, `${gated} before ${command}`);
      await session.run(command);
    }
    for (const gated of stops) assert.equal(await isStopped(gated), false, gated);
  });
}
