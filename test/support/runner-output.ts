// Output captured from real test runners, and the verdicts that calls get for it.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { findTestRuns } from "../../src/evidence/test-runs.ts";
import { judgeRun } from "../../src/evidence/verdicts.ts";
import { memoryFacts, stepsOf } from "./effects.ts";
import { repository } from "./scratch.ts";

const folder = join(repository, "test", "evidence", "runners", "fixtures");

/** Each has `runner`, `title`, `command`, `exit`, `output` and what it `shows`: pass, fail, empty, unstarted or too little. */
export const CAPTURED = readdirSync(folder).flatMap((file) =>
  JSON.parse(readFileSync(join(folder, file), "utf8")).runs.map((run) => ({
    ...run,
    runner: basename(file, ".json"),
    output: run.output.join("\n"),
  })),
);

export function captured(runner: string, title = "passing"): string {
  return CAPTURED.find((run) => run.runner === runner && run.title === title).output;
}

export const tail = (text: string, count: number) => linesOf(text).slice(-count).join("");
export const head = (text: string, count: number) => linesOf(text).slice(0, count).join("");
export const linesOf = (text: string) => text.split(/(?<=\n)/);

export function verdictsOf(command: string, output: string, { status = "succeeded", hasEnd = true, files = {} } = {}) {
  const steps = stepsOf(command, files);
  return findTestRuns(steps).map((run) => judgeRun(run, steps, { status, output, hasEnd }, memoryFacts(files)));
}

/** The verdicts in a word each: `pass`, `fail`, or why the result is not shown. */
export function outcomeOf(command: string, output: string, options = {}): string {
  return verdictsOf(command, output, options)
    .map((verdict) => verdict.gap ?? verdict.kind)
    .join(" ");
}
