// Follows make into the recipes of the targets that it is asked for.
import { MAX_DEPTH } from "../analysis.ts";
import type { How, Invocation } from "../table/invocation.ts";
import type { Behaviour } from "../table/program.ts";
import { UNRESOLVED } from "../unresolved.ts";
import { Makefile } from "./makefile.ts";

const FILE_NAMES = ["GNUmakefile", "makefile", "Makefile"];

export const makes: Behaviour = (run) => {
  const settings = run.operands.filter((word) => word.includes("=")).map((word) => word.split(/:?=(.*)/s, 2));
  const overrides = new Map(settings.map(([name = "", value = ""]) => [name, value]));
  overrides
    .set("CURDIR", run.cwd ?? UNRESOLVED)
    .set("HOME", run.disk.home)
    .set("PWD", run.startCwd ?? UNRESOLVED);
  const makefile = new Makefile(
    overrides,
    (name) => run.readFile(name),
    (size) => run.context.analysis.affords(size),
  );
  const named = run.values("-f --file --makefile");
  const isRead =
    named.length > 0 ? named.every((name) => makefile.read(name)) : FILE_NAMES.some((name) => makefile.read(name));
  // `-j` may or may not be followed by a number.
  const goals = run.operands.filter((word) => !/=|^\d+$/.test(word));
  if (goals.length === 0) goals.push(makefile.variables.get(".DEFAULT_GOAL") ?? makefile.firstTarget ?? UNRESOLVED);
  const made = new Set<string>();
  for (const goal of goals) {
    if (isRead && makefile.rules.has(goal)) makeTarget(run, makefile, goal, made, 0);
    else run.unknown();
    // The Makefile is often made by an earlier command, and this target means the same in all of them.
    if (!isRead && goal === "install") run.installs();
  }
};

function makeTarget(run: Invocation, makefile: Makefile, target: string, made: Set<string>, depth: number): void {
  const rule = makefile.rules.get(target);
  if (made.has(target)) return;
  made.add(target);
  if (rule === undefined || depth > MAX_DEPTH) {
    // A source file needs no rule. Anything else is built by a pattern or an implicit rule.
    if (run.disk.kind(run.path(target) ?? "") === undefined || rule) run.unknown();
    return;
  }
  for (const prerequisite of rule.prerequisites) makeTarget(run, makefile, prerequisite, made, depth + 1);

  const automatic = { "@": target, "<": rule.prerequisites[0] ?? "", "^": rule.prerequisites.join(" ") };
  const lines = rule.recipe
    .flatMap((line) => makefile.expand(line, automatic).split("\n"))
    .filter((line) => line.trim() !== "");
  const commands = lines.map((line) => line.replace(/^[@+\s-]+/, ""));
  const how = howToRun(run, makefile, target);
  if (makefile.rules.has(".ONESHELL")) run.runsScript(commands.join("\n"), how);
  else {
    for (const [index, code] of commands.entries()) {
      run.runsScript(code, /^[@+\s]*-/.test(lines[index] ?? "") ? { ...how, hidesStatus: true } : how);
    }
  }
}

function howToRun(run: Invocation, makefile: Makefile, target: string): How {
  const shell = `${makefile.variables.get("SHELL")} ${makefile.variables.get(".SHELLFLAGS")}`;
  const isPhony = makefile.rules.get(".PHONY")?.prerequisites.includes(target);
  // Make skips a target that is an up-to-date file, and still succeeds.
  const mayBeSkipped = !isPhony && run.disk.kind(run.path(target) ?? "") !== undefined;
  return {
    via: `the make target "${target}"`,
    once: `make ${run.cwd} ${target}`,
    errexit: /\s-[a-z]*e/.test(shell),
    pipefail: shell.includes("pipefail"),
    hidesStatus: mayBeSkipped || run.has("-i --ignore-errors") || makefile.rules.has(".IGNORE"),
  };
}
