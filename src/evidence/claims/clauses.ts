// Cuts a Markdown message into the clauses that its author says in their own voice.
import { CHINESE_SUPPOSING } from "./chinese.ts";
import { ENGLISH_SUPPOSING } from "./english.ts";
import { anyOf } from "./language.ts";
import { proseLines } from "./prose.ts";

export interface Clause {
  text: string;
  /** The part of it that is stated as fact, not asked, planned, supposed or reported. */
  asserted: string;
  isChinese: boolean;
}

/** Phrases are only ever tried on this much text, which keeps the time linear in the message's length. */
const LONGEST_CLAUSE = 240;

const SENTENCE_END = /(?<=[.!?])\s|(?<=[。！？])|[;；]|\s[-–]\s|—|\s\(|\)[\s,]|[（）]/;
const CLAUSE_END = anyOf(
  /,\s(?!except)|，|(?=但|不过)/,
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
    return { text, asserted, isChinese: /\p{Script=Han}/u.test(text) };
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
