// The store of saves: one copy of each content, its expiry and its limits.
import assert from "node:assert/strict";
import { readdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { allSaves, beginSave, expireSaves, readSaved, SAVE_LIMITS } from "../../src/store/saves.ts";
import { sessionRef } from "../../src/store/session.ts";
import { bash, savingSession } from "../support/saving-session.ts";
import { builtCli, scratchFolder } from "../support/scratch.ts";

const DAY = 24 * 60 * 60 * 1000;
const session = sessionRef("s");
let offset = 0;

const contentsIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => /content\/\w+$/.test(name))
    .map((name) => join(folder, name));

/** Moves the clock on, and dates each new file by it. */
function clockedStore(t) {
  const stateDir = scratchFolder();
  // The store never dates a save before an earlier one, so each test starts later than the last ended.
  offset += 100 * DAY;
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() + offset });
  function save(text, allBytes?: number) {
    const known = contentsIn(stateDir);
    const writer = beginSave(stateDir, session, allBytes);
    const content = writer.put(Buffer.from(text));
    writer.finish({
      cause: "call",
      root: "/",
      files: [{ path: "/a", content, size: text.length, mode: 0, changedAt: 0, inode: 0 }],
    });
    for (const path of contentsIn(stateDir)) if (!known.includes(path)) utimesSync(path, new Date(), new Date());
  }
  const texts = () => allSaves(stateDir).map(({ files }) => `${readSaved(stateDir, session, files[0])}`);
  return { stateDir, save, texts, pass: (days) => t.mock.timers.tick(days * DAY) };
}

test("unchanged files are not copied again, and an ordinary call saves nothing", async () => {
  const { home, prompt, shell } = await savingSession({
    files: { "a.txt": "same", "b.txt": "same", "c.txt": "other" },
  });
  const copies = () => contentsIn(home).map((path) => statSync(path).ino);
  const first = copies();
  assert.equal(first.length, 2);
  await prompt("Go on.");
  const stored = readdirSync(home, { recursive: true });
  for (const command of ["ls", "npm test", "git commit -am x", "echo x > new.txt"]) await shell(command);
  assert.deepEqual(copies(), first);
  assert.deepEqual(
    readdirSync(home, { recursive: true }).filter((name) => name.includes("saves") && !stored.includes(name)),
    [],
  );
});

test("of more files than a save takes, those in small folders are kept", async () => {
  const data = Array.from({ length: SAVE_LIMITS.saveFiles + 1 }, (_, index) => [`data/${index}`, "x"]);
  const session = await savingSession({ files: { ...Object.fromEntries(data), "z/notes.txt": "notes" } });
  assert.match((await session.shell("rm -r data")).why, /and 4997 more \(data\/\d+ cannot be saved: too many files\)/);
  await session.run("./tidy", "rm -r z");
  session.efg(["undo", "z", "--yes"]);
  assert.equal(session.read("z/notes.txt"), "notes");
});

test("the saves of parallel calls are all kept", async () => {
  const names = ["a", "b", "c", "d", "e", "f"].map((name) => `out/${name}`);
  const session = await savingSession({ files: Object.fromEntries(names.map((name) => [name, name])) });
  const hook = (command) => {
    const event = { session_id: session.id, cwd: session.root, hook_event_name: "PreToolUse", tool_name: "Bash" };
    return `node ${builtCli} hook --host claude <<< '${JSON.stringify({ ...event, tool_input: { command } })}' &`;
  };
  bash(session.root, `HOME=${session.home}; ${names.map((name) => hook(`rm ${name}`)).join(" ")} wait; rm -r out`);
  session.efg(["undo", "out", "--yes"]);
  assert.deepEqual(names.map(session.read), names);
});

test("a save lasts a week, and content that a later save uses stays", (t) => {
  const { stateDir, save, texts, pass } = clockedStore(t);
  save("old");
  save("shared");
  pass(5);
  save("shared");
  pass(3);
  expireSaves(stateDir);
  assert.deepEqual([texts(), contentsIn(stateDir).length], [["shared"], 1]);
  pass(5);
  expireSaves(stateDir);
  assert.deepEqual([texts(), contentsIn(stateDir).length], [[], 0]);
});

test("when room is short the oldest saves give way, but never those of the last day", (t) => {
  const { save, texts, pass } = clockedStore(t);
  const [a, b, c, d] = ["a", "b", "c", "d"].map((letter) => letter.repeat(1.5 * 2 ** 20));
  const room = 4 * 2 ** 20;
  save(a, room);
  pass(2);
  save(b, room);
  save(c, room);
  assert.throws(() => save(d, room), /the room for saves is used up/);
  assert.deepEqual(
    texts().map((text) => text[0]),
    ["c", "b"],
  );
});
