// What a call's output says about one test run, and what else in the call could have said it.
import type { Step } from "../../effects/effect.ts";
import type { ToolResult } from "../../effects/tool-call.ts";
import { bystanders, nameOf } from "../step-tree.ts";
import { plainOutput, type Reading, readSummary, SUMMARIES } from "../summaries.ts";
import { findTestRuns, type TestRun } from "../test-runs.ts";
import { type Sight, sightOf } from "./sight.ts";

const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|json|go|mod|py|rs|java|kt|rb|php|cs|toml|ya?ml)$/;
const LOG_FILE = /\.(?:log|txt|out|output|tap)$|\/tmp\//;

export interface RunOutput {
  text: string;
  sight: Sight;
  /** The readings that hold a passing summary. */
  passed: Reading[];
  hasFailure: boolean;
  isEmpty: boolean;
  wasRefused: boolean;
  /** Other runs in the call whose summaries look like this one's. */
  rivals: TestRun[];
  /** Other steps that print to the same output. */
  neighbours: Step[];
  printsLog: boolean;
}

/** What is the same for every run in a call. A call across a large workspace has hundreds. */
interface Call {
  output: string;
  text: string;
  runs: readonly TestRun[];
  /** The steps that read from a pipe. */
  stages: Set<Step>;
  readings: Map<string, Reading>;
}

const calls = new WeakMap<Step[], Call>();

export function readRunOutput(run: TestRun, steps: Step[], result: ToolResult): RunOutput {
  const call = callOf(steps, result.output);
  const sight = sightOf(run.step, steps, result);
  const isWhole = sight.extent === "whole";
  const candidates = run.runner ? [run.runner.name] : Object.keys(SUMMARIES);
  const readings = sight.extent === "none" ? [] : candidates.flatMap((runner) => readingOf(runner, call, isWhole));
  const passed = readings.filter((reading) => reading.passes.length > 0);
  const { before, after } = bystanders(run.step, steps);
  const neighbours = [...before, ...after].filter(
    (step) => !call.stages.has(step) && !sight.through.includes(step) && step.flow.stdout !== "lost",
  );
  return {
    text: sight.extent === "none" ? "" : call.text,
    sight,
    passed,
    hasFailure: readings.some((reading) => reading.hasFailure),
    isEmpty: passed.length === 0 && readings.some((reading) => reading.isEmpty) && (isWhole || !run.isRepeated),
    wasRefused: passed.length === 0 && readings.some((reading) => reading.wasRefused),
    rivals: call.runs.filter((other) => isRival(run, other)),
    neighbours,
    printsLog: neighbours.some((step) => mayPrintOldLog(step, sight)),
  };
}

function callOf(steps: Step[], output: string): Call {
  const known = calls.get(steps);
  if (known?.output === output) return known;
  const stages = new Set(steps.flatMap((step) => step.flow.pipedInto));
  const call = { output, stages, text: plainOutput(output), runs: findTestRuns(steps), readings: new Map() };
  calls.set(steps, call);
  return call;
}

function readingOf(name: string, call: Call, isWhole: boolean): Reading[] {
  const summary = SUMMARIES[name];
  if (summary === undefined) return [];
  const key = `${name} ${isWhole}`;
  const reading = call.readings.get(key) ?? readSummary(summary, call.text, isWhole);
  call.readings.set(key, reading);
  return [reading];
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
  const looksAlike = !run.runner || !other.runner || run.runner.name === other.runner.name;
  return other.step !== run.step && !other.idle && isHeard && looksAlike;
}
