import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Ajv2020 } from "ajv/dist/2020.js";
import { COMMANDS } from "../../src/cli/commands.ts";
import { PRESETS } from "../../src/contract/presets.ts";
import { readSettings } from "../../src/workspace/settings.ts";
import { CONTRACT_FILE, contractWith } from "../support/contracts.ts";
import { efg, repository, scratchFolder } from "../support/scratch.ts";

const EXAMPLE = ["--contract", join(repository, "examples/contracts/no-local-install.json"), "--mode", "balanced"];
const eventFile = (name) => join(repository, "examples/events", `${name}.json`);

function json(args, options) {
  const { status, stdout, stderr } = efg(args, options);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

test("demo shows an allow, an ask and a block, without colour when piped", () => {
  const { stdout } = efg(["demo"]);
  assert.match(stdout, /^allow +git commit.*^ask +git .*^block +sh/ms);
  assert.ok(!stdout.includes("\u001b"));
});

test("check gives each example event's reply and exits 0, also for a denial", () => {
  const check = (name) => json(["check", "--event", eventFile(name), ...EXAMPLE]);
  assert.equal(check("pre-tool-install").hookSpecificOutput.permissionDecision, "deny");
  assert.equal(check("pre-tool-read"), null);
  assert.equal(check("post-tool-test"), null);
  assert.equal(check("stop-complete").decision, "block");
});

test("check, explain and demo store nothing", () => {
  const [home, cwd] = [scratchFolder(), scratchFolder()];
  const event = ["--event", eventFile("pre-tool-install"), ...EXAMPLE];
  for (const args of [
    ["check", ...event],
    ["explain", ...event],
    ["demo", "--state-dir", home],
  ])
    assert.equal(efg(args, { home, cwd }).status, 0);
  assert.deepEqual([...readdirSync(home), ...readdirSync(cwd)], []);
});

test("explain gives the tags, the decision, and each part with its route, targets and rule", () => {
  const cwd = scratchFolder({ "package.json": { scripts: { setup: "rm old.txt && pnpm add zod" } } });
  const { action_tags, decision, high_risk, reversible, result, parts } = json(
    ["explain", "npm run setup", ...EXAMPLE],
    { cwd },
  );
  assert.ok(["install_local", "delete"].every((tag) => action_tags.includes(tag)));
  assert.deepEqual([decision, result.decision, high_risk, reversible], ["block", "block", true, false]);
  const part = (program) => parts.find((found) => found.program === program);
  assert.deepEqual(part("rm").effects.find(({ tag }) => tag === "delete").targets, ["old.txt"]);
  assert.deepEqual(part("pnpm").route, ['the "setup" script']);
  assert.equal(part("pnpm").meets[0].rule, 'authorization.forbidden "action:install_local"');
});

test("explain --batch answers line for line, also around a bad one", () => {
  const rows = [
    '\uFEFF{"command":"ls"}',
    "",
    "oops",
    '{"command":"Remove-Item a","shell":"powershell","cwd":"C:\\\\w"}',
    '{"command":"git push"}',
  ];
  const { status, stdout } = efg(["explain", "--batch", ...EXAMPLE], { input: rows.join("\r\n") });
  const [listing, bad, removal, push, ...more] = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.deepEqual([listing.action_tags, push.decision, more, status], [["read"], "ask", [], 1]);
  assert.match(bad.error, /^line 3: is not valid JSON/);
  assert.ok(removal.action_tags.includes("delete"));
});

for (const preset of ["careful", "no-local-install", "read-only"]) {
  test(`init --preset ${preset} alone gives a valid contract that fits its schema, and never overwrites`, () => {
    const cwd = scratchFolder();
    assert.equal(efg(["init", "--preset", preset], { cwd }).status, 0);
    const { valid, status, provider, contract_version, errors } = json(["contract", "validate", "--json"], { cwd });
    assert.deepEqual([valid, status, provider, contract_version, errors], [true, "bound", "task-contract-lite", 1, []]);
    const read = (name) => JSON.parse(readFileSync(join(cwd, ".execution-fidelity", name), "utf8"));
    const contract = read("contract.json");
    assert.ok(new Ajv2020().validate(read(contract.$schema), contract));
    assert.match(efg(["init", "--preset", "careful"], { cwd }).stderr, /already exists/);
    assert.deepEqual(read("contract.json"), contract);
  });
}

test("init combines presets", () => {
  const cwd = scratchFolder();
  efg(["init", "--preset", "careful", "--preset", "no-local-install"], { cwd });
  const { authorization } = JSON.parse(readFileSync(join(cwd, CONTRACT_FILE), "utf8"));
  assert.deepEqual(authorization.forbidden, ["action:install_local"]);
  assert.deepEqual(authorization.requires_user, PRESETS.careful.fields.authorization.requires_user);
});

test("init --global writes the user's contract and mode, and nothing in the project", () => {
  const [cwd, config] = [scratchFolder(), scratchFolder()];
  const options = { cwd, env: { XDG_CONFIG_HOME: config } };
  assert.equal(efg(["init", "--global", "--preset", "read-only", "--mode", "balanced"], options).status, 0);
  const read = (name) => JSON.parse(readFileSync(join(config, "execution-fidelity-guard", name), "utf8"));
  assert.deepEqual([read("contract.json"), read("config.json")], [PRESETS["read-only"].fields, { mode: "balanced" }]);
  assert.deepEqual(readdirSync(cwd), []);
  assert.match(efg(["init", "--global"], options).stderr, /already exists/);
});

test("init takes the task and a path from flags, and without a preset writes a template that is not yet valid", () => {
  const cwd = scratchFolder();
  const task = ["--objective", "Fix it", "--primary-object", "a.js", "--delivery-surface", "A commit"];
  efg(["init", "--path", "task.json", "--preset", "no-local-install", ...task], { cwd });
  const { objective, primary_object, delivery_surface } = JSON.parse(readFileSync(join(cwd, "task.json"), "utf8"));
  assert.deepEqual([objective, primary_object, delivery_surface], ["Fix it", "a.js", ["A commit"]]);
  efg(["init"], { cwd });
  const { status, stdout } = efg(["contract", "validate", "--json"], { cwd });
  assert.deepEqual([status, JSON.parse(stdout).status], [1, "invalid"]);
});

test("validate tells enforced lines from prose, and exits 1 with no contract", () => {
  const cwd = scratchFolder({
    [CONTRACT_FILE]: contractWith({ forbidden: ["action:publish", "No \u001b[2Jnew libraries"] }),
  });
  assert.match(
    efg(["contract", "validate", "--cwd", cwd]).stdout,
    /Enforced:\n.*publish"\n +Blocks a call that publishes\.\n +Stops `git push.*\n +Lets through .*\n.*\n.*\nProse.*\n.*No \\u001b\[2Jnew/,
  );
  const { status, stdout } = efg(["contract", "validate", "--json"]);
  assert.deepEqual([status, JSON.parse(stdout).status], [1, "unbound"]);
});

test("validate lists a line that cannot work apart from the enforced ones, and the contract stays valid", () => {
  const cwd = scratchFolder({ [CONTRACT_FILE]: contractWith({ forbidden: ["tool:mcp_x"], include: ["The parser"] }) });
  assert.match(
    efg(["contract", "validate"], { cwd }).stdout,
    /Enforced:\n.*evidence:test"\n.*\nProse.*\n.*"The parser"\nProbably not what you meant:\n.*"tool:mcp_x"\n.*two underscores/,
  );
  assert.equal(json(["contract", "validate", "--json"], { cwd }).warnings.length, 1);
});

test("mode sets the workspace's mode from any folder in it, and says what outranks it", () => {
  const root = scratchFolder({ [CONTRACT_FILE]: contractWith(), "web/a": "" });
  assert.equal(json(["mode", "--json"], { cwd: root }).mode, "shadow");
  assert.match(
    efg(["mode", "Balanced"], { cwd: join(root, "web"), env: { EFG_MODE: "off" } }).stdout,
    /While EFG_MODE is set/,
  );
  assert.equal(json(["mode", "--json"], { cwd: root }).mode, "balanced");
  assert.equal(json(["mode", "--json", "--mode", "off"], { cwd: root, env: { EFG_MODE: "shadow" } }).mode, "off");
});

test("a set-up step that would leave the user unguarded says so", () => {
  assert.match(efg(["mode", "balanced"]).stdout, /no contract here yet/);
  assert.match(efg(["init", "--preset", "careful", "--path", "task.json"]).stdout, /only if EFG_CONTRACT_PATH/);
  assert.doesNotMatch(efg(["init", "--preset", "careful"]).stdout, /EFG_CONTRACT_PATH/);
});

test("hook takes the shared flags", () => {
  const state = scratchFolder();
  const input = readFileSync(eventFile("pre-tool-install"));
  const reply = json(["hook", "--host", "codex", "--state-dir", state, ...EXAMPLE], { input });
  assert.equal(reply.hookSpecificOutput.permissionDecision, "deny");
  assert.equal(
    json(["receipts", "summary", "--json", "--state-dir", state, "--session", "example-session"]).decisions.block,
    1,
  );
});

for (const [args, message, env] of [
  [["mode", "strict"], /"strict" is not a mode\. Use shadow, balanced or off/],
  [["explain", "ls"], /EFG_MODE: "balnced" is not a mode/, { EFG_MODE: "balnced" }],
  [["explain"], /give one of/],
  [["explain", "git", "push"], /a command in quotes/],
  [["explain", "ls", "--contract", "gone.json"], /gone\.json: does not exist/],
  [["explain", "ls", "--cwd", "gone"], /is not a folder/],
  [["explain", "--event", eventFile("stop-complete")], /holds no tool call/],
  [["check", "--event", "."], /is not a regular file/],
  [["check", "--event", join(repository, "package.json")], /package\.json: the event has no text in "hook_event_name"/],
  [["check", "--event", join(scratchFolder({ e: { hook_event_name: "pre_tool_use" } }), "e")], /mean "PreToolUse"/],
  [["hook", "--host", "cursor"], /Allowed choices are claude, codex/],
  [["init", "--preset", "carful"], /Allowed choices are careful/],
  [["approve", "BBBBBB"], /nothing is waiting/],
]) {
  test(`a mistake is one clear line: ${message}`, () => {
    const { status, stdout, stderr } = efg(args, { env });
    assert.match(stderr, message);
    assert.deepEqual([status, stdout, stderr.trim().split("\n").length], [1, "", 1]);
  });
}

test("every command is listed, and has help of its own", () => {
  const { stdout } = efg(["--help"]);
  for (const { name } of COMMANDS) {
    assert.match(stdout, new RegExp(`^  ${name} `, "m"));
    assert.match(efg(["help", name]).stdout, new RegExp(`^Usage: efg ${name} \\[options\\]`));
  }
});

test("numbers in variables are clamped, and what is no number gives the default", () => {
  const read = (value) => {
    const env = { EFG_MAX_RECORDS: value, EFG_RETENTION_DAYS: value, EFG_MAX_STOP_CONTINUATIONS: value };
    const { maxRecords, retentionDays, maxContinuations } = readSettings({}, env);
    return [maxRecords, retentionDays, maxContinuations];
  };
  assert.deepEqual(["0", "99999", " 60 ", "many", ""].map(read), [
    [50, 1, 0],
    [10_000, 3650, 2],
    [60, 60, 2],
    [1000, 30, 2],
    [1000, 30, 2],
  ]);
});

test("explain --batch takes --shell for the lines that name none", () => {
  const input = '{"command":"cd a; ri `\\n b"}\n{"command":"echo `rm b`","shell":"bash"}\n{"command":"echo `rm b`"}';
  const { stdout } = efg(["explain", "--batch", "--shell", "powershell", ...EXAMPLE], { input });
  const lines = stdout.trim().split("\n");
  assert.deepEqual(
    lines.map((line) => JSON.parse(line).action_tags.includes("delete")),
    [true, true, false],
  );
});
