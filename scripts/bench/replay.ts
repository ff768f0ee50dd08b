// What it costs to replay a large history, invented around the commands. They are only ever text.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { builtCli, repository, scratchFolder } from "../../test/support/scratch.ts";
import { claudeRows, codexRows, jsonLines } from "../../test/support/transcripts.ts";
import { NOTING_MEMORY, takePeak } from "./memory.ts";
import { interleave } from "./statistics.ts";
import { compare, type Row } from "./table.ts";
import { CONTRACT, runNode, timeNode } from "./workload.ts";

const HISTORY_BYTES = 1e9;
/** A run takes many seconds, which evens out most noise by itself. */
const ROUNDS = 1;
const TURNS_PER_SESSION = 12;
const CALLS_PER_TURN = 20;

const READ_AND_PARSE = `import { createReadStream, readdirSync } from "node:fs";
import { createInterface } from "node:readline";
for (const name of readdirSync("history")) {
  for await (const line of createInterface(createReadStream("history/" + name))) JSON.parse(line);
}`;
const REPLAY = [...NOTING_MEMORY, builtCli, "replay", "history", "--contract", "contract.json"];

type Place = Parameters<typeof runNode>[1];

export async function replayOfHistory(commands: string[]): Promise<Row[]> {
  const cycled = (index: number) => commands[index % commands.length] ?? "";
  const repeated = await withHistory(cycled, (place) => measure("Replay of 1 GB, the commands over and over", place));
  const distinct = await withHistory(
    (index) => `${cycled(index)}\n# ${index}`,
    async (place) => [...(await measure("Replay of 1 GB, no command twice", place)), measurePage(place)],
  );
  return [...repeated, ...distinct];
}

async function withHistory(commandAt: (index: number) => string, use: (place: Place) => Promise<Row[]>) {
  const cwd = scratchFolder({ "contract.json": CONTRACT, "parse.mjs": READ_AND_PARSE });
  writeHistory(join(cwd, "history"), commandAt);
  const rows = await use({ cwd, home: scratchFolder() });
  rmSync(cwd, { recursive: true });
  return rows;
}

async function measure(what: string, place: Place): Promise<Row[]> {
  const times = await interleave(ROUNDS, {
    parse: () => timeNode(["parse.mjs"], place),
    replay: () => timeNode(REPLAY, place),
  });
  return [compare(what, times.replay, ["reading and parsing it", times.parse], 2), takePeak("Its peak memory")];
}

function measurePage(place: Place): Row {
  runNode([...REPLAY, "--html", "replay.html"], place);
  return takePeak("Its peak memory with `--html`");
}

/** Half of the calls are commands and the rest are reads and edits, with outputs of mixed lengths: 6 kB for a call. */
function writeHistory(folder: string, commandAt: (index: number) => string): void {
  const filler = readFileSync(join(repository, "LICENSE"), "utf8").repeat(2);
  let calls = 0;
  const nextCall = (host: ReturnType<typeof claudeRows | typeof codexRows>) => {
    const position = calls++;
    const output = (mean: number) => filler.slice(0, (position * 7919) % (2 * mean));
    const path = `src/part${position % 5}/file${position % 7}.ts`;
    if (position % 2 === 0) return host.shell(commandAt(position / 2), output(2000));
    if (position % 6 === 1) return host.edit(path);
    if (!("tool" in host)) return host.request("view_image", { path }, output(6000));
    return host.tool("Read", { file_path: path }, output(6000), { file: { content: output(6000) } });
  };
  mkdirSync(folder);
  for (let bytes = 0, session = 0; bytes < HISTORY_BYTES; session++) {
    const host = (session % 3 === 0 ? codexRows : claudeRows)(repository);
    const turn = (_: unknown, index: number) => [
      host.start(),
      Array.from({ length: CALLS_PER_TURN }, () => nextCall(host)),
      host.say(index % 2 === 0 ? "I fixed the parser, and all tests pass." : "Which of the two do you want?"),
    ];
    const text = jsonLines(...Array.from({ length: TURNS_PER_SESSION }, turn));
    writeFileSync(join(folder, `${session}.jsonl`), text);
    bytes += Buffer.byteLength(text);
  }
}
