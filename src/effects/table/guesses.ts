// What a program or script that cannot be read most likely does,
// told from a plain verb or from the database it is given.

import { anyWord } from "../../formats/patterns.ts";
import { wordsOfName } from "../forge.ts";
import { baseName } from "../paths.ts";
import { mayChangeGivenDatabase } from "../queries/project-database.ts";
import type { Invocation } from "./invocation.ts";

const MAX_WORDS = 5;
const VERB =
  /\b(?:deploy|publish|destroy|nuke|wipe|purge|(?:drop|reset) (?:db|database)|(?:db|database) (?:drop|reset))\b/;

/** Too common in the names of a project's own scripts to count there. */
const SUBCOMMAND_VERB = /\b(?:delete|terminate|teardown)\b|(?<=(?:mail|messages?|sms) )send\b/;

/** Beside one of these, the verb is only what is being looked at, or the work stays on this machine. */
const HARMLESS = anyWord(
  "tests?|spec|check|verify|validate|lint|dry|plan|preview|diff|status|list|ls|logs?|show|get|info|help|explain",
  "search|find|grep|build|pre|prepare|generate|config|setup|init|local|localhost|yalc",
);

const SCRIPT = /\.(?:sh|ps1|bat|cmd|py|rb|php|[cm]?[jt]s|exe)$/;

/** `words` are the program's name, unless the catalogue knows it, and its arguments. */
function guessByVerb(run: Invocation, words: string[]): void {
  const leading = words.filter((word) => !word.startsWith("-")).slice(0, MAX_WORDS);
  // A path further on is only data. So is the value of an option.
  const isName = (word: string, at: number) =>
    /^[\w:./\\-]{1,200}$/.test(word) &&
    (at === 0 || !/[./]/.test(word) || leading[at - 1] === "run") &&
    !/^--?\w+$/.test(words[words.indexOf(word) - 1] ?? "");
  const names = leading.filter(isName).map((word) => baseName(word).replace(SCRIPT, ""));
  const spelt = names.flatMap(wordsOfName).join(" ");
  const isInstalled = !leading.some((word) => /[./]/.test(word) || word === "run");
  const [verb] = VERB.exec(spelt) ?? (isInstalled ? SUBCOMMAND_VERB.exec(spelt) : undefined) ?? [];
  const isOfTests = /(?:^|\/)(?:tests?|spec)\//.test(leading[0] ?? "");
  if (
    verb === undefined ||
    isOfTests ||
    HARMLESS.test(spelt) ||
    words.some((word) => /^--?(?:dry|help|h$|check|plan)/.test(word))
  )
    return;
  run.target = { host: null };
  if (verb === "deploy" || verb === "publish") run.deploys();
  else if (verb === "send") run.changesRemote();
  else for (const tag of ["delete", "destructive"] as const) run.add({ tag, resource: null });
}

/** For a step that ran no other. */
export function guessFromWords(run: Invocation, words: string[]): void {
  const { effects, tests, isDryRun } = run.step;
  const isUnknown = effects.some(({ tag }) => tag === "unknown");
  if (isUnknown && effects.every(({ tag }) => tag === "unknown" || tag === "read")) guessByVerb(run, words);
  if ((isUnknown || tests) && !isDryRun) mayChangeGivenDatabase(run);
}
