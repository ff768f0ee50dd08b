// Bar charts and interval bars, drawn as SVG in percentages so that they fit any width without a script.
import { formatNumber, html, type Markup } from "./markup.ts";
import type { Bars, Intervals, Series } from "./page.ts";

export const NOTHING = html`<p class="note">Nothing to show.</p>`;

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export const percent = (share: number) => `${+(share * 100).toFixed(2)}%`;

export function legend(series: Series[]): Markup {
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
  return html`<span class="label" title="${label}">${label}</span><svg aria-hidden="true">${shapes}</svg><span class="number">${figure}</span>`;
}
