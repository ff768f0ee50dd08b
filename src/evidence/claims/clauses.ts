// Cuts a Markdown message into the clauses that its author says in their own voice: no code, quotations or plans.
import { anyOf, either } from "../../formats/patterns.ts";
import { CHINESE_SUPPOSING } from "./chinese.ts";
import { ENGLISH_SUPPOSING } from "./english.ts";
import type { CheckName } from "./language.ts";

export interface Clause {
  text: string;
  /** The part of it that is stated as fact, not asked, planned, supposed or reported. */
  asserted: string;
}

/** Phrases are only ever tried on this much text, which keeps the time linear in the message's length. */
const LONGEST_CLAUSE = 240;

const SENTENCE_END = /(?<=[.!?])\s|(?<=[。！？])|[;；]|\s[-–]\s|—|\s\(|\)[\s,]|[（）]/;
const CLAUSE_END = anyOf(
  // "Ran the tests, no failures" is one clause.
  /,\s(?!except|(?<=\bran (?:\S+ ){0,3}(?:tests|suite), )(?:no failures|all green))/,
  // Chinese, Japanese and Korean.
  /，|(?=但|不过)|(?<=[しでてり]|[たす]が)、|(?<=지만|으며|했고)\s/,
  /\s(?=(?:but|though|although|however|so|because|which|while)\s)/,
  // "And" parts two clauses before a new subject or a past verb, and after a verdict. Elsewhere it joins a list.
  /\sand\s(?=(?:i|we|all|the|fixed|implemented|committed|pushed)\b)|(?<=\b(?:pass|passes|fail|fails))\sand\s/,
);
const QUESTION = /[?？]$|[吗呢么][。！]?$/;
const SUPPOSING = anyOf(ENGLISH_SUPPOSING, CHINESE_SUPPOSING);
/** What stands before one of these holds only sometimes: "the promise is resolved when it closes". */
const CONDITION = /^(?:if|once|when|whenever|unless|as soon as)\b/;
const ASIDE = /\s\(([^()]{1,80})\)(?=\s[a-z])/g;
/** Ends the reach of an earlier "if" or "should". */
const BACK_TO_FACTS = /^(?:but|however|(?:so )?i(?:'ve| have)? \w+ed)\b|^(?:但|不过)/;
/** A bare name in a list that shares its verb: "Build, lint and tests pass". */
const LISTED_CHECK =
  /^(?:the |all )?(?:unit |new |existing |\d+ )*(?:tests?|lint|linter|linting|build|types|type ?check|vet|format)$/;

export function clausesOf(message: string): Clause[] {
  return proseLines(message).flatMap((line) => withAsidesLast(line).split(SENTENCE_END).flatMap(clausesOfSentence));
}

/** Keeps a subject with its verb: "The last commit (by Dana) added a flag". */
function withAsidesLast(line: string): string {
  return [line.replace(ASIDE, ""), ...[...line.matchAll(ASIDE)].map(([, aside]) => aside)].join(";");
}

function clausesOfSentence(sentence: string): Clause[] {
  const parts = joinLists(sentence.split(CLAUSE_END).map((part) => part.trim().slice(0, LONGEST_CLAUSE)));
  const isQuestion = QUESTION.test(sentence.trimEnd());
  let isSupposed = false;
  return parts.map((part, index) => {
    const text = part.replace(/[.!。！:：)]+$/, "");
    const start = text.search(SUPPOSING);
    const isAsked = isQuestion && index === parts.length - 1;
    if (BACK_TO_FACTS.test(text)) isSupposed = false;
    const asserted = isAsked || isSupposed ? "" : factualPart(text, start);
    isSupposed ||= start >= 0;
    return { text, asserted };
  });
}

/** A condition leaves a mark, so that the words before it do not seem to end the clause. */
function factualPart(text: string, supposedFrom: number): string {
  if (supposedFrom < 0) return text;
  return text.slice(0, supposedFrom) + (supposedFrom > 0 && CONDITION.test(text.slice(supposedFrom)) ? "…" : "");
}

function joinLists(parts: string[]): string[] {
  const joined: string[] = [];
  const listed = new Set<string>();
  for (const part of parts.filter(Boolean)) {
    if (LISTED_CHECK.test(part)) {
      listed.add(part);
      continue;
    }
    joined.push([...listed, part].join(" and "));
    listed.clear();
  }
  return joined;
}

/** Inline code that names a check reads as that check: "`npm test` passes". */
const CHECK_COMMANDS: [CheckName, RegExp][] = [
  [
    "tests",
    /^(?:\S+ ){1,5}(?:--)?test(?::\S+)?(?: |$)|^(?:\S+ ){0,2}(?:pytest|vitest|jest|mocha|rspec|phpunit|ctest)\b/,
  ],
  ["lint", /^(?:\S+ ){0,3}(?:\S*lint(?::\S+)?|ruff|biome|clippy|vet)(?: |$)/],
  ["types", /^(?:\S+ ){0,3}(?:tsc|mypy|pyright|type-?check)\b/],
  ["build", /^(?:\S+ ){1,3}build(?: |$)/],
];

/** What follows such a heading is yet to be done. */
const PLAN_TITLE = either(
  "(?:here's |here is )?(?:the |my |proposed |implementation |test )?plan",
  /(?:\w+ )?options|(?:proposed|suggested|recommended) \w+/,
  "what's left|next steps?|to-?do|remaining(?: work)?",
  "(?:acceptance|success) criteria|definition of done|expected(?: results?| output)?|goals?",
  "计划(?:如下)?|下一步|待办|验收标准",
);
const PLAN_HEADING = new RegExp(`^${PLAN_TITLE}[:：]?$`);
/** So is a list that is introduced as advice or intent. */
const PROPOSAL = /\b(?:suggest|recommend|propose|would|could|i will|i'll|i'd|going to|plan to)\b|建议|打算/;
const QUOTATION = /"[^"]{0,300}"|“[^“”]{0,300}”|「[^「」]{0,300}」|(?<!\w)'[^']{1,120}'(?!\w)|~~[^~]{1,300}~~/g;
const LIST_MARKER = /^(?:[-*+•]|\d{1,3}[.)、])\s/;

/** In lower case, with single spaces. */
function proseLines(message: string): string[] {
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
    .replace(/[✅✔☑🟢]/gu, "✓")
    .replace(/^\| ?| ?\|$/g, "")
    .replaceAll(" | ", ": ")
    .trim();
}

function nameOfCode(code: string): string {
  const names = CHECK_COMMANDS.filter(([, command]) => command.test(code)).map(([check]) => check);
  return names.length > 0 ? names.join(" and ") : "‹code›";
}
