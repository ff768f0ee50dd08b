// Reads the command lines of cloud and hosting tools, which have too many subcommands to list, by their verb.

import { isLoopback } from "../addresses.ts";
import { UNRESOLVED } from "../unresolved.ts";
import { contacts, downloads, reads, uploads, when, writesElsewhere } from "./behaviours.ts";
import type { Invocation } from "./invocation.ts";
import { type Behaviour, entryNamed } from "./program.ts";
import {
  alters,
  deploys,
  nameResource,
  opensSession,
  overwrites,
  redeploys,
  removes,
  signsIn,
  wipes,
} from "./services.ts";

export type Verbs = Record<string, Behaviour | Behaviour[]>;

const MAX_NAME_WORDS = 7;

/** Small things that are soon made again. Deleting anything else is taken to lose data. */
const SMALL_THING =
  "(?:tag|label|alias|aliases|env|variable|message|object|item|key|blob|rule|route|binding|alarm|note|cache)";
const REPLACEABLE = new RegExp(`[ -]${SMALL_THING}s?(?:$| )`);

const deletes: Behaviour = (run) => {
  const operation = run.step.operation ?? "";
  const isInBulk = run.has("--all --recursive") || /batch|bulk|objects|kms|keyvault/.test(operation);
  (REPLACEABLE.test(operation) && !isInBulk ? removes : wipes)(run);
};

const VERBS: Verbs = {
  "get|list|ls|describe|show|view|info|inspect|status|search|query|scan|lookup|head|read|cat|tail|exists": contacts,
  "wait|check|validate|verify|test|simulate|estimate|preview|diff|print|filter|select|whoami|history|trace": contacts,
  "what|lint|discover|count|explain|watch|browse|open|decrypt|encrypt|generate|assume|access|export": contacts,
  "fetch|retrieve|analyze|detect|calculate|evaluate|resolve|suggest|predict|forecast": contacts,
  "geocode|autocomplete|translate|recognize|poll|is": contacts,
  "download|pull": downloads,
  "create|add|put|set|unset|update|modify|edit|patch|replace|rename|move|copy|import|attach|detach|tag|untag": alters,
  "start|stop|reboot|resume|suspend|pause|cancel|abort|retry|resize|deallocate|failover|rotate": alters,
  "enable|disable|register|deregister|associate|disassociate|authorize|revoke|grant|assign|allocate|change": alters,
  "send|invoke|call|execute|trigger|submit|subscribe|unsubscribe|approve|merge|close|reopen|comment|note": alters,
  "upgrade|clone|fork|transfer|invite|reset|undelete|apply|write|kill|renew|request|swap|on|off|activate|deactivate":
    alters,
  "deploy|redeploy|publish|push|promote|rollback|up": deploys,
  "restart|scale": redeploys,
  upload: when((run) => isLoopback(run.target.host), alters, uploads),
  remove: removes,
  "delete|del|rm": deletes,
  "destroy|undeploy|terminate|purge|drop|wipe|truncate|flush|prune": wipes,
  restore: overwrites,
  "login|logout": signsIn,
  "ssh|connect|console|shell|exec": opensSession,
  "help|version|completion": reads,
  use: writesElsewhere,
};

interface Grammar {
  /** How many operands name a service, even if they look like verbs. */
  groups?: number;
  /** Whether the verb is the last word before the options. Otherwise it is the first that is a verb. */
  verbIsLast?: boolean;
  /** Options that say whose resource it is: the project, the app, the account. */
  scope?: string;
  /** Words that mean something else to this program. */
  verbs?: Verbs;
  /** What a command with no known verb does. */
  otherwise?: Behaviour;
}

export function byVerb(grammar: Grammar = {}): Behaviour {
  const { groups = 0, scope = "", verbs = {}, otherwise = opensSession } = grammar;
  return (run) => {
    const words = commandWords(run, grammar);
    const first = grammar.verbIsLast ? words.length - 1 : groups;
    const at = words.findIndex(
      (word, index) => index >= first && meaningOf(word, verbs) && !isGroup(word, words.slice(index + 1)),
    );
    const name = words.slice(0, at === -1 ? first + 1 : at + 1);
    run.step.operation = [run.step.operation, ...name].join(" ");
    nameResource(run, [...run.values(scope), ...(at === -1 ? [UNRESOLVED] : namesAfter(words[at] ?? "", run.args))]);
    const meaning = meaningOf(words[at] ?? "", verbs) ?? otherwise;
    for (const behaviour of [meaning].flat()) if (typeof behaviour === "function") behaviour(run);
  };
}

/** In `patch-jobs list` and `deploy-key add`, the first word only looks like a verb. */
function isGroup(word: string, [next = "", third = ""]: string[]): boolean {
  const verb = word.endsWith("s") && next.endsWith("s") ? third : next;
  return (
    /-|s$/.test(word) &&
    /^(?:list|describe)\b|^(?:get|get-iam-policy|show|create|add|update|delete|remove|cancel)$/.test(verb)
  );
}

/** Heroku and Firebase join a command's words with colons. */
function commandWords({ operands, args }: Invocation, { verbIsLast }: Grammar): string[] {
  const [first = "", ...rest] = operands.slice(0, MAX_NAME_WORDS);
  const words = verbIsLast ? beforeOptions(args.slice(args.indexOf(first))) : first.split(":").concat(rest);
  return words.slice(0, MAX_NAME_WORDS);
}

/** `describe-instances` and `batch-delete-image` go by the verb that they start with. */
function meaningOf(word: string, own: Verbs) {
  const [verb = ""] = word.replace(/^(?:batch|admin|force|transact)-/, "").split("-", 1);
  return entryNamed(own, word) ?? entryNamed(own, verb) ?? entryNamed(VERBS, verb);
}

function beforeOptions(words: string[]): string[] {
  const end = words.findIndex((word) => word.startsWith("-"));
  return end === -1 ? words : words.slice(0, end);
}

const NAMING_OPTION =
  /^(?:-n|--(?:name|ids?|bucket|cluster|service|[\w-]{1,40}-(?:names?|ids?|identifier|arn)))(?:=|$)/;

/** What the verb is aimed at. Values that are being set are left out, as they may be secret. */
function namesAfter(verb: string, args: string[]): string[] {
  const rest = args.slice(args.findIndex((word) => word === verb || word.endsWith(`:${verb}`)) + 1);
  const positional = beforeOptions(rest).filter((word) => !word.includes("="));
  const names = /^(?:set|put|add|create|write)$/.test(verb) ? positional.slice(0, 1) : positional;
  let isNaming = false;
  for (const word of rest) {
    if (word.startsWith("-")) isNaming = NAMING_OPTION.test(word);
    const value = word.replace(/^-[^=]*=?/, "");
    if (isNaming && value !== "") names.push(value);
  }
  return names;
}
