import assert from "node:assert/strict";
import { test } from "node:test";
import { bindContract } from "../../src/contract/bind.ts";
import { combinePresets, PRESETS } from "../../src/contract/presets.ts";
import { TAGS } from "../../src/effects/effect.ts";
import { TARGETS } from "../../src/engine/review/advice.ts";
import { reviewContract } from "../../src/engine/review/review.ts";
import { contractWith } from "../support/contracts.ts";

const review = (fields) => reviewContract(bindContract(fields).contract);
const adviceOn = (fields) => review(fields).flatMap(({ advice }) => advice ?? []);
const forbidding = (...forbidden) => contractWith({ forbidden });

for (const [fields, advice] of [
  [forbidding("Tool: use only pnpm"), /takes one name/],
  [forbidding("tool:mcp_slack"), /two underscores/],
  [forbidding("tool:npm"), /write command:npm/],
  [forbidding("tool:Edit path:db"), /A tool has no path/],
  [forbidding("action:write ref:main"), /has no ref, so this meets nothing.*write branch:main/],
  [forbidding("action:install_local package:express"), /action:add_dependency package:express/],
  [forbidding("action:commit !path:docs"), /!path: excuses nothing/],
  [forbidding("action:push !action:push"), /carves out all/],
  [forbidding("action:commit branch:$MAIN"), /Only \$DEFAULT/],
  [forbidding("action:write file:new file:existing"), /these never do/],
  [forbidding("command:git push brnch:main"), /Did you mean branch:/],
  [forbidding('command:"git push:*"'), /Leave out the :\*/],
  [forbidding('command: "git push"'), /with no gap/],
  [forbidding("command: git push"), /This is prose.*write command:"git push"/],
  [forbidding("`rm -rf`"), /write command:"rm -rf"/],
  [forbidding("npm install"), /write command:"npm install"/],
  [forbidding("action:push ref:main,master"), /Write ref:\{main,master\}/],
  [forbidding("command:npm,yarn"), /Write command:\{npm,yarn\}/],
  [contractWith({ exclude: ["path:dist, build"] }), /Write path:\{dist,build\}/],
  [forbidding('command:"git commit" !arg:"^(feat|fix):"'), /not a regular expression/],
  [forbidding("action:push ref:DEFAULT"), /write ref:\$DEFAULT/],
  [forbidding("action:commit path:.env"), /command:"git add" arg:\.env/],
  [forbidding("action:merge ref:main"), /cannot see its base/],
  [forbidding("action:deploy host:prod"), /write arg:prod/],
  [forbidding("action:push unless:recoverable"), /Put it on action:destructive/],
  [contractWith({ evidence: ["evidence:test before:write"] }), /would refuse the work itself/],
  [forbidding("branch:main"), /A qualifier alone/],
  [forbidding("command-prefix:git * --no-verify"), /Write command:"git \* --no-verify"/],
  [forbidding("command-prefix:git commit --amend"), /any other order/],
  [forbidding("command-prefix:git add ."), /git add \.gitignore/],
  [forbidding("command-prefix:bun"), /every longer name/],
  [forbidding("action:publish ref:main", "action:external_side_effect"), /changes nothing\. Add !action:publish to/],
  [contractWith({ forbidden: ["action:publish"], requires_user: ["action:push"] }), /Add !action:push/],
  [contractWith({ requires_user: ["action:push unless:asked", "action:push"] }), /Narrow that rule/],
  [contractWith({ forbidden: ["command:git"], requires_user: ["command:git push"] }), /Add !command:"git push"/],
  [contractWith({ forbidden: ["action:delete"], allowed: ["action:delete path:dist"] }), /makes no exception/],
  [forbidding("tool:Bash(git push:*)"), /a host's form/],
  [forbidding("Bash(git push:*)"), /a host's form/],
  [forbidding("command-prefix:git push *"), /plain text/],
  [forbidding('command-prefix:"git push"'), /plain text/],
  [forbidding("action:publish ref:main ref:master"), /Write \{a,b\}/],
  [forbidding("action:write path:db/** path:infra/**"), /Write \{a,b\}/],
  [forbidding("action:publish path:dist"), /has no path/],
  [forbidding("action:publish ref:origin/main"), /without its remote/],
  [forbidding("action:write path:/db/**"), /root of the disk/],
  [forbidding("!action:read"), /takes no "!"/],
  [forbidding("evidence:test"), /in completion_evidence/],
  [contractWith({ include: ["path:/src/**"] }), /root of the disk/],
  [contractWith({ include: ["src/**"] }), /write "path:src\/\*\*"/],
  [contractWith({ exclude: ["action:publish"] }), /only in authorization/],
  [{ ...contractWith(), must_and_must_not: { must: ["evidence:test"], must_not: [] } }, /in completion_evidence/],
  [contractWith({ evidence: [{ requirement: "evidence:test", acceptable_sources: ["command"] }] }), /"test" is among/],
]) {
  test(`a line that would do nothing is pointed out: ${advice}`, () => assert.match(adviceOn(fields).join(), advice));
}

test("sound lines, sentences and the presets get no warning", () => {
  const sound = contractWith({
    forbidden: [
      "action:write path:src/** path:**/*.sql",
      "action:write path:/etc/**",
      "action:publish ref:main host:github.com",
      "action:network !host:a.com !host:b.com",
      "command-prefix:git rebase",
      "tool:mcp__github__*",
      "command:npm run lint:fix",
      "action:push ref:release",
      "Never touch billing (it is live)",
      "touch billing",
      "git history rewriting",
      "npm install without asking me first",
      "action:add_dependency package:{a,b}",
    ],
    requires_user: ["action:publish", "action:external_side_effect", "action:destructive", "command:npm"],
    include: ["The parser and/or its tests", "https://example.com/spec"],
  });
  assert.deepEqual(adviceOn(combinePresets(Object.keys(PRESETS))), []);
  assert.deepEqual([sound, ...Object.values(PRESETS).map(({ fields }) => fields)].flatMap(adviceOn), []);
});

for (const [rule, sentence, stops, letsThrough] of [
  [
    "action:push ref:$DEFAULT",
    "Blocks a call that pushes, when aimed at the default branch.",
    "`git push origin main`",
    "`git push origin topic`",
  ],
  [
    'command:pytest !command:"uv run"',
    "Blocks the command `pytest`, except as part of `uv run`.",
    "`pytest`",
    "`uv run pytest`",
  ],
  [
    "action:commit !branch:topic",
    "Blocks a call that commits, while not on topic.",
    "`git commit -m Update` on main",
    "`git commit -m Update` on topic",
  ],
  ["tool:mcp__slack", "Blocks every tool of mcp__slack.", "a call of mcp__slack__example", "`git status`"],
]) {
  test(`${rule} is explained with a call on either side`, () => {
    const [line] = review(forbidding(rule));
    assert.deepEqual([line.sentence, line.stops, line.letsThrough], [sentence, stops, letsThrough]);
  });
}

for (const [fields, gap] of [
  [forbidding('command:"git push --force"'), /^action:force_push also meets/],
  [forbidding('command:"git push origin main"'), /^action:push also meets/],
  [forbidding('command:"npx prisma db push"'), /^command:"prisma db push" meets it however/],
  [forbidding("action:push branch:main"), /write ref:main/],
  [forbidding("action:read path:.env*"), /root only.*path:\*\*\/\.env\*/],
  [contractWith({ exclude: ["path:*.lock"] }), /root only/],
  [forbidding("tool:slack"), /write tool:mcp__slack/],
  [forbidding('command:"git push"'), /^$/],
  [forbidding("tool:WebFetch"), /^$/],
  [forbidding("action:write path:src"), /^$/],
]) {
  test(`what a sound line leaves open is said: ${gap}`, () => assert.match(review(fields)[0].gap ?? "", gap));
}

test("a slip in a rule is refused with what to write instead", () => {
  const faultIn = (rule) => bindContract(forbidding(rule)).faults.join();
  assert.match(faultIn('action:push ref: why:"x"'), /\$DEFAULT unless it is in single quotes/);
  assert.match(faultIn("action:write file:.env"), /write path:\.env/);
  assert.match(faultIn("command:git push ref:main"), /action:push ref:/);
  assert.match(faultIn("command:npm|yarn"), /\{a,b\}/);
});

test("the call that a rule lets through is one that no other rule stops", () => {
  const [line] = review(contractWith({ forbidden: ["action:force_push"], requires_user: ["action:push"] }));
  assert.equal(line.letsThrough, "`git status`");
});

test("every action has examples, also with each kind of target that it is said to have", () => {
  const values = { path: "config/.env", file: "existing", host: "github.com", ref: "release", package: "zod" };
  const narrowed = Object.entries(TARGETS).flatMap(([kind, { tags }]) =>
    tags.map((tag) => `action:${tag} ${kind}:${values[kind]}`),
  );
  const lacking = [...TAGS.map((tag) => `action:${tag}`), ...narrowed].filter((rule) => {
    const [{ stops, letsThrough }] = review(forbidding(rule));
    return !stops || !letsThrough;
  });
  assert.deepEqual(lacking, []);
});
