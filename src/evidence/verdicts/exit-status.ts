// Judges a step by exit status alone, where the call's status is provably that step's own.
import type { Step } from "../../effects/effect.ts";
import type { ToolResult } from "../../effects/tool-call.ts";
import { bystanders, descendants, isInert, lineage, nameOf } from "../step-tree.ts";
import { commandAlone } from "./rerun.ts";
import { notShown, type Verdict } from "./verdict.ts";

const CD_FAILED = /\b(?:cd|pushd):(?:\d+:)? (?:.{0,300}[Nn]o such file or directory|.{0,300}Not a directory|can't cd)/;
const NOT_FOUND =
  /: (?:command )?not found\r?$|command not found: |Missing script: |No rule to make target|: No module named (?!')/m;
const STATUS_VARIABLE = /\$\?|\$\{\?\}|\$\{PIPESTATUS(?:\[0\])?\}|\$\{?pipestatus\[1\]\}?/;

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
  const position = steps.indexOf(step);
  const others = bystanders(step, steps).filter((other) => !isInert(other));
  const [before, after] = [
    others.filter((other) => steps.indexOf(other) < position),
    others.filter((other) => steps.indexOf(other) > position),
  ];
  if (echoedStatus(step, steps, result)) return before.length === 0;
  if (result.status !== "failed" || !step.flow.provenBySuccess) return false;
  return after.length === 0 && !before.some((other) => other.flow.provenBySuccess);
}

/** After a `cd` that failed, the step ran somewhere else or not at all. */
export function lostItsWay(step: Step, steps: Step[], result: ToolResult): boolean {
  const moves = steps.slice(0, steps.indexOf(step)).filter((other) => ["cd", "pushd"].includes(nameOf(other)));
  const isProven = (move: Step) => result.status === "succeeded" && move.flow.provenBySuccess;
  return !moves.every(isProven) && CD_FAILED.test(result.output);
}

export function wasNotFound(result: ToolResult): boolean {
  return NOT_FOUND.test(result.output);
}

/** The status that `; echo "exit: $?"` prints straight after the step, or `${PIPESTATUS[0]}` after its pipeline. */
function echoedStatus(step: Step, steps: Step[], result: ToolResult): number | undefined {
  const [outermost = step] = lineage(step);
  const { pipedInto, isBackground } = step.flow;
  const endsItsScript =
    lineage(step).includes(descendants(outermost, steps).at(-1) ?? step) ||
    descendants(step, steps).includes(descendants(outermost, steps).at(-1) ?? step);
  if (isBackground || !result.hasEnd || !endsItsScript || outermost.flow.pipedInto.length !== pipedInto.length)
    return undefined;
  const later = steps.slice(steps.indexOf(outermost) + 1).filter((other) => !other.parent);
  const [echo, ...rest] = later.filter((other) => !pipedInto.includes(other));
  if (echo === undefined || nameOf(echo) !== "echo" || echo.flow.stdout !== "shown") return undefined;
  const variable = STATUS_VARIABLE.exec(echo.text)?.[0];
  if (variable === undefined || (variable.includes("?") && pipedInto.length > 0)) return undefined;
  const [prefix = "", suffix = ""] = echo.text.replace(/^echo\s+|["']/g, "").split(variable);
  const statuses = result.output.split("\n").flatMap((line) => numberBetween(prefix, suffix, line.trim()));
  return statuses.length === 1 || rest.length === 0 ? statuses.at(-1) : undefined;
}

function numberBetween(prefix: string, suffix: string, line: string): number[] {
  if (!line.startsWith(prefix) || !line.endsWith(suffix)) return [];
  const middle = line.slice(prefix.length, line.length - suffix.length);
  return /^\d{1,3}$/.test(middle) ? [Number(middle)] : [];
}
