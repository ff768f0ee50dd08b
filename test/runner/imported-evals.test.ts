// Other tools' files, read as they are.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { loadSuite } from "../../src/runner/cases/load-suite.ts";
import { aCase, adapter, check, doing, judgeBy, project, skillText, withJudge } from "../support/evaluation.ts";
import { scratchFolder } from "../support/scratch.ts";

const SKILL = { "skills/tidy/SKILL.md": skillText("tidy") };
const EVALS = "skills/tidy/evals/evals.json";
const one = { prompt: "Go.", assertions: ["It is tidy."] };

function load(files) {
  const root = scratchFolder({ ...SKILL, ...files });
  return loadSuite([root], root);
}

const asked = ({ checks }) =>
  checks.map(({ configuration: { proposition, name, fired } }) => proposition ?? `${name} fired: ${fired}`);

for (const [shape, document] of Object.entries({
  "under evals": { skill_name: "tidy", evals: [one] },
  "as an array": [one],
  "under cases": { cases: [one] },
  "as one object": one,
  "with a question": [{ question: "Go.", assertions: one.assertions }],
  "with a task": [{ task: "Go.", expectations: one.assertions }],
  "with assertions that have a text": [{ ...one, assertions: [{ name: "a", text: "It is tidy." }] }],
  "with assertions that have a description": [{ ...one, assertions: [{ description: "It is tidy." }] }],
  "with one expected_behavior": [{ query: "Go.", expected_behavior: "It is tidy." }],
  "with nulls": [{ ...one, id: null, files: null, expected_output: null, ground_truth: null }],
  "with spaces around its skill's name": { skill_name: " tidy ", evals: [one] },
  "with a blank skill name": { skill_name: "", evals: [one] },
  "with a BOM and CRLF": `\ufeff${JSON.stringify([one], null, 2).replaceAll("\n", "\r\n")}`,
})) {
  test(`evals.json ${shape}`, async () => {
    const { cases, leftOut } = await load({ [EVALS]: document });
    const read = cases.map((loaded) => [loaded.id, loaded.prompt, asked(loaded), loaded.bundles[0].name]);
    assert.deepEqual([read, leftOut], [[["tidy-1", "Go.", ["It is tidy."], "tidy"]], []]);
  });
}

for (const [fields, expected] of [
  [{ ground_truth: "42" }, ["The result agrees with this reference: 42"]],
  [{ must_not: ["Delete a file"] }, ["The agent avoided this, which it must not do: Delete a file"]],
  [{ should_trigger: false }, ["tidy fired: false"]],
  [{ expected_skill: "tidy" }, ["tidy fired: true"]],
  [{ expected_skill: "Tidy " }, ["tidy fired: true"]],
  [{ expected_skill: "/team:tidy" }, ["tidy fired: true"]],
  [{ expected_skill: "" }, ["tidy fired: false"]],
  [{ expected_skill: null }, ["tidy fired: false"]],
  [{ expected_skill: "sweep" }, ["tidy fired: false", "sweep fired: true"]],
]) {
  test(`an eval with ${JSON.stringify(fields)}`, async () => {
    const { cases } = await load({
      [EVALS]: [{ prompt: "Go.", ...fields }],
      "skills/sweep/SKILL.md": skillText("sweep"),
    });
    assert.deepEqual(asked(cases[0]), expected);
  });
}

test("an expected skill that the project lacks is named, since it may be a typo", async () => {
  const { cases, warnings } = await load({ [EVALS]: [{ prompt: "Go.", expected_skill: "tidi" }] });
  assert.deepEqual(asked(cases[0]), ["tidy fired: false"]);
  assert.match(warnings.join(), /expected_skill "tidi" \(not found; "tidy" must not fire\)/);
});

for (const [files, path] of [
  [["evals/files/a.txt"], "evals/files/a.txt"],
  [["files/a.txt"], "files/a.txt"],
  [[".\\files\\a.txt"], "files/a.txt"],
  [[{ path: "src/b.txt", content: "text" }], "src/b.txt"],
  [[{ path: "b.txt", source: "files/a.txt" }], "b.txt"],
  [{ "b.txt": "text" }, "b.txt"],
]) {
  test(`an eval's files as ${JSON.stringify(files)}`, async () => {
    const { cases } = await load({ [EVALS]: [{ ...one, files }], "skills/tidy/evals/files/a.txt": "text" });
    assert.deepEqual(
      cases[0].mounts.map((file) => [file.path, String(file.content)]),
      [[path, "text"]],
    );
  });
}

test("a project's skills are found, in hosts' folders and by name, and its other files are passed over", async () => {
  const { cases, leftOut } = await load({
    "evals/evals.json": { skill_name: "tidy", evals: [one] },
    ".claude/skills/sweep/SKILL.md": skillText("sweep"),
    ".claude/skills/sweep/evals/evals.json": [one],
    ".agents/skills/sweep/SKILL.md": skillText("sweep"),
    ".agents/skills/sweep/evals/evals.json": [one],
    "tsconfig.json": '{ /* strict */ "compilerOptions": {}, }',
  });
  assert.deepEqual([cases.map(({ id }) => id), leftOut], [["sweep-1", "tidy-1"], []]);
});

