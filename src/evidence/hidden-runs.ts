// The runs that only a call's output shows: those of a git hook, or of a `check` task that cannot be read.
import { hasTag, type Step } from "../effects/effect.ts";
import type { Facts } from "../effects/facts.ts";
import { checkoutOf } from "../effects/git/checkout.ts";
import type { ToolResult } from "../effects/tool-call.ts";
import { stepsOf } from "./checks.ts";
import { readRunOutput } from "./run-output.ts";
import { TEST_HOOK } from "./summaries.ts";
import { findTestRuns, type TestRun } from "./test-runs.ts";
import { type CheckResult, judgeRun } from "./verdicts.ts";

const CHECKING_TASK = /^(?:check|ci|verify|validate)(?:[:_-]all)?$/;

export interface HiddenRun {
  /** The commit, the push or the task. */
  step: Step;
  /** What the hook's script runs, or else one run of the whole folder. */
  runs: TestRun[];
  result: CheckResult;
}

export function findHiddenRun(steps: Step[], readResult: () => ToolResult, facts: Facts): HiddenRun | undefined {
  if (findTestRuns(steps).length > 0) return undefined;
  return findInTask(steps, readResult, facts) ?? findInHook(steps, readResult, facts);
}

function findInTask(steps: Step[], readResult: () => ToolResult, facts: Facts): HiddenRun | undefined {
  const step = steps.findLast(({ task }) => task?.names.some((name) => CHECKING_TASK.test(name)));
  const task = step?.task;
  // A task that could be followed is known to run no tests. One for several packages may show only the last summary.
  if (!step || !task?.folder || steps.some(({ parent }) => parent === step)) return undefined;
  if (task.isRecursive || task.packages.length > 0 || /^(?:turbo|nx|lerna)$/.test(step.program ?? "")) return undefined;
  return judgeWhole(step, task.folder, steps, readResult(), facts);
}

function findInHook(steps: Step[], readResult: () => ToolResult, facts: Facts): HiddenRun | undefined {
  const hookOf = (step: Step) => (hasTag(step, "push") ? "pre-push" : hasTag(step, "commit") && "pre-commit");
  const gitSteps = steps.filter((step) => hookOf(step) && !hasTag(step, "skip_checks"));
  const step = gitSteps.at(-1);
  const cwd = step?.movedTo ?? step?.cwd;
  if (!step || !cwd) return undefined;
  const checkout = checkoutOf(cwd, facts);
  const root = checkout?.root ?? cwd;
  const whole = judgeWhole(step, root, steps, readResult(), facts);
  if (whole === undefined) return undefined;
  const folders = [`${root}/.husky`, `${root}/.githooks`, `${checkout?.commonDir}/hooks`];
  const scripts = gitSteps.flatMap((each) =>
    folders.flatMap((folder) => facts.readFile(`${folder}/${hookOf(each)}`) ?? []),
  );
  const runs = scripts.flatMap((script) => findTestRuns(stepsOf(script, root, facts)));
  // lint-staged hands a runner only the staged files.
  const isStagedOnly = scripts.some((script) => script.includes("lint-staged"));
  if (runs.length > 0) return { ...whole, runs };
  return isStagedOnly ? undefined : whole;
}

function judgeWhole(step: Step, folder: string, steps: Step[], shown: ToolResult, facts: Facts): HiddenRun | undefined {
  const run: TestRun = {
    // The exit status proves nothing, as it may run no tests at all.
    step: { ...step, flow: { ...step.flow, provenBySuccess: false, isStatusOverridable: true } },
    covers: [{ kind: "folder", path: folder, reach: "tree" }],
    ...{ filters: [], typedFilters: [], narrowing: [], narrowingVariables: [], isPartial: false, isRepeated: false },
  };
  const result = judgeOutput(run, steps.with(steps.indexOf(step), run.step), shown, facts);
  return result.kind === "not-shown" ? undefined : { step, result, runs: [run] };
}

function judgeOutput(run: TestRun, steps: Step[], result: ToolResult, facts: Facts): CheckResult {
  const { text, printsLog, neighbours } = readRunOutput(run, steps, result);
  // A commit's message or a diff may quote a summary.
  const mayQuote = neighbours.some(({ operation = "" }) => /^git (?:log|show|diff)$|^gh /.test(operation));
  const reports = [...text.matchAll(TEST_HOOK)].map(({ groups }) => groups?.result);
  if (reports.length > 0 && !printsLog) return { kind: reports.includes("Failed") ? "fail" : "pass" };
  const judged = judgeRun(run, steps, result, facts);
  return printsLog || (mayQuote && /^(?: {4}|[+-]).*\b(?:pass|fail)/im.test(result.output))
    ? { kind: "not-shown", gap: "mixed" }
    : judged;
}
