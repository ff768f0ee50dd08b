// Times `efg replay` against reading and JSON-parsing the same transcripts, which it invents around the given commands.
// Usage: tsx scripts/replay-benchmark.ts COMMANDS.jsonl [MEGABYTES] [FOLDER]. The commands are never run.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { claudeRows, codexRows, jsonLines } from "../test/support/transcripts.ts";

const ROUNDS = 3;
const TURNS_PER_SESSION = 12;
const CALLS_PER_TURN = 20;

const BASELINE = `import { createReadStream, readdirSync } from "node:fs";
import { createInterface } from "node:readline";
for (const name of readdirSync(process.argv[1])) {
  for await (const line of createInterface(createReadStream(process.argv[1] + "/" + name))) JSON.parse(line);
}`;
const REPORT_MEMORY = 'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))';

const [commandsFile, megabytes = "1000", kept] = process.argv.slice(2);
if (commandsFile === undefined) throw new Error('Name a JSON Lines file whose rows have a "command".');
const rows = readFileSync(commandsFile, "utf8").trim().split("\n");
const commands: string[] = rows.map((row) => JSON.parse(row).command);
const repository = join(import.meta.dirname, "..");
const prose = readFileSync(join(repository, "src/effects/shell/walk.ts"), "utf8").repeat(4);
const folder = kept ?? mkdtempSync(join(tmpdir(), "efg-replay-"));
const history = join(folder, "history");
let calls = 0;

/** Half of the calls are commands, the rest reads and edits. Outputs are of mixed lengths around `mean`. */
function nextCall(host: ReturnType<typeof claudeRows | typeof codexRows>): unknown {
  const position = calls++;
  const text = (mean: number) => prose.slice(0, (position * 7919) % (2 * mean));
  const path = `src/part${position % 40}/file${position % 13}.ts`;
  // The comment keeps every command distinct, so that nothing is gained by remembering one.
  if (position % 2 === 0) return host.shell(`${commands[(position / 2) % commands.length]}\n# ${position}`, text(2000));
  if (position % 6 === 1) return host.edit(path);
  if (!("tool" in host)) return host.request("view_image", { path }, text(6000));
  return host.tool("Read", { file_path: path }, text(6000), { file: { content: text(6000) } });
}

function writeHistory(): void {
  mkdirSync(history, { recursive: true });
  for (let bytes = 0, session = 0; bytes < Number(megabytes) * 1e6; session++) {
    const host = (session % 3 === 0 ? codexRows : claudeRows)(repository);
    const turn = () => [
      host.start(),
      Array.from({ length: CALLS_PER_TURN }, () => nextCall(host)),
      host.say("I fixed the parser, and all tests pass."),
    ];
    const text = jsonLines(...Array.from({ length: TURNS_PER_SESSION }, turn));
    writeFileSync(join(history, `${session}.jsonl`), text);
    bytes += Buffer.byteLength(text);
  }
}

function measure(args: string[]) {
  const start = performance.now();
  const options = { env: { PATH: process.env.PATH, HOME: folder }, encoding: "utf8", maxBuffer: Infinity } as const;
  const { status, stderr, stdout } = spawnSync(process.execPath, ["--import", REPORT_MEMORY, ...args], options);
  if (status !== 0) throw new Error(stderr);
  return { seconds: (performance.now() - start) / 1000, megabytes: (Number(stderr) * 1024) / 1e6, stdout };
}

if (!existsSync(history)) writeHistory();
const cli = join(repository, "plugins/execution-fidelity-guard/bin/efg.mjs");
const rounds = Array.from({ length: ROUNDS }, () => {
  const parse = measure(["--input-type=module", "--eval", BASELINE, history]);
  const replay = measure([cli, "replay", history, "--contract", join(repository, "contracts/careful.json")]);
  return {
    calls: JSON.parse(replay.stdout).tool_calls,
    "read and parse, s": +parse.seconds.toFixed(1),
    "replay, s": +replay.seconds.toFixed(1),
    ratio: +(replay.seconds / parse.seconds).toFixed(2),
    "peak MB": Math.round(replay.megabytes),
  };
});
console.table(rounds);
if (kept === undefined) rmSync(folder, { recursive: true });
