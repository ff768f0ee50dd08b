// What evidence costs in a repository of 100,000 files, against `git status` there.
import { guardedProject } from "../../test/support/guarded-session.ts";
import { builtCli, git, scratchFolder, writeFiles } from "../../test/support/scratch.ts";
import { interleave, timed } from "./statistics.ts";
import { compare, type Row } from "./table.ts";
import { CONTRACT, HOOK, runNode, timeNode, toolEvent } from "./workload.ts";

const ROUNDS = 15;
const FILES = 100_000;
const SUMMARY = "# tests 2\n# pass 2\n# fail 0\n";

const pathOf = (index: number) => `packages/p${index % 40}/src/d${index % 2000}/f${index}.js`;

export async function largeCheckout(): Promise<Row[]> {
  const sources = Array.from({ length: FILES }, (_, index) => [pathOf(index), `export default ${index % 100};\n`]);
  const files = { ...Object.fromEntries(sources), "package.json": { scripts: { test: "node --test" } } };
  const place = { cwd: guardedProject({ contract: CONTRACT, files }), home: scratchFolder() };
  const hook = (hook_event_name: string, fields = {}) =>
    timeNode([HOOK, "claude"], { ...place, input: toolEvent(place.cwd, "npm test", { hook_event_name, ...fields }) });
  git(place.cwd, "status");
  await hook("SessionStart");

  const parts = { before: [] as number[], after: [] as number[], stop: [] as number[] };
  const times = await interleave(ROUNDS, {
    status: () => timed(() => git(place.cwd, "status")),
    async run(round) {
      await hook("UserPromptSubmit", { prompt: "Go on." });
      writeFiles(place.cwd, { [pathOf(round)]: "// edited\n" });
      const [before, after] = [
        await hook("PreToolUse"),
        await hook("PostToolUse", { tool_response: { stdout: SUMMARY } }),
      ];
      parts.before.push(before);
      parts.after.push(after);
      parts.stop.push(await hook("Stop", { last_assistant_message: "Done. All tests pass." }));
      return before + after;
    },
  });
  // It exits 1, and so throws, unless the runs above really counted.
  runNode([builtCli, "status", "--check"], place);
  const against: [string, number[]] = ["`git status`", times.status];
  return [
    compare("Stop in a repository of 100,000 files, as a cold hook", parts.stop, against, 2),
    compare("The hook before a test run there", parts.before, against),
    compare("The hook after it", parts.after, against),
    compare("Both together", times.run, against, 2),
  ];
}
