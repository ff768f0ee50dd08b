// What a call's output says about one test run, and whether that can stand in for the run's exit status.
import type { Step } from "../../effects/effect.ts";
import type { ToolResult } from "../../effects/tool-call.ts";
import { RUNNERS } from "../runners/catalogue.ts";
import { EVERY_PACKAGE_PASSED } from "../runners/launchers.ts";
import type { Summary } from "../runners/runner.ts";
import { plainOutput, readSummary } from "../runners/summary.ts";
import { bystanders, lineage, nameOf } from "../step-tree.ts";
import { findTestRuns, type TestRun } from "../test-runs.ts";
import { type Sight, sightOf } from "./sight.ts";
import type { Gap } from "./verdict.ts";

const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|json|go|mod|py|rs|java|kt|rb|php|cs|toml|ya?ml)$/;
const LOG_FILE = /\.(?:log|txt|out|output|tap)$|\/tmp\//;

export interface RunOutput {
  text: string;
  sight: Sight;
  passes: { summary: Summary; line: string }[];
  hasFailure: boolean;
  isEmpty: boolean;
  /** Other runs in the call whose summaries look like this one's. */
  rivals: TestRun[];
  /** Other steps that print to the same output. */
  neighbours: Step[];
  printsLog: boolean;
}

export function readRunOutput(run: TestRun, steps: Step[], result: ToolResult): RunOutput {
  const sight = sightOf(run.step, steps, result);
  const text = sight.extent === "none" ? "" : plainOutput(result.output);
  const summaries = (run.runner ? [run.runner] : RUNNERS).flatMap((runner) => runner.summary ?? []);
  const readings = summaries.map((summary) => ({ summary, ...readSummary(summary, text, sight.extent === "whole") }));
  const passes = readings.flatMap(({ summary, passes }) => passes.map((line) => ({ summary, line })));
  const stages = new Set([...sight.through, ...steps.flatMap((step) => step.flow.pipedInto)]);
  const { before, after } = bystanders(run.step, steps);
  const neighbours = [...before, ...after].filter((step) => !stages.has(step) && step.flow.stdout !== "lost");
  return {
    text,
    sight,
    passes,
    hasFailure: readings.some((reading) => reading.hasFailure),
    isEmpty:
      passes.length === 0 &&
      readings.some((reading) => reading.isEmpty) &&
      !(run.isRepeated && sight.extent !== "whole"),
    rivals: findTestRuns(steps).filter((other) => isRival(run, other)),
    neighbours,
    printsLog: neighbours.some((step) => mayPrintOldLog(step, sight)),
  };
}

function mayPrintOldLog(step: Step, { through }: Sight): boolean {
  const file = step.words.at(-1) ?? null;
  const isThisRuns = file !== null && through.some((stage) => nameOf(stage) === "tee" && stage.words.includes(file));
  if (isThisRuns) return false;
  if (/^(?:cat|tail|head|get-content)$/.test(nameOf(step))) return !SOURCE_FILE.test(file ?? "");
  return /^(?:[ef]?grep|rg|sed|awk)$/.test(nameOf(step)) && (file === null || LOG_FILE.test(file));
}

function isRival(run: TestRun, other: TestRun): boolean {
  const isHeard = other.step.flow.stdout !== "lost" || other.step.flow.stderr !== "lost";
  const looksAlike = !run.runner || !other.runner || run.runner === other.runner;
  return other.step !== run.step && !other.idle && isHeard && looksAlike;
}

/** Undefined when the output shows this run passing. */
export function gapInSummary(run: TestRun, output: RunOutput, result: ToolResult): Gap | undefined {
  const { sight, passes, text } = output;
  const loss = lossOf(sight, result);
  if (passes.length === 0) return run.step.flow.isBackground ? "running" : loss;
  if (output.printsLog || passes.some(({ line }) => isSpeltOut(line, output.neighbours))) return "mixed";
  if (!passes.every(({ summary }) => isEnough(summary, output))) return loss;
  if (passes.some(({ summary }) => summary.isPerPackage && !summary.closing) && mayHaveStopped(run, result))
    return "cut";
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

/** Whether another command holds the summary in its own text, as `echo "3 passed in 0.1s"` does. */
function isSpeltOut(line: string, neighbours: Step[]): boolean {
  const letters = (text: string) => text.replace(/\\[nt]|[^a-z\d]/gi, "");
  const [firstLine = ""] = line.split("\n");
  return neighbours.some((step) => letters(step.text).includes(letters(firstLine)));
}
