import assert from "node:assert/strict";
import { test } from "node:test";
import { bindContract } from "../../src/contract/bind.ts";
import { PRESETS } from "../../src/contract/presets.ts";
import { warningsAbout } from "../../src/contract/warnings.ts";
import { contractWith } from "../support/contracts.ts";

const adviceOn = (fields) => warningsAbout(bindContract(fields).contract).map(({ advice }) => advice);
const forbidding = (...forbidden) => contractWith({ forbidden });

for (const [fields, advice] of [
  [forbidding("tool:mcp__github__*"), /one exact name/],
  [forbidding("Tool: use only pnpm"), /one exact name/],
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
      "command-prefix:git commit -m 'wip'",
      "Never touch billing (it is live)",
    ],
    include: ["The parser and/or its tests", "https://example.com/spec"],
  });
  assert.deepEqual([sound, ...Object.values(PRESETS).map(({ fields }) => fields)].flatMap(adviceOn), []);
});
