// Decides whether a finished call shows a test run passing, failing or neither.
import type { Step } from "../../effects/effect.ts";
import type { Facts } from "../../effects/facts.ts";
import type { ToolResult } from "../../effects/tool-call.ts";
import { descendants, isInert, lineage } from "../step-tree.ts";
import type { Reading } from "../summaries.ts";
import { TASK_FAILED } from "../summaries.ts";
import type { TestRun } from "../test-runs.ts";
import { lostItsWay, provenToFail, provenToPass, wasNotFound } from "./exit-status.ts";
import { commandThatCounts } from "./rerun.ts";
import { gapInSummary, type RunOutput, ranOnlyEmptyFiles, readRunOutput } from "./run-output.ts";
import { type Gap, notShown, type Verdict } from "./verdict.ts";

const ALWAYS_ZERO =
  /^(?:--if-present|-fn|--fail-never|(?:-D)?maven\.test\.failure\.ignore(?:=true)?|--testFailureExitCode.*)$/;

export function judgeRun(run: TestRun, steps: Step[], result: ToolResult, facts: Facts): Verdict {
  const finding = weigh(run, steps, result, facts);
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
  return gapInSummary(run, output, result) ?? "pass";
}

/** In a script whose runner is unknown, the last real command is taken for the runner: `./check || true` proves nothing. */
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
