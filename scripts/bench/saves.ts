// What saving work costs: on an ordinary call, at a turn's start, and where there is far too much to save.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { guardedProject } from "../../test/support/guarded-session.ts";
import { git, scratchFolder, writeFiles } from "../../test/support/scratch.ts";
import { NOTING_MEMORY, takePeak } from "./memory.ts";
import { interleave, timed } from "./statistics.ts";
import { compare, type Row } from "./table.ts";
import { warmGuard } from "./warm-guard.ts";
import { CONTRACT, HOOK, runNode, timeNode, toolEvent } from "./workload.ts";

const CHANGED = 200;
const ORDINARY = ["git diff --stat", "rg -n parseDate src | head", "npx tsc --noEmit", "git commit -m x", "echo x > a"];

type Place = Parameters<typeof runNode>[1];

const pathOf = (index: number) => `packages/p${index % 40}/src/d${index % 2000}/f${index}.js`;
const filesOf = (count: number, textOf: (index: number) => string) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [pathOf(index), textOf(index)]));
const projectOf = (files = {}): Place => ({
  cwd: guardedProject({ contract: CONTRACT, files }),
  home: scratchFolder(),
});
const promptOf = ({ cwd }: Place, session_id: string) => ({
  session_id,
  cwd,
  hook_event_name: "UserPromptSubmit",
  prompt: "Go on.",
});

export async function saves(): Promise<Row[]> {
  const many = projectOf();
  writeFiles(many.cwd, filesOf(50_000, String));
  const huge = projectOf();
  writeFiles(huge.cwd, { "packages/data.bin": "" });
  truncateSync(join(huge.cwd, "packages/data.bin"), 5 * 2 ** 30);
  return [
    await ordinaryCall(),
    ...(await turnStart(100_000)),
    ...(await turnStart(2000)),
    ...(await pastTheLimits("50,000 untracked files", many)),
    ...(await pastTheLimits("a 5 GB file", huge)),
  ];
}

async function ordinaryCall(): Promise<Row> {
  const [bin, home] = [scratchFolder(), scratchFolder()];
  const realGit = execFileSync("which", ["git"]).toString().trim();
  writeFiles(bin, { git: `#!/bin/sh\necho >> ${bin}/starts\nexec ${realGit} "$@"\n` });
  chmodSync(join(bin, "git"), 0o755);
  const starts = () => (existsSync(join(bin, "starts")) ? readFileSync(join(bin, "starts")).length : 0);
  const guard = warmGuard("claude", home, `${bin}:${process.env.PATH}`);
  const notSaving = JSON.parse(JSON.stringify(CONTRACT).replaceAll(" unless:recoverable", ""));
  const [saving = "", plain = ""] = [CONTRACT, notSaving].map((contract) => guardedProject({ contract }));
  const callIn = (cwd: string) => (round: number) =>
    timed(() => guard.send(toolEvent(cwd, ORDINARY[round % ORDINARY.length] ?? "", { session_id: cwd })));
  for (const cwd of [saving, plain]) await guard.send(promptOf({ cwd, home }, cwd));
  const before = starts();
  const times = await interleave(1000, { saving: callIn(saving), plain: callIn(plain) });
  guard.end();
  if (before === 0 || starts() > before)
    throw new Error("A turn's start must start git, and an ordinary call must not.");
  return compare(
    "An ordinary call, which starts no git",
    times.saving,
    ["without `unless:recoverable`", times.plain],
    1.1,
  );
}

async function turnStart(size: number): Promise<Row[]> {
  const place = projectOf(filesOf(size, (index) => `export default ${index % 100};\n`));
  writeFiles(
    place.cwd,
    filesOf(CHANGED, (index) => `// edit ${index}\n`.repeat(400)),
  );
  const start = (session: string) => timeNode([HOOK, "claude"], { ...place, input: promptOf(place, session) });
  git(place.cwd, "status");
  await start("going on");
  const times = await interleave(15, {
    status: () => timed(() => git(place.cwd, "status")),
    later: () => start("going on"),
    first: (round) => start(`new ${round}`),
  });
  const against: [string, number[]] = ["`git status`", times.status];
  return [
    compare(`A turn's start with ${CHANGED} of ${size.toLocaleString("en")} files changed`, times.later, against, 2),
    compare("The first of a session, which copies them", times.first, against, 2),
  ];
}

async function pastTheLimits(what: string, place: Place): Promise<Row[]> {
  const hook = (input: object) => runNode([...NOTING_MEMORY, HOOK, "claude"], { ...place, input });
  const times = await interleave(3, {
    status: () => timed(() => execFileSync("git", ["status", "-uall"], { cwd: place.cwd, stdio: "ignore" })),
    start: (round) => timed(() => hook(promptOf(place, `start ${round}`))),
    removal: (round) =>
      timed(() => {
        const reply = hook(toolEvent(place.cwd, "rm -rf packages", { session_id: `removal ${round}` }));
        if (!reply.includes("cannot be saved")) throw new Error(`The guard did not ask: ${reply}`);
      }),
  });
  const against: [string, number[]] = ["`git status -uall`", times.status];
  return [
    compare(`A session's first turn with ${what}`, times.start, against),
    compare("The question about `rm -rf` there", times.removal, against),
    takePeak("Their peak memory"),
  ];
}
