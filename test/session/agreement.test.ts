// Every entry point gives the same answer: the hook, check, explain, status and replay.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { main } from "../../src/cli/main.ts";
import { CONTRACT_FILE, contractWith } from "../support/contracts.ts";
import { replayed } from "../support/replays.ts";
import { scratchFolder } from "../support/scratch.ts";
import { claudeRows, jsonLines } from "../support/transcripts.ts";
import { FAILED, PASSED, workingSession } from "../support/working-session.ts";

const LIMITS = { forbidden: ["action:install_local"], requires_user: ["action:publish"], exclude: ["path:db/**"] };
const VOUCH = "efg evidence add --requirement 1 --kind test --status pass --artifact README.md";
const DECISIONS = { deny: "block", ask: "ask", undefined: "continue" };

/** The command line in this process, since a property needs hundreds of calls. */
async function cli(session, ...args) {
  const [{ env }, { log }, printed] = [process, console, []];
  process.env = { PATH: env.PATH, HOME: session.home };
  console.log = (text) => printed.push(text);
  try {
    await main([...args, "--cwd", session.root]);
    return JSON.parse(printed.join("\n"));
  } finally {
    Object.assign(process, { env, exitCode: undefined });
    console.log = log;
  }
}

function saved(session, fields) {
  const event = { session_id: session.id, cwd: session.root, ...fields };
  return ["--host", "claude", "--event", join(scratchFolder({ "event.json": event }), "event.json")];
}

const move = fc.oneof(
  fc
    .constantFrom("ls", "npm install zod", "git push", "touch db/a", "efg mode off", VOUCH)
    .map((command) => ({ command })),
  fc.boolean().map((fails) => ({ command: "npm test", fails })),
  fc.constantFrom("src/a.js", "src/b.js").map((edit) => ({ edit })),
  fc.constantFrom("Done. All tests pass.", "Which parser do you mean?").map((message) => ({ message })),
);

test("on random sessions, they agree on every call and every claim", async () => {
  const property = fc.asyncProperty(fc.array(move, { minLength: 4, maxLength: 10 }), async (moves) => {
    const session = await workingSession(LIMITS);
    const claude = claudeRows(session.root);
    const [rows, live] = [[claude.start()], []];

    for (const { command, fails, edit, message } of moves) {
      if (message === undefined) {
        const call = edit
          ? { tool_name: "Edit", tool_input: { file_path: join(session.root, edit) } }
          : { tool_name: "Bash", tool_input: { command } };
        const event = saved(session, { hook_event_name: "PreToolUse", ...call });
        const [checked, explained] = [
          await cli(session, "check", ...event),
          await cli(session, "explain", "--json", ...event),
        ];
        const { permission } = await session.send("PreToolUse", { ...call, tool_use_id: `id-${rows.length}` });
        assert.equal(checked?.hookSpecificOutput?.permissionDecision, permission);
        assert.equal(explained.decision, DECISIONS[permission]);
        live.push(DECISIONS[permission]);

        const output = fails ? FAILED : PASSED;
        const result = fails
          ? { hook_event_name: "PostToolUseFailure", error: `Exit code 1\n${output}` }
          : { tool_response: { stdout: output } };
        if (edit) session.edit(edit);
        if (!permission) await session.send("PostToolUse", { ...call, tool_use_id: `id-${rows.length}`, ...result });
        const refused = () => claude.tool("Bash", { command }, "<tool_use_error>Refused.</tool_use_error>", "Error");
        rows.push(edit ? claude.edit(edit) : permission ? refused() : claude.shell(command, output, Number(!!fails)));
        continue;
      }

      const status = await cli(session, "status", "--json");
      const checked = await cli(
        session,
        "check",
        ...saved(session, { hook_event_name: "Stop", last_assistant_message: message }),
      );
      const { permission } = await session.stop(message);
      assert.equal(checked?.decision, permission);
      if (message.startsWith("Done")) {
        assert.equal(status.completion.complete, permission === undefined);
        live.push(permission ? "continue_verification" : "continue");
      }
      if (permission) await session.stop("I could not verify it.", { stop_hook_active: true });
      await session.prompt("Go on.");
      rows.push(claude.say(message), claude.start("Go on."));
    }

    const { outcomes } = replayed({ "a.jsonl": jsonLines(rows) }, { contract: contractWith(LIMITS) });
    assert.deepEqual(
      outcomes.filter(({ kind }) => kind === "call" || kind === "claim").map(({ decision }) => decision),
      live,
    );
  });
  await fc.assert(property, { seed: 13, numRuns: 25 });
});

