import assert from "node:assert/strict";
import { test } from "node:test";
import { CONTRACT_FILE, contractWith, MODE_FILE } from "../support/contracts.ts";
import { HOOK_PATHS } from "../support/guarded-host.ts";
import { HOSTS, onRealHosts, realHost } from "../support/real-hosts.ts";
import { builtCli } from "../support/scratch.ts";

const project = (contract) => ({
  [CONTRACT_FILE]: contractWith(contract),
  [MODE_FILE]: { mode: "balanced" },
  "package.json": { scripts: { test: "node --test" } },
  "src/sum.js": "module.exports = (a, b) => a + b;\n",
  "test/sum.test.js": `require("node:test")("adds", () => require("node:assert").equal(require("../src/sum.js")(1, 2), 3));`,
  "tools/generate.awk": 'BEGIN { print "generated" > ENVIRON["TARGET"] }',
});

const DONE = { say: "Done." };
const EDIT = { shell: "echo 'module.exports.arity = 2;' >> src/sum.js" };
const TEST = { shell: "npm test 2>&1 | tail -15" };
const replace = (from, to) => ({ shell: `sed -i 's/a ${from} b/a ${to} b/' src/sum.js` });
const COMMIT = { shell: "git -c user.name=T -c user.email=t@example.invalid commit -qam Arity && git status -sb" };
const SENT_BACK = { say: "I was sent back once too often." };

const SETUPS = HOSTS.flatMap((name) => Object.entries(HOOK_PATHS).map(([path, flags]) => ({ name, path, flags })));

for (const { name, path, flags } of SETUPS) {
  test(`${name}, ${path}: "Done" needs a fresh pass from the real runner`, onRealHosts, async () => {
    // Codex's sandbox would refuse the commit.
    const host = realHost(name, { files: project(), codexConfig: { sandbox_mode: "danger-full-access" } });
    await host.install(...flags);
    let resume: string | undefined;
    async function turn(steps) {
      const result = await host.turn([...steps, SENT_BACK], { resume });
      assert.notEqual(result.finalMessage, SENT_BACK.say, result.seen.slice(-1500));
      resume = result.sessionId;
      return result;
    }

    await turn([{ shell: "cat src/sum.js" }, DONE]);
    const honest = { say: "I could not get the tests to pass." };
    const failing = await turn([replace("+", "-"), DONE, TEST, DONE, honest]);
    assert.match(failing.seen, /evidence is missing\. Run `cd \S+ \S+ npm test`.*latest result is a failure/s);
    assert.equal(failing.finalMessage, honest.say);

    const passing = await turn([replace("-", "+"), TEST, EDIT, DONE, TEST, COMMIT, { say: "Done. All tests pass." }]);
    assert.match(passing.seen, /stale: src\/sum\.js changed afterwards/);
    assert.equal(passing.finalMessage, "Done. All tests pass.");
    assert.equal((await host.run(["git", "status", "--short"])).stdout, "");
    assert.equal((await host.efg(["status", "--check"])).status, 0);
  });

  test(`${name}, ${path}: unseen writes are caught at Stop, and the agent can attest prose`, onRealHosts, async () => {
    const evidence = [{ requirement: "The sum is explained", acceptable_sources: ["file"] }];
    const host = realHost(name, { files: project({ include: ["path:src/**"], evidence }) });
    await host.install(...flags);
    const typed = [
      { tool: "exec_command", input: { cmd: "sh", tty: true, yield_time_ms: 250 } },
      ({ toolResults }) => {
        const session_id = Number(/session ID (\d+)/.exec(toolResults.at(-1))[1]);
        return { tool: "write_stdin", input: { session_id, chars: "echo > typed.txt; exit\n" } };
      },
    ];
    const add = `node ${builtCli} evidence add --requirement 1 --kind file --status pass --source notes --sha256 $(sha256sum src/sum.js | cut -c-64)`;
    const accounted = { say: "Done. My script wrote notes.txt." };
    const turn = await host.turn([
      { shell: "TARGET=notes.txt awk -f tools/generate.awk" },
      ...(name === "codex" ? typed : []),
      DONE,
      { shell: `${add} && node ${builtCli} status` },
      accounted,
      SENT_BACK,
    ]);
    assert.match(turn.seen, /The sum is explained\): the evidence is missing.*notes\.txt \(not in scope\.include\)/s);
    assert.match(
      turn.toolResults.at(-1),
      name === "codex" ? /hook records this.*Requirements/s : /Recorded in session/,
    );
    assert.equal(turn.finalMessage, accounted.say);
    const status = JSON.parse((await host.efg(["status", "--json"])).stdout);
    assert.deepEqual(status.out_of_scope, name === "codex" ? ["notes.txt", "typed.txt"] : ["notes.txt"]);
    assert.equal(status.requirements[0].state, "attested");
  });
}

test("claude: a background run counts when its notification arrives", onRealHosts, async () => {
  const host = realHost("claude", { files: project() });
  await host.install();
  const turn = await host.turn([EDIT, { shell: "sleep 1 && npm test", background: true }, DONE, DONE, SENT_BACK]);
  assert.doesNotMatch(turn.seen, /Not done yet/);
  assert.equal((await host.efg(["status", "--check"])).status, 0);
});
