// Where in a call the walker stands: which shell, what runs it, and where status and output go.

import { Analysis, type Pipe } from "../analysis.ts";
import type { Flow, Step } from "../effect.ts";
import type { Facts } from "../facts.ts";
import { branchesNow, remotesNow } from "../git/repository.ts";
import { type Overlay, overlayOn } from "../overlay.ts";
import { resolvePath } from "../paths.ts";
import type { Elsewhere } from "../report.ts";
import { Report } from "../report.ts";
import { displayed, resolvedOrNull, UNRESOLVED } from "../unresolved.ts";
import { Shell } from "./state.ts";

export interface Context {
  analysis: Analysis;
  disk: Overlay;
  elsewhere: Elsewhere | undefined;
  shell: Shell;
  /** The text that the positions of syntax nodes refer to. */
  source: string;
  parent: Step | undefined;
  route: string[];
  /** The scripts and functions under way, so that one that runs itself is walked once. */
  underWay: string[];
  depth: number;
  /** Whether the call's success proves that this node ran and exited 0. */
  mustSucceed: boolean;
  /** Whether the call's success proves that this node ran and did not end its shell with a failure. */
  mustNotAbort: boolean;
  /** True in a condition, where `set -e` does not apply. */
  ignoresErrexit: boolean;
  /** True in a loop that is walked once for all its turns, so that values seen there may not last. */
  isRepeated: boolean;
  isStatusOverridable: boolean;
  isBackground: boolean;
  /** The text on standard input; absent when nothing is fed in. */
  stdin: string | undefined;
  stdout: Flow["stdout"];
  stderr: Flow["stderr"];
  /** The pipe that this node reads from, and the one that it writes to. */
  upstream: Pipe | undefined;
  downstream: Pipe | undefined;
}

export const UNPROVEN = { mustSucceed: false, mustNotAbort: false };

export function startContext(cwd: string, size: number, facts: Facts): Context {
  return {
    analysis: new Analysis(size),
    disk: overlayOn(facts),
    elsewhere: undefined,
    shell: new Shell(resolvePath(cwd, null, facts)),
    source: "",
    parent: undefined,
    route: [],
    underWay: [],
    depth: 0,
    mustSucceed: true,
    mustNotAbort: true,
    ignoresErrexit: false,
    isRepeated: false,
    isStatusOverridable: false,
    isBackground: false,
    stdin: undefined,
    stdout: "shown",
    stderr: "shown",
    upstream: undefined,
    downstream: undefined,
  };
}

/** A changed copy. The fields are named because V8 is slow to spread a copy of a copy, and each node makes one. */
export function derive(from: Context, changes?: Partial<Context>): Context {
  const copy: Context = {
    analysis: from.analysis,
    disk: from.disk,
    elsewhere: from.elsewhere,
    shell: from.shell,
    source: from.source,
    parent: from.parent,
    route: from.route,
    underWay: from.underWay,
    depth: from.depth,
    mustSucceed: from.mustSucceed,
    mustNotAbort: from.mustNotAbort,
    ignoresErrexit: from.ignoresErrexit,
    isRepeated: from.isRepeated,
    isStatusOverridable: from.isStatusOverridable,
    isBackground: from.isBackground,
    stdin: from.stdin,
    stdout: from.stdout,
    stderr: from.stderr,
    upstream: from.upstream,
    downstream: from.downstream,
  };
  return Object.assign(copy, changes);
}

/** Whether the call's success proves that a command standing here ran and exited 0. */
export function isProven(context: Context): boolean {
  const { shell } = context;
  if (shell.mayHaveLeft.size > 0) return false;
  return context.mustSucceed || (shell.errexit && !context.ignoresErrexit && context.mustNotAbort);
}

/** The context of a subshell, whose exit status is proven or not as a whole. */
export function inSubshell(context: Context, proven = isProven(context)): Context {
  return derive(context, { shell: context.shell.copy(), mustSucceed: proven, mustNotAbort: proven });
}

export function addStep(text: string, words: string[], context: Context): Step {
  const { isStatusOverridable, isBackground, stdout, stderr, parent, route } = context;
  const step: Step = {
    text: displayed(text),
    words: words.map(resolvedOrNull),
    cwd: context.shell.cwd,
    input: context.stdin,
    route,
    effects: [],
    flow: { provenBySuccess: isProven(context), isStatusOverridable, isBackground, stdout, stderr, pipedInto: [] },
    branches: branchesNow(context.shell.cwd, context.disk),
    remotes: remotesNow(context.shell.cwd, context.disk),
  };
  if (parent) step.parent = parent;
  context.analysis.add(step, context.downstream);
  context.upstream?.readers.push(step);
  return step;
}

export function beginStep(text: string, words: string[], context: Context): Report {
  return new Report(addStep(text, words, context), context.disk, context.elsewhere);
}

/** Records text that cannot be followed, and gives its output. */
export function giveUp(text: string, context: Context): string {
  beginStep(text, [], derive(context, UNPROVEN)).unknown();
  return UNRESOLVED;
}
