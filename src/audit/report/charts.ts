// The charts of a page, drawn as SVG in percentages so that they fit any width without a script.

import { sum } from "../../formats/lists.ts";
import { formatNumber, html, type Markup } from "./markup.ts";
import type { Bars, Intervals, OverTime, Series } from "./page.ts";

export const NOTHING = html`<p class="note">Nothing to show.</p>`;

const percent = (share: number) => `${+(share * 100).toFixed(2)}%`;

function legend(series: Series[]): Markup {
  return html`<ul class="legend">${series.map(({ name, tone }) => html`<li class="${tone}">${name}</li>`)}</ul>`;
}

export function barChart({ series, bars }: Bars): Markup {
  if (bars.length === 0) return NOTHING;
  const longest = bars.reduce((most, { values }) => Math.max(most, sum(values)), 0) || 1;
  const parts = (values: number[]) =>
    series.map(({ name, tone }, index) => {
      const value = values[index] ?? 0;
      const start = sum(values.slice(0, index));
      return html`<rect class="${tone}" x="${percent(start / longest)}" width="${percent(value / longest)}"
        height="100%"><title>${name}: ${formatNumber(value)}</title></rect>`;
    });
  const lines = bars.map(({ label, values }) => {
    const line = chartLine(label, parts(values), formatNumber(sum(values)));
    return html`<button class="bar" data-value="${label}">${line}</button>`;
  });
  return html`${series.length > 1 && legend(series)}<div class="lines">${lines}</div>`;
}

export function intervalChart({ range: [min, max], intervals }: Intervals): Markup {
  if (intervals.length === 0) return NOTHING;
  const at = (share: number) => percent((share - min) / (max - min));
  const ticks = [min, (min + max) / 2, max];
  const grid = ticks.map((tick) => html`<line class="grid" x1="${at(tick)}" x2="${at(tick)}" y1="-50%" y2="150%"/>`);
  const lines = intervals.map(({ label, estimate, low, high, text, tone = "info" }) => {
    const span = html`<line class="span ${tone}" x1="${at(low)}" x2="${at(high)}" y1="50%" y2="50%"/>`;
    const dot = html`<circle class="${tone}" cx="${at(estimate)}" cy="50%" r="6"/>`;
    return chartLine(label, [...grid, span, dot], text);
  });
  const axis = html`<div class="axis">${ticks.map((tick) => html`<span>${percent(tick)}</span>`)}</div>`;
  return html`<div class="lines">${lines}<span></span>${axis}</div>`;
}

function chartLine(label: string, shapes: Markup[], figure: string): Markup {
  const name = html`<span class="label" title="${label}">${label}</span>`;
  return html`${name}<svg aria-hidden="true">${shapes}</svg><span class="number">${figure}</span>`;
}

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const MIN_COLUMNS = 12;
const MAX_COLUMNS = 64;

const PERIODS = [
  { name: "minute", length: MINUTE },
  { name: "10 minutes", length: 10 * MINUTE },
  { name: "hour", length: HOUR },
  { name: "6 hours", length: 6 * HOUR },
  { name: "day", length: DAY },
  { name: "week", length: 7 * DAY },
];

function periodFor(span: number): { name: string; length: number } {
  const days = Math.ceil(span / MAX_COLUMNS / DAY);
  return PERIODS.find(({ length }) => span / length < MAX_COLUMNS) ?? { name: `${days} days`, length: days * DAY };
}

/** Shifted so that whole days start at local midnight. */
const onLocalClock = (time: number) => time - new Date(time).getTimezoneOffset() * MINUTE;

/** Stacked columns, in the finest period that leaves them readable. */
export function timeChart({ series }: OverTime): Markup {
  const times = series.map((one) => one.times.map(onLocalClock).filter(Number.isFinite));
  const sorted = Float64Array.from(times.flat()).sort();
  const [earliest, latest] = [sorted[0], sorted.at(-1)];
  if (earliest === undefined || latest === undefined) return NOTHING;

  const period = periodFor(latest - earliest);
  const first = Math.floor(earliest / period.length);
  const columnOf = (time: number) => Math.floor(time / period.length) - first;
  const columns = Array.from({ length: Math.max(MIN_COLUMNS, columnOf(latest) + 1) }, () => series.map(() => 0));
  for (const [index, list] of times.entries()) {
    for (const time of list) {
      const counts = columns[columnOf(time)] ?? [];
      counts[index] = (counts[index] ?? 0) + 1;
    }
  }

  const tallest = Math.max(...columns.map(sum));
  const startOf = (column: number) => new Date((first + column) * period.length).toISOString().replace("T", " ");
  const label = (column: number) => startOf(column).slice(0, period.length < DAY ? 16 : 10);
  const stack = (counts: number[], column: number) =>
    series.flatMap(({ name, tone }, index) => {
      const count = counts[index] ?? 0;
      if (count === 0) return [];
      const top = 1 - sum(counts.slice(0, index + 1)) / tallest;
      return html`<rect class="${tone}" x="${percent((column + 0.1) / columns.length)}" y="${percent(top)}"
        width="${percent(0.8 / columns.length)}" height="${percent(count / tallest)}"
        data-from="${label(column)}" data-before="${label(column + 1)}"
        ><title>${label(column)}, ${name}: ${formatNumber(count)}</title></rect>`;
    });
  const scale = `Up to ${formatNumber(tallest)} per ${period.name}`;
  return html`${legend(series)}<div class="axis">${scale}</div>
    <svg class="columns" role="img" aria-label="${scale}">${columns.flatMap(stack)}</svg>
    <div class="axis"><span>${label(0)}</span><span>${label(columns.length - 1)}</span></div>`;
}
