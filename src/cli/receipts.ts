// `efg receipts`: reads, checks, exports and deletes what the guard recorded.
import { resolve } from "node:path";
import type { Command } from "commander";
import { wordsFor } from "../audit/receipts/contract-words.ts";
import { sessionFacts } from "../audit/receipts/facts.ts";
import { sessionPage } from "../audit/receipts/page.ts";
import { summarize } from "../audit/receipts/summary.ts";
import { timelineOf, withoutRoutine } from "../audit/receipts/timeline.ts";
import { writePage } from "../audit/report/write-page.ts";
import { UserError } from "../formats/user-error.ts";
import { exportOf, readExport } from "../store/export.ts";
import { describeFault, historyOf, trimmedCount } from "../store/history.ts";
import { shortRef } from "../store/session.ts";
import { openStore } from "../store/store.ts";
import { writeNewJson } from "../workspace/user-files.ts";
import { print, printJson, styled, warn } from "./output.ts";
import { printFacts, printSessions, printTimeline } from "./receipts-text.ts";
import { resolveOptions, type SharedOptions, withSharedOptions } from "./shared-options.ts";

interface Options extends SharedOptions {
  all?: boolean;
  file?: string;
  html?: string;
  json?: boolean;
  output?: string;
  yes?: boolean;
}

export function define(command: Command): void {
  const add = (name: string, summary: string, defaultSession?: string) =>
    withSharedOptions(command.command(name).description(summary), defaultSession);
  const addReader = (name: string, summary: string) =>
    add(name, summary).option("--file <export>", "read an export instead of a stored session");
  add("list", "list this workspace's sessions, the latest first", "all of them")
    .option("--all", "list every workspace's")
    .option("--json", "print JSON")
    .action(list);
  addReader("show", "show a session as a timeline")
    .option("--all", "also show the ends of calls that have nothing to report")
    .option("--json", "print the records as an export")
    .option("--html <file>", "write a page instead of printing the timeline")
    .action(show);
  addReader("summary", "count a session's decisions, reasons and evidence")
    .option("--json", "print JSON, as when piped")
    .action(summary);
  addReader("verify", "check that no record was changed, removed or reordered")
    .option("--json", "print JSON")
    .action(verify);
  add("export", "write a session's receipts as one JSON document")
    .option("--output <file>", "a new file (default: standard output)")
    .action(exportSession);
  add("delete", "delete one session's receipts and working state")
    .option("-y, --yes", "confirm that it is to be deleted")
    .action(deleteSession);
}

function open(options: Options) {
  const { cwd, settings, workspace } = resolveOptions(options);
  if (options.file !== undefined && options.session !== undefined) {
    throw new UserError("--file and --session each name a session. Give only one.");
  }
  return { cwd, workspace, store: openStore(settings) };
}

function load(options: Options) {
  const { cwd, workspace, store } = open(options);
  const stored = (ref: string) => historyOf(ref, store.readLog(ref));
  const history =
    options.file === undefined
      ? stored(store.find(options.session, workspace.root))
      : readExport(resolve(cwd, options.file));
  return { cwd, history, readWords: () => wordsFor(store, [history.ref], workspace.contractFile) };
}

function list(options: Options): void {
  const { store, workspace } = open(options);
  const named = options.session === undefined ? undefined : store.find(options.session, workspace.root);
  const sessions = store
    .list(options.all || named ? undefined : workspace.root)
    .filter(({ ref }) => !named || ref === named);
  if (options.json) {
    const rows = sessions.map(({ ref, hostSessionId = null, workspaceRoot = null, lastActive, receipts }) => {
      return { session_ref: ref, host_id: hostSessionId, workspace: workspaceRoot, last_at: lastActive, receipts };
    });
    printJson({ sessions: rows });
  } else if (sessions.length > 0) printSessions(sessions);
  else if (options.all) print("No sessions are stored. `efg doctor` tells whether the hooks fire.");
  else print(`No sessions are stored for ${workspace.root}. Add --all to list other workspaces' too.`);
}

async function show(options: Options): Promise<void> {
  const { cwd, history, readWords } = load(options);
  if (history.fault) warn(describeFault(history.fault));
  const words = readWords();
  const everyRow = timelineOf(history.receipts, words);
  const rows = options.all ? everyRow : withoutRoutine(everyRow);
  const page = options.html && resolve(cwd, options.html);
  if (page) await writePage(page, sessionPage(history, rows, words));
  if (options.json) return printJson(exportOf(history, new Date()));
  if (page) return print(`Wrote the timeline of session ${shortRef(history.ref)} to ${page}.`);
  print(styled("bold", history.ref));
  if (history.checkpoint) print(`Records 1 to ${trimmedCount(history)} were trimmed; the summary still counts them.`);
  printTimeline(rows);
}

function summary(options: Options): void {
  const { history, readWords } = load(options);
  if (options.json || !process.stdout.isTTY) printJson(summarize(history));
  else printFacts(sessionFacts(summarize(history), readWords()));
}

function verify(options: Options): void {
  const { history } = load(options);
  const { ref, fault, receipts } = history;
  const trimmed = history.checkpoint ? `, after ${trimmedCount(history)} that were trimmed` : "";
  if (options.json) printJson({ session_ref: ref, ...summarize(history).chain, problem: fault?.problem ?? null });
  else if (fault) print(styled("red", describeFault(fault)));
  else
    print(
      styled("green", "The chain is whole"),
      `. Records checked in ${shortRef(ref)}: ${receipts.length}${trimmed}.`,
    );
  if (fault) process.exitCode = 1;
}

function exportSession(options: Options): void {
  const { cwd, history } = load(options);
  const document = exportOf(history, new Date());
  if (history.fault) warn(describeFault(history.fault));
  if (options.output === undefined) {
    printJson(document);
    return;
  }
  const path = resolve(cwd, options.output);
  writeNewJson(path, document);
  print(`Exported session ${shortRef(history.ref)} to ${path}.`);
}

function deleteSession(options: Options): void {
  const { store, workspace } = open(options);
  const ref = store.find(options.session, workspace.root);
  const what = `the receipts, evidence and approvals of ${ref}`;
  if (!options.yes) throw new UserError(`Nothing was deleted. To delete ${what}, add --yes.`);
  store.delete(ref);
  print(`Deleted ${what}.`);
}
