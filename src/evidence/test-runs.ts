// Finds the test runs among a call's steps, and what each of them covers.
import type { Step } from "../effects/effect.ts";
import { memoizeWeakly } from "../formats/memoize.ts";
import { type Argument, readArguments, type Word, withRole } from "./runners/arguments.ts";
import { findRunner, USUAL_OPTIONS } from "./runners/catalogue.ts";
import { type Launch, readLaunch } from "./runners/launchers.ts";
import type { Runner } from "./runners/runner.ts";
import {
  type Covered,
  namedPackages,
  type Selection,
  select,
  withFolderGlobs,
  workingFolder,
} from "./runners/selection.ts";
import { descendants, isInert, lineage } from "./step-tree.ts";

export type { Covered };

export interface TestRun {
  step: Step;
  /** Absent for a project's test task whose runner is unknown. */
  runner?: Runner;
  /** The outermost of the project's test tasks that this run is, or is part of. */
  task?: Step;
  /** Empty when the folder that it runs in cannot be told. */
  covers: Covered[];
  /** Filtered by test name or to single files, beyond what the project's own script does. */
  isPartial: boolean;
  /** The arguments that make it partial. */
  narrowing: Word[];
  /** Set when it cannot give a result: it lists, compiles or watches, or its script only prints. */
  idle?: { words: Word[] };
  /** A launcher repeats it in several packages, each with its own summary. */
  isRepeated: boolean;
}

/** Remembered, as it is asked when a call starts, when it ends and when its output is read. */
export const findTestRuns = memoizeWeakly((steps: Step[]): readonly TestRun[] => {
  const runs: TestRun[] = [];
  const wrappers = new Set<Step>();
  // Innermost first: `npm test` is a run of its own only when no runner is found inside it.
  for (const step of steps.toReversed()) {
    const run = wrappers.has(step) ? undefined : (runnerRun(step) ?? taskRun(step, steps));
    if (run === undefined) continue;
    runs.push(run);
    for (const wrapper of lineage(step)) wrappers.add(wrapper);
  }
  return runs.reverse();
});

function runnerRun(step: Step): TestRun | undefined {
  const invocation = findRunner(step.words);
  if (invocation === undefined) return undefined;
  const { runner } = invocation;
  const args = readArguments(withFolderGlobs(invocation.args, step.text), runner);
  return { ...describe(step, args, select(args, runner, step.cwd)), runner };
}

function taskRun(step: Step, steps: Step[]): TestRun | undefined {
  const launch = readLaunch(step.words);
  if (launch?.testTask === undefined) return undefined;
  const forwarded = readArguments(launch.forwarded, USUAL_OPTIONS);
  const { covers } = select([], { operands: "names" }, workingFolder(launch.args, step.cwd));
  const narrowing = [...withRole(forwarded, "filters"), ...withRole(forwarded, "operand")];
  const run = describe(step, forwarded, { covers, narrowing });
  const script = descendants(step, steps);
  const onlyPrints = script.length > 0 && script.every(isInert);
  return onlyPrints || /watch|[:_-]ui$/.test(launch.testTask) ? { ...run, idle: { words: [] } } : run;
}

function describe(step: Step, args: Argument[], selection: Selection): TestRun {
  const launches = lineage(step).flatMap((each) => {
    const launch = readLaunch(each.words);
    return launch && (each !== step || !findRunner(step.words)) ? [{ ...launch, step: each }] : [];
  });
  const launchArgs = launches.flatMap((launch) => launch.args);
  const narrowing = [...withRole(launchArgs, "filters"), ...selection.narrowing].filter(isTyped(step, launches));
  const idle = withRole([...launchArgs, ...args], "idle");
  const picked = launches.flatMap((launch) => pickedPackages(launch, launch.step, step));
  return {
    step,
    task: launches.find((launch) => launch.testTask !== undefined)?.step,
    covers: picked.length > 0 ? picked : selection.covers,
    isPartial: narrowing.length > 0,
    narrowing: narrowing.flatMap((argument) => argument.words),
    idle: idle.length > 0 ? { words: idle.flatMap((argument) => argument.words) } : undefined,
    isRepeated: launches.some((launch) => launch.isRecursive && picked.length === 0) || picksSeveral(picked),
  };
}

/** Whether the caller gave this argument, as opposed to the project's own script. */
function isTyped(step: Step, launches: { step: Step }[]): (argument: Argument) => boolean {
  const launcher = launches[0]?.step;
  if (launcher === undefined || step.route.length === 0) return () => true;
  // A variable may carry several arguments: `make test ARGS="-k slow"`.
  const pieces = (word: Word) => [word, ...(word?.split(/[\s=]+/) ?? [])];
  const typed = new Set(launcher.words.slice(1).flatMap(pieces));
  typed.delete(readLaunch(launcher.words)?.testTask ?? "");
  return ({ value, words }) => typed.has(value || (words[0] ?? null));
}

/** The packages that a launcher names, unless its steps were already followed into them. */
function pickedPackages(launch: Launch, launcher: Step, step: Step): Covered[] {
  const folder = workingFolder(launch.args, launcher.cwd);
  const wasFollowed = step.cwd !== null && step.cwd !== launcher.cwd && step.cwd !== folder;
  return folder === null || wasFollowed ? [] : namedPackages(launch.args, folder);
}

function picksSeveral(picked: Covered[]): boolean {
  return picked.length > 1 || picked.some((each) => each.kind === "package" && /[*![]|\.\.\./.test(each.name));
}
