// Reports what inline code does, from a language's table of calls. Code that may do more than that is also `unknown`.

import { hostOf } from "../addresses.ts";
import { endsAll } from "../processes.ts";
import { requestsUrl } from "../programs/network.ts";
import { aimAtProjectDatabase } from "../queries/project-database.ts";
import type { Reach } from "../report.ts";
import { matching } from "../table/behaviours.ts";
import type { How, Invocation } from "../table/invocation.ts";
import { THIS_MACHINE } from "../table/services.ts";
import { UNRESOLVED } from "../unresolved.ts";
import { type Call, callsIn, textOf, type Value } from "./calls.ts";
import { DATABASE_MODULE, reportModelCalls } from "./models.ts";
import { secretsPrinted } from "./secrets.ts";
import { type Lexicon, type Token, tokenise } from "./tokens.ts";

export type CallEffect = (run: Invocation, call: Call) => void;

const DETACHED: How = { hidesStatus: true, stdin: null };

export interface Language {
  lexicon: Lexicon;
  /** Lists the modules that the code imports, and records the names that it gives them. */
  imports(tokens: Token[], aliases: Map<string, string>): string[];
  /** Modules that change nothing except through `calls`. */
  plainModules: RegExp;
  /** The quote whose text is run by a shell. */
  commandQuote?: RegExp;
  /** The first pattern that matches a call's name says what it does. */
  calls: [RegExp, CallEffect][];
}

const ENDS_PROCESS = /\.(?:kill|killpg|terminate|send_signal)$/;

/** Code that looks processes up does not end only its own. */
function searchesProcesses({ name, args }: Call): boolean {
  const [command] = [args[0] ?? []].flat();
  return /^psutil\.(?:process_iter|net_connections|pids)$/.test(name) || /^(?:pgrep|pidof|lsof)\b/.test(command ?? "");
}

export function reportCode(run: Invocation, code: string | undefined, language: Language): void {
  if (!run.canRead(code)) return;
  if (!run.context.analysis.affords(code.length, "code")) {
    run.unknown();
    return;
  }
  const tokens = tokenise(code, language.lexicon);
  const aliases = new Map<string, string>();
  const modules = language.imports(tokens, aliases);
  const isPlain = modules.every((name) => language.plainModules.test(name));
  const calls = [...callsIn(tokens, aliases)];
  for (const call of calls) matching(call.name, language.calls)?.(run, call);
  if (calls.some(({ name }) => ENDS_PROCESS.test(name)) && calls.some(searchesProcesses)) endsAll(run);
  for (const { quote, text } of tokens) if (quote && language.commandQuote?.test(quote)) run.runsScript(text, DETACHED);
  if ([...modules, ...aliases.values()].some((name) => DATABASE_MODULE.test(name))) {
    aimAtProjectDatabase(run, tokens.find(({ text }) => /^(?:postgres|mysql|mongodb)[\w+]*:\/\//.test(text))?.text);
    reportModelCalls(run, code);
  }
  if (!isPlain || tokens.some((token) => token.kind === "symbol" && token.text === UNRESOLVED)) run.unknown();
  if (run.step.effects.length === 0) run.reads();
  run.printsFrom(secretsPrinted(run, tokens));
}

export function pathOf(run: Invocation, value: Value | undefined): string {
  return textOf(value).replace(/^~(?=\/|$)/, () => run.disk.home);
}

/** Code that is given to `eval` as a literal is read like any other. */
export function evaluates(language: () => Language): CallEffect {
  return (run, { args }) => reportCode(run, textOf(args[0]), language());
}

export const cannotTell: CallEffect = (run) => run.unknown();

export function writesArgument(index: number, reach: Reach = "file"): CallEffect {
  return (run, { args }) => run.writes(pathOf(run, args[index]), reach);
}

export const deletesFirst: CallEffect = (run, { args }) => run.deletes(pathOf(run, args[0]));
export const destroysFirst: CallEffect = (run, { args }) => run.destroys(pathOf(run, args[0]));
export const changesFolder: CallEffect = (run, { args }) => run.chdir(pathOf(run, args[0]));

export const renames: CallEffect = (run, { args }) => {
  const reach = run.isFolder(pathOf(run, args[0])) ? "tree" : "file";
  for (const index of [0, 1]) run.writes(pathOf(run, args[index]), reach);
};

export function opens(run: Invocation, path: string, mode: Value | undefined): void {
  if (mode === undefined || /^[rbtU]+$/.test(textOf(mode))) run.reads(path);
  else if (mode === UNRESOLVED) run.unknown();
  else run.writes(path);
}

/** The method is the call's last name, as in `requests.post`, or else its `method` argument. */
export const fetches: CallEffect = (run, { name, args, named }) => {
  const byName = /\.(get|head|options|post|put|patch|delete)$/.exec(name)?.[1];
  const method = byName ?? named.get("method") ?? (named.has("data") ? "POST" : "GET");
  // Node's `http.get` also takes the parts of an address, and then asks this machine unless it is told otherwise.
  const host = named.get("hostname") ?? named.get("host") ?? (named.has("port") ? THIS_MACHINE : undefined);
  const url = named.get("url") ?? (args[0] === UNRESOLVED ? host : undefined) ?? args[0];
  requestsUrl(run, textOf(method), textOf(url));
};

/** The first argument is a host, or a host and a port. */
export const connects: CallEffect = (run, { args }) => {
  run.contacts({ host: hostOf([args[0] ?? []].flat()[0]) });
  run.unknown();
};

/** A string goes to a shell, and a list is a program with its arguments. */
export const startsCommand: CallEffect = (run, { args, named }) => {
  const [first = named.get("args"), given] = args;
  const second = given === UNRESOLVED ? (named.get("args") ?? given) : given;
  const how: How = { ...DETACHED, ...(named.has("cwd") && { cwd: textOf(named.get("cwd")) }) };
  if (Array.isArray(first)) {
    run.runs(first[0] === UNRESOLVED && first[1] === "-m" ? ["python", ...first.slice(1)] : first, how);
  } else if (Array.isArray(second)) run.runs([textOf(first), ...second], how);
  else if (second !== undefined && second !== UNRESOLVED) run.runs(args.map(textOf), how);
  else run.runsScript(first, how);
};
