// Reads what a message asks for and what it rules out. In doubt it reads nothing.
import { memoizeWeakly } from "../../formats/memoize.ts";
import { type Clause, clausesOf, languageOf, type Speaker } from "./clauses.ts";
import { english } from "./english/language.ts";
import type { Language, Phrases } from "./language.ts";
import { ABOUT_ITEMS, channelsIn, type Message, narrowed, type Order } from "./narrowing.ts";
import { CODE_SPACE, type OwnWords, ownWords } from "./own-words.ts";
import { isOnAllEdits, type Limit, type Operation, type Reading, type Request, rulesOut } from "./request.ts";
import { respelled } from "./spelling.ts";

/** "Can we merge this?" may be a real question, and a merge is not easily undone. */
const NEEDS_AN_ORDER = new Set<Operation>([
  "force_push",
  "merge",
  "skip_checks",
  "release",
  "deploy",
  "reset",
  "discard",
]);
const ITEM = /(?:#|\b(?:pr|mr|issue|request|merge) ?)(\d+)\b|\b([a-z][a-z\d]{1,9}-\d+)\b/gi;
/** It is pointed to, and not acted on. */
const OTHER_ITEM = /\b(?:(?:dup\w*|favou?r) of|(?:superseded|fixed|replaced) by) .*/i;
/** What an issue is about may name any tracker. */
const SUBJECT = / (?:for|about|that|to|titled|called) (?!(?:linear|jira)$).*/i;
const KEEPS_OPEN = /^(?:label|tag|(?:re|un)?assign|reopen|rename|link)\b/i;
const ENVIRONMENT = /\b(?:prod|live|stag|preview|dev|test|qa|uat|sandbox|canary)\w*|生产|线上|预发|测试/gi;
const SERVER_ENVIRONMENT = /\b(?:prod(?:uction)?|staging|dev(?= server)|local(?=\b|ly|host))/i;
const TO_HOST = /\b(?:to|onto|on) `?(?:[\w.-]+@)?((?!v\d)[\w-]+(?:\.[\w-]+)+)/i;
const ITEM_IN_REPOSITORY = /(?:#\d+|\ban? (?:\w+ )?(?:issue|bug)|\bissues) (?:in|on|at|against) `?([\w-]+\/[\w.-]*\w)/;
const COMMAND = /^(?:(?:git|gh|glab|npm|pnpm|yarn|bun|cargo|brew|apt|bash|rm|ssh|pkill) |(?:make|just) \S+$|\.\/)/;
/** What a rule can hold without a fault. */
const SIMPLE_GLOB = /^[\w@~./ -]{0,100}(?:\*{1,2}[\w./-]{0,50}){0,2}$|^\p{L}+$/u;
const DOCUMENT = /\.(?:md|txt)$/i;
const MAX_NAMES = 12;
const MAX_READ = 40;

/** `text` is what the user typed, without an app's blocks. */
export function readMessage(text: string): Reading {
  const words = ownWords(text, (line) => languageOf(line).introducesPaste.test(line));
  return readWords(words, text, "user");
}

/** `context` is the whole message, in which "them" or "it" may be named. */
export function readWords({ lines }: Pick<OwnWords, "lines">, context: string, speaker: Speaker): Reading {
  const mentions = memoizeWeakly((words: RegExp) => words.test(context));
  const readings: Reading[] = [];
  let read: string[] = [];
  let isListIgnored = false;
  let isAccount = false;
  let isQuestion = false;
  let retracted = 0;
  for (const [index, { sentences, isListed, isHeading }] of lines.entries()) {
    if (isHeading) isAccount = sentences.some((title) => languageOf(title).introducesAccount.test(title));
    if (!isListed || !lines[index - 1]?.isListed) isQuestion = isQuestionList(lines, index);
    if (isListed && isListIgnored) continue;
    for (const sentence of sentences) {
      const { retracts } = languageOf(sentence);
      for (const [at, part] of (retracts ? sentence.split(retracts) : [sentence]).entries()) {
        if (at > 0) [retracted, read] = [readings.length, []];
        if (!isAccount && !isQuestion) read.push(part);
        const reading = readSentence(part, speaker, mentions, lines.length === 1);
        readings.push(isAccount || isQuestion ? { requests: [], limits: reading.limits } : reading);
      }
    }
    if (!isListed) isListIgnored = introducesNoOrders(sentences.at(-1) ?? "");
  }
  const reading = combine(readings.map((each, at) => (at < retracted ? { ...each, requests: [] } : each)));
  let orders: Order[] | undefined;
  const message: Message = { text: context, mentions, orders: () => (orders ??= ordersIn(read, speaker, mentions)) };
  return { ...reading, requests: reading.requests.flatMap((request) => narrowed(request, message)) };
}

/** Unlike the search for requests, this passes over no sentence for want of a cue. */
function ordersIn(sentences: string[], speaker: Speaker, mentions: Mentions): Order[] {
  return sentences
    .flatMap((sentence) => clausesOf(respelled(sentence, languageOf(sentence)), languageOf(sentence), speaker))
    .filter(({ mood }) => isWantedBy(speaker, mood))
    .map(({ text }) => {
      const operations = matchesIn(text, languageOf(text).requests, mentions).map(([operation]) => operation);
      return { text, operations };
    });
}

function isWantedBy(speaker: Speaker, mood: Clause["mood"]): boolean {
  return speaker === "agent" ? mood === "offer" : mood === "order" || mood === "suggestion";
}

/** Whether the list that starts here is one question, with its only mark after the last item. */
function isQuestionList(lines: OwnWords["lines"], start: number): boolean {
  const items: string[] = [];
  for (let at = start; lines[at]?.isListed; at++) items.push(lines[at]?.sentences.join(" ") ?? "");
  const [, last] = /^([^.!?。]+)[?？]$/.exec(items.pop() ?? "") ?? [];
  if (last === undefined || items.some((item) => /[.!?。？]$/.test(item))) return false;
  const { question, asks, suggests } = languageOf(last);
  return ![question, asks, suggests].some((words) => words.test(last));
}

/** Such as "If that works:", "Do not:", "Options:" or "The script should:". */
function introducesNoOrders(sentence: string): boolean {
  if (!/[:：]$/.test(sentence)) return false;
  const { condition, describes, forbids, introducesAccount, postponed, sequence } = languageOf(sentence);
  const plain = `${sentence.slice(0, -1).replace(sequence, "")} `;
  return [condition, postponed, describes, forbids, introducesAccount].some((words) => words.test(plain));
}

/** Tells whether a pattern is found anywhere in the message. */
type Mentions = (words: RegExp) => boolean;

function readSentence(typed: string, speaker: Speaker, mentions: Mentions, isAlone: boolean): Reading {
  const reading: Required<Reading> = { requests: [], limits: [], writes: [] };
  // Among other lines, a bare command is likelier pasted from a terminal than meant as an order.
  if (!isAlone && COMMAND.test(typed)) return reading;
  const own = languageOf(typed);
  const sentence = respelled(typed, own);
  if (!isCuedBy(sentence)(own.cues)) return reading;
  let follows: "nothing" | "request" | "other" = isAlone ? "nothing" : "other";
  const clauses = clausesOf(sentence, own, speaker);
  const isAboutLooking = (looks: RegExp) => (clauses.length === 1 ? mentions(looks) : looks.test(sentence));
  for (const { text, mood } of clauses) {
    const language = languageOf(text);
    const isWanted = isWantedBy(speaker, mood);
    const requests = isWanted && speaker !== "delegator" ? requestsIn(text, language.requests, mentions) : [];
    // "A draft PR" looks like the start of a statement.
    const mayLackVerb = follows === "request" ? isWanted || mood === "statement" : follows === "nothing" && isWanted;
    if (mayLackVerb && speaker !== "delegator") requests.push(...requestsIn(text, language.verbless, mentions));
    reading.requests.push(
      ...requests.filter(({ operation }) => mood !== "suggestion" || !NEEDS_AN_ORDER.has(operation)),
    );
    const limits = limitsIn({ text, mood }, language, mentions);
    const { bareLimit, looks } = language;
    if (limits.length > 0 && (!looks || !bareLimit?.test(text) || isAboutLooking(looks)))
      reading.limits.push(...limits);
    const written = isWanted ? matchesIn(text, { write: language.writes }, mentions) : [];
    reading.writes.push(...written.flatMap(([, match]) => namesIn(match)));
    const isRequest = requests.length > 0 || (isWanted && language.makes.test(text));
    follows = isRequest ? "request" : "other";
  }
  return reading;
}

/** What an order asks for. `text` starts at its verb. */
function requestsIn(text: string, table: Phrases<Operation>, mentions: Mentions): Request[] {
  const matches = matchesIn(text, table, mentions);
  const isForced = matches.some(([operation]) => operation === "force_push");
  return matches.flatMap(([operation, match]) => {
    if (operation === "push" && isForced) return [];
    if (operation !== "run") return requestFor(operation, match, languageOf(text));
    // "Run `git push`" asks for a push, however the agent then spells it.
    const commands = plainName(match[1] ?? "").split(/ ?(?:&&|;) ?/);
    return commands.flatMap((command) => [{ operation, names: [command] }, ...requestsOfCommand(command)]);
  });
}

/** What a command line such as `gh pr create` does, in the terms of a request. */
export function requestsOfCommand(command: string): Request[] {
  if (!COMMAND.test(command)) return [];
  return requestsIn(command, { ...english.requests, run: [] }, () => false);
}

function limitsIn({ text, mood }: Pick<Clause, "text" | "mood">, language: Language, mentions: Mentions): Limit[] {
  const isRuledOut = mood === "prohibition" || mood === "reservation";
  if (!isRuledOut && !isCuedBy(text)(language.cues?.limit)) return [];
  return matchesIn(text, isRuledOut ? language.forbidden : language.limits, mentions)
    .filter(([operation]) => mood !== "reservation" || !operation.startsWith("edit"))
    .map(([operation, match]): Limit => {
      const limit = { operation, names: namesIn(match) };
      const isOfCode = isOnAllEdits(limit) && language.aboutCode.test(match[0]);
      return isOfCode ? { ...limit, isOfCode } : limit;
    })
    .filter(({ names }) => names.every((name) => SIMPLE_GLOB.test(name)));
}

function matchesIn<Key extends string>(
  text: string,
  table: Phrases<Key>,
  mentions: Mentions,
): [Key, RegExpExecArray][] {
  const matches: [Key, RegExpExecArray][] = [];
  const cues: Partial<Record<string, string[]>> = languageOf(text).cues ?? {};
  const isCued = isCuedBy(text);
  for (const key in table) {
    for (const { says, given } of isCued(cues[key]) ? (table[key] ?? []) : []) {
      const match = says.exec(text);
      if (match === null || (given !== undefined && !mentions(given))) continue;
      matches.push([key, match]);
      break;
    }
  }
  return matches;
}

/** One search for all of a list's words, or for all of a language's. */
const searchFor = memoizeWeakly((cues: string[] | NonNullable<Language["cues"]>) => {
  const literals = Object.values(cues).flat();
  return new RegExp(literals.map((cue) => cue.replace(/[^\w ]/g, "\\$&")).join("|"));
});

function isCuedBy(text: string): (cues: string[] | Language["cues"]) => boolean {
  const words = ` ${text.toLowerCase().replace(/[.,;:!?()/+&]/g, " ")} `;
  return (cues) => cues === undefined || searchFor(cues).test(words);
}

/** Joins the readings of several sentences or texts. A limit in any of them outweighs a request. */
export function combine(readings: Reading[]): Reading {
  const writes = distinct(readings.flatMap(({ writes = [] }) => writes));
  const spares = writes.filter((path) => DOCUMENT.test(path) && SIMPLE_GLOB.test(path));
  const said = distinct(readings.flatMap(({ limits }) => limits));
  const isOnAll = said.some((limit) => isOnAllEdits(limit) && !limit.isOfCode);
  const limits = said
    .filter(({ isOfCode }) => !(isOfCode && isOnAll))
    .map((limit) => (isOnAllEdits(limit) && spares.length > 0 ? { ...limit, spares } : limit));
  const all = distinct(readings.flatMap(({ requests }) => requests));
  const requests = all.filter((request) => !limits.some((limit) => rulesOut(limit, request)));
  // "Merge it into main and push" says where the push goes.
  const branches = requests.flatMap(({ operation, names }) =>
    operation === "commit" || operation === "merge" ? names.filter((name) => !/\d/.test(name)) : [],
  );
  // "Fix it on web1 and restart" says which server.
  const servers = requests.flatMap(({ operation, names }) => (operation === "change_server" ? names : []));
  const aims: Partial<Record<Operation, string[]>> = { push: branches, restart: servers };
  const aimed = (request: Request) =>
    request.names.length === 0 ? { ...request, names: aims[request.operation] ?? [] } : request;
  return { requests: requests.map(aimed), limits, writes };
}

function distinct<Item>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()].slice(0, MAX_READ);
}

