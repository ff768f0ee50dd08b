// Turns a tool call into the steps that it takes and their effects.

import { hostOf } from "./addresses.ts";
import { searchReveals, secretsIn, secretsReached } from "./credentials.ts";
import type { Step } from "./effect.ts";
import type { Facts } from "./facts.ts";
import { followJobs } from "./jobs.ts";
import { reportNamedTool, reportServiceCall } from "./named-tools.ts";
import type { Overlay } from "./overlay.ts";
import { reportPatch } from "./patch.ts";
import { walkPowerShell } from "./powershell/walk.ts";
import { addStep, beginStep, type Context, startContext } from "./shell/context.ts";
import { walkProcess } from "./shell/walk.ts";
import { Invocation } from "./table/invocation.ts";
import type { ToolCall } from "./tool-call.ts";

/**
 * Steps come in the order in which they run, each wrapper or script before the steps that it runs.
 * A fault in the analysis becomes an `unknown` step, and is handed to `onFault`.
 */
export function analyse(call: ToolCall, facts: Facts, onFault?: (error: unknown) => void): Step[] {
  return followJobs(walked(call, facts, onFault).analysis.finish(), { names: [] });
}

/** The disk with what the call is known to write. */
export function diskAfter(call: ToolCall, facts: Facts): Overlay {
  return walked(call, facts).disk;
}

function walked(call: ToolCall, facts: Facts, onFault?: (error: unknown) => void): Context {
  const context = startContext(call.cwd, call.kind === "shell" ? call.command.length : 0, facts);
  try {
    walkCall(call, context);
  } catch (error) {
    onFault?.(error);
    // What was found before the fault still holds.
    beginStep(call.kind === "shell" ? call.command : call.tool, [], context).unknown();
  }
  return context;
}

function walkCall(call: ToolCall, context: Context): void {
  if (call.kind === "shell") {
    (call.dialect === "powershell" ? walkPowerShell : walkProcess)(call.command, context);
    return;
  }
  const subject = (call.kind === "file" && call.path) || (call.kind === "fetch" && call.url);
  const step = addStep(subject ? `${call.tool} ${subject}` : call.tool, [], context);
  if (call.kind === "named") step.input = call.input;
  reportTool(call, new Invocation(step, context));
}

function reportTool(call: Exclude<ToolCall, { kind: "shell" }>, report: Invocation): void {
  if (call.kind === "file") {
    const path = call.path.replace(/^~(?=[\\/]|$)/, () => report.disk.home);
    if (call.action === "read") reportRead(path, call.shows, report);
    else if (/^(?:write|create)/i.test(call.tool)) report.overwrites(path);
    else report.writes(path);
  } else if (call.kind === "patch") reportPatch(call.patch, report);
  else if (call.kind === "fetch") report.contacts({ host: hostOf(call.url) });
  else if (call.kind === "named" && call.onService) reportServiceCall(call.onService, report);
  else if (call.kind === "named") reportNamedTool(call.tool, call.input, report);
  else report.reads();
}

function reportRead(path: string, shows: (ToolCall & { kind: "file" })["shows"], run: Invocation): void {
  run.reads(path);
  if (shows === undefined) run.printsFrom(secretsIn(run, [path]));
  else if (shows !== "names") {
    const search = { patterns: [shows.pattern], include: shows.glob?.split(" ") ?? [], showsMore: shows.withContext };
    const aimedAt = secretsIn(run, [path]).filter((secret) => searchReveals(run, secret, search));
    run.printsFrom([...aimedAt, ...secretsReached(run, path, search)]);
  }
}
