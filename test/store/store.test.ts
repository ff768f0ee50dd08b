// Working state, the state folder's safety, finding sessions, and retention.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { sessionRef } from "../../src/store/session.ts";
import { inStorage, StoreError } from "../../src/store/store-error.ts";
import { draft, scratchStore } from "../support/receipts.ts";
import { scratchFolder } from "../support/scratch.ts";

const everythingIn = (folder) => fs.readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
const filesIn = (folder) => everythingIn(folder).filter((path) => fs.statSync(path).isFile());
const setState = (value) => (transaction) => {
  transaction.state = value;
};

function backdate(path, days) {
  const time = new Date(Date.now() - days * 86_400_000);
  fs.utimesSync(path, time, time);
}

test("reading creates nothing", () => {
  const { store, session, stateDir } = scratchStore();
  store.expire();
  assert.deepEqual([session("s").peek(), store.list(), store.lastFired("codex")], [undefined, [], undefined]);
  assert.equal(fs.existsSync(stateDir), false);
});

test("state and attachments come back, and lie private and sealed", () => {
  const { store, session, stateDir } = scratchStore();
  session("MARKER").update((transaction) => {
    transaction.state = { root: "/MARKER" };
    transaction.attachments.set("MARKER", ["MARKER.ts"]);
    transaction.record(draft());
  });
  store.noteStart(sessionRef("MARKER"), "/MARKER", "MARKER");
  store.updateShared("MARKER", setState("MARKER"));
  assert.deepEqual(session("MARKER").peek(), { root: "/MARKER" });
  assert.deepEqual(
    session("MARKER").update(({ attachments }) => attachments.get("MARKER")),
    ["MARKER.ts"],
  );
  assert.equal(
    store.updateShared("MARKER", ({ state }) => state),
    "MARKER",
  );
  for (const path of filesIn(stateDir)) assert.doesNotMatch(path + fs.readFileSync(path, "latin1"), /MARKER/);
  for (const path of [stateDir, ...everythingIn(stateDir)]) assert.equal(fs.statSync(path).mode & 0o077, 0, path);

  session("MARKER").update(({ attachments }) => attachments.delete("MARKER"));
  assert.equal(
    session("MARKER").update(({ attachments }) => attachments.get("MARKER")),
    undefined,
  );
});

test("hashes are the same under one key and differ under another", () => {
  const { session } = scratchStore();
  assert.equal(session("s").hash("ls"), session("s").hash("ls"));
  assert.notEqual(session("s").hash("ls"), scratchStore().session("s").hash("ls"));
});

test("state is written only when it changed, and another writer's change is seen", () => {
  const { session, path } = scratchStore();
  const longLived = session("s");
  longLived.update(setState({ count: 1 }));
  const sealed = fs.readFileSync(path("s", "state.sealed"));
  longLived.update(setState({ count: 1 }));
  assert.deepEqual(fs.readFileSync(path("s", "state.sealed")), sealed);
  session("s").update(setState({ count: 2 }));
  assert.deepEqual(
    longLived.update(({ state }) => state),
    { count: 2 },
  );
});

test("a change that throws saves nothing, and its error is not taken for a storage fault", () => {
  const { session, history } = scratchStore();
  session("s").update(setState("before"));
  const failing = (transaction) => {
    transaction.state = "after";
    transaction.attachments.set("files", []);
    transaction.record(draft());
    fs.readFileSync(join(scratchFolder(), "absent"));
  };
  assert.throws(() => session("s").update(failing), { code: "ENOENT" });
  assert.deepEqual(
    session("s").update(({ state, attachments }) => [state, attachments.get("files")]),
    ["before", undefined],
  );
  assert.deepEqual(history("s").receipts, []);
});

const DAMAGE = [
  ["emptied state", ({ path }) => fs.truncateSync(path("s", "state.sealed"))],
  ["state that is cut short", ({ path }) => fs.truncateSync(path("s", "state.sealed"), 20)],
  ["extended state", ({ path }) => fs.appendFileSync(path("s", "state.sealed"), "x")],
  ["another session's state", ({ path }) => fs.cpSync(path("other", "state.sealed"), path("s", "state.sealed"))],
  ["a lost key", ({ stateDir }) => fs.rmSync(join(stateDir, "guard.key"))],
  ["an emptied key", ({ stateDir }) => fs.truncateSync(join(stateDir, "guard.key"))],
  ["a removed state folder", ({ stateDir }) => fs.rmSync(stateDir, { recursive: true })],
];

