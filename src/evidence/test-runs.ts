// Finds the test runs among a call's steps, and writes the command that would make one count.
import { lineage, type Step } from "../effects/effect.ts";
import { quoteWords } from "../effects/shell/quoting.ts";
import { isTestTask } from "../effects/table/test-runs.ts";
import type { Covered, Filter, Runner, TestSelection, Word } from "../effects/test-run.ts";
import { memoizeWeakly } from "../formats/memoize.ts";
import { excerpt } from "../formats/printable.ts";
import { descendants, isInert, nameOf, outermost } from "./step-tree.ts";

export interface TestRun {
  step: Step;
  /** Absent for a project's test task whose runner is unknown. */
  runner?: Runner;
  /** The outermost of the project's test tasks that this run is, or is part of. */
  task?: Step;
  /** That task's name, or its script's without the extension. */
  taskName?: string;
  covers: Covered[];
  /** All that leave tests out, and those of them that the caller gave. */
  filters: Filter[];
  typedFilters: Filter[];
  /** Filtered by test name or to single files, beyond what the project's own script does. */
  isPartial: boolean;
  /** The arguments that make it partial. */
  narrowing: Word[];
  /** The variables that make it partial. */
  narrowingVariables: string[];
  /** Set when it cannot give a result: it lists, compiles or watches, or its script only prints. */
  idle?: Word[];
  /** A launcher repeats it in several packages, each with its own summary. */
  isRepeated: boolean;
}

/** Remembered, as it is asked when a call starts, when it ends and when its output is read. */
export const findTestRuns = memoizeWeakly((steps: Step[]): readonly TestRun[] => {
  const runs: TestRun[] = [];
  const wrappers = new Set<Step>();
  // Innermost first: `npm test` is a run of its own only when no runner is found inside it.
  for (const step of steps.toReversed()) {
    if (step.tests === undefined || wrappers.has(step)) continue;
    runs.push(describe(step, step.tests, steps));
    for (const wrapper of lineage(step)) wrappers.add(wrapper);
  }
  return runs.reverse();
});

function describe(step: Step, { runner, covers, filters, idle }: TestSelection, steps: Step[]): TestRun {
  const launchers = lineage(step).filter(({ task }) => task !== undefined);
  const narrowing = [
    ...launchers.flatMap(({ task }) => task?.filters ?? []),
    ...launchers.flatMap(({ tests }) =>
      tests === step.tests ? [] : (tests?.filters.filter(({ variable }) => variable) ?? []),
    ),
    ...filters,
  ];
  const typed = step.route.length > 0 && launchers[0] ? narrowing.filter(isGivenTo(launchers[0])) : narrowing;
  const picked = launchers.flatMap((launcher) => pickedPackages(launcher, step));
  const script = descendants(step, steps);
  const onlyPrints = script.length > 0 && script.every((each) => isInert(each) || each.isDryRun);
  const task = launchers.find(({ tests }) => tests !== undefined);
  return {
    step,
    runner,
    task,
    taskName: task?.task?.names.findLast(isTestTask)?.replace(/\.\w+$/, ""),
    filters: narrowing,
    typedFilters: typed,
    covers: picked.length > 0 ? picked : covers,
    isPartial: typed.length > 0,
    narrowing: [...new Set(typed.flatMap(({ words, variable }) => (variable ? [] : words)))],
    narrowingVariables: typed.flatMap(({ variable }) => variable ?? []),
    idle: idle ?? (onlyPrints ? [] : undefined),
    isRepeated: picked.length === 0 ? launchers.some(({ task }) => task?.isRecursive) : picksSeveral(picked),
  };
}

/** Whether the caller gave this argument, as opposed to the project's own script. */
function isGivenTo({ words, task, text }: Step): (filter: Filter) => boolean {
  // A variable may carry several arguments: `make test ARGS="-k slow"`.
  const given = new Set(words.slice(1).flatMap((word) => [word, ...(word?.split(/[\s=]+/) ?? [])]));
  for (const name of task?.names ?? []) given.delete(name);
  return ({ words, variable }) => (variable ? text.includes(`${variable}=`) : words.every((word) => given.has(word)));
}

