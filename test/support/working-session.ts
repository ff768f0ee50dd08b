// A guarded session in which files really change, and checks report whatever a test says they do.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { contractWith } from "./contracts.ts";
import { guardedSession } from "./guarded-session.ts";

export const PROJECT = {
  "package.json": { name: "app", scripts: { test: "node --test", lint: "eslint ." } },
  "src/a.js": "export const a = 1;\n",
  "test/a.test.js": 'test("a", () => {});\n',
  "README.md": "# App\n",
};

const summary = (pass, fail) => `# tests ${pass + fail}\n# suites 0\n# pass ${pass}\n# fail ${fail}\n# cancelled 0
# skipped 0\n# todo 0\n# duration_ms 41.2\n`;
export const PASSED = summary(2, 0);
export const FAILED = summary(1, 1);

/** Claude Code's events, since they carry a command's result. `started: false` leaves out the opening ones. */
export async function workingSession({ host = "claude", files = PROJECT, started = true, ...options } = {}) {
  const session = guardedSession(host, { contract: contractWith(options), files, ...options });
  let edits = 0;
  if (started) {
    await session.send("SessionStart", { source: "startup" });
    await session.prompt("Fix the parser.");
  }

  /** `during` is what happens on disk while the command runs. */
  async function run(command, { output = PASSED, fails = false, during = () => {}, ...fields } = {}) {
    const before = await session.shell(command, fields);
    if (before.permission === "deny") return before;
    // File times lag the clock by up to a tick of the kernel. A real host takes longer than that to start a command.
    await setTimeout(12);
    during();
    const failure = { hook_event_name: "PostToolUseFailure", error: `Exit code 1\n${output}` };
    return session.ran(command, { tool_response: { stdout: output }, ...(fails && failure), ...fields });
  }

  return {
    ...session,
    run,
    edit: (path = "src/a.js") => session.write({ [path]: `edit(${++edits});\n` }),
    remove: (path) => rmSync(join(session.root, path), { recursive: true }),
    done: (message = "Done.", fields = {}) => session.stop(message, fields),
    status: (...flags) => JSON.parse(session.efg(["status", "--json", ...flags]).stdout),
  };
}

/** Each act is a command that exits 0 in silence, or a function. Without `expected`, the claim must be let through. */
export function testStory(name, { files, acts, message, expected }) {
  test(`"${message}" after ${name} is ${expected ? "sent back" : "let through"}`, async () => {
    const session = await workingSession({ files });
    for (const act of acts) await (typeof act === "string" ? session.run(act, { output: "" }) : act(session));
    const { why } = await session.done(message);
    if (expected) assert.match(why ?? "let through", expected);
    else assert.equal(why, undefined);
  });
}