for (const [name, damage] of DAMAGE) {
  test(`after ${name}, the session starts afresh`, () => {
    const scratch = scratchStore();
    const longLived = scratch.session("s");
    longLived.update(setState("old"));
    scratch.session("other").update(setState("other"));
    damage(scratch);
    assert.equal(longLived.peek(), undefined);
    longLived.update(setState("new"));
    assert.equal(scratch.session("s").peek(), "new");
  });
}

test("a state folder behind a link works", () => {
  const home = join(scratchFolder(), "home");
  fs.symlinkSync(scratchFolder(), home);
  for (const stateDir of [home, join(home, ".local", "state")]) {
    const { record, history } = scratchStore({ stateDir });
    record("s", [draft()]);
    assert.equal(history("s").receipts.length, 1);
  }
});

const PLANTED = [
  ...["receipts.jsonl", "head.json", "state.sealed", "lock", ".", "..", "../../guard.key"].map((name) => [
    name,
    fs.symlinkSync,
  ]),
  ["receipts.jsonl", fs.linkSync],
];

for (const [name, link] of PLANTED) {
  test(`a link planted at ${name} by ${link.name} is refused`, () => {
    const { record, path } = scratchStore();
    const outside = scratchFolder();
    const contents = () => filesIn(outside).map((file) => [file, fs.readFileSync(file, "latin1")]);
    record("s", [draft()]);
    if (!fs.existsSync(path("s", name))) fs.writeFileSync(path("s", name), "");
    fs.renameSync(path("s", name), join(outside, "target"));
    link(join(outside, "target"), path("s", name));
    const before = contents();
    assert.throws(
      () => record("s", [draft()]),
      (error) => error instanceof StoreError && /is a link/.test(error.message),
    );
    assert.deepEqual(contents(), before);
  });
}

test("a full disk is reported in plain words", { skip: !fs.existsSync("/dev/full") }, () => {
  assert.throws(() => inStorage("/state", () => fs.writeFileSync("/dev/full", "x")), /: the disk is full\.$/);
});

test("a session is found by id, reference, prefix or workspace", () => {
  const { store, record, path } = scratchStore();
  const root = scratchFolder();
  const linkedRoot = join(scratchFolder(), "link");
  fs.symlinkSync(root, linkedRoot);
  for (const [id, workspace, days] of [
    ["run-one", root, 1],
    ["run-one-more", root, 2],
    ["run-two", "/other", 0],
  ]) {
    record(id, [draft()], workspace);
    backdate(path(id, "receipts.jsonl"), days);
  }
  const two = sessionRef("run-two");
  for (const name of ["run-two", "run-t", " RUN-TWO ", two, two.toUpperCase(), two.slice(0, 16), two.slice(8, 16)]) {
    assert.equal(store.find(name, root), two, name);
  }
  assert.equal(store.find("run-one", root), sessionRef("run-one"));
  assert.equal(store.find(undefined, linkedRoot), sessionRef("run-one"));
  assert.deepEqual(
    store.list(root).map(({ hostSessionId }) => hostSessionId),
    ["run-one", "run-one-more"],
  );
  assert.throws(() => store.find("run", root), /session_ambiguous/);
  assert.throws(() => store.find("", root), /is empty/);
  assert.throws(() => store.find("../sessions", root), /session_not_found.*receipts list/);
  assert.throws(() => store.find(undefined, "/nowhere"), /session_not_found/);
});

test("idle sessions expire, and nothing else in the folder does", () => {
  const { store, record, path, stateDir } = scratchStore({ retentionDays: 7 });
  for (const [id, days] of [
    ["idle", 8],
    ["recent", 6],
  ]) {
    record(id, [draft()]);
    backdate(path(id, "receipts.jsonl"), days);
  }
  const foreign = join(stateDir, "sessions", "2020");
  fs.mkdirSync(foreign);
  backdate(foreign, 100);
  fs.mkdirSync(`${path("half-removed")}.abc.tmp`);
  store.expire();
  assert.deepEqual(fs.readdirSync(join(stateDir, "sessions")).sort(), ["2020", sessionRef("recent").slice(8)].sort());
});

test("only a host's own receipts show that its hooks fired", () => {
  const { store, record, history } = scratchStore();
  record("s", [draft({ host: "codex" }), draft({ host: "cli" })]);
  assert.equal(store.lastFired("codex").toISOString(), history("s").receipts[0].at);
  assert.equal(store.lastFired("claude"), undefined);
});
