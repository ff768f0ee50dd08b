// Turns a page into one HTML file that loads nothing and can run no script but its own.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { barChart, intervalChart, NOTHING, timeChart } from "./charts.ts";
import { dataIsland, formatNumber, html, type Markup } from "./markup.ts";
import type { Content, Page, Section, Table, Total } from "./page.ts";

/** Every page starts so. */
export const PAGE_START = '<!doctype html><html lang="en" data-generator="efg">';

export function* renderPage({ title, subtitle, notice, sections }: Page): Iterable<string> {
  const style = html`${browserFile("page.css")}${browserFile("table.css")}`;
  const script = browserFile("table.js");
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `style-src '${policyHash(style)}'`,
    `script-src '${policyHash(script)}'`,
  ];
  const page = html`<head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><style>${style}</style></head>
<body><header><p class="product">Execution Fidelity Guard</p><h1>${title}</h1>
${subtitle && html`<p class="note">${subtitle}</p>`}${notice && html`<p class="notice warn">${notice}</p>`}</header>
<main>${sections.map(section)}</main>
<script type="module">${script}</script></body></html>`;
  yield `${PAGE_START}\n`;
  yield* page.source();
  yield "\n";
}

/** The build puts these beside the bundle too. Browsers hash an inline element after turning CRLF into LF. */
function browserFile(name: string): Markup {
  const text = readFileSync(join(import.meta.dirname, "browser", name), "utf8").replaceAll("\r\n", "\n");
  return { source: () => [text] };
}

function policyHash(markup: Markup): string {
  return `sha256-${createHash("sha256")
    .update([...markup.source()].join(""))
    .digest("base64")}`;
}

function section(one: Section): Markup {
  const heading = html`${one.title && html`<h2>${one.title}</h2>`}${one.note && html`<p class="note">${one.note}</p>`}`;
  return html`<section class="${one.kind}${one.half && " half"}">${heading}${content(one)}</section>\n`;
}

function content(one: Content): Markup {
  switch (one.kind) {
    case "totals":
      return html`<ul>${one.totals.map(total)}</ul>`;
    case "facts":
      return html`<dl>${one.facts.map(([label, value]) => html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;
    case "text":
      return html`<p>${one.text}</p>`;
    case "code":
      return html`<pre>${one.text}</pre>`;
    case "bars":
      return barChart(one);
    case "over_time":
      return timeChart(one);
    case "intervals":
      return intervalChart(one);
    case "table":
    case "timeline":
      return table(one);
  }
}

function total({ label, value, hint, tone = "neutral" }: Total): Markup {
  const figure = typeof value === "number" ? formatNumber(value) : value;
  const small = hint && html`<small>${hint}</small>`;
  // A red zero would raise an alarm over nothing.
  return html`<li class="${value === 0 ? "neutral" : tone}">${label}<strong>${figure}</strong>${small}</li>`;
}

function table(one: Table): Markup {
  const [firstRow] = one.rows;
  if (firstRow === undefined) return NOTHING;
  return html`<div data-table>${dataIsland(one)}<noscript>This table needs JavaScript.</noscript></div>`;
}
