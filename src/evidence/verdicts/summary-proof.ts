// Decides whether a passing summary in the output can stand in for a run's hidden exit status.
import type { Step } from "../../effects/effect.ts";
import type { ToolResult } from "../../effects/tool-call.ts";
import { lineage, nameOf } from "../step-tree.ts";
import type { Summary } from "../summaries.ts";
import { EVERY_PACKAGE_PASSED } from "../summaries.ts";
import type { TestRun } from "../test-runs.ts";
import type { RunOutput } from "./run-output.ts";
import type { Sight } from "./sight.ts";
import type { Gap } from "./verdict.ts";

/** Undefined when the output shows this run passing. */
export function gapInSummary(run: TestRun, output: RunOutput, result: ToolResult): Gap | undefined {
  const { sight, passed, text } = output;
  const passes = passed.flatMap((reading) => reading.passes);
  if (passes.length === 0) return run.step.flow.isBackground ? "running" : lossOf(sight, result);
  if (output.printsLog || isSpeltOut(passes, output.neighbours)) return "mixed";
  if (!passed.every(({ summary }) => isEnough(summary, output))) return lossOf(sight, result);
  const isOpenEnded = passed.some(({ summary }) => summary.isPerPackage && !summary.closing);
  if (isOpenEnded && mayHaveStopped(run, result)) return "cut";
  if (EVERY_PACKAGE_PASSED.test(text)) return undefined;
  if (run.isRepeated && (sight.extent !== "whole" || !sight.hasStderr)) return "cut";
  return passes.length > output.rivals.length ? undefined : "mixed";
}

function lossOf({ extent, through, hasStderr }: Sight, result: ToolResult): Gap {
  if (extent === "whole") return hasStderr ? "unsummarised" : "discarded";
  if (extent === "none") return "discarded";
  if (!result.hasEnd) return "cut";
  if (through.length === 0) return "discarded";
  return through.every((stage) => /^(?:head|tail|tee|cat)$/.test(nameOf(stage))) ? "cut" : "filtered";
}

/** Whether the lines in sight rule out a failure among those that are not. */
function isEnough(summary: Summary, { sight, text }: RunOutput): boolean {
  if (summary.closing?.test(text) === false || (summary.needsStderr && !sight.hasStderr)) return false;
  if (sight.extent === "whole") return true;
  if (sight.extent === "end") return summary.opening?.test(text) ?? true;
  return sight.extent === "some" && (summary.conclusive === true || (summary.conclusive?.test(text) ?? false));
}

/** Without a closing line, a run that was stopped halfway looks like one that passed. */
function mayHaveStopped(run: TestRun, result: ToolResult): boolean {
  const hasDeadline = lineage(run.step).some((step) => /^g?timeout$/.test(nameOf(step)));
  const wasKilled = result.status !== "succeeded" && /timed out|^(?:Killed|Terminated)\b/im.test(result.output);
  return hasDeadline || wasKilled || run.step.flow.isBackground;
}

/** Whether another command holds a summary in its own text, as `echo "3 passed in 0.1s"` does. */
function isSpeltOut(passes: string[], neighbours: Step[]): boolean {
  const letters = (text: string) => text.replace(/\\[nt]|[^a-z\d]/gi, "");
  const typed = letters(neighbours.map((step) => step.text).join(""));
  return [...new Set(passes)].some((pass) => typed.includes(letters(pass.split("\n")[0] ?? "")));
}
