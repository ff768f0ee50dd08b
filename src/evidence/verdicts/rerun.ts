// Writes the command that would make a run count.

import type { Step } from "../../effects/effect.ts";
import { quoteWords } from "../../effects/shell/quoting.ts";
import type { Word } from "../../effects/test-run.ts";
import { lineage, nameOf } from "../step-tree.ts";
import type { TestRun } from "../test-runs.ts";

const SHELL = /^(?:(?:ba|z|da)?sh|eval|pwsh|powershell|cmd)$/;
const ASSIGNMENTS = /^(?:\w+=(?:"[^"$`]*"|'[^']*'|[^\s"'$`])*\s+)*/;

/** The run by itself, so that the exit status is its own, and without the arguments that narrow it or make it idle. */
export function commandThatCounts(run: TestRun): string | undefined {
  const unwanted = [...run.narrowing, ...(run.idle ?? [])];
  // A variable may have been set anywhere in the call, so the project's own command is the better advice.
  if (run.idle?.length === 0 || run.narrowingVariables.length > 0) return undefined;
  const typed = typedStep(run.step);
  const scriptHidesStatus = typed.flow.provenBySuccess && !run.step.flow.provenBySuccess;
  if (!scriptHidesStatus && unwanted.every((word) => typed.words.includes(word))) return write(typed, unwanted);
  if (!unwanted.every((word) => run.step.words.includes(word))) return undefined;
  return run.runner && write(run.step, unwanted, run.runner.isNpmPackage && run.step.route.length > 0 ? ["npx"] : []);
}

/** The step as it was typed, without the pipes, redirections and other commands around it. */
export function commandAlone(step: Step): string | undefined {
  return write(typedStep(step), []);
}

/** The outermost step, but inside any `bash -c`, whose text may hold the very pipe that hid the result. */
function typedStep(step: Step): Step {
  const typed = lineage(step).filter((each) => each.route.length === 0);
  return typed[typed.slice(0, -1).findLastIndex((each) => SHELL.test(nameOf(each))) + 1] ?? step;
}

function write(step: Step, unwanted: Word[], launcher: string[] = []): string | undefined {
  const words = unwanted.reduce(withoutLast, step.words);
  if (!words.every((word) => word !== null)) return undefined;
  const assignments = ASSIGNMENTS.exec(step.text)?.[0] ?? "";
  const command = quoteWords([...launcher, ...(words.at(-1) === "--" ? words.slice(0, -1) : words)]);
  return step.cwd === null ? assignments + command : inFolder(step.cwd, assignments + command);
}

export function inFolder(folder: string, command: string): string {
  return `cd ${quoteWords([folder])} && ${command}`;
}

function withoutLast(words: Word[], word: Word): Word[] {
  return words.includes(word) ? words.toSpliced(words.lastIndexOf(word), 1) : words;
}
