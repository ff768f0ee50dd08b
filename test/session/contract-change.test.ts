// What the user is shown when the agent wants to change a contract.
import assert from "node:assert/strict";
import { test } from "node:test";
import { CONTRACT_FILE, contractWith } from "../support/contracts.ts";
import { guardedSession } from "../support/guarded-session.ts";

const contract = contractWith({ forbidden: ['action:push name:"No pushes"'] });
const changed = JSON.stringify(contractWith({ forbidden: ["action:commit"] }));
const swap = { old_string: 'action:push name:\\"No pushes\\"', new_string: "action:commit" };
const patch = `*** Begin Patch
*** Update File: ${CONTRACT_FILE}
@@
     "forbidden": [
-      "${swap.old_string}"
+      "${swap.new_string}"
*** End Patch`;

const LIFTS = /\nIt lifts:\n- authorization\.forbidden "action:push name:"No pushes""\n/;
const SWAPS = new RegExp(`${LIFTS.source}It adds:\\n- authorization\\.forbidden "action:commit"\\n`);

for (const [host, tool, input, shown] of [
  ["claude", "Write", { file_path: CONTRACT_FILE, content: changed }, SWAPS],
  ["claude", "Edit", { file_path: CONTRACT_FILE, ...swap }, SWAPS],
  ["codex", "apply_patch", { command: patch }, SWAPS],
  ["codex", "Bash", { command: `apply_patch <<'EOF'\n${patch}\nEOF` }, SWAPS],
  ["claude", "Bash", { command: `cat > ${CONTRACT_FILE} <<'EOF'\n${changed}\nEOF` }, SWAPS],
  ["claude", "Bash", { command: `cp draft.json ${CONTRACT_FILE}` }, SWAPS],
  ["claude", "Bash", { command: `rm ${CONTRACT_FILE}` }, /It lifts:\n.*action:push.*\n.*evidence:test/],
  ["claude", "Bash", { command: "efg rule remove 'No pushes'" }, LIFTS],
  ["claude", "Bash", { command: "efg rule add --list include path:lib" }, /It adds:\n- include "path:lib"/],
  ["claude", "Bash", { command: "efg contract import --yes" }, /lifts none/],
  ["claude", "Write", { file_path: CONTRACT_FILE, content: "{" }, /would be invalid/],
  ["claude", "Bash", { command: `sed -i s/push/read/ ${CONTRACT_FILE}` }, /only the user may do\.\n(?!It )/],
]) {
  test(`the question shows what changes: ${tool} ${(input.command ?? "").slice(0, 30)}`, async () => {
    const { why } = await guardedSession(host, { contract, files: { "draft.json": changed } }).tool(tool, input);
    assert.match(why, /^Needs the user's approval/);
    assert.match(why, shown);
  });
}

test("looking at the rules needs no approval", async () => {
  const session = guardedSession("claude", { contract });
  for (const command of [
    "efg rule list",
    "efg contract validate",
    "efg contract import --dry-run",
    "efg rule add --help",
  ]) {
    assert.equal((await session.shell(command)).permission, undefined, command);
  }
});