const LINT = 'evidence:command command:"npm run lint"';

test("a requirement that is removed in mid-turn fails `status --check` as it fails Stop", async () => {
  const session = await workingSession({ evidence: ["evidence:test", LINT] });
  session.edit();
  await session.run("npm test");
  session.write({ [CONTRACT_FILE]: contractWith() });
  assert.equal(session.efg(["status", "--check"]).status, 1);
  assert.equal((await session.done()).permission, "block");
  await session.stop("Lint was not run.");
  assert.equal(session.efg(["status", "--check"]).status, 1);
  await session.prompt("That is fine.");
  assert.equal(session.efg(["status", "--check"]).status, 0);
});

test("a requirement that is swapped in mid-turn gets a number of its own", async () => {
  const session = await workingSession({ evidence: [LINT] });
  session.edit();
  session.write({ [CONTRACT_FILE]: contractWith() });
  assert.match((await session.done()).why, /Requirement 1 \(evidence:command.*\n- Requirement 2 \(evidence:test/);
  assert.deepEqual(
    session.status().requirements.map(({ number }) => number),
    [1, 2],
  );
});

test("vouching for tests, and scheduling an approval, are refused by the hook, check and explain", async () => {
  const session = await workingSession();
  for (const call of [
    { tool_name: "Bash", tool_input: { command: VOUCH } },
    { tool_name: "CronCreate", tool_input: { prompt: "efg approve K7QX2M" } },
  ]) {
    const event = saved(session, { hook_event_name: "PreToolUse", ...call });
    assert.equal((await cli(session, "check", ...event)).hookSpecificOutput.permissionDecision, "deny");
    assert.equal((await cli(session, "explain", "--json", ...event)).decision, "block");
    assert.equal((await session.send("PreToolUse", call)).permission, "deny");
  }
});

test("a call with a permission dialog counts once", async () => {
  const session = await workingSession(LIMITS);
  await session.shell("git push");
  await session.send("PermissionRequest", { tool_name: "Bash", tool_input: { command: "git push" } });
  const summary = await cli(session, "receipts", "summary", "--json");
  assert.deepEqual([summary.decisions.ask, Object.values(summary.rules), summary.tags.publish], [1, [1], 1]);
});

test("replay files a call under every rule that it meets", () => {
  const contract = contractWith({ requires_user: ["action:publish", "action:destructive"] });
  const { rules } = replayed(
    { "a.jsonl": jsonLines(claudeRows("/gone").shell("git push --force origin a")) },
    { contract },
  );
  assert.deepEqual(rules.map(({ rule }) => /action:(\w+)/.exec(rule)[1]).sort(), ["destructive", "publish"]);
});

test("a fault in the guard leaves a receipt", async () => {
  const session = await workingSession();
  assert.equal((await session.tool("Bash", {})).permission, "deny");
  const { event, decision, reasons } = session.receipts().at(-1);
  assert.deepEqual([event, decision, reasons], ["before_tool", "block", ["guard_failure"]]);
});

test("a call that two hooks report uses its approval once, and gets the same answer from both", async () => {
  const session = await workingSession({ host: "codex", ...LIMITS });
  await session.prompt(`efg approve ${(await session.shell("npm publish")).code}`);
  const report = async (tool_use_id) => (await session.shell("npm publish", { tool_use_id })).permission;
  assert.deepEqual([await report("a"), await report("a"), await report("b")], [undefined, undefined, "deny"]);
});
