// Reads what a slash command or a skill asks for, once the user has invoked it.
import { withFlags } from "../../formats/patterns.ts";
import { ownWords } from "./own-words.ts";
import { combine, readMessage, readWords, requestsOfCommand } from "./read.ts";
import type { Operation, Reading, Request } from "./request.ts";

const NAME = String.raw`[a-z][\w-]*(?::[\w-]+)*`;
const LEADING = new RegExp(String.raw`^[/$](${NAME})(?=\s|$)`, "i");
/** In a line of the user's own: "one nit /fix-review", "use the ship skill". */
const MENTIONED = withFlags("gi").anyOf(
  String.raw`(?:^|\b(?:run|use|using|do|then|and) |[.,!?] )[/$](${NAME})(?![\w/.-])`,
  String.raw`\s[/$](${NAME})$`,
  String.raw`\b(?:use|run|invoke) (?:the|your|my) (${NAME}) skill\b`,
);
const MAX_INVOKED = 3;

/** What the words of a command's name ask for, as in `/commit-push-pr`. */
const NAMED: [RegExp, Operation][] = [
  [/^(?:git-)?commit(?:-and)?(?:-push|-pr|$)/, "commit"],
  [/^(?:git-)?(?:commit-)?(?:and-)?push(?:-and)?(?:-pr)?$|^ship(?:-it)?$/, "push"],
  [
    /^(?:(?:commit|push|and|create|open|make|new|draft|submit)-)*(?:pr|mr|pull-request)(?:-create)?$/,
    "open_pull_request",
  ],
  [/^deploy$/, "deploy"],
];

/** A command's text also shows what might be done, so its examples count only for what is easily undone. */
const SHOWN_BY_EXAMPLE = new Set<Operation>(["commit", "push", "open_pull_request", "edit_pull_request", "comment"]);

/** The names of the commands and skills that a message invokes. */
export function invokedIn(text: string): string[] {
  const leading = LEADING.exec(text)?.[1];
  if (leading !== undefined) return [leading];
  if (!/[/$]|skill/.test(text)) return [];
  const sentences = ownWords(text).lines.flatMap(({ sentences }) => sentences);
  const orders = sentences.filter((sentence) => !/\b(?:not|never|what|why|how|if)\b|n't/i.test(sentence));
  const names = orders.flatMap((sentence) => [...sentence.matchAll(MENTIONED)].map((match) => match.findLast(Boolean)));
  return [...new Set(names.filter((name) => name !== undefined))].slice(0, MAX_INVOKED);
}

/** The user's own words after a leading command. */
export function argumentsOf(text: string): string {
  return text.replace(LEADING, "").trim();
}

/** Its text outweighs its name, which counts only when the text cannot be had. */
export function readCommand(name: string, text: string | undefined): Reading {
  if (text === undefined) return { requests: requestsOfName(name), limits: [] };
  const words = ownWords(text.replace(/^\ufeff?---\r?\n[\s\S]*?\n---/, ""));
  const examples = words.code.flatMap(requestsOfCommand).filter(({ operation }) => SHOWN_BY_EXAMPLE.has(operation));
  const named = { requests: [...requestsOfName(name), ...examples], limits: [] };
  const { requests } = combine([readWords(words, text, "user"), named]);
  // Its own limits hold for its steps, and not for the rest of the session.
  return { requests: requests.filter(({ operation }) => operation !== "run").map(withoutPlaceholders), limits: [] };
}

function requestsOfName(name: string): Request[] {
  const last = name.toLowerCase().replace(/^.*:/, "").replaceAll("_", "-");
  return NAMED.filter(([words]) => words.test(last)).map(([, operation]) => ({ operation, names: [] }));
}

/** The numbers in a command's text are examples. */
function withoutPlaceholders(request: Request): Request {
  return { ...request, isSeveral: undefined, names: request.names.filter((name) => !/^\d+$|[$<{]/.test(name)) };
}

/** A plan that the user has approved is read like a message of theirs, less the commands that it would run. */
export function readPlan(plan: string): Reading {
  return { requests: readMessage(plan).requests.filter(({ operation }) => operation !== "run"), limits: [] };
}