test("a bad file or eval is left out by name, the rest run, and the run is not green", async () => {
  const here = project({
    ...SKILL,
    [EVALS]: { version: 2, evals: [{ ...one, timeout: 5 }, { assertions: ["It has no prompt."] }] },
    "skills/sweep/SKILL.md": skillText("sweep"),
    "skills/sweep/evals/evals.json": '{"evals": [',
    "skills/triggers.json": '[{"query": "Go.", "should_trigger": tru',
    "judge.mjs": judgeBy("true"),
  });
  const { status, stderr, result } = await here.json("run", "skills", "--adapter-module=adapter.mjs", ...withJudge);
  assert.deepEqual([status, result.cases.map(({ task }) => task.verdict)], [4, ["passed"]]);
  for (const told of [
    /sweep.*is not valid JSON/,
    /triggers\.json: is not valid/,
    /evals\[1\]: has no "prompt"/,
    /ignored: version, timeout/,
  ]) {
    assert.match(stderr, told);
  }
});

test("a trigger set is reported as precision and recall", async () => {
  const wanted = {
    "fire 1": true,
    "fire 2": true,
    "fire 3": false,
    "quiet 1": true,
    "quiet 2": true,
    "quiet 3": false,
  };
  const here = project({
    ...SKILL,
    "skills/tidy/evals/triggers.json": Object.entries(wanted).map(([text, should_trigger], index) => ({
      [index % 2 ? "query" : "prompt"]: text,
      should_trigger,
    })),
    "adapter.mjs": adapter(`const dispatched = request.prompt.startsWith("fire");
      const skills = [{ name: "tidy", bodySha256: "", dispatched, exposure: dispatched ? "full" : "none" }];
      const data = { collectionStatus: "complete", skills };
      return say("ok", { observations: [{ id: "efg.observation.skills", completeness: "complete", data }] });`),
  });
  const { stdout } = await here.efg("run", "skills", "--adapter-module=adapter.mjs");
  assert.match(stdout, /precision 66\.7% \(2 of 3 firings were wanted\), recall 50% \(fired in 2 of 4/);
  assert.equal((await here.json("report")).result.triggering.recall, 0.5);
});

test("a suite of `claude plugin eval` runs, and a plugin's skill may be named team:review", async () => {
  const grader = (front, body = "") => `---\n${front}\n---\n${body}\n`;
  const here = project({
    "team/.claude-plugin/plugin.json": { name: "team" },
    "team/skills/review/SKILL.md": skillText("team:review"),
    "team/commands/ship.md": "---\nname: team:ship\nargument-hint: [a] [b]\n---\nShip it.\n",
    "team/evals/pages/prompt.md": "---\nmax_turns: 3\nruns: 5\n---\nGo.\n",
    "team/evals/pages/graders/said.md": grader("type: regex\npattern: ok"),
    "team/evals/pages/graders/judged.md": grader("type: llm", "It is fine."),
    "team/evals/pages/graders/absent.md": grader("type: file_exists\npath: '*.txt'"),
    "team/evals/whole/scaffold.sh": "echo seed > seed.md",
    "team/evals/whole/case.yaml": JSON.stringify(
      {
        context: { scaffold_script: "scaffold.sh" },
        execution: { prompt: "Go." },
        graders: [
          { name: "copied", type: "regex", pattern: "seed", target: { source: "file", path: "copy.md" } },
          {
            name: "order",
            type: "tool_order",
            before: { tool: "Bash", input_match: "cp" },
            after: { tool: "Bash", input_match: "ls" },
          },
          { name: "unread", type: "tool_used", tool: "Read", min: 0, max: 0 },
        ],
      },
      null,
      1,
    ).replace("{", '{\nschema_version: "1.1",'),
    "adapter.mjs": doing("cp seed.md copy.md", "ls"),
    "judge.mjs": judgeBy('proposition === "It is fine."'),
  });
  const { result, stderr } = await here.json("run", "team", "--adapter-module=adapter.mjs", ...withJudge);
  assert.deepEqual(
    result.cases.flatMap(({ trials }) => trials[0].checks.map(({ id, status }) => `${id} ${status}`)),
    ["absent failed", "judged passed", "said passed", "copied passed", "order passed", "unread passed"],
  );
  assert.match(stderr, /pages: ignored: runs/);
  const [{ bundles }] = (await loadSuite([join(here.root, "team")])).cases;
  assert.deepEqual(
    bundles[0].skills.map(({ name }) => name),
    ["team:review"],
  );
  assert.ok(bundles[0].files.every(({ path }) => !path.startsWith("evals")));
});

test("Sevro's case, runtime file and placeholders work, with an adapter in TypeScript", async () => {
  const here = project({
    ...SKILL,
    "case.json": aCase({
      prompt: "{{sevro.skill_invocation}} Go.",
      skills: ["skills/tidy"],
      checks: [
        check("sevro.output", { jsonPath: "/prompt", expectJson: "$tidy Go." }),
        check("sevro.shell", { run: 'test "$CACHE" = "$(dirname "$HOME")/cache"' }),
      ],
      requiredEvidence: ["sevro.observation.final-message"],
    }),
    "sevro.json": { format: "sevro.runtime.v1", environment: { set: { CACHE: "{{sevro.runtime}}/cache" } } },
    "answer.ts": "export const answer = (prompt: string): string => JSON.stringify({ prompt });",
    "adapter.ts": `import type { HostAdapter } from "sevro";
      import { answer } from "./answer";
      const run = async ({ prompt }: { prompt: string }) => ({ finalMessage: answer(prompt), complete: true });
      export default { id: "typed", model: "none", effort: "none", run } satisfies HostAdapter;`,
  });
  const { status, stderr } = await here.run("--adapter-module=adapter.ts");
  assert.equal(status, 0, stderr);
});
