// npm run bench -- [--commands FILE] [PART…]: prints the table in docs/reference/performance.md.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { inCopilot, inHosts } from "./in-hosts.ts";
import { largeCheckout } from "./large-checkout.ts";
import { longSessions } from "./long-sessions.ts";
import { processes } from "./processes.ts";
import { replayOfHistory } from "./replay.ts";
import { runnerOverhead } from "./runner.ts";
import { saves } from "./saves.ts";
import { formatRow, HEADER } from "./table.ts";
import { loadCommands } from "./workload.ts";

const PARTS = {
  hosts: inHosts,
  copilot: inCopilot,
  processes,
  sessions: longSessions,
  checkout: largeCheckout,
  saves,
  runner: runnerOverhead,
  replay: replayOfHistory,
};

const { values, positionals } = parseArgs({ options: { commands: { type: "string" } }, allowPositionals: true });
const unknown = positionals.find((name) => !(name in PARTS));
if (unknown) throw new Error(`"${unknown}" is not a part. Use: ${Object.keys(PARTS).join(", ")}.`);

const commands = loadCommands(values.commands);
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, ${commands.length} commands\n\n${HEADER}`,
);
for (const [name, measure] of Object.entries(PARTS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  for (const row of await measure(commands)) console.log(formatRow(row));
}