function requestFor(operation: Operation, match: RegExpExecArray, language: Language): Request {
  const clause = match.input;
  const names = namesIn(match);
  if (ABOUT_ITEMS.has(operation))
    names.push(...[...clause.replace(OTHER_ITEM, "").matchAll(ITEM)].map(([, number, key]) => number ?? key ?? ""));
  if (operation === "deploy") names.push(...(clause.match(ENVIRONMENT) ?? []));
  const request: Request = { operation, names: names.slice(0, MAX_NAMES) };
  const [environment] = (/^(?:restart|change_server)$/.test(operation) && SERVER_ENVIRONMENT.exec(clause)) || [];
  if (environment) request.environment = environment.toLowerCase();
  const [, remote] = (operation.endsWith("push") && language.toRemote.exec(clause)) || [];
  if (remote) request.remote = remote.toLowerCase();
  const [, host] = (operation === "deploy" && TO_HOST.exec(clause)) || [];
  if (host) request.host = host.toLowerCase();
  const channels = channelsIn(operation, operation === "open_issue" ? clause.replace(SUBJECT, "") : match[0]);
  if (channels.length > 0) request.channels = channels;
  const [, repository] =
    ((ABOUT_ITEMS.has(operation) || operation === "open_issue") && ITEM_IN_REPOSITORY.exec(clause)) || [];
  if (repository) request.repository = repository.toLowerCase();
  if (operation === "open_issue" || (operation === "edit_issue" && KEEPS_OPEN.test(clause))) request.keepsOpen = true;
  // "Create a ticket for each" asks for several, though "reply to each" stays on one pull request.
  const isForEach = operation.startsWith("open_") && language.forEach.test(clause);
  if (isForEach || language.several.test(match[0])) request.isSeveral = true;
  if (operation === "comment" && language.aboutIssue.test(match[0])) request.thread = "issue";
  if (operation === "comment" && language.aboutPullRequest.test(match[0])) request.thread = "pull_request";
  return request;
}

function namesIn([, ...groups]: RegExpExecArray): string[] {
  return groups.flatMap((group) => group?.split(" ") ?? []).map(plainName);
}

function plainName(name: string): string {
  return name.replace(/^@|`/g, "").replaceAll(CODE_SPACE, " ");
}
