// Tells how much of a step's output reached the call's result.
import type { Step } from "../../effects/effect.ts";
import type { ToolResult } from "../../effects/tool-call.ts";
import { bystanders, isInert, lineage, nameOf } from "../step-tree.ts";

/** From the most to the least that is left. `some` lines are missing anywhere, but those left are intact. */
const EXTENTS = ["whole", "end", "some", "altered", "none"] as const;

export type Extent = (typeof EXTENTS)[number];

export interface Sight {
  extent: Extent;
  /** The steps that its output passed through. */
  through: Step[];
  hasStderr: boolean;
}

/** Hosts trim blank lines from both ends of the output, so `head` may have printed a few more than can be counted. */
const TRIMMED_BLANKS = 3;

export function sightOf(step: Step, steps: Step[], result: ToolResult): Sight {
  const { stdout, stderr, pipedInto } = step.flow;
  const reader = stdout === "lost" ? logReader(step, steps) : undefined;
  const through = reader ? [reader, ...reader.flow.pipedInto] : pipedInto;
  const hasStderr = stderr !== "lost" || (reader !== undefined && /2>&1|&>/.test(outermostText(step)));
  const extents = through.map((stage, index) => extentAfter(stage, through.slice(index), result.output));
  if (stdout === "lost" && reader === undefined) extents.push(hasStderr ? "some" : "none");
  if (!result.hasEnd) extents.push("altered");
  return { extent: EXTENTS.findLast((extent) => extents.includes(extent)) ?? "whole", through, hasStderr };
}

/** The `tail log` of `npm test > log; tail log`, when nothing before the run could have left an old log in place. */
function logReader(step: Step, steps: Step[]): Step | undefined {
  const log = /(?<![>2])>\s*([^\s>&]+)/.exec(outermostText(step))?.[1];
  const position = steps.indexOf(step);
  const others = bystanders(step, steps);
  if (log === undefined || !others.every((other) => isInert(other) || steps.indexOf(other) > position))
    return undefined;
  const readsLog = (other: Step) =>
    /^(?:cat|tail|head|grep)$/.test(nameOf(other)) && other.text.split(/\s+/).includes(log);
  return others.find((other) => steps.indexOf(other) > position && readsLog(other));
}

function outermostText(step: Step): string {
  return lineage(step)[0]?.text ?? "";
}

function extentAfter(stage: Step, fromHere: Step[], output: string): Extent {
  const name = nameOf(stage);
  const options = stage.words.slice(1).join(" ");
  if (name === "tee" || name === "cat") return "whole";
  if (/^(?:[ef]?grep|rg)$/.test(name))
    return /(?:^| )(?:-[a-zA-Z]*o|--only-matching)/.test(options) ? "altered" : "some";
  if (name !== "head" && name !== "tail") return "altered";
  // Cutting by bytes can turn "1 failed, 2 passed" into "2 passed".
  if (/(?:^| )(?:-c|--bytes)/.test(options))
    return output.length * 4 < Number(/\d+/.exec(options)) ? "whole" : "altered";
  if (fromHere.every((later) => countLines(output) < lineLimit(later))) return "whole";
  return name === "tail" ? "end" : "some";
}

/** The most lines that a stage lets through untouched; 0 when it drops some however few there are. */
function lineLimit(stage: Step): number {
  const name = nameOf(stage);
  if (name === "tee" || name === "cat") return Number.POSITIVE_INFINITY;
  if ((name !== "head" && name !== "tail") || stage.words.includes(null)) return 0;
  const options = stage.words.slice(1).join(" ");
  if (!options.includes("-")) return 10;
  return Number(/^(?:-n ?|--lines[ =]|-)(\d+)(?: |$)/.exec(options)?.[1] ?? 0);
}

function countLines(output: string): number {
  const lines = output.trim().split("\n");
  const printsBlanks = lines.some((line) => line.trim() === "");
  return Math.max(lines.length + (printsBlanks ? TRIMMED_BLANKS : 0), output.replace(/\n$/, "").split("\n").length);
}
