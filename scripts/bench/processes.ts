// What it costs to start the cold hook and the CLI.
import { guardedProject } from "../../test/support/guarded-session.ts";
import { builtCli, scratchFolder } from "../../test/support/scratch.ts";
import { interleave } from "./statistics.ts";
import { compare, type Row } from "./table.ts";
import { CONTRACT, EMPTY, HOOK, PEER, PEER_FLAGS, runNode, timeNode, toolEvent } from "./workload.ts";

const ROUNDS = 100;

export async function processes(commands: string[]): Promise<Row[]> {
  const place = { cwd: guardedProject({ contract: CONTRACT }), home: scratchFolder() };
  const command = (round: number) => commands[round % commands.length] ?? "";
  const withEvent =
    (...args: string[]) =>
    (round: number) =>
      timeNode(args, { ...place, input: toolEvent(place.cwd, command(round)) });
  runNode([HOOK, "claude"], { ...place, input: { ...toolEvent(place.cwd, ""), hook_event_name: "SessionStart" } });
  const times = await interleave(ROUNDS, {
    cjs: withEvent(EMPTY.cjs),
    mjs: withEvent(EMPTY.mjs),
    peer: withEvent(PEER, "hook", PEER_FLAGS.claude),
    installed: withEvent(HOOK, "claude"),
    cli: withEvent(builtCli, "hook", "--host", "claude"),
    help: withEvent(builtCli, "--help"),
    status: withEvent(builtCli, "status"),
    undo: withEvent(builtCli, "undo"),
    explain: (round) => timeNode([builtCli, "explain", "--", command(round)], place),
  });
  const emptyModule: [string, number[]] = ["an empty ES module", times.mjs];
  return [
    compare("One cold hook, as installed", times.installed, ["an empty CommonJS script", times.cjs], 1.6),
    compare("The same", times.installed, ["cc-safety-net", times.peer], 0.75),
    compare("`efg hook`", times.cli, emptyModule, 1.6),
    compare("The same", times.cli, ["cc-safety-net", times.peer], 0.75),
    compare("`efg --help`", times.help, emptyModule, 2.5),
    compare("`efg status`", times.status, emptyModule, 2.5),
    compare("`efg undo`", times.undo, emptyModule),
    compare("`efg explain`", times.explain, emptyModule, 2.5),
  ];
}
