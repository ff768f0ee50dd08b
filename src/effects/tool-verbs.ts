// Tells from the verbs in a tool's name what kind of thing it does.
import { isListed } from "./table/arguments.ts";

export type Action = "destroy" | "delete" | "publish" | "install" | "change" | "run" | "read";

/** Strongest first. */
const VERBS: [Action, string][] = [
  ["destroy", "destroy drop purge wipe truncate terminate flushall flushdb"],
  ["delete", "delete remove rm unlink erase trash uninstall"],
  ["publish", "publish deploy push upload release"],
  ["install", "install"],
  [
    "change",
    `create add update edit write set put post patch send reply comment merge close reopen move rename copy insert
     upsert save append replace modify submit approve assign invite archive cancel trigger dispatch apply fork
     schedule enable disable start stop restart transition mark commit reset revert restore mkdir pay refund`,
  ],
  ["run", "run exec execute eval evaluate call invoke click type fill press"],
  [
    "read",
    `get list read search find fetch view show describe query lookup check status inspect browse navigate count
     download diff log logs info tree screenshot snapshot stat history grep glob whoami preview validate`,
  ],
];

/** Verbs that are as often the thing acted on. */
const NOUNS = "release comment commit run deploy push post schedule log status query check snapshot";

const IN_BULK = /(?:delete|remove)[_-]?(?:all|many)(?![a-z])|(?:bulk|batch)[_-]?delete/i;

export function wordsOfName(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .split(/[^a-z\d]+/);
}

function actionOf(word: string): Action | undefined {
  return VERBS.find(([, verbs]) => isListed(word, verbs.replace(/\s+/g, " ")))?.[0];
}

/**
 * The first verb counts, and each that follows "and" or "or". Other words are nouns, even when they could be verbs:
 * `get_release` reads, and `get_and_delete` deletes.
 */
function verbsOf(name: string): (string | undefined)[] {
  const words = wordsOfName(name);
  const last = words.at(-1) ?? "";
  // In `release_list` and `comment_delete` the noun comes first.
  const isNounFirst =
    isListed(words[0] ?? "", NOUNS) &&
    isListed(last, "get list read search status history logs info delete create update");
  const first = isNounFirst ? last : words.find(actionOf);
  return [first, ...words.filter((_, index) => /^(?:and|or|then)$/.test(words[index - 1] ?? ""))];
}

/** The strongest action that any of the names asks for. */
export function actionOfNames(names: string[]): Action | undefined {
  const actions = names.flatMap(verbsOf).map((verb) => actionOf(verb ?? ""));
  const strongest = VERBS.find(([action]) => actions.includes(action))?.[0];
  return strongest === "delete" && names.some((name) => IN_BULK.test(name)) ? "destroy" : strongest;
}
