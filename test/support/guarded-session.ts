// A session of hook events, answered by the real guard in this process.
// @ts-nocheck: tests are not typed, but the benchmark, which is, imports this file.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { answerHook } from "../../src/library.ts";
import { sessionRef } from "../../src/store/session.ts";
import { openStore } from "../../src/store/store.ts";
import { readSettings } from "../../src/workspace/settings.ts";
import { CONTRACT_FILE, MODE_FILE } from "./contracts.ts";
import { efg, git, scratchFolder, scratchRepository, writeFiles } from "./scratch.ts";

const ORIGIN = `[remote "origin"]
\turl = https://git.example.invalid/acme/app.git
\tfetch = +refs/heads/*:refs/remotes/origin/*
`;

/** A repository on the branch `topic`, with a remote whose default branch is `main`. */
export function guardedProject({ contract = undefined as unknown, mode = "balanced", files = {} } = {}) {
  const root = scratchRepository({ ...(contract && { [CONTRACT_FILE]: contract }), [MODE_FILE]: { mode }, ...files });
  // Hundreds of tests make one, and a write is far quicker than starting git.
  appendFileSync(join(root, ".git", "config"), ORIGIN);
  writeFiles(root, { ".git/refs/remotes/origin/HEAD": "ref: refs/remotes/origin/main\n" });
  git(root, "switch", "--create", "topic");
  return root;
}

let sessions = 0;

export function guardedSession(host, options = {}) {
  const { root = guardedProject(options), home = scratchFolder(), id = `session-${++sessions}` } = options;
  const env = { HOME: home, ...options.env };
  let calls = 0;

  async function send(hook_event_name, fields = {}) {
    const reply = await answerHook(host, { session_id: id, cwd: root, hook_event_name, ...fields }, env);
    const { hookSpecificOutput: specific = {}, systemMessage, decision, reason } = reply.json ?? {};
    const why = specific.permissionDecisionReason ?? specific.decision?.message ?? reason ?? reply.stderr;
    return {
      reply,
      permission: specific.permissionDecision ?? specific.decision?.behavior ?? decision,
      why,
      code: /efg approve (\w+)/.exec(why ?? "")?.[1],
      toModel: specific.additionalContext,
      toUser: systemMessage,
    };
  }
  const tool = (tool_name, tool_input, fields) =>
    send("PreToolUse", { tool_name, tool_input, tool_use_id: `call-${++calls}`, ...fields });

  return {
    root,
    home,
    id,
    send,
    tool,
    shell: (command, fields) => tool("Bash", { command }, fields),
    /** Reports that the latest call, a command, has run. */
    ran: (command, fields) =>
      send("PostToolUse", {
        tool_name: "Bash",
        tool_input: { command },
        tool_use_id: `call-${calls}`,
        tool_response: "",
        ...fields,
      }),
    prompt: (prompt, fields) => send("UserPromptSubmit", { prompt, ...fields }),
    stop: (last_assistant_message = "Here is what I found.", fields = {}) =>
      send("Stop", { last_assistant_message, ...fields }),
    write: (files) => writeFiles(root, files),
    efg: (args, more = {}) => efg(args, { cwd: root, home, env: { ...options.env, ...more } }),
    state: () => openStore(readSettings({}, env)).session(sessionRef(id)).peek(),
    receipts: () => openStore(readSettings({}, env)).readLog(sessionRef(id)).records,
  };
}
