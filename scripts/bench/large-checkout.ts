// What evidence costs in a repository of 100,000 files, against `git status` there.
import { guardedProject } from "../../test/support/guarded-session.ts";
import { builtCli, git, scratchFolder, writeFiles } from "../../test/support/scratch.ts";
import { interleave, timed } from "./statistics.ts";
import { compare, type Row } from "./table.ts";
import { warmGuard } from "./warm-guard.ts";
import { CONTRACT, HOOK, runNode, timeNode, toolEvent } from "./workload.ts";

const ROUNDS = 15;
const FILES = 100_000;
const SUMMARY = "# tests 2\n# pass 2\n# fail 0\n";

const pathOf = (index: number) => `packages/p${index % 40}/src/d${index % 2000}/f${index}.js`;

export async function largeCheckout(): Promise<Row[]> {
  const sources = Array.from({ length: FILES }, (_, index) => [pathOf(index), `export default ${index % 100};\n`]);
  const files = { ...Object.fromEntries(sources), "package.json": { scripts: { test: "node --test" } } };
  const place = { cwd: guardedProject({ contract: CONTRACT, files }), home: scratchFolder() };
  const guard = warmGuard("claude", place.home);
  const event = (hook_event_name: string, fields = {}) =>
    toolEvent(place.cwd, "npm test", { hook_event_name, ...fields });
  const cold = (input: object) => timeNode([HOOK, "claude"], { ...place, input });
  const warm = (input: object) => timed(() => guard.send(input));
  git(place.cwd, "status");
  await cold(event("SessionStart"));

  const stops: number[] = [];
  let edits = 0;
  const turnWith = (hook: typeof cold) => async () => {
    await cold(event("UserPromptSubmit", { prompt: "Go on." }));
    writeFiles(place.cwd, { [pathOf(edits++)]: "// edited\n" });
    const before = await hook(event("PreToolUse"));
    const after = await hook(event("PostToolUse", { tool_response: { stdout: SUMMARY } }));
    stops.push(await cold(event("Stop", { last_assistant_message: "Done. All tests pass." })));
    // It exits 1, and so throws, unless that run really counted.
    runNode([builtCli, "status", "--check"], place);
    return before + after;
  };
  const times = await interleave(ROUNDS, {
    status: () => timed(() => git(place.cwd, "status")),
    warm: turnWith(warm),
    cold: turnWith(cold),
  });
  guard.end();
  const against: [string, number[]] = ["`git status`", times.status];
  return [
    compare("Stop in a repository of 100,000 files", stops, against, 2),
    compare("Recording a test run there, before and after together", times.warm, against, 2),
    compare("The same with `--command-hooks`", times.cold, against, 2),
  ];
}
