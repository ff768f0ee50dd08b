// Cuts a sentence into clauses, and tells of each whether it orders, forbids or only says something.
import { chinese } from "./chinese.ts";
import { english } from "./english.ts";
import type { Language } from "./language.ts";

const LANGUAGES = [chinese, english];

export type Mood = "order" | "suggestion" | "prohibition" | "reservation" | "offer" | "statement";

export type Speaker = "user" | "agent";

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

/** From the agent, "Push it?" is an offer. From the user it is only a question. */
export function clausesOf(sentence: string, language: Language, speaker: Speaker): Clause[] {
  const plain = sentence.replace(language.sequence, "");
  const isConditional = language.condition.test(plain.replace(language.offers, ""));
  const parts = plain.split(language.joint);
  const lastAlternative = parts.findLastIndex((part, index) => index % 2 === 1 && language.alternative.test(part));
  const clauses: Clause[] = [];
  /** The mood of a clause that starts afresh. "Can you" sets it for the rest of its sentence. */
  let fresh: Mood = "order";
  if (language.question.test(plain)) fresh = speaker === "agent" ? "offer" : "statement";
  let before: Mood | undefined;
  let isDescribing = false;
  for (let index = 0; index < parts.length; index += 2) {
    const joint = parts[index - 1] ?? "";
    const whole = parts[index]?.trim() ?? "";
    const { text, lead } = withoutLead(whole, language, speaker);
    if (lead && lead !== "prohibition" && lead !== "reservation") fresh = lead;
    if (text === "") continue;

    const hasForbidden = clauses.some(({ mood }) => mood === "prohibition");
    let mood: Mood = fresh;
    if (lead) mood = lead;
    else if (isDescribing || language.statement.test(text)) mood = "statement";
    else if (before && language.carriesMood.test(joint)) mood = before;
    // "Don't commit, push or merge" forbids all three, and "don't wait, just push" forbids one. Else there is doubt.
    else if (before === "prohibition" && index < lastAlternative) mood = before;
    else if (hasForbidden && /^[,，] ?$/.test(joint) && whole.startsWith(text)) mood = "statement";
    const isLimit = mood === "prohibition" || mood === "reservation";
    if (isLimit ? fresh === "statement" : isConditional) mood = "statement";

    // A sentence may borrow some clauses from another language.
    if (mood === "order" && languageOf(text) !== language) clauses.push(...clausesOf(text, languageOf(text), speaker));
    else clauses.push({ text, mood, isAlternative: language.alternative.test(joint) });
    if (index + 1 < parts.length)
      isDescribing ||= language.describes.test(lead === "offer" || lead === "order" ? text : whole);
    before = mood;
  }
  return clauses;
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
