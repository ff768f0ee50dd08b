// A process that appends numbered receipts and acknowledges each on standard output.
// With a last argument N, it kills itself at its Nth change to the disk, halfway through if that is a write to the log.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { sessionRef } from "../../src/store/session.ts";
import { openStore } from "../../src/store/store.ts";

const [stateDir, name, count, maxRecords, killAt] = process.argv.slice(2);
const { writeSync } = fs;

let changes = 0;
for (const method of killAt ? ["mkdirSync", "renameSync", "writeFileSync", "writeSync"] : []) {
  const real = fs[method];
  fs[method] = (target, data, ...rest) => {
    if (++changes < Number(killAt)) return real(target, data, ...rest);
    if (method === "writeFileSync" && typeof target === "number") writeSync(target, data.slice(0, data.length / 2));
    process.kill(process.pid, "SIGKILL");
  };
}
syncBuiltinESMExports();

const session = openStore({ stateDir, maxRecords: Number(maxRecords), retentionDays: 30 }).session(sessionRef("s"));
for (let index = 0; index < Number(count); index++) {
  const call = `${name}-${index}`;
  session.update((transaction) => {
    transaction.state = (transaction.state ?? 0) + 1;
    transaction.record({ event: "before_tool", host: "codex", mode: "shadow", contract: { status: "unbound" }, call });
  });
  writeSync(1, `${call}\n`);
}
