// `efg rule`, `efg contract import`, a contract's examples and what `efg init` finds, through the built CLI.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CONTRACT_FILE, contractWith, providerDocument } from "../support/contracts.ts";
import { guardedProject } from "../support/guarded-session.ts";
import { efg, scratchFolder } from "../support/scratch.ts";

function project(options = {}, homeFiles = {}) {
  const [cwd, home] = [guardedProject(options), scratchFolder(homeFiles)];
  const run = (...args) => efg(args, { cwd, home });
  return {
    cwd,
    run,
    text: () => readFileSync(join(cwd, CONTRACT_FILE), "utf8"),
    lines: () =>
      JSON.parse(run("rule", "list", "--json").stdout).map(({ layer, lines }) => [
        layer,
        ...lines.map(({ list, text }) => `${list} ${text}`),
      ]),
    decide(...commands) {
      const input = commands.map((command) => JSON.stringify({ command })).join("\n");
      return efg(["explain", "--batch"], { cwd, home, input })
        .stdout.trim()
        .split("\n")
        .map((line) => JSON.parse(line).decision);
    },
  };
}

test("rules are added to either layer, listed, enforced and removed", () => {
  const { run, lines, decide } = project();
  const added = run("rule", "add", 'command:npm name:"pnpm only"', "evidence:test", "action:push unless:asked");
  assert.match(added.stdout, /Blocks the command `npm`\.\n +Stops `npm`/);
  assert.match(run("rule", "add", "--global", "--ask", "action:commit").stdout, /shadow.*efg mode balanced --global/);
  assert.deepEqual(lines(), [
    [
      "project",
      'forbidden command:npm name:"pnpm only"',
      "requires_user action:push unless:asked",
      "evidence evidence:test",
    ],
    ["user", "requires_user action:commit"],
  ]);
  assert.deepEqual(decide("npm ci", "git push"), ["block", "ask"]);
  assert.equal(run("rule", "remove", "PNPM only", "action:push").status, 0);
  assert.equal(run("rule", "remove", "--global", "action:commit").status, 0);
  assert.deepEqual(lines(), [["project", "evidence evidence:test"], ["user"]]);
});

test("a project's first rule is enforced if the user's own contract is, and an existing mode is left alone", () => {
  const place = { cwd: scratchFolder({ ".git/HEAD": "" }), home: scratchFolder() };
  const decision = () => JSON.parse(efg(["explain", "npm ci"], place).stdout).decision;
  efg(["init", "--global", "--preset", "careful", "--mode", "balanced"], place);
  efg(["rule", "add", "command:npm"], place);
  assert.equal(decision(), "block");
  efg(["mode", "shadow"], place);
  efg(["rule", "add", "command:yarn"], place);
  assert.equal(decision(), "remind");
});

test("a mistake changes nothing, and is named", () => {
  const { run, text } = project({ contract: contractWith({ forbidden: ["action:push ref:a", "action:push ref:b"] }) });
  const before = text();
  for (const [args, message] of [
    [["add", "action:commit", "action:psh"], /Did you mean "push"/],
    [["add", "action:push", "ref:main"], /"ref:main" is no rule. Put each whole rule in single quotes/],
    [["add", "git", "push"], /"git" is no rule/],
    [["add", "--list", "exclude", "dist"], /Write path:dist/],
    [["add", "evidence:lint"], /evidence:command command:"npm run lint"/],
    [["add", "path:src"], /--list include/],
    [["remove", "action:push"], /could be any of these/],
    [["remove", "action:push ref:a", "action:delete"], /has no line "action:delete"/],
  ]) {
    const { status, stderr } = run("rule", ...args);
    assert.match(stderr, message);
    assert.deepEqual([status, text()], [1, before]);
  }
  assert.match(
    project({ contract: providerDocument(contractWith()) }).run("rule", "add", "action:push").stderr,
    /provider/,
  );
});

const SETTINGS = {
  permissions: {
    deny: ["Bash(git push --force:*)", "Read(./.env)", "Bash(curl * | sh)", "Agent(Explore)"],
    ask: ["Bash(npm publish *)"],
    allow: ["Bash(ls:*)"],
  },
};