/** The packages that a launcher names, unless its steps were already followed into them. */
function pickedPackages({ cwd, task }: Step, step: Step): Covered[] {
  const wasFollowed = step.cwd !== null && step.cwd !== cwd && step.cwd !== task?.folder;
  return wasFollowed ? [] : (task?.packages ?? []);
}

function picksSeveral(picked: Covered[]): boolean {
  return picked.length > 1 || picked.some((each) => each.kind === "package" && /[*![]|\.\.\./.test(each.name));
}

/** Whether the call makes the very same run again, so that only the later result counts. */
export function isRepeatedBy({ step }: TestRun, { step: later }: TestRun, steps: Step[]): boolean {
  const [typed, typedLater] = [outermost(step), outermost(later)];
  const isSame =
    step.text === later.text && step.cwd === later.cwd && typed !== typedLater && typed.text === typedLater.text;
  if (!isSame || typed.text.includes("$")) return false;
  const between = steps.slice(steps.indexOf(step), steps.indexOf(later));
  return between.length > 0 && !between.some((each) => /^(?:export|unset|source|\.|)$/.test(nameOf(each)));
}

const SHELL = /^(?:(?:ba|z|da)?sh|eval|pwsh|powershell|cmd)$/;
const ASSIGNMENTS = /^(?:\w+=(?:"[^"$`]*"|'[^']*'|[^\s"'$`])*\s+)*/;

/** The run by itself, so that the exit status is its own, and without the arguments that narrow it or make it idle. */
export function commandThatCounts(run: TestRun): string | undefined {
  const unwanted = [...run.narrowing, ...(run.idle ?? [])];
  // A variable may have been set anywhere in the call, so the project's own command is the better advice.
  if (run.idle?.length === 0 || run.narrowingVariables.length > 0) return undefined;
  // Without its file, a script's command would only start the interpreter.
  if (run.step.tests?.isScript) return undefined;
  const typed = typedStep(run.step);
  const scriptHidesStatus = typed.flow.provenBySuccess && !run.step.flow.provenBySuccess;
  if (!scriptHidesStatus && unwanted.every((word) => typed.words.includes(word))) return write(typed, unwanted);
  if (!unwanted.every((word) => run.step.words.includes(word))) return undefined;
  return run.runner && write(run.step, unwanted, run.runner.isNpmPackage && run.step.route.length > 0 ? ["npx"] : []);
}

/** The step as it was typed, without the pipes, redirections and other commands around it. */
export function commandAlone(step: Step): string | undefined {
  return write(typedStep(step), []);
}

/** The step's own words. Undefined when one cannot be resolved. */
export function commandOf({ words }: Step): string | undefined {
  return words.every((word) => word !== null) ? quoteWords(words) : undefined;
}

/** How to name the step to whoever typed it. Variables are left out, as they may hold secrets. */
export function asTyped(step: Step): string {
  return excerpt(typedStep(step).text.replace(ASSIGNMENTS, ""), 160);
}

/** The outermost step, but inside any `bash -c`, whose text may hold the very pipe that hid the result. */
function typedStep(step: Step): Step {
  const typed = lineage(step).filter((each) => each.route.length === 0);
  return typed[typed.slice(0, -1).findLastIndex((each) => SHELL.test(nameOf(each))) + 1] ?? step;
}

function write(step: Step, unwanted: Word[], launcher: string[] = []): string | undefined {
  const words = unwanted.reduce(withoutLast, step.words);
  if (!words.every((word) => word !== null)) return undefined;
  const assignments = ASSIGNMENTS.exec(step.text)?.[0] ?? "";
  const command = quoteWords([...launcher, ...(words.at(-1) === "--" ? words.slice(0, -1) : words)]);
  return step.cwd === null ? assignments + command : inFolder(step.cwd, assignments + command);
}

export function inFolder(folder: string, command: string): string {
  return `cd ${quoteWords([folder])} && ${command}`;
}

function withoutLast(words: Word[], word: Word): Word[] {
  return words.includes(word) ? words.toSpliced(words.lastIndexOf(word), 1) : words;
}
