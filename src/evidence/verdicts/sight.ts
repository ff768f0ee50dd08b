// Tells how much of a step's output reached the call's result.
import type { Step } from "../../effects/effect.ts";
import type { ToolResult } from "../../effects/tool-call.ts";
import { bystanders, isInert, nameOf, outermost } from "../step-tree.ts";

/** From the most to the least that is left. `some` lines are missing anywhere, but those left are intact. */
const EXTENTS = ["whole", "end", "some", "altered", "none"] as const;

type Extent = (typeof EXTENTS)[number];

export interface Sight {
  extent: Extent;
  /** The steps that its output passed through. */
  through: Step[];
  hasStderr: boolean;
}

/** Hosts trim blank lines from both ends of the output, and most runners, though not Go, print some there. */
const TRIMMED_BLANKS = 5;

export function sightOf(step: Step, steps: Step[], result: ToolResult): Sight {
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
