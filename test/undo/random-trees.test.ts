// Random trees, and real destructive commands on them: whatever goes comes back, and never goes unasked.
import assert from "node:assert/strict";
import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { bash, savingSession, treeOf } from "../support/saving-session.ts";
import { writeFiles } from "../support/scratch.ts";

const RUNS = Number(process.env.EFG_TEST_RUNS ?? 40);

const folder = fc.constantFrom("", "a/", "a/b/", "c d/");
const file = fc.record({
  path: fc
    .tuple(folder, fc.constantFrom("x.txt", "y.py", "ü ö.md", "-n", "q'*.txt", "new\nline"))
    .map((parts) => parts.join("")),
  state: fc.constantFrom("committed", "edited", "staged", "added", "untracked", "ignored"),
  mode: fc.constantFrom(0o644, 0o600, 0o755, "link"),
  bytes: fc.uint8Array({ maxLength: 200 }),
});

const quoted = (path) => `'./${path.replaceAll("'", "'\\''")}'`;

/** `overwrites` go on unasked, and `shelves` put the work somewhere else first. */
const COMMANDS = [
  () => "git reset -q --hard",
  () => "git reset -q --hard && git clean -qfd",
  () => "git clean -qf",
  () => "git clean -qfdx",
  () => "git clean -qfX",
  () => "git clean -qfd -e '*.py' a",
  () => "git checkout -q -- .",
  () => "git checkout -q HEAD -- '*.txt'",
  () => "git restore -SW a",
  () => "git rm -qrf a",
  () => "git add -A && git reset -q --hard",
  () => "rm -rf a 'c d'",
  () => "cd a && rm -rf ./*",
  () => "find . -name '*.txt' -delete",
  (one) => `rm -f ${one}`,
  (one) => `git checkout -q -- ${one}`,
  (one) => `mkdir bin && mv ${one} bin/ && rm -r bin`,
  () => "git stash -qu && git stash drop -q",
  (one) => ({ overwrites: `echo x > ${one}` }),
  (one) => ({ overwrites: `truncate -s 0 ${one}` }),
  (one, other) => ({ overwrites: `cp ${one} ${other}` }),
  (one, other) => ({ overwrites: `mv ${one} ${other}` }),
  () => ({ overwrites: "cp -r a/. ." }),
  () => ({ shelves: "git stash -q && git clean -qfdx" }),
];

function plant(root, files) {
  const paths = (...states) => files.filter(({ state }) => states.includes(state)).map(({ path }) => path);
  const add = (names) =>
    names.length > 0 && bash(root, `git --literal-pathspecs add -- ${names.map(quoted).join(" ")}`);
  const tracked = paths("committed", "edited", "staged");
  writeFiles(root, Object.fromEntries(tracked.map((path) => [path, "as committed"])));
  add(tracked);
  bash(root, "git commit -qm files", { isUser: true });
  const committed = treeOf(root);
  for (const [index, { path, state, mode, bytes }] of files.entries()) {
    if (state === "committed") continue;
    writeFiles(root, { [path]: Buffer.concat([Buffer.from(`${index}`), bytes]) });
    if (mode !== "link") chmodSync(join(root, path), mode);
    else symlinkSync(`target-${index}`, bash(root, `rm ${quoted(path)}`) && join(root, path));
  }
  add(paths("staged", "added"));
  const patterns = paths("ignored").map((path) => `/${path.replace("\n", "?").replace("*", "\\*")}\n`);
  writeFiles(root, { ".git/info/exclude": patterns.join("") });
  return committed;
}

test("every file that a command takes comes back byte for byte, with its mode", async () => {
  const files = fc.uniqueArray(file, { selector: ({ path }) => path, minLength: 4, maxLength: 12 });
  let restored = 0;
  const property = fc.asyncProperty(files, fc.constantFrom(...COMMANDS), async (planted, commandFor) => {
    // The files come after the turn's start, so only the save before the call can hold them.
    const session = await savingSession();
    const committed = plant(session.root, planted);
    await session.user("true");
    const before = treeOf(session.root);
    const chosen = commandFor(quoted(planted[0].path), quoted(planted[1].path));
    const { permission, why } = await session.run(chosen.overwrites ?? chosen.shelves ?? chosen);

    const after = treeOf(session.root);
    const lost = Object.keys(before).filter((path) => before[path] !== after[path] && before[path] !== committed[path]);
    const taken = lost.filter(
      (path) =>
        !chosen.shelves || !bash(session.root, "git stash show --name-only -z").stdout.split("\0").includes(path),
    );
    if (taken.length === 0) return;
    if (!chosen.overwrites) assert.match(`${permission}: ${why}`, /^ask: .*\(saved: /s);
    // A file that was moved is saved under its old name.
    const { status, stderr } = session.efg(["undo", "--yes", "--", ...taken]);
    assert.equal(status, 0, stderr);
    assert.deepEqual(treeOf(session.root), {
      ...after,
      ...Object.fromEntries(taken.map((path) => [path, before[path]])),
    });
    restored += taken.length;
  });
  await fc.assert(property, { seed: 16, numRuns: RUNS, endOnFailure: true });
  assert.ok(restored > RUNS / 2, `only ${restored} files were restored`);
});
