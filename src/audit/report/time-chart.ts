// Events over time as stacked columns, in the finest period that leaves the columns readable.
import { legend, NOTHING, percent, sum } from "./charts.ts";
import { formatNumber, html, type Markup } from "./markup.ts";
import type { OverTime } from "./page.ts";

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
