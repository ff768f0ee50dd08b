// Judges a step by exit status alone, where the call's status, or one that it prints, is provably that step's own.
import type { Step } from "../../effects/effect.ts";
import type { ToolResult } from "../../effects/tool-call.ts";
import { bystanders, isInert, nameOf, outermost } from "../step-tree.ts";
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
