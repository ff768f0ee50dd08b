// Whether a long session makes the guard slower or larger.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { guardedProject } from "../../test/support/guarded-session.ts";
import { scratchFolder } from "../../test/support/scratch.ts";
import { interleave, timed } from "./statistics.ts";
import { compare, type Row } from "./table.ts";
import { warmGuard } from "./warm-guard.ts";
import { CONTRACT, HOOK, timeNode, toolEvent } from "./workload.ts";

const MEMORY_LIMIT_MB = 80;

export async function longSessions(commands: string[]): Promise<Row[]> {
  const place = { cwd: guardedProject({ contract: CONTRACT }), home: scratchFolder() };
  const guard = warmGuard("codex", place.home);
  // Events come in pairs, before and after a call, as they do from a host.
  const event = (session_id: string, number: number) =>
    toolEvent(place.cwd, commands[(number >> 1) % commands.length] ?? "", {
      session_id,
      tool_use_id: `call-${number >> 1}`,
      ...(number % 2 === 1 && { hook_event_name: "PostToolUse", tool_response: "" }),
    });
  const send = async (from: number, to: number) => {
    for (let number = from; number < to; number++) await guard.send(event("long", number));
  };

  await send(0, 10_000);
  const warm = await interleave(400, {
    first: (round) => timed(() => guard.send(event("new", round))),
    late: (round) => timed(() => guard.send(event("long", round))),
  });
  const [small, large] = [rollout(0), rollout(200)];
  const testRun = (session_id: string, transcript_path: string) => () => {
    const fields = {
      session_id,
      transcript_path,
      hook_event_name: "PostToolUse",
      tool_use_id: "run",
      tool_response: "",
    };
    return timeNode([HOOK, "codex"], { ...place, input: toolEvent(place.cwd, "npm test", fields) });
  };
  const cold = await interleave(40, { first: testRun("new", small), late: testRun("long", large) });
  await send(10_000, 50_000);
  const halfway = guard.megabytes();
  await send(50_000, 100_000);
  const atEnd = guard.megabytes();
  guard.end();
  return [
    compare("A warm event after 10,000 others", warm.late, ["in a new session", warm.first], 1.2),
    compare("A cold one that also reads a 200 MB transcript", cold.late, ["in a new session", cold.first], 1.2),
    {
      what: "The warm guard's memory after 100,000 events",
      measured: `${atEnd} MB (${halfway} MB after 50,000)`,
      against: `${MEMORY_LIMIT_MB} MB`,
      ratio: atEnd / MEMORY_LIMIT_MB,
      target: 1,
    },
  ];
}

/** A Codex rollout of about this size, which ends with a passing run. */
function rollout(megabytes: number): string {
  const path = join(scratchFolder(), "rollout.jsonl");
  const line = (id: string, aggregated_output: string) => {
    const item = { type: "CommandExecution", id, exit_code: 0, aggregated_output };
    return `${JSON.stringify({ type: "event_msg", payload: { type: "item_completed", item } })}\n`;
  };
  for (let written = 0; written < megabytes; written++) appendFileSync(path, line("old", "x".repeat(1000)).repeat(930));
  appendFileSync(path, line("run", "# tests 1\n# pass 1\n# fail 0\n"));
  return path;
}
