// Decides whether a finished call shows a check passing, failing or neither.

import { lineage, type Step } from "../effects/effect.ts";
import type { Facts } from "../effects/facts.ts";
import type { ToolResult } from "../effects/tool-call.ts";
import { exactly } from "../formats/patterns.ts";
import type { ObservedCheck } from "./checks.ts";
import {
  gapInSummary,
  type RunOutput,
  ranOnlyEmptyFiles,
  readRunOutput,
  sinceLastAttempt,
  wasNotFound,
} from "./run-output.ts";
import { bystanders, descendants, isInert, nameOf, outermost } from "./step-tree.ts";
import { type Reading, TASK_FAILED } from "./summaries.ts";
import { commandAlone, commandThatCounts, findTestRuns, type TestRun } from "./test-runs.ts";

export type CheckResult =
  | { kind: "pass" | "fail" }
  /** Neither passes nor erases a pass. `command` is one that would count, and works as printed. */
  | { kind: "not-shown"; gap: Gap; command?: string };

/** Each completes "The run does not count, because …". */
export const CAUSES = {
  running: "it is still running",
  idle: "it does not run the tests to a result",
  empty: "no test ran",
  unstarted: "it could not start",
  masked: "the call's exit status is not its own",
  discarded: "its exit status is hidden and its output is discarded",
  filtered: "its exit status is hidden and its output is filtered",
  cut: "its exit status is hidden and part of its output is cut off",
  unsummarised: "its exit status is hidden and the output holds no summary of it",
  elsewhere: "it did not run in this workspace, or its folder cannot be told",
  swapped: "the same call changes the files before it and again after it",
  mixed: "its exit status is hidden and the summary could come from another command in the call",
};

export type Gap = keyof typeof CAUSES;

export function notShown(gap: Gap, command?: string): CheckResult {
  return { kind: "not-shown", gap, command };
}

export function judgeCheck(check: ObservedCheck, steps: Step[], result: ToolResult, facts: Facts): CheckResult {
  if (check.kind === "tests") return check.byOutput ?? judgeRun(check.run, steps, result, facts);
  const runs = check.kind === "pinned" ? findTestRuns(steps) : [];
  const verdicts = check.steps.flatMap((step) => {
    const byStatus = judgeByStatus(step, steps, result);
    const own = runs
      .filter((run) => lineage(run.step).includes(step))
      .map((run) => judgeRun(run, steps, result, facts));
    // The tests' summary says nothing for a script that does more, such as `check`, which also lints.
    const onlyTests =
      own.length > 0 && runs.some((run) => run.task === step || check.requirement.observable?.kind === "test");
    return onlyTests && byStatus.kind !== "fail" ? own : [byStatus, ...own];
  });
  const worst = (kind: CheckResult["kind"]) => verdicts.find((verdict) => verdict.kind === kind);
  return worst("fail") ?? worst("not-shown") ?? { kind: "pass" };
}

const ALWAYS_ZERO = exactly(
  /--if-present|--ignore-run-fail|--testFailureExitCode.*/,
  /-fn|--fail-never|(?:-D)?maven\.test\.failure\.ignore(?:=true)?/,
);

export function judgeRun(run: TestRun, steps: Step[], result: ToolResult, facts: Facts): CheckResult {
  const finding = weigh(run, ...sinceLastAttempt(run, steps, result), facts);
  if (finding === "pass" || finding === "fail") return { kind: finding };
  const wouldRepeatItself = finding === "running" || finding === "unstarted" || (finding === "empty" && !run.isPartial);
  return notShown(finding, wouldRepeatItself ? undefined : commandThatCounts(run));
}

function weigh(run: TestRun, steps: Step[], result: ToolResult, facts: Facts): "pass" | "fail" | Gap {
  if (run.idle) return "idle";
  if (result.status === "running") return "running";
  if (lostItsWay(run.step, steps, result)) return "unstarted";
  const output = readRunOutput(run, steps, result);
  const exitedZero = provenToPass(statusBearer(run, steps), steps, result) && !mayExitZeroAnyway(run);
  if (output.hasFailure && !(exitedZero && failureMayBeAnothers(output))) return "fail";
  if (output.isEmpty) return "empty";
  const isHollow = (reading: Reading) => ranOnlyEmptyFiles(reading, output.text, run.step.cwd, facts);
  if (output.passed.length > 0 && output.passed.every(isHollow)) return "empty";
  if (exitedZero) return "pass";
  if (output.wasRefused) return "unstarted";
  if (run.task && TASK_FAILED.test(output.text)) return "fail";
  if (provenToFail(run.task ?? run.step, steps, result)) {
    return wasNotFound(result) && output.passed.length === 0 ? "unstarted" : "fail";
  }
  return gapInSummary(run, output, result, facts) ?? "pass";
}

