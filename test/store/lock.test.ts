// Who may take a lock from its holder.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { holderName, isAbandoned, withLock } from "../../src/store/lock.ts";
import { draft, scratchStore } from "../support/receipts.ts";
import { scratchFolder } from "../support/scratch.ts";

const [, , ownSpace] = holderName().split("-");
const endedPid = spawnSync(process.execPath, ["-v"]).pid;
const holder = (pid, space, seconds) => `held-${pid}-${space}-${Date.now() - seconds * 1000}`;

const HOLDERS = [
  ["a live process, slow as it may be,", process.pid, ownSpace, 300, false],
  ["a process that has ended", endedPid, ownSpace, 0, true],
  ["an id that another process has had for an hour", process.pid, ownSpace, 3600, true],
  ["a recent holder in another namespace, whose id is unused here,", endedPid, "abc", 0, false],
  ["an old holder in another namespace, whose id is in use here,", process.pid, "abc", 60, true],
];

for (const [name, pid, space, seconds, isGone] of HOLDERS) {
  test(`${name} ${isGone ? "loses" : "keeps"} the lock`, () => {
    assert.equal(isAbandoned(holder(pid, space, seconds)), isGone);
  });
}

const LEFT_BEHIND = [
  ["held by the dead", (lock) => renameSync(join(lock, "free"), join(lock, holder(endedPid, ownSpace, 0)))],
  ["emptied", (lock) => rmSync(join(lock, "free"))],
  ["littered", (lock) => writeFileSync(join(lock, ".DS_Store"), "")],
  ["left with litter alone", (lock) => renameSync(join(lock, "free"), join(lock, ".DS_Store"))],
];

for (const [name, spoil] of LEFT_BEHIND) {
  test(`a lock that was ${name} can be taken`, () => {
    const lock = join(scratchFolder(), "lock");
    withLock(lock, () => {});
    spoil(lock);
    const held = withLock(lock, () => readdirSync(lock).filter((entry) => entry !== ".DS_Store"));
    assert.match(held.join(), new RegExp(`^held-${process.pid}-\\w+-\\d+$`));
  });
}

test("a killed holder that its parent has not collected loses the lock", { skip: process.platform !== "linux" }, () => {
  const lock = join(scratchFolder(), "lock");
  const child = spawn("sleep", ["60"]);
  withLock(lock, () => {});
  renameSync(join(lock, "free"), join(lock, holder(child.pid, ownSpace, 0)));
  child.kill("SIGKILL");
  assert.equal(
    withLock(lock, () => "taken"),
    "taken",
  );
});

test("a holder that lost the lock saves nothing", () => {
  const { session, path, history } = scratchStore();
  const overtaken = (transaction) => {
    transaction.state = "late";
    transaction.record(draft());
    const [mine] = readdirSync(path("s", "lock"));
    renameSync(path("s", "lock", mine), path("s", "lock", "free"));
  };
  assert.throws(() => session("s").update(overtaken), /took the lock over/);
  assert.deepEqual([session("s").peek(), history("s").receipts], [undefined, []]);
});
