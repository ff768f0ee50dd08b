// Many writers at once, and writers that are killed.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { sessionTotals } from "../../src/store/history.ts";
import { draft, scratchStore, times } from "../support/receipts.ts";
import { scratchFolder } from "../support/scratch.ts";

// Bundled once, since a TypeScript loader in every writer would take most of the time.
const writer = join(scratchFolder(), "writer.mjs");
buildSync({
  entryPoints: [join(import.meta.dirname, "writer.ts")],
  outfile: writer,
  bundle: true,
  platform: "node",
  format: "esm",
});

const linesOf = (output) => output.split("\n").slice(0, -1);

test("32 processes append 200 events each, some killed midway, and nothing acknowledged is lost", async () => {
  const { stateDir, history, session } = scratchStore();
  const run = async (index) => {
    const child = spawn(process.execPath, [writer, stateDir, `p${index}`, "200", "10000"], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    let output = "";
    child.stdout.on("data", (chunk) => {
      output += chunk;
      if (index % 4 === 0 && linesOf(output).length > 3 * index) child.kill("SIGKILL");
    });
    const [status] = await once(child, "close");
    if (index % 4 !== 0) assert.equal(status, 0);
    return linesOf(output);
  };
  const acknowledged = (await Promise.all(times(32, run))).flat();

  const { fault, receipts } = history("s");
  const stored = new Set(receipts.map(({ call }) => call));
  assert.equal(fault, undefined);
  assert.ok(acknowledged.length >= 24 * 200);
  assert.deepEqual(
    acknowledged.filter((call) => !stored.has(call)),
    [],
  );
  assert.equal(stored.size, receipts.length);
  // A killed writer may have saved its state and not its receipt.
  const unrecorded = session("s").peek() - receipts.length;
  assert.ok(unrecorded >= 0 && unrecorded <= 8, `${unrecorded}`);
});

for (const [name, earlier] of [
  ["a new state folder", 0],
  ["a log that is about to be trimmed", 50],
]) {
  test(`a kill at any step in ${name} leaves a log that verifies and takes appends`, () => {
    const template = scratchStore();
    if (earlier > 0)
      template.record(
        "s",
        times(earlier, () => draft()),
      );
    let step = 0;
    for (let wasKilled = true; wasKilled; ) {
      const { stateDir, history, record, path } = scratchStore({ maxRecords: 50 });
      if (earlier > 0) cpSync(template.stateDir, stateDir, { recursive: true });
      const { signal, stdout } = spawnSync(process.execPath, [writer, stateDir, "p", "1", "50", `${++step}`], {
        encoding: "utf8",
      });
      wasKilled = signal === "SIGKILL";
      if (existsSync(path("s"))) assert.equal(history("s").fault, undefined, `step ${step}`);
      record("s", [draft()]);
      assert.equal(history("s").fault, undefined, `step ${step}`);
      assert.ok(sessionTotals(history("s")).events.before_tool >= earlier + linesOf(stdout).length + 1);
    }
    assert.ok(step > 8);
  });
}

test("a file that cannot grow is reported, and the log goes on afterwards", {
  skip: process.platform === "win32",
}, async () => {
  const { stateDir, history, record } = scratchStore();
  const limited = [
    'trap "" XFSZ; ulimit -f 4; exec "$@"',
    "sh",
    process.execPath,
    writer,
    stateDir,
    "p",
    "100",
    "1000",
  ];
  const child = spawn("sh", ["-c", ...limited]);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr)]);
  assert.match(stderr, /storage cannot be used at .*: the limit on file size is reached/);
  record("s", [draft()]);
  assert.deepEqual([history("s").fault, history("s").receipts.length], [undefined, linesOf(stdout).length + 1]);
});
