// What a call's output says about one test run: how much of it is in sight, and whether a summary there is its own.

import { lineage, type Step } from "../effects/effect.ts";
import type { Facts } from "../effects/facts.ts";
import { resolvePath } from "../effects/paths.ts";
import { readArguments } from "../effects/table/arguments.ts";
import type { ToolResult } from "../effects/tool-call.ts";
import { memoize, memoizeWeakly } from "../formats/memoize.ts";
import { withFlags } from "../formats/patterns.ts";
import { everyTargetReported } from "./cargo-targets.ts";
import { filesIn } from "./packages.ts";
import { bystanders, isInert, nameOf, outermost } from "./step-tree.ts";
import { EVERY_PACKAGE_PASSED, plainOutput, type Reading, readSummary, SUMMARIES, type Summary } from "./summaries.ts";
import { findTestRuns, isRepeatedBy, type TestRun } from "./test-runs.ts";
import { typedPattern } from "./typed-pattern.ts";
import type { Gap } from "./verdicts.ts";

const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|json|go|mod|py|rs|java|kt|rb|php|cs|toml|ya?ml)$/;
/** A sign that a command before the tests failed, so that they may not have run. */
const TROUBLE = /^\S*(?:error|fatal|traceback)\b|no such file|permission denied/im;
const MAX_FILES_READ = 200;
const LOG_FILE = /\.(?:log|txt|out|output|tap)$|\/tmp\//;

/** How shells, package managers, make and Python say that there is no such command. */
const NOT_FOUND = withFlags("m").anyOf(
  /^\S{0,40}sh:.{0,200} not found\b/,
  /Missing script: |(?:Script|Command "\S{1,80}") not found|No rule to make target/,
  /python[\d.]*: No module named /,
);

export function wasNotFound(result: ToolResult): boolean {
  return NOT_FOUND.test(result.output);
}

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
const readerOf = memoizeWeakly(({ output }: ToolResult) => {
  const text = plainOutput(output);
  const readerFor = (isWhole: boolean) =>
    memoize((runner) => (SUMMARIES[runner] ? [readSummary(SUMMARIES[runner], text, isWhole)] : []));
  return { text, whole: readerFor(true), part: readerFor(false) };
});
const pipeReadersIn = memoizeWeakly((steps: Step[]) => new Set(steps.flatMap((step) => step.flow.pipedInto)));

