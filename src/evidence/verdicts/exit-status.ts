// Judges a step by exit status alone, where the call's status is provably that step's own.
import type { Step } from "../../effects/effect.ts";
import type { ToolResult } from "../../effects/tool-call.ts";
import { bystanders, isInert, nameOf } from "../step-tree.ts";
import { echoedStatus } from "./echoed-status.ts";
import { commandAlone } from "./rerun.ts";
import { notShown, type Verdict } from "./verdict.ts";

const CD_FAILED = /\b(?:cd|pushd):(?:\d+:)? (?:.{0,300}[Nn]o such file or directory|.{0,300}Not a directory|can't cd)/;
/** How shells, package managers, make and Python say that there is no such command. */
const NOT_FOUND =
  /^\S{0,40}sh:.{0,200} not found\b|Missing script: |(?:Script|Command "\S{1,80}") not found|No rule to make target|python[\d.]*: No module named /m;

/** For a check whose output is not read, such as `npm run lint`. */
export function judgeByStatus(step: Step, steps: Step[], result: ToolResult): Verdict {
  if (result.status === "running") return notShown("running");
  if (lostItsWay(step, steps, result)) return notShown("unstarted");
  if (provenToPass(step, steps, result)) return { kind: "pass" };
  if (!provenToFail(step, steps, result)) return notShown("masked", commandAlone(step));
  return wasNotFound(result) ? notShown("unstarted") : { kind: "fail" };
}

export function provenToPass(step: Step, steps: Step[], result: ToolResult): boolean {
  if (result.status === "succeeded" && step.flow.provenBySuccess) return true;
  return echoedStatus(step, steps, result) === 0;
}

export function provenToFail(step: Step, steps: Step[], result: ToolResult): boolean {
  const others = bystanders(step, steps);
  const before = others.before.filter((other) => !isInert(other));
  if (echoedStatus(step, steps, result)) return before.length === 0;
  if (result.status !== "failed" || !step.flow.provenBySuccess) return false;
  return others.after.every(isInert) && !before.some((other) => other.flow.provenBySuccess);
}

/** After a `cd` that failed, the step ran somewhere else or not at all. */
export function lostItsWay(step: Step, steps: Step[], result: ToolResult): boolean {
  const moves = bystanders(step, steps).before.filter((other) => ["cd", "pushd"].includes(nameOf(other)));
  const isProven = (move: Step) => result.status === "succeeded" && move.flow.provenBySuccess;
  return !moves.every(isProven) && CD_FAILED.test(result.output);
}

export function wasNotFound(result: ToolResult): boolean {
  return NOT_FOUND.test(result.output);
}