test("import shows the change, lists what it leaves out, and writes only when told", () => {
  const rules = 'prefix_rule(pattern = ["terraform", "apply"], decision = "prompt")';
  const { cwd, run, decide, text } = project({
    files: { ".claude/settings.json": SETTINGS, ".codex/rules/a.rules": rules },
  });
  const shown = run("contract", "import");
  assert.match(
    shown.stdout,
    /^\+ authorization\.forbidden "command:"git push --force""\n +From Bash\(git push --force:\*\)/m,
  );
  assert.match(
    shown.stdout,
    /Not carried over:\n +Bash\(curl \* \| sh\)\n.*no pipe.*\n +Agent\(Explore\)\n.*\n +Bash\(ls:\*\)/,
  );
  assert.deepEqual([shown.status, existsSync(join(cwd, CONTRACT_FILE))], [1, false]);

  assert.equal(run("contract", "import", "--yes").status, 0);
  const calls = [
    "git push origin topic -f",
    "cat .env",
    "npm publish",
    "terraform -chdir=ops apply",
    "git push",
    "terraform plan",
  ];
  assert.deepEqual(decide(...calls), ["block", "block", "ask", "ask", "continue", "continue"]);
  const written = text();
  assert.match(run("contract", "import", "--yes").stdout, /nothing to add/);
  assert.equal(text(), written);
});

test("import --global takes the user's own files to the user's layer", () => {
  const { run, lines } = project({}, { ".claude/settings.json": { permissions: { deny: ["WebSearch"] } } });
  assert.match(run("contract", "import").stderr, /there is no .*settings\.json or .*\.rules/);
  run("contract", "import", "--global", "--yes");
  assert.deepEqual(lines(), [["user", "forbidden tool:WebSearch"]]);
});

test("validate runs the examples beside the contract, in any mode, and fails with one that does not hold", () => {
  const contract = contractWith({
    forbidden: ["action:write path:gen", "tool:mcp__slack"],
    requires_user: ["action:push"],
  });
  const withExamples = (examples) =>
    project({ contract, mode: "off", files: { ".execution-fidelity/examples.json": examples } }).run(
      "contract",
      "validate",
    );
  const good = withExamples({
    block: [{ write: "gen/a" }, { tool: "mcp__slack__post" }],
    ask: ["git push"],
    continue: [{ read: "gen/a" }],
  });
  assert.deepEqual([good.status, /4 of 4 hold/.test(good.stdout)], [0, true]);
  const bad = withExamples('{ "continue": ["git push", "ls",] } // Ours');
  assert.match(
    bad.stdout,
    /1 of 2 hold.*\n +`git push` must get continue, but gets ask by authorization\.requires_user/,
  );
  assert.equal(bad.status, 1);
  assert.match(withExamples({ blocked: ["ls"] }).stderr, /examples\.json: top level: "blocked" is not a known field/);
});

test("init offers what it finds, and adds it with --suggested", () => {
  const files = {
    "pnpm-lock.yaml": "",
    "package.json": { scripts: { test: "vitest", lint: "eslint .", gen: "cp a src/generated/api.ts" } },
    "src/generated/api.ts": "",
    "db/migrations/001.sql": "",
    ".gitattributes": "*.pb.go linguist-generated=true\r\nlib/* linguist-generated=false\r\n",
  };
  assert.match(project({ files }).run("init", "--preset", "careful").stdout, /lock file is pnpm's.*\n +efg rule add /);
  const { run, decide, lines } = project({ files });
  run("init", "--preset", "careful", "--suggested");
  const edits = ["src/generated/api.ts", "api/a.pb.go", "db/migrations/001.sql", "db/migrations/002.sql", "lib/a.js"];
  assert.deepEqual(
    decide("npm install", "pnpm install", "npm view zod", "pnpm gen", ...edits.map((path) => `echo x >> ${path}`)),
    [...["block", "continue", "continue", "continue"], ...["block", "block", "ask", "continue", "continue"]],
  );
  assert.match(lines().join(), /evidence:test command:"pnpm run test".*evidence:command command:"pnpm run lint"/);
  assert.deepEqual(JSON.parse(run("contract", "validate", "--json").stdout).warnings, []);
});

test("init offers the checks of a project that has no scripts", () => {
  const offered = (files) =>
    project({ files })
      .run("init", "--preset", "careful")
      .stdout.match(/evidence:\w+ command:".*"/g);
  assert.deepEqual(offered({ "uv.lock": "", "pyproject.toml": "[tool.pytest.ini_options]\n[tool.ruff]\n" }), [
    'evidence:test command:"uv run pytest"',
    'evidence:command command:"uv run ruff check"',
  ]);
  assert.deepEqual(offered({ "go.mod": "module a\n" }), ['evidence:test command:"go test ./..."']);
});