export function readRunOutput(run: TestRun, steps: Step[], result: ToolResult): RunOutput {
  const reader = readerOf(result);
  const sight = sightOf(run.step, steps, result);
  const isWhole = sight.extent === "whole";
  const candidates = run.runner ? [run.runner.name] : Object.keys(SUMMARIES);
  const readings = sight.extent === "none" ? [] : candidates.flatMap(isWhole ? reader.whole : reader.part);
  const passed = readings.filter((reading) => reading.passes.length > 0);
  const { before, after } = bystanders(run.step, steps);
  const neighbours = [...before, ...after].filter(
    (step) => !pipeReadersIn(steps).has(step) && !sight.through.includes(step) && step.flow.stdout !== "lost",
  );
  return {
    text: sight.extent === "none" ? "" : reader.text,
    sight,
    passed,
    hasFailure: readings.some((reading) => reading.hasFailure),
    isEmpty: passed.length === 0 && readings.some((reading) => reading.isEmpty) && (isWhole || !run.isRepeated),
    wasRefused: passed.length === 0 && readings.some((reading) => reading.wasRefused),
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
  const looksAlike = !run.runner || !other.runner || run.runner.name === other.runner.name;
  return other.step !== run.step && !other.idle && isHeard && looksAlike;
}

/** From the most to the least that is left. `some` lines are missing anywhere, but those left are intact. */
const EXTENTS = ["whole", "end", "start", "some", "altered", "none"] as const;

type Extent = (typeof EXTENTS)[number];

interface Sight {
  extent: Extent;
  /** The steps that its output passed through. */
  through: Step[];
  hasStderr: boolean;
  /** The extent if each `grep` that is understood had let every line through. */
  unfiltered: Extent;
  /** Whether those let a line through. */
  keeps(line: string): boolean;
}

/** Hosts trim blank lines from both ends of the output, and most runners, though not Go, print some there. */
const TRIMMED_BLANKS = 5;

function sightOf(step: Step, steps: Step[], result: ToolResult): Sight {
  const { stdout, stderr, pipedInto } = step.flow;
  const reader = stdout === "lost" ? logReader(step, steps) : undefined;
  const through = reader ? [reader, ...reader.flow.pipedInto] : pipedInto;
  const hasStderr = stderr !== "lost" || (reader !== undefined && /2>&1|&>/.test(outermost(step).text));
  const filters = through.map(filterOf);
  const own = reader ? result.output : untilNextRemark(step, steps, result.output);
  const extents = filters.map((filter, index) => extentAfter(filter, filters.slice(index), own));
  if (stdout === "lost" && reader === undefined) extents.push(hasStderr ? "some" : "none");
  if (!result.hasEnd) extents.push("altered");
  const keeps = (line: string) => filters.every((filter) => filter.keeps?.(line) ?? true);
  const unfiltered = leastOf(extents.filter((_, index) => filters[index]?.keeps === undefined));
  return { extent: leastOf(extents), unfiltered, keeps, through, hasStderr };
}

/** In `test | head; echo "--- status"; git status`, what follows the remark is not the run's. */
function untilNextRemark(step: Step, steps: Step[], output: string): string {
  if (step.flow.pipedInto.length === 0) return output;
  const next = bystanders(step, steps).after.find((other) => !step.flow.pipedInto.includes(other));
  const lines = output.split("\n");
  const at = lineOfRemark(next, lines);
  return at === -1 ? output : lines.slice(0, at).join("\n");
}

function lineOfRemark(step: Step | undefined, lines: string[]): number {
  const remark = step && nameOf(step) === "echo" && step.words.length === 2 ? step.words[1] : undefined;
  return remark && /[a-z]/i.test(remark) ? lines.lastIndexOf(remark) : -1;
}

/** In `test 2>&1 | tail; ./fix; echo again; test 2>&1 | tail`, the part of the call that is about the second run. */
export function sinceLastAttempt(run: TestRun, steps: Step[], result: ToolResult): [Step[], ToolResult] {
  const attempt = findTestRuns(steps).findLast((other) => isRepeatedBy(other, run, steps));
  // A host may put standard error after all of standard output.
  if (attempt === undefined || run.step.flow.stderr !== "piped") return [steps, result];
  const lines = result.output.split("\n");
  const between = steps.slice(steps.indexOf(attempt.step), steps.indexOf(run.step));
  const remark = between.findLast((step) => !step.parent && lineOfRemark(step, lines) !== -1);
  if (remark === undefined) return [steps, result];
  return [
    steps.slice(steps.indexOf(remark)),
    { ...result, output: lines.slice(lineOfRemark(remark, lines)).join("\n") },
  ];
}

function leastOf(extents: Extent[]): Extent {
  if (extents.includes("start") && extents.includes("end"))
    return leastOf([...extents.filter((each) => each !== "end"), "some"]);
  return EXTENTS.findLast((extent) => extents.includes(extent)) ?? "whole";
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
  keeps?: (line: string) => boolean;
}

function filterOf(stage: Step): Filter {
  const name = nameOf(stage);
  const options = stage.words
    .slice(1)
    .map((word) => word ?? "-?")
    .join(" ");
  // No summary says anything of failures past the hundredth column.
  const trimsLongLines = name === "cut" && /^-c ?1?-[1-9]\d{2,}$/.test(options);
  const dropsColours = name === "sed" && /^(?:-[Er] )?s\/\\(?:x1[bB]|033|e)\\\[\[0-9;\]\*m\/\/g$/.test(options);
  if (trimsLongLines || dropsColours || /^(?:tee|cat|tee-object|out-string)$/.test(name))
    return { leaves: "whole", lines: Number.POSITIVE_INFINITY };
  if (/^(?:[ef]?grep|rg)$/.test(name)) {
    const isAltered = /(?:^| )(?:-[a-zA-Z]*o|--only-matching)/.test(options);
    return isAltered ? { leaves: "altered", lines: 0 } : { leaves: "some", lines: 0, keeps: linesKeptBy(stage) };
  }
  if (/^select(?:-object)?$/.test(name) && /^-last \d+$/i.test(options)) return { leaves: "end", lines: 0 };
  // Cutting by bytes can turn "1 failed, 2 passed" into "2 passed".
  if (!/^(?:head|tail)$/.test(name) || /(?:^| )(?:-c|--bytes)/.test(options)) return { leaves: "altered", lines: 0 };
  const count = /(?:^| )-/.test(options) ? /^(?:-n ?|--lines[ =]|-)(\d+)(?: |$)/.exec(options)?.[1] : "10";
  return { leaves: name === "tail" ? "end" : "start", lines: Number(count ?? 0) };
}

/** Undefined for a `grep` whose pattern or options are not understood. */
function linesKeptBy(grep: Step): Filter["keeps"] {
  const words = grep.words.slice(1).map((word) => word ?? "--unresolved");
  const { options, operands } = readArguments(words, { valueOptions: "-e -A -B -C" });
  if (!options.every(({ name }) => /^-[eEFivaABC]$|^--(?:line-buffered|color)$/.test(name))) return undefined;
  const has = (wanted: string) => options.some(({ name }) => name === wanted);
  const typed = has("-e")
    ? options.flatMap(({ name, value = "" }) => (name === "-e" ? value : []))
    : operands.slice(0, 1);
  const toExtended = (pattern: string) => {
    if (has("-F") || nameOf(grep) === "fgrep") return pattern.replace(/\W/g, "\\$&");
    if (has("-E") || nameOf(grep) !== "grep") return pattern;
    // A basic expression spells these the other way round.
    return pattern.replace(/\\?[|()+?{}]/g, (mark) => (mark.length === 2 ? mark.slice(1) : `\\${mark}`));
  };
  const pattern = typedPattern(typed.map(toExtended).join("|"), has("-i") ? "i" : "");
  return pattern && ((line) => pattern.test(line) !== has("-v"));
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
export function gapInSummary(run: TestRun, output: RunOutput, result: ToolResult, facts: Facts): Gap | undefined {
  const { sight, passed } = output;
  const passes = passed.flatMap((reading) => reading.passes);
  if (passes.length === 0 && isQuietPass(run, output, result)) return undefined;
  if (isClosedByLauncher(run, output)) return undefined;
  if (passes.length === 0) return run.step.flow.isBackground ? "running" : lossOf(sight, result);
  if (output.printsLog || isSpeltOut(passes, output.neighbours)) return "mixed";
  if (showsEachResult(run, output) && everyTargetReported(run, output.text, facts)) return undefined;
  if (!passed.every(({ summary }) => isEnough(summary, output))) return lossOf(sight, result);
  if (passed.some(({ summary }) => mayFailAbove(summary, run, output, facts))) return lossOf(sight, result);
  const isOpenEnded = passed.some(({ summary }) => summary.isPerPackage && !summary.closing);
  if (isOpenEnded && mayHaveStopped(run, result)) return "cut";
  if (run.isRepeated && (sight.extent !== "whole" || !sight.hasStderr)) return "cut";
  return passes.length > output.rivals.length ? undefined : "mixed";
}

/** Whether Cargo's `test result` lines are this run's alone, and the last of them would show had it failed. */
function showsEachResult({ isRepeated }: TestRun, { sight, rivals }: RunOutput): boolean {
  const isEndInSight = sight.unfiltered === "whole" || sight.unfiltered === "end";
  const failure = "test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s";
  return isEndInSight && sight.keeps(failure) && !isRepeated && rivals.length === 0;
}

/** Turborepo's last lines speak for every package, unless a script hides its runner's status from it. */
function isClosedByLauncher({ step }: TestRun, { text, printsLog, neighbours }: RunOutput): boolean {
  const closing = EVERY_PACKAGE_PASSED.exec(text)?.[0];
  const turbo = lineage(step).find(({ program }) => program === "turbo");
  if (closing === undefined || printsLog || isSpeltOut([closing], neighbours)) return false;
  const hasRival = neighbours.some(({ program }) => program === "turbo");
  return !hasRival && (turbo ? !step.flow.isStatusOverridable : step.task !== undefined);
}

/** `go test ./... 2>&1 | grep -v ^ok` prints only what went wrong. */
function isQuietPass(run: TestRun, output: RunOutput, result: ToolResult): boolean {
  const summary = SUMMARIES[run.runner?.name ?? ""];
  const { sight, text } = output;
  if (summary?.quietPass === undefined || sight.keeps(summary.quietPass.passLine)) return false;
  const hasTrouble = summary.quietPass.trouble.test(text) || TROUBLE.test(text) || wasNotFound(result);
  const isInSight = sight.hasStderr && sight.unfiltered === "whole" && sight.keeps("go: cannot find main module");
  return isInSight && keepsFailures(summary, sight) && !hasTrouble && !mayHaveStopped(run, result);
}

function keepsFailures({ failureLines }: Summary, { keeps }: Sight): boolean {
  return failureLines?.every(keeps) ?? false;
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
  const extent = keepsFailures(summary, sight) ? sight.unfiltered : sight.extent;
  if (extent === "whole" || (extent === "start" && summary.lastLine?.test(text))) return true;
  if (extent === "end") return summary.opening?.test(text) ?? true;
  const isIntact = extent === "start" || extent === "some";
  return isIntact && (summary.conclusive === true || (summary.conclusive?.test(text) ?? false));
}

/** `pytest -q | tail -1` is enough in most projects, but not in one that calls `pytest.exit`. */
function mayFailAbove({ failsAbove }: Summary, { step }: TestRun, { sight, text }: RunOutput, facts: Facts): boolean {
  if (failsAbove === undefined || sight.extent === "whole" || sight.extent === "start") return false;
  if (sight.extent === "end" && failsAbove.inSight.test(text)) return false;
  const files = step.cwd === null ? [] : filesIn(step.cwd, facts).filter((path) => failsAbove.files.test(path));
  const likeliest = [...new Set([...files.filter((path) => /conftest|(?<!\.py)$/.test(path)), ...files])];
  const texts = [step.text, ...likeliest.slice(0, MAX_FILES_READ).map((path) => facts.readFile(path) ?? "")];
  return failsAbove.causes.some((marks) => marks.every((mark) => texts.some((each) => mark.test(each))));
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
