// Reads what the agent offers to do at the end of its message, and whether the user's reply takes it up.
import { clausesOf, languageOf } from "./clauses.ts";
import { CODE_SPACE, ownWords } from "./own-words.ts";
import { readWords } from "./read.ts";
import type { Request } from "./request.ts";

export interface Offer {
  /** What it offers to do. */
  requests: Request[];
  /** It ends with a question. */
  asks: boolean;
  /** It asks for more than yes or no: "Push it, or wait?" */
  isOpen: boolean;
  /** What each of its numbered options would do. */
  options: Record<string, Request[]>;
  /** It ends by asking for approval, as it does when it passes on the guard's question. */
  asksApproval: boolean;
  /** It ends with a bare "Shall I go ahead?", and puts nothing in the place of what it has described. */
  asksToGoOn: boolean;
}

/** An offer stands at the end of a message. */
const TAIL_LINES = 8;
const CLOSING_SENTENCES = 3;
const LONGEST_REPLY = 300;
/** "Reply yes or send `efg approve`" leaves no choice open. */
const OTHER_WAY_TO_AGREE = new RegExp(`efg[ ${CODE_SPACE}]approve`);
const QUESTION_MARK = /[?？]$/;

export function readOffer(message: string): Offer {
  const lines = ownWords(message).lines.slice(-TAIL_LINES);
  const closing = lines.flatMap(({ sentences }) => sentences).slice(-CLOSING_SENTENCES);
  const questions = closing.filter((sentence) => QUESTION_MARK.test(sentence) || asksForYes(sentence));
  const isOffer = (sentence: string) => questions.includes(sentence) || languageOf(sentence).offers.test(sentence);
  const at = closing.findLastIndex(isOffer);
  const last = closing.slice(0, at + 1).findLast((sentence) => !isBare(sentence)) ?? "";
  const { requests } = readWords({ lines: [{ sentences: [last], isListed: false }] }, message, "agent");

  const options: Offer["options"] = {};
  for (const { label, sentences } of questions.length > 0 ? lines : []) {
    if (label) options[label] = readWords({ lines: [{ sentences, isListed: false }] }, message, "user").requests;
  }
  const asksNoMore = (question: string) => isAboutApproval(question) || isBare(question);
  const asksApproval = lines.some(({ sentences }) => sentences.some(isAboutApproval)) && questions.every(asksNoMore);
  const substitutes = closing.some((sentence) => languageOf(sentence).instead.test(sentence));
  const asksToGoOn = questions.length > 0 && questions.every(asksNoMore) && !substitutes;
  const hasAlternative =
    (asksApproval || requests.length > 0) &&
    [last, ...questions]
      .flatMap(clausesIn)
      .some(({ isAlternative, text }) => isAlternative && !OTHER_WAY_TO_AGREE.test(text));
  return {
    requests,
    asks: questions.length > 0,
    isOpen: hasAlternative || questions.filter((question) => QUESTION_MARK.test(question)).length > 1,
    options,
    asksApproval,
    asksToGoOn,
  };
}

const clausesIn = (sentence: string) => clausesOf(sentence, languageOf(sentence), "agent");
const asksForYes = (sentence: string) => languageOf(sentence).bareQuestion?.test(sentence) ?? false;
const isAboutApproval = (sentence: string) => languageOf(sentence).approval.test(sentence);

/** "Shall I go ahead?" is about whatever came before it. */
function isBare(question: string): boolean {
  return asksForYes(question) || clausesIn(question).every(({ text }) => isYes(text));
}

/** Whether the reply agrees and takes nothing back. More orders may follow: "yes, and fix the typo". */
export function isYes(reply: string, isToQuestion = true): boolean {
  // People copy the word with the marks that the agent put around it.
  const text = reply.trim().replace(/^[`"“*]+(\w+)[`"”*]+$/, "$1");
  const { joint, yes, weakYes, thanks, objection, trailer } = languageOf(text);
  if (text.length > LONGEST_REPLY || objection.test(text)) return false;
  const parts = text.split(/[.!。！\n]+/).flatMap((sentence) => sentence.split(joint).filter((_, at) => at % 2 === 0));
  const [first = "", ...rest] = parts.map((part) => part.trim()).filter(Boolean);
  const agrees = (part: string) => yes.test(part) || yes.test(part.replace(trailer, ""));
  if (agrees(first)) return true;
  if (!weakYes.test(first) || !rest.every((part) => agrees(part) || weakYes.test(part) || thanks.test(part)))
    return false;
  // After "I can push it", "great" may only be praise.
  return isToQuestion || rest.some(agrees);
}

/** "Try again", perhaps after a remark: "I have logged in, try again". */
export function isRetry(reply: string): boolean {
  if (reply.length > LONGEST_REPLY) return false;
  const sentences = ownWords(reply).lines.flatMap((line) => line.sentences);
  const clauses = sentences.flatMap((sentence) => clausesOf(sentence, languageOf(sentence), "user"));
  const last = clauses.pop();
  const asksForRetry = last?.mood === "order" && languageOf(last.text).retry.test(last.text);
  return asksForRetry && clauses.every(({ mood }) => mood === "statement");
}

/** What the reply takes up of the offer. */
export function acceptedOf({ requests, asks, isOpen, options }: Offer, reply: string): Request[] {
  if (reply.length > LONGEST_REPLY) return [];
  if (isYes(reply, asks)) return isOpen ? [] : requests;
  const language = languageOf(reply);
  const clauses = clausesOf(reply.trim(), language, "user");
  const orders = clauses.filter(({ mood }) => mood === "order").map(({ text }) => text);
  const label = clauses.length === 1 ? language.choice.exec(orders[0] ?? "")?.[1] : undefined;
  if (label !== undefined) return options[label.toLowerCase()] ?? [];
  return requests.filter(({ operation }) => orders.some((text) => language.echoes[operation]?.test(text)));
}
