// The manual's reference to the grammar, its cookbook and the skill's rules, held against the code.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bindContract } from "../../src/contract/bind.ts";
import { EVIDENCE_QUALIFIERS, HEADS, NOTES, STEP_QUALIFIERS, TARGET_QUALIFIERS } from "../../src/contract/grammar.ts";
import { splitWords } from "../../src/effects/shell/quoting.ts";
import { reviewContract } from "../../src/engine/review/review.ts";
import { CONTRACT_FILE, contractWith } from "../support/contracts.ts";
import { guardedProject } from "../support/guarded-session.ts";
import { blocksIn } from "../support/manual.ts";
import { efg, repository } from "../support/scratch.ts";
import { PROJECT, workingSession } from "../support/working-session.ts";

/** The cells of every table row, as plain text. */
function rowsIn(page) {
  const rows = readFileSync(join(repository, "docs", page), "utf8").match(/^\|(?! -).*\|$/gm);
  return rows.map((row) =>
    row
      .split(/(?<!\\)\|/)
      .slice(1, -1)
      .map((cell) => cell.trim().replace(/`|\\(?=\|)/g, "")),
  );
}

test("the reference has each form as the grammar's table defines it", () => {
  const printed = rowsIn("reference/contracts.md").map((cells) => cells.join(" = "));
  const defined = [HEADS, TARGET_QUALIFIERS, STEP_QUALIFIERS, NOTES, EVIDENCE_QUALIFIERS]
    .flatMap(Object.entries)
    .map(([name, { takes, means }]) => `${name}:${takes} = ${means.replaceAll("`", "")}`);
  assert.deepEqual(
    defined.filter((row) => !printed.includes(row)),
    [],
  );
});

test("the manual's contract passes the manual's examples", () => {
  const [contract, examples] = blocksIn("reference/contracts.md", "json");
  const cwd = guardedProject({ files: { [CONTRACT_FILE]: contract, ".execution-fidelity/examples.json": examples } });
  assert.match(efg(["contract", "validate"], { cwd }).stdout, /Examples: 6 of 6 hold/);
});

test("validate prints what the manual shows", () => {
  const contract = contractWith({
    forbidden: ["action:commit branch:$DEFAULT", "action:write ref:main"],
    evidence: [],
  });
  const { stdout } = efg(["contract", "validate"], { cwd: guardedProject({ contract }) });
  assert.equal(stdout.replace(/.*\n/, "").trim(), blocksIn("writing-rules.md", "text")[0]);
});

const recipes = rowsIn("reference/cookbook.md").slice(1);
const files = { ...PROJECT, ".env": "API_KEY=4f9c2a7be1d04c58\n", "migrations/1.sql": "" };

test("the cookbook has twenty wishes", () => assert.equal(recipes.length, 20));

for (const [wish, list, line, stops, letsThrough] of recipes) {
  test(`cookbook: ${wish}`, async () => {
    const lists = { evidence: [], [list]: [line] };
    assert.equal(reviewContract(bindContract(contractWith(lists)).contract)[0].advice, undefined);
    const session = await workingSession({ ...lists, files });
    session.edit();
    const answerTo = async (call) => {
      const [, after] = /^"Done"(?: after echo .* >> (.*))?$/.exec(call) ?? [];
      if (after) session.edit(after);
      if (call.startsWith('"Done"')) return session.done();
      return call.startsWith("mcp__") ? session.tool(call, {}) : session.shell(call, { permission_mode: "default" });
    };
    const expected = list === "requires_user" ? "ask" : stops === '"Done"' ? "block" : "deny";
    assert.equal((await answerTo(stops)).permission, expected);
    assert.equal((await answerTo(letsThrough)).permission, undefined);
  });
}

test("each rule that the skill shows can be added, and is enforced", () => {
  const rows = rowsIn("../skills/execution-fidelity/SKILL.md").filter(([, args]) => /^(?:'|--)/.test(args));
  assert.notEqual(rows.length, 0);
  for (const [wish, args] of rows) {
    const { stdout, stderr } = efg(["rule", "add", ...splitWords(args)]);
    assert.match(stdout + stderr, /^ +(?:Blocks|Asks|After) /m, wish);
  }
});
