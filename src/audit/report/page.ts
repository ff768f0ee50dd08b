// What a report page can hold. Every string is plain text, and is shown as text whatever it contains.
import type { Decision } from "../../engine/decision.ts";

/** What a colour means. Each is also told in words, so colour is never the only sign. */
export type Tone = "neutral" | "good" | "info" | "warn" | "bad" | "accent";

/** The same on every page. */
export const DECISION_TONES: Record<Decision, Tone> = {
  continue: "neutral",
  remind: "info",
  ask: "warn",
  block: "bad",
  continue_verification: "accent",
};

export type Fact = [label: string, value: string];

export interface Series {
  name: string;
  tone: Tone;
}

export interface Total {
  label: string;
  value: string | number;
  hint?: string;
  tone?: Tone;
}

export interface Bars {
  kind: "bars";
  series: Series[];
  /** One value for each series, stacked. A click on a bar filters the page's last table by its label. */
  bars: { label: string; values: number[] }[];
}

export interface OverTime {
  kind: "over_time";
  /** Each series lists when its events happened, in milliseconds since 1970. The chart groups them. */
  series: (Series & { times: number[] })[];
}

export interface Intervals {
  kind: "intervals";
  /** The ends of the axis as shares, shown in percent: `[0, 1]` for a rate, `[-1, 1]` for a difference. */
  range: [number, number];
  intervals: { label: string; estimate: number; low: number; high: number; text: string; tone?: Tone }[];
}

export interface Column {
  name: string;
  /** A `badge` takes its row's tone. A `list` has a value on each line. */
  look?: "code" | "badge" | "number" | "time" | "list";
  /** Offers a menu of the column's values, each line of a cell being one. */
  filter?: boolean;
  /** Only its menu is shown. */
  isHidden?: boolean;
  /** Rows that share a value here are one story: an opened row offers to show it as a timeline. */
  story?: boolean;
}

export interface Row {
  cells: (string | number)[];
  tone?: Tone;
  /** Left out until it is searched for, filtered for, or part of a story. */
  isRoutine?: boolean;
  /** Begins a new part of a story. */
  isHeading?: boolean;
  /** Shown when the row is opened. */
  details?: Fact[];
}

/** Searched, sorted and paged in the browser. A `timeline` is a table whose rows are in order of time. */
export interface Table {
  kind: "table" | "timeline";
  columns: Column[];
  /** Gone through more than once. A long table can make each row as it is asked for. */
  rows: Iterable<Row>;
}

export type Content =
  | { kind: "totals"; totals: Total[] }
  | { kind: "facts"; facts: Fact[] }
  | { kind: "text" | "code"; text: string }
  | Bars
  | OverTime
  | Intervals
  | Table;

export type Section = Content & {
  title?: string;
  note?: string;
  /** Shares a line with its neighbour on a wide screen. */
  half?: boolean;
};

export interface Page {
  title: string;
  subtitle?: string;
  /** A warning above everything else. */
  notice?: string;
  sections: Section[];
}
