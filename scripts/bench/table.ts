// The benchmark's result, as the Markdown table that docs/reference/performance.md holds.
import { median, percentile } from "./statistics.ts";

export interface Row {
  what: string;
  measured: string;
  against: string;
  ratio: number;
  /** The highest ratio that meets the target; absent for a row that is there for comparison. */
  target?: number;
}

function milliseconds(samples: number[]): string {
  const show = (value: number) => value.toFixed(Math.abs(value) < 2 ? 2 : Math.abs(value) < 100 ? 1 : 0);
  return `${show(median(samples))} ms (${show(percentile(samples, 0.95))})`;
}

export function compare(what: string, ours: number[], [name, theirs]: [string, number[]], target?: number): Row {
  const ratio = median(ours) / median(theirs);
  return { what, measured: milliseconds(ours), against: `${name}, ${milliseconds(theirs)}`, ratio, target };
}

export const HEADER = "| What | Median (p95) | Against | Ratio | Target |\n| --- | --- | --- | --- | --- |";

export function formatRow({ what, measured, against, ratio, target }: Row): string {
  const verdict = target === undefined ? "" : `${target}${ratio <= target ? "" : ", missed"}`;
  return `| ${what} | ${measured} | ${against} | ${ratio.toFixed(2)} | ${verdict} |`;
}
