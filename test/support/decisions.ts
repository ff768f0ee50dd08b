// Tables of commands and the decision that `balanced` gives each.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openSession } from "../../src/hook/open-session.ts";
import { eventBefore, explanationOf } from "../../src/session/explanation.ts";
import { readSettings } from "../../src/workspace/settings.ts";
import { guardedProject } from "./guarded-session.ts";
import { scratchFolder } from "./scratch.ts";

/** A row is `[command or tool call, decision]`. `prepare` may change the project first. */
export function expectDecisions(title, { prepare, env, ...project }, rows) {
  test(title, () => {
    const root = guardedProject(project);
    prepare?.(root);
    const { world, preview } = openSession({
      cwd: root,
      settings: readSettings({}, { HOME: scratchFolder(), ...env }),
    });
    const explain = (call) => explanationOf(preview(eventBefore(call)), world.placesOf());
    const decided = [];
    for (const [call] of rows) {
      const shell = { tool: "Bash", kind: "shell", dialect: "bash", command: call };
      decided.push([call, explain({ cwd: root, ...(typeof call === "string" ? shell : call) }).decision]);
    }
    assert.deepEqual(decided, rows);
  });
}

export const edit = (path) => ({ tool: "Edit", kind: "file", action: "write", path });
export const patch = (line) => ({
  tool: "apply_patch",
  kind: "patch",
  patch: `*** Begin Patch\n${line}\n*** End Patch`,
});
