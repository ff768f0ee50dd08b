// Behaviours that build tools, test runners, linters and package managers have in common.
import { NOTHING } from "../loss.ts";
import { reads, readsOperands, when, writesHere, writesOperands, writesOption } from "./behaviours.ts";
import type { Invocation } from "./invocation.ts";
import type { Behaviour, Program } from "./program.ts";

/** Runs the project's own program, which may do anything. */
export const runsProject: Behaviour = (run) => run.unknown();

/** A subcommand that is a program of its own. */
export function handsTo(name: string): Program {
  return { optionStyle: "none", does: (run) => run.runs([name].concat(run.args)) };
}

export const hasOperands = (run: Invocation) => run.operands.length > 0;

/** Writes to the folder or file that one of these options names, or else somewhere below the working folder. */
export function buildsInto(options: string, reach: "file" | "within" = "within"): Behaviour {
  return when((run) => run.value(options) !== undefined, writesOption(options, reach), writesHere);
}

/** Removes build output, which the next build brings back. */
export function cleans(folder: string): Behaviour {
  return (run) => run.deletes(folder, "within", NOTHING);
}

const isFilter = (run: Invocation) => run.operands[0] === "-" || run.has("--stdin --stdin-filepath --stdin-filename");

/** Rewrites the files that are named, unless it is used as a filter. */
export const rewrites: Behaviour = when(isFilter, reads, writesOperands());

/** A tool that only reports, unless it is given one of `options`. */
export function fixesWith(options: string, valueOptions = ""): Program {
  return { valueOptions, does: when(options, rewrites, readsOperands()) };
}

/** A tool that rewrites files, unless it is given one of `options`. */
export function formatsUnless(options: string, valueOptions = ""): Program {
  return { valueOptions, does: when(options, readsOperands(), rewrites) };
}
