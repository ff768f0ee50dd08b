// What each guard adds to a shell call inside the real hosts, with all of its hooks together.
import { readFileSync } from "node:fs";
import { CONTRACT_FILE, MODE_FILE } from "../../test/support/contracts.ts";
import { realHost } from "../../test/support/real-hosts.ts";
import { builtCli } from "../../test/support/scratch.ts";
import { differences, interleave } from "./statistics.ts";
import { compare, type Row } from "./table.ts";
import { CONTRACT, EMPTY, harmlessCommands, PEER, PEER_FLAGS } from "./workload.ts";

const ROUNDS = 8;
const CALLS = 40;
/** The first calls pay for the host's own start. */
const SKIPPED = 3;
/** The shell leaves at this line, so the command below it is analysed but never run. */
const NEVER_RUN = "test -e /no/such/file || exit 0\n";

type HostName = keyof typeof PEER_FLAGS;
/** Another hook's command, or the flags with which the guard is installed. */
type SetUp = { hook?: string; flags?: string[] };
type Prepared = Awaited<ReturnType<typeof prepare>>;

export async function inHosts(commands: string[]): Promise<Row[]> {
  const harmless = await harmlessCommands(commands, ROUNDS * CALLS);
  const rows: Row[] = [];
  for (const name of ["claude", "codex"] as const) {
    const sampler = async (setUp: SetUp) => {
      const host = await prepare(name, setUp);
      return (round: number) => callTimes(host, harmless.slice(round * CALLS, (round + 1) * CALLS));
    };
    const { none, ...guarded } = await interleave(ROUNDS, {
      none: await sampler({}),
      empty: await sampler({ hook: `node ${EMPTY.cjs}` }),
      peer: await sampler({ hook: `node ${PEER} hook ${PEER_FLAGS[name]}` }),
      warm: await sampler({ flags: [] }),
      cold: await sampler({ flags: ["--command-hooks"] }),
    });
    // Each call is set against the same command with no hook, in the same round.
    const added = (times: number[]) => differences(times, none);
    const peer: [string, number[]] = ["cc-safety-net", added(guarded.peer)];
    rows.push(
      compare(`Added to a shell call in ${name}`, added(guarded.warm), peer, 0.14),
      compare("The same with `--command-hooks`", added(guarded.cold), peer),
      compare("The same for one empty Node script", added(guarded.empty), peer),
    );
  }
  return rows;
}

/** Copilot CLI has no warm guard. Its transcript says how long each hook took, to the millisecond. */
export async function inCopilot(commands: string[]): Promise<Row[]> {
  const harmless = await harmlessCommands(commands, ROUNDS * CALLS);
  const sampler = async (setUp: SetUp, afterCalls: number[] = []) => {
    const prepared = await prepare("copilot", setUp);
    return async (round: number) => {
      const { sessionId, transcripts } = await play(prepared, harmless.slice(round * CALLS, (round + 1) * CALLS));
      const transcript = transcripts.find((path: string) => path.includes(sessionId)) ?? "";
      afterCalls.push(...hookTimes(transcript, "postToolUse"));
      return hookTimes(transcript, "preToolUse");
    };
  };
  const after: number[] = [];
  const before = await interleave(ROUNDS, {
    empty: await sampler({ hook: `node ${EMPTY.cjs}` }),
    peer: await sampler({ hook: `node ${PEER} hook ${PEER_FLAGS.copilot}` }),
    guard: await sampler({ flags: [] }, after),
  });
  const peer: [string, number[]] = ["cc-safety-net", before.peer];
  const both = before.guard.map((time, index) => time + (after[index] ?? Number.NaN));
  return [
    compare("Before a shell call in copilot", before.guard, peer, 0.75),
    compare("The same with the hook after the call", both, peer),
    compare("The same for one empty Node script", before.empty, peer),
  ];
}

function hookTimes(transcript: string, hookType: string): number[] {
  const lines = readFileSync(transcript, "utf8").trim().split("\n");
  const rows = lines.map((line) => JSON.parse(line)).filter(({ data }) => data.hookType === hookType);
  const times = (type: string) => rows.filter((row) => row.type === type).map((row) => Date.parse(row.timestamp));
  return differences(times("hook.end"), times("hook.start")).slice(SKIPPED);
}

const HOOK_FILES = { claude: ".claude/settings.json", codex: ".codex/hooks.json", copilot: ".copilot/hooks/one.json" };

async function prepare(name: HostName, { hook, flags }: SetUp) {
  const hooks = { hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: hook }] }] } };
  const host = realHost(name, {
    files: { [CONTRACT_FILE]: CONTRACT, [MODE_FILE]: { mode: "balanced" } },
    homeFiles: hook ? { [HOOK_FILES[name]]: hooks } : {},
    codexConfig: { sandbox_mode: "danger-full-access", allow_login_shell: false },
  });
  if (flags) {
    await host.install(...flags);
    await host.succeed([process.execPath, builtCli, "init", "--global", "--preset=careful", "--mode=balanced"]);
  }
  // Only the other hooks skip Codex's trust check, which spares them its cost. Ours are really trusted.
  return { host, args: hook && name === "codex" ? ["--dangerously-bypass-hook-trust"] : [] };
}

async function play({ host, args }: Prepared, commands: string[]) {
  const steps = [...Array(SKIPPED).fill("true"), ...commands].map((command) => ({ shell: NEVER_RUN + command }));
  const turn = await host.turn([...steps, { say: "That is all." }], { args });
  const requests: { from: string; at: number }[] = turn.requests;
  const arrivals = requests.filter(({ from }) => from === "main").map(({ at }) => at);
  if (arrivals.length <= steps.length) throw new Error(`${host.name} ended early: ${turn.stderr}`);
  return { ...turn, arrivals };
}

async function callTimes(prepared: Prepared, commands: string[]): Promise<number[]> {
  const { arrivals } = await play(prepared, commands);
  return differences(arrivals.slice(SKIPPED + 1, SKIPPED + 1 + commands.length), arrivals.slice(SKIPPED));
}
