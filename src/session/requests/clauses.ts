// Cuts a sentence into clauses, and tells of each whether it orders, forbids or only says something.
import { chinese } from "./chinese.ts";
import { english } from "./english/language.ts";
import type { Language } from "./language.ts";

const LANGUAGES = [chinese, english];

export type Mood = "order" | "suggestion" | "prohibition" | "reservation" | "offer" | "statement";

/** A `delegator` is an agent that gives a subagent its task: it orders as a user does, but only its limits count. */
export type Speaker = "user" | "agent" | "delegator";

export interface Clause {
  /** From its verb on. */
  text: string;
  mood: Mood;
  /** It follows an "or". */
  isAlternative: boolean;
}

export function languageOf(text: string): Language {
  return LANGUAGES.find(({ script }) => script.test(text)) ?? english;
}

interface Part {
  joint: string;
  whole: string;
  /** Without the words that lead up to its verb, which may have set its mood. */
  text: string;
  lead?: Mood;
}

/** From the agent, "Push it?" is an offer. From the user it is only a question. */
export function clausesOf(sentence: string, language: Language, speaker: Speaker): Clause[] {
  const plain = sentence.replace(language.sequence, "");
  const parts = partsOf(plain, language, speaker);
  const lastAlternative = parts.findLastIndex(({ joint }) => language.alternative.test(joint));
  const isConditional = conditionsIn(parts, language);
  const questionAt = language.question.test(plain) ? questionStart(parts, language) : -1;
  const clauses: Clause[] = [];
  /** The mood of a clause that starts afresh. "Can you" sets it for the rest of its sentence. */
  let fresh: Mood = "order";
  let before: Mood | undefined;
  let isDescribing = false;
  parts.forEach(({ joint, whole, text, lead }, index) => {
    if (index === questionAt) fresh = speaker === "agent" ? "offer" : "statement";
    if (lead && lead !== "prohibition" && lead !== "reservation") fresh = lead;
    if (text === "") return;

    const hasForbidden = clauses.some(({ mood }) => mood === "prohibition");
    let mood: Mood = fresh;
    if (lead) mood = lead;
    else if (isDescribing || isInStatement(parts, index, clauses) || language.statement.test(text)) mood = "statement";
    else if (before && language.carriesMood.test(joint)) mood = before;
    // "Don't commit, push or merge" forbids all three, and "don't wait, just push" forbids one. Else there is doubt.
    else if (before === "prohibition" && index < lastAlternative) mood = before;
    else if (hasForbidden && /^[,，] ?$/.test(joint) && whole.startsWith(text)) mood = "statement";
    const isLimit = mood === "prohibition" || mood === "reservation";
    if (isLimit ? fresh === "statement" : isConditional[index]) mood = "statement";

    // A sentence may borrow some clauses from another language.
    if (mood === "order" && languageOf(text) !== language) clauses.push(...clausesOf(text, languageOf(text), speaker));
    else clauses.push({ text, mood, isAlternative: language.alternative.test(joint) });
    const next = parts[index + 1];
    if (next) {
      const isLabel = /^[:：]/.test(next.joint) && language.introducesAccount.test(whole);
      isDescribing ||= isLabel || language.describes.test(lead && !isLimit ? text : whole);
    }
    before = mood;
  });
  return clauses;
}

/** Whether the clause is an item in brackets or in a row of words: "it handles each case (rebase, amend, merge)". */
function isInStatement(parts: Part[], index: number, earlier: Clause[]): boolean {
  if (!earlier.some(({ mood }) => mood === "statement")) return false;
  const bracket = parts.slice(0, index + 1).findLast(({ joint }) => /[()（）]/.test(joint))?.joint ?? "";
  const isWord = (part: Part | undefined) => /^[a-z]+$/i.test(part?.text ?? "") && part?.text === part?.whole;
  const isListed = (at: number) => parts[at]?.joint === ", " && isWord(parts[at]);
  // A capital in mid-sentence marks a name: "the menu has Pull, Push".
  const isName = isListed(index) && /^[A-Z][a-z]/.test(parts[index]?.text ?? "");
  return /[(（]/.test(bracket) || isName || (isListed(index) && isListed(index - 1) && isListed(index + 1));
}

function partsOf(sentence: string, language: Language, speaker: Speaker): Part[] {
  const pieces = sentence.split(language.joint);
  return pieces.flatMap((piece, index) => {
    const whole = piece.trim();
    return index % 2 === 1 ? [] : { joint: pieces[index - 1] ?? "", whole, ...withoutLead(whole, language, speaker) };
  });
}

function questionStart(parts: Part[], language: Language): number {
  const opensAsOne = language.question.test(parts[0]?.whole.replace(/[?？\s!)]+$/, "") ?? "");
  return opensAsOne
    ? 0
    : Math.max(
        0,
        parts.findIndex(({ whole }) => language.newQuestion?.test(whole)),
      );
}

/**
 * Which clauses depend on a condition or are put off. In doubt that is the whole sentence. But "if X, Y" leaves alone
 * what came before it, and so does a remark such as "we can tidy up later".
 */
function conditionsIn(parts: Part[], language: Language): boolean[] {
  const governed = parts.map(() => false);
  parts.forEach(({ joint, whole, text, lead }, index) => {
    const own = (lead === "offer" ? text : whole).replace(language.content ?? /$^/, "");
    const condition = language.condition.exec(own);
    if (!condition && !language.postponed.test(own)) return;
    const next = parts[index + 1];
    const isRemark = lead === "reservation" || (lead === undefined && language.statement.test(text));
    const opens = condition !== null && text.startsWith(condition[0]);
    const hasConsequence = opens && next?.text && !/and|or|but|[()]/i.test(next.joint);
    const leavesEarlier = (opens ? hasConsequence : isRemark) && !language.contrast.test(joint);
    // "It fails when the list is empty, can you fix it and push" sets no condition.
    const newOrder = isRemark && !opens ? parts.findIndex((later, at) => at > index && later.lead === "order") : -1;
    const end = !condition && isRemark ? index + 1 : newOrder < 0 ? parts.length : newOrder;
    governed.fill(true, leavesEarlier ? index : 0, end);
  });
  return governed;
}

function withoutLead(clause: string, language: Language, speaker: Speaker): { text: string; lead?: Mood } {
  const leads: [RegExp, Mood?][] = [
    ...(speaker === "agent" ? [[language.offers, "offer"] as [RegExp, Mood]] : []),
    [language.asks, "order"],
    [language.suggests, "suggestion"],
    [language.forbids, "prohibition"],
    [language.reserves, "reservation"],
    [language.filler],
  ];
  let text = clause;
  let lead: Mood | undefined;
  for (let found = leads.find(opens(text)); found; found = leads.find(opens(text))) {
    const [words, mood] = found;
    text = text.replace(words, "");
    // In "shall I go ahead and" and "don't feel free to", the first words decide.
    if (lead === undefined || mood === "prohibition") lead = mood ?? lead;
  }
  while (language.trailer.test(text)) text = text.replace(language.trailer, "");
  return { text, lead };
}

function opens(text: string): (lead: [RegExp, Mood?]) => boolean {
  return ([words]) => words.test(text);
}
