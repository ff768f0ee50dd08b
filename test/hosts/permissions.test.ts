import assert from "node:assert/strict";
import { test } from "node:test";
import { permissions as claude } from "../../src/hosts/claude/permissions.ts";
import { permissions as codex } from "../../src/hosts/codex/permissions.ts";

const outcomes = (permissions) => permissions.map(({ line }) => line && `${line.list} ${line.text}`);

for (const [entry, rule, userFolder] of [
  ["Bash(git push:*)", 'command:"git push"'],
  ["Bash(git * main)", 'command:"git * main"'],
  ["Bash(sudo *)", "command:sudo"],
  ['Bash(git commit -m "wip")', `command:'git commit -m "wip"'`],
  ["Bash(*)", "tool:Bash"],
  ["Bash(*secret*)", undefined],
  ["mcp__slack", "tool:mcp__slack"],
  ["mcp__github__*", "tool:mcp__github__*"],
  ["Read(.env)", "action:read path:**/.env"],
  ["Read(./secrets/**)", "action:read path:secrets/**"],
  ["Read(.\\secrets\\**)", "action:read path:secrets\\**"],
  ["Read(~/.aws/**)", "action:read path:~/.aws/**"],
  ["Read(//etc/passwd)", "action:read path:/etc/passwd"],
  ["Edit(/My Docs/**)", 'action:write path:"My Docs/**"'],
  ["Edit(/hooks/**)", "action:write path:/home/a/.claude/hooks/**", "/home/a/.claude"],
  ["WebFetch(domain:example.com)", "action:network host:example.com"],
  ["Skill(deploy)", undefined],
]) {
  test(`Claude Code's ${entry} becomes ${rule ?? "no rule"}`, () => {
    const found = claude.read(JSON.stringify({ model: "any", permissions: { deny: [entry] } }), "s", userFolder);
    assert.deepEqual(outcomes(found), [rule && `forbidden ${rule}`]);
  });
}

test("settings with no permissions give none, and a list of the wrong type is named", () => {
  assert.deepEqual(claude.read("{}", "s"), []);
  assert.throws(() => claude.read('{"permissions": {"deny": "Bash"}}', "s"), /s: permissions\.deny: must be an array/);
});

test("Codex's rules are read where their values are literal", () => {
  const text = `# prefix_rule(pattern = ["no"], decision = "forbidden")
prefix_rule(
    pattern = ["git", ["push", 'fetch'],],  # (both
    decision = "prompt",
    justification = """Say "why" # first.""",
    match = [["git", "push"], "git fetch"],
)

prefix_rule(["rm", "my dir"], "forbidden")
prefix_rule(pattern = ["ls"])
network_rule(host = "example.com", protocol = "https", decision = "deny")
prefix_rule(pattern = ["a", "*"], decision = "forbidden")
for name in ["a", "b"]:
    prefix_rule(pattern = [name], decision = "forbidden")
prefix_rule(pattern = NAMES, decision = "forbidden")
`;
  const expected = [
    `requires_user command:"git {push,fetch}" why:'Say "why" # first.'`,
    `forbidden command:"rm 'my dir'"`,
    undefined,
    "forbidden action:network host:example.com",
    ...Array(3).fill(undefined),
  ];
  assert.deepEqual(outcomes(codex.read(text, "r")), expected);
  assert.deepEqual(outcomes(codex.read(text.replaceAll("\n", "\r\n"), "r")), expected);
});
