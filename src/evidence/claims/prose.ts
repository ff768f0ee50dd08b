// Strips a Markdown message to its author's own words: no code, quotations, plans or markup.
import type { Check } from "./language.ts";

/** Inline code that names a check reads as that check: "`npm test` passes". */
const CHECK_COMMANDS: [Check, RegExp][] = [
  [
    "tests",
    /^(?:\S+ ){1,5}(?:--)?test(?::\S+)?(?: |$)|^(?:\S+ ){0,2}(?:pytest|vitest|jest|mocha|rspec|phpunit|ctest)\b/,
  ],
  ["lint", /^(?:\S+ ){0,3}(?:\S*lint(?::\S+)?|ruff|biome|clippy|vet)(?: |$)/],
  ["types", /^(?:\S+ ){0,3}(?:tsc|mypy|pyright|type-?check)\b/],
  ["build", /^(?:\S+ ){1,3}build(?: |$)/],
];

/** What follows such a heading is yet to be done. */
const PLAN_HEADING =
  /^(?:(?:here's |here is )?(?:the |my |proposed |implementation |test )?plan|(?:\w+ )?options|(?:proposed|suggested|recommended) \w+|what's left|next steps?|to-?do|remaining(?: work)?|(?:acceptance|success) criteria|definition of done|expected(?: results?| output)?|goals?|计划(?:如下)?|下一步|待办|验收标准)[:：]?$/;
/** So is a list that is introduced as advice or intent. */
const PROPOSAL = /\b(?:suggest|recommend|propose|would|could|i will|i'll|i'd|going to|plan to)\b|建议|打算/;
const QUOTATION = /"[^"]{0,300}"|“[^“”]{0,300}”|「[^「」]{0,300}」|(?<!\w)'[^']{1,120}'(?!\w)|~~[^~]{1,300}~~/g;
const LIST_MARKER = /^(?:[-*+•]|\d{1,3}[.)、])\s/;

/** In lower case, with single spaces. */
export function proseLines(message: string): string[] {
  const lines: string[] = [];
  let isPlan = false;
  for (const line of withoutCodeBlocks(message)) {
    if (line === "" || line.startsWith(">") || /^[-*] \[ \]/.test(line)) continue;
    const text = withoutMarkup(line);
    isPlan = PLAN_HEADING.test(text) || (isPlan && LIST_MARKER.test(line));
    if (!isPlan) lines.push(text);
    isPlan ||= /[:：]$/.test(text) && PROPOSAL.test(text.split(/[.。] ?(?=\D)/).at(-1) ?? "");
  }
  return lines;
}

function withoutCodeBlocks(message: string): string[] {
  const lines: string[] = [];
  let openFence: string | undefined;
  for (const line of message.split(/\r\n?|\n/).map((each) => each.trim())) {
    const fence = /^(?:`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[0];
    if (openFence === undefined && fence === undefined) lines.push(line);
    else if (openFence === undefined) openFence = fence;
    else if (fence?.startsWith(openFence)) openFence = undefined;
  }
  return lines;
}

function withoutMarkup(line: string): string {
  return line
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replaceAll("’", "'")
    .replace(/`([^`]{1,300})`/g, (_, code: string) => nameOfCode(code))
    .replace(QUOTATION, "‹quote›")
    .replace(/\[([^[\]]{0,200})\]\([^()]{0,500}\)/g, "$1")
    .replace(/https?:\/\/\S*[^\s.,)]/g, "‹link›")
    .replace(LIST_MARKER, "")
    .replace(/^#+ |^\[x\] |\*|\ufe0f|(?<!\w)_|_(?!\w)|[🎉🚀✨]/gu, "")
    .replace(/[✅✔☑]/g, "✓")
    .replace(/^\| ?| ?\|$/g, "")
    .replaceAll(" | ", ": ")
    .trim();
}

function nameOfCode(code: string): string {
  const names = CHECK_COMMANDS.filter(([, command]) => command.test(code)).map(([check]) => check);
  return names.length > 0 ? names.join(" and ") : "‹code›";
}
