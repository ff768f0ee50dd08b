// Sessions under `careful`, played from hook event to reply.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PRESETS } from "../../src/contract/presets.ts";
import { guardedSession } from "./guarded-session.ts";
import { git } from "./scratch.ts";

export function careful(host = "claude", options = {}) {
  const session = guardedSession(host, { contract: PRESETS.careful.fields, ...options });
  const passes = async (command, fields) => (await session.shell(command, fields)).permission === undefined;
  return { ...session, passes };
}

/**
 * Plays a conversation. A line is the user's message (`>`), the agent's last message (`<`), a branch to switch to (`@`),
 * or a call that must run unasked (`+`), be asked about (`?`), or be asked about and then approved in the dialog (`y`).
 * What follows ` => ` is the call's output.
 */
export function conversation(name, script, options) {
  test(name, async () => {
    const session = careful("claude", options);
    for (const line of script) {
      const [text, output = ""] = line.slice(2).split(" => ");
      const [tool, input] = text.startsWith("mcp__") ? text.split(/ (.*)/) : ["Bash"];
      const call = { tool_name: tool, tool_input: input ? JSON.parse(input) : { command: text } };
      if (line[0] === ">") await session.prompt(text);
      else if (line[0] === "<") await session.stop(text);
      else if (line[0] === "@") git(session.root, "switch", "--force-create", text);
      else {
        const { permission } = await session.tool(call.tool_name, call.tool_input);
        assert.equal(permission, line[0] === "+" ? undefined : "ask", line);
        if (line[0] !== "?") await session.ran(text, { ...call, tool_response: output });
      }
    }
  });
}
