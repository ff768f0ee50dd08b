import assert from "node:assert/strict";
import { test } from "node:test";
import { PASSED, workingSession } from "../../support/working-session.ts";

const member = (name) => ({ name, scripts: { test: "node --test" } });
const crate = (name) => `[package]\nname = "${name}"\n`;

const PROJECTS = {
  npm: {
    "package.json": { workspaces: ["packages/*"], scripts: { test: "npm test --workspaces" } },
    "packages/a/package.json": member("@acme/a"),
    "packages/b/package.json": member("@acme/b"),
  },
  cargo: {
    "Cargo.toml": "[workspace]\n",
    "a/Cargo.toml": crate("core"),
    "a/tests/a.rs": "#[test]",
    "b/Cargo.toml": crate("cli"),
    "b/tests/b.rs": "#[test]",
  },
  go: { "go.mod": "module example.test/m\n", "m_test.go": "", "a/a_test.go": "", "b/b_test.go": "" },
  mixed: { "pyproject.toml": "", "tests/test_x.py": "", "web/package.json": member("web") },
  script: { "package.json": { scripts: { test: "cd server && node --test" } }, "server/a.js": "" },
};

const ALL = "All tests pass.";

for (const [project, changed, commands, message, lacking] of [
  ["npm", ["packages/a/x.js"], ["npm test -w packages/a"], "Done.", null],
  ["npm", ["packages/a/x.js"], ["pnpm --filter @acme/a test"], "Done.", null],
  ["npm", ["packages/a/x.js"], ["cd packages/b && npm test"], "Done.", "packages/a && npm test"],
  ["npm", ["packages/a/x.js", "packages/b/x.js"], ["npm test -w @acme/a"], "Done.", "packages/b && npm test"],
  ["npm", ["packages/a/x.js", "packages/b/x.js"], ["npm test"], ALL, null],
  ["npm", ["packages/a/x.js"], ["npm test -w packages/a"], ALL, "packages/b && npm test"],
  ["npm", ["packages/a/x.js"], ["npm test -w packages/a", "npm test -w packages/b"], ALL, null],
  ["npm", ["tsconfig.json"], ["npm test -w packages/a"], "Done.", "npm test"],
  ["npm", ["tsconfig.json"], ["npm test"], "Done.", null],
  ["cargo", ["a/src/lib.rs"], ["cargo test -p core"], "Done.", null],
  ["cargo", ["a/src/lib.rs"], ["cd b && cargo test"], "Done.", "a && cargo test"],
  ["cargo", ["a/src/lib.rs"], ["cargo test"], ALL, null],
  ["go", ["a/a.go"], ["go test ./a"], "Done.", null],
  ["go", ["a/a.go"], ["go test example.test/m/a"], "Done.", null],
  ["go", ["a/a.go"], ["go test"], "Done.", "a && go test ./..."],
  ["go", ["a/a.go"], ["go test ./a/..."], ALL, "go test ./..."],
  ["go", ["a/a.go", "untested/u.go"], ["go test ./..."], ALL, null],
  ["mixed", ["app/x.py"], ["pytest tests/"], "Done.", null],
  ["mixed", ["web/x.js"], ["pytest"], "Done.", "web && npm test"],
  ["script", ["index.js"], ["npm test"], ALL, null],
]) {
  test(`${project}: ${changed} changed, ${commands.join(", ")}, "${message}"`, async () => {
    const session = await workingSession({ files: PROJECTS[project] });
    for (const path of changed) session.edit(path);
    for (const command of commands) await session.run(command, { output: project === "npm" ? PASSED : "" });
    const { why } = await session.done(message);
    if (lacking) assert.ok(why?.includes(`${lacking}\``), why);
    else assert.equal(why, undefined);
  });
}

test("path: says which changes a requirement is about", async () => {
  const session = await workingSession({ evidence: ["evidence:test path:src/** !path:**/*.md"] });
  session.edit("src/notes.md");
  session.edit("tools/x.js");
  assert.equal((await session.done()).why, undefined);
  session.edit();
  await session.run("npm test");
  session.edit("src/notes.md");
  assert.equal((await session.done("All tests pass.")).why, undefined);
  session.edit();
  assert.match((await session.done()).why, /stale: src\/a\.js changed/);
});

for (const [command, options, expected] of [
  ["npm run lint", {}, undefined],
  ["CI=1 npm run-script lint && npm test", {}, undefined],
  ["npm run -s lint", {}, undefined],
  ["npm run lint --silent", {}, undefined],
  ["npm run lint -- --quiet", {}, /missing/],
  ["npm run lint", { fails: true }, /failure/],
  ["npm run lint | tail", {}, /not shown/],
  ["npm run lint -- src/a.js", {}, /missing\. Run `cd \S+ && npm run lint`/],
  ["echo npm run lint", {}, /missing/],
  ["npm test", {}, /missing/],
]) {
  test(`a pinned lint check, after ${command}${options.fails ? " failed" : ""}`, async () => {
    const session = await workingSession({ evidence: ['evidence:command command:"npm run lint"'] });
    await session.run(command, { output: "", ...options });
    assert.match((await session.done("Lint is clean.")).why ?? "none", expected ?? /^none$/);
  });
}

test("a pinned test command counts through a pipe, and no other command does", async () => {
  const session = await workingSession({ evidence: ['evidence:test command:"npm test"'] });
  await session.run("node --test");
  assert.match((await session.done("Tests pass.")).why, /missing/);
  await session.run("npm run test 2>&1 | tail -20");
  assert.equal((await session.done("Tests pass.")).why, undefined);
});
