// Strips a message to the sentences that its author wrote: no wrapper text, code, quotations or pasted output.
import { either, pattern } from "../../formats/patterns.ts";

/** Stands for a space inside inline code, so that a command stays one word. */
export const CODE_SPACE = "␣";

/** Phrases are only ever tried on this much text, which keeps the time linear in the message's length. */
const LONGEST_SENTENCE = 600;

/** Blocks in which an app puts what the user typed. Any other block is the app's own. */
const TYPED_BLOCK = /^(?:user[-_](?:query|message|request|prompt|input)|command-args)$/i;
const TAG = /<(\/?)([a-z][\w:-]{0,40})(?: [^<>]{0,300})?>/gi;
/** Codex's editor extension puts the open files and the selection above this line. */
const REQUEST_HEADING = /^#+ My request for \w+:/m;

const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
const SHELL_PROMPT = /^(?:[$❯➜%λ⏺⎿●] |PS [A-Z]:|\S{1,40}@\S{1,60}[$#%] )/;
const QUOTED_LINE = /^(?:[>|│]|\/\/|@@|\[[^\]]{2,60}\](?!\()|\d{4}[-/]\d\d|\d\d:\d\d|[{}]|[-*] \[x\])/i;
/** "error:", "remote:" or a speaker's name. */
const LABEL = /^@?[\w.[\]-]{1,30}(?: \(.{1,30}\))?: /;
const OWN_LABEL_WORD = either(
  "then|next|finally|also|now|first|last(?:ly)?",
  "task|goal|steps?|note|important|critical|constraints?|rules?|reminder|read-only",
  /please|ok|yes|good|great|perfect|lgtm|ps|\d+/,
);
const OWN_LABEL = pattern`^${OWN_LABEL_WORD}: `;
const LIST_MARKER = /^(?:#{1,6} |[-*+•] (?:\[ \] )?|\(?(?:\d{1,3}|[a-z])[.)] |\d{1,3}、)+/;
const ITEM_LABEL = /^[-* ]*(?:option )?([1-9a-e])[.):、]/i;
const QUOTATION = /"[^"]{0,400}"|“[^“”]{0,400}”|「[^「」]{0,400}」|(?<!\w)'[^']{1,200}'(?!\w)|~~[^~]{1,300}~~/g;
const ITEM_URL = /\/(?:pulls?|issues?|merge_requests|browse)\/(\d+|[a-z][a-z\d]*-\d+)/i;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s|(?<=[。！？])/;

export interface OwnWords {
  /** `label` is the number or letter of a list's item. */
  lines: { sentences: string[]; isListed: boolean; isHeading?: boolean; label?: string }[];
  /** The lines inside code fences. */
  code: string[];
}

/** `endsOwnWords` finds a line after which someone else's text begins. */
export function ownWords(message: string, endsOwnWords?: (line: string) => boolean): OwnWords {
  const words: OwnWords = { lines: [], code: [] };
  let fence: string | undefined;
  let skipped: "output" | "paste" | "introduced" | undefined;
  for (const raw of message.split(/\r\n?|\n/)) {
    const line = raw.trim();
    const marker = FENCE.exec(line)?.[0];
    if (fence !== undefined) {
      if (marker?.startsWith(fence)) fence = undefined;
      else words.code.push(line);
      continue;
    }
    fence = marker;
    const isMarkedOff = marker !== undefined || QUOTED_LINE.test(line);
    // A paste that nothing marks off runs to the end of the message, and a command's output to the next blank line.
    if (skipped === "introduced" && line !== "") skipped = isMarkedOff ? undefined : "paste";
    if (skipped === "output" && line === "") skipped = undefined;
    if (SHELL_PROMPT.test(line)) skipped ??= "output";
    if (skipped || isMarkedOff || line === "") continue;
    if (endsOwnWords?.(line.slice(-LONGEST_SENTENCE))) skipped = "introduced";
    if (LABEL.test(line) && !OWN_LABEL.test(line)) continue;
    const isHeading = /^#{1,6} /.test(line);
    const isListed = LIST_MARKER.test(line) && !isHeading;
    const label = ITEM_LABEL.exec(line)?.[1]?.toLowerCase();
    words.lines.push({ sentences: sentencesOf(line), isListed, isHeading, label });
  }
  return words;
}

/** The message without the blocks that a host or an app has added. */
export function typedText(message: string): string {
  const heading = REQUEST_HEADING.exec(message);
  const text = heading ? message.slice(heading.index + heading[0].length) : message;
  const kept: string[] = [];
  const tags = [...text.matchAll(TAG)];
  const closed = new Set(tags.flatMap(([, slash, name]) => (slash ? name : [])));
  let from = 0;
  let open: string | undefined;
  let depth = 0;
  for (const { 0: tag, 1: slash, 2: name = "", index } of tags) {
    // A tag that is never closed is a placeholder, as in "push <branch>", unless the message starts with it.
    if (open === undefined ? !closed.has(name) && index > 0 : name !== open) continue;
    if (open === undefined) kept.push(text.slice(from, index));
    if (!TYPED_BLOCK.test(name)) depth = Math.max(0, depth + (slash ? -1 : 1));
    open = depth > 0 ? name : undefined;
    from = index + tag.length;
  }
  if (open === undefined) kept.push(text.slice(from));
  return kept.join("\n").trim();
}

function sentencesOf(line: string): string[] {
  return withoutMarkup(line)
    .split(SENTENCE_END)
    .map((sentence) => sentence.trim())
    .filter((sentence) => sentence !== "" && sentence.length <= LONGEST_SENTENCE);
}

function withoutMarkup(line: string): string {
  return line
    .replace(/\s+/g, " ")
    .replace(LIST_MARKER, "")
    .replaceAll("’", "'")
    .replace(/```.{1,2000}?```/g, "‹quote›")
    .replace(/`[^`]{1,300}`/g, (code) => code.replaceAll(" ", CODE_SPACE).replace(/["']/g, ""))
    .replace(QUOTATION, (quoted) => (/^.[\w./-]+.$/.test(quoted) ? `\`${quoted.slice(1, -1)}\`` : "‹quote›"))
    .replace(/\[([^[\]]{0,200})\]\([^()]{0,500}\)/g, "$1")
    .replace(/https?:\/\/[^\s，。]{0,2000}[^\s.,)，。]/g, nameOfLink)
    .replace(/(?<![/*])\*\*(?![/*.])|\ufe0f/g, "");
}

/** A link to a pull request or an issue reads as its number or key. */
function nameOfLink(url: string): string {
  const item = ITEM_URL.exec(url)?.[1];
  if (item === undefined) return "‹link›";
  return /^\d/.test(item) ? `#${item}` : item;
}
