// What a call's output says about one test run: how much of it is in sight, and whether a summary there is its own.
import type { Step } from "../../effects/effect.ts";
import type { Facts } from "../../effects/facts.ts";
import { resolvePath } from "../../effects/paths.ts";
import type { ToolResult } from "../../effects/tool-call.ts";
import { bystanders, isInert, lineage, nameOf, outermost } from "../step-tree.ts";
import { EVERY_PACKAGE_PASSED, plainOutput, type Reading, readSummary, SUMMARIES, type Summary } from "../summaries.ts";
import { findTestRuns, type TestRun } from "../test-runs.ts";
import type { Gap } from "./verdict.ts";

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

/** From the most to the least that is left. `some` lines are missing anywhere, but those left are intact. */
const EXTENTS = ["whole", "end", "some", "altered", "none"] as const;

type Extent = (typeof EXTENTS)[number];

interface Sight {
  extent: Extent;
  /** The steps that its output passed through. */
  through: Step[];
  hasStderr: boolean;
}

/** Hosts trim blank lines from both ends of the output, and most runners, though not Go, print some there. */
const TRIMMED_BLANKS = 5;

function sightOf(step: Step, steps: Step[], result: ToolResult): Sight {
  const { stdout, stderr, pipedInto } = step.flow;
  const reader = stdout === "lost" ? logReader(step, steps) : undefined;
  const through = reader ? [reader, ...reader.flow.pipedInto] : pipedInto;
  const hasStderr = stderr !== "lost" || (reader !== undefined && /2>&1|&>/.test(outermost(step).text));
  const filters = through.map(filterOf);
  const extents = filters.map((filter, index) => extentAfter(filter, filters.slice(index), result.output));
  if (stdout === "lost" && reader === undefined) extents.push(hasStderr ? "some" : "none");
  if (!result.hasEnd) extents.push("altered");
  return { extent: EXTENTS.findLast((extent) => extents.includes(extent)) ?? "whole", through, hasStderr };
}

/** The `tail log` of `npm test > log; tail log`, when nothing before the run could have left an old log in place. */
function logReader(step: Step, steps: Step[]): Step | undefined {
  const log = /(?<![>2])>\s*([^\s>&]+)/.exec(outermost(step).text)?.[1];
  const { before, after } = bystanders(step, steps);
  if (log === undefined || log === "/dev/null" || !before.every(isInert)) return undefined;
  return after.find((other) => /^(?:cat|tail|head|grep)$/.test(nameOf(other)) && other.text.split(/\s+/).includes(log));
}

/** What a stage of a pipeline leaves of its input, unless that is shorter than `lines`. */
interface Filter {
  leaves: Extent;
  lines: number;
}

function filterOf(stage: Step): Filter {
  const name = nameOf(stage);
  const options = stage.words
    .slice(1)
    .map((word) => word ?? "-?")
    .join(" ");
  if (/^(?:tee|cat|tee-object|out-string)$/.test(name)) return { leaves: "whole", lines: Number.POSITIVE_INFINITY };
  if (/^(?:[ef]?grep|rg)$/.test(name)) {
    return { leaves: /(?:^| )(?:-[a-zA-Z]*o|--only-matching)/.test(options) ? "altered" : "some", lines: 0 };
  }
  if (/^select(?:-object)?$/.test(name) && /^-last \d+$/i.test(options)) return { leaves: "end", lines: 0 };
  // Cutting by bytes can turn "1 failed, 2 passed" into "2 passed".
  if (!/^(?:head|tail)$/.test(name) || /(?:^| )(?:-c|--bytes)/.test(options)) return { leaves: "altered", lines: 0 };
  const count = /(?:^| )-/.test(options) ? /^(?:-n ?|--lines[ =]|-)(\d+)(?: |$)/.exec(options)?.[1] : "10";
  return { leaves: name === "tail" ? "end" : "some", lines: Number(count ?? 0) };
}

/** A filter cut nothing if the output is too short for it, and too short for any later one to hide that. */
function extentAfter(filter: Filter, fromHere: Filter[], output: string): Extent {
  const lines = countLines(output);
  return fromHere.every((later) => lines < later.lines) ? "whole" : filter.leaves;
}

/** The most lines that the output can have had before the host trimmed it. */
function countLines(output: string): number {
  const lines = output.trim().split("\n");
  const isGoReport = [lines[0], lines.at(-1)].every((line) => /^(?:ok|\?) +\t|^=== RUN /.test(line ?? ""));
  return Math.max(lines.length + (isGoReport ? 0 : TRIMMED_BLANKS), output.replace(/\n$/, "").split("\n").length);
}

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

const COMMENT_OR_IMPORT = /^(?:\/\/|\/?\*)|^(?:import [^"']*from |(?:const|let|var) [^=]*= ?require\()\S+$/;
/** A script of bare assertions is reported in the same way. So is every test file inside Codex's sandbox. */
const MAY_TEST = /assert|expect|should|equal|throw|exit|check|verify|test|import|require|=>|function|\b(?:ok|it)\(/i;

export function ranOnlyEmptyFiles(
  { summary, passes }: Reading,
  text: string,
  cwd: string | null,
  facts: Facts,
): boolean {
  if (summary.standIn === undefined) return false;
  const total = passes.reduce((sum, pass) => sum + Number(summary.passed.exec(pass)?.groups?.total), 0);
  const files = [...text.matchAll(new RegExp(summary.standIn, "gm"))].flatMap(({ groups }) => groups?.file ?? []);
  return files.length >= total && files.every((file) => checksNothing(resolvePath(file, cwd, facts), facts));
}

function checksNothing(path: string | null, facts: Facts): boolean {
  const lines = path === null ? undefined : facts.readFile(path)?.split("\n");
  return lines?.every((line) => COMMENT_OR_IMPORT.test(line.trim()) || !MAY_TEST.test(line)) ?? false;
}