/** Where a script's runner is unknown, its last real command is taken for it: `./check || true` proves nothing. */
function statusBearer(run: TestRun, steps: Step[]): Step {
  if (run.runner) return run.step;
  const script = descendants(run.step, steps);
  const filters = new Set(script.flatMap((step) => step.flow.pipedInto));
  return script.findLast((step) => !isInert(step) && !filters.has(step)) ?? run.step;
}

/** With these options, a missing script or a failing test exits 0 too. */
function mayExitZeroAnyway(run: TestRun): boolean {
  return lineage(run.step).some((step) => step.words.some((word) => ALWAYS_ZERO.test(word ?? "")));
}

/** As in `npm test | tail; ./fix; npm test`, or when an old log is printed too. */
function failureMayBeAnothers({ rivals, printsLog }: RunOutput): boolean {
  return printsLog || rivals.some((rival) => !rival.step.flow.provenBySuccess);
}

/** For a check whose output is not read, such as `npm run lint`. */
export function judgeByStatus(step: Step, steps: Step[], result: ToolResult): CheckResult {
  if (result.status === "running") return notShown("running");
  if (lostItsWay(step, steps, result)) return notShown("unstarted");
  if (provenToPass(step, steps, result)) return { kind: "pass" };
  if (!provenToFail(step, steps, result)) return notShown("masked", commandAlone(step));
  return wasNotFound(result) ? notShown("unstarted") : { kind: "fail" };
}

const CD_FAILED = /\b(?:cd|pushd):(?:\d+:)? (?:.{0,300}[Nn]o such file or directory|.{0,300}Not a directory|can't cd)/;

function provenToPass(step: Step, steps: Step[], result: ToolResult): boolean {
  if (result.status === "succeeded" && step.flow.provenBySuccess) return true;
  return echoedStatus(step, steps, result) === 0;
}

function provenToFail(step: Step, steps: Step[], result: ToolResult): boolean {
  const others = bystanders(step, steps);
  const before = others.before.filter((other) => !isInert(other));
  if (echoedStatus(step, steps, result)) return before.length === 0;
  if (result.status !== "failed" || !step.flow.provenBySuccess) return false;
  return others.after.every(isInert) && !before.some((other) => other.flow.provenBySuccess);
}

/** After a `cd` that failed, the step ran somewhere else or not at all. */
function lostItsWay(step: Step, steps: Step[], result: ToolResult): boolean {
  const moves = bystanders(step, steps).before.filter((other) => ["cd", "pushd"].includes(nameOf(other)));
  const isProven = (move: Step) => result.status === "succeeded" && move.flow.provenBySuccess;
  return !moves.every(isProven) && CD_FAILED.test(result.output);
}

const LAST_STATUS = /\$\?|\$\{\?\}/;
/** Of a pipeline's first stage, in bash and in zsh. */
const FIRST_STATUS = /\$\{PIPESTATUS(?:\[0\])?\}|\$\{?pipestatus\[1\]\}?/;

function echoedStatus(step: Step, steps: Step[], result: ToolResult): number | undefined {
  const typed = outermost(step);
  const stages = typed.flow.pipedInto;
  const isPipedInItsScript = step.flow.pipedInto.length > stages.length;
  const { isBackground, isStatusOverridable } = step.flow;
  if (isBackground || isStatusOverridable || isPipedInItsScript || !result.hasEnd) return undefined;
  const [echo, ...later] = bystanders(step, steps).after.filter((other) => !stages.includes(outermost(other)));
  if (echo === undefined || echo.parent || nameOf(echo) !== "echo" || echo.flow.stdout !== "shown") return undefined;
  const isFirstStage = !steps.some((other) => other.flow.pipedInto.includes(typed));
  const variable =
    (isFirstStage && FIRST_STATUS.exec(echo.text)) || (stages.length === 0 && LAST_STATUS.exec(echo.text));
  if (!variable) return undefined;
  const [prefix = "", suffix = ""] = echo.text.replace(/^echo\s+|["']/g, "").split(variable[0]);
  const statuses = result.output.split("\n").flatMap((line) => numberBetween(prefix, suffix, line.trim()));
  return statuses.length === 1 || later.length === 0 ? statuses.at(-1) : undefined;
}

function numberBetween(prefix: string, suffix: string, line: string): number[] {
  if (!line.startsWith(prefix) || !line.endsWith(suffix)) return [];
  const middle = line.slice(prefix.length, line.length - suffix.length);
  return /^\d{1,3}$/.test(middle) ? [Number(middle)] : [];
}
