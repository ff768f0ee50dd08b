// `efg replay`: what the guard would have done in past sessions.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { isMainThread } from "node:worker_threads";
import { type Command, InvalidArgumentError } from "commander";
import { PRIVACY_NOTICE, ReplayPage } from "../audit/replay/page.ts";
import { type ReplayRequest, replayOnAllCores } from "../audit/replay/replay.ts";
import type { ReplayReport } from "../audit/replay/report-format.ts";
import { parseSince } from "../audit/replay/since.ts";
import { compared } from "../audit/replay/tally.ts";
import { serveThread } from "../audit/replay/threads.ts";
import { writePage } from "../audit/report/write-page.ts";
import { printable } from "../formats/printable.ts";
import { UserError } from "../formats/user-error.ts";
import { cliPath } from "../plugin-root.ts";
import { requireContract } from "../workspace/contract-file.ts";
import { compileLightly, keepHeapSmall } from "../workspace/v8-settings.ts";
import { readAllowances } from "../world/user.ts";
import { print, printJson } from "./output.ts";
import { omissionNotes, printReplay, progressLine } from "./replay-text.ts";
import { resolveOptions, type SharedOptions, withSharedOptions } from "./shared-options.ts";

interface Options extends SharedOptions {
  all?: boolean;
  since?: number;
  against?: string;
  html?: string;
  json?: boolean;
}

export function define(command: Command): void {
  withSharedOptions(command, "all of them")
    .argument("[paths...]", "transcripts, rollouts, receipt exports or folders (default: this project's history)")
    .option("--all", "take every project's history in every host")
    .option("--since <when>", "count only from a date (2030-01-31) or for a recent span (12h, 30d, 8w)", readSince)
    .option("--against <file>", "compare with another contract on the same history")
    .option("--html <file>", "write a page as well")
    .option("--json", "print JSON, as when piped")
    .action(run);
}

function readSince(text: string): number {
  const since = parseSince(text, Date.now());
  if (since === undefined) throw new InvalidArgumentError("Give a date such as 2030-01-31, or a span such as 30d.");
  return since;
}

async function run(named: string[], options: Options): Promise<void> {
  // A new thread resets what all the threads' heaps go by.
  keepHeapSmall();
  if (!isMainThread) return serveThread();
  const { all, since, session, html } = options;
  if (all && named.length > 0) throw new UserError("Give paths or --all, not both.");
  const { cwd, settings, workspace } = resolveOptions(options);
  // A contract that is named by flag is tried alone.
  const isNamed = options.contract !== undefined;
  const userFile = join(settings.userLayer, "contract.json");
  const userContract = !isNamed && existsSync(userFile) ? requireContract(userFile) : undefined;
  const contract =
    userContract && !existsSync(workspace.contractFile) ? userContract : requireContract(workspace.contractFile);
  const other = options.against === undefined ? undefined : requireContract(resolve(cwd, options.against));
  const paths = named.map((path) => resolve(cwd, path));
  const page = html === undefined ? undefined : new ReplayPage();
  // A page's rows leave less room.
  if (page) keepHeapSmall(10);
  const history = { settings, workspace, paths, all, since, session };
  const allowances = isNamed ? [] : readAllowances(settings);
  const report = await withProgress({
    ...history,
    contract,
    userContract,
    allowances,
    onOutcome: page?.add.bind(page),
  });
  if (other) report.against = compared(report, await withProgress({ ...history, contract: other }));

  const emptyBecause = whyEmpty(workspace.root, paths, options);
  if (report.sessions === 0) console.error(printable(emptyBecause));
  if (options.json || !process.stdout.isTTY) printJson(report);
  else if (report.sessions > 0) printReplay(report);
  // Whoever picks one count out of the JSON would not see that it is short.
  for (const note of omissionNotes(report)) console.error(printable(`efg: ${note}`));
  if (report.exports.some(({ chain_whole }) => !chain_whole)) process.exitCode = 1;
  if (html === undefined || page === undefined) return;
  await writePage(resolve(cwd, html), page.page(report, contract, emptyBecause));
  console.error(printable(`Wrote ${html}, readable only by you. ${PRIVACY_NOTICE}`));
}

/** The last step of `efg setup`. */
export async function showOwnHistory(): Promise<void> {
  const { settings, workspace } = resolveOptions({});
  const contract = requireContract(join(settings.userLayer, "contract.json"));
  const terms = { contract, userContract: contract, allowances: readAllowances(settings), settings };
  keepHeapSmall();
  const report = await withProgress({
    ...terms,
    workspace,
    paths: [],
    all: true,
    since: parseSince("30d", Date.now()),
  });
  if (report.sessions === 0) return print("\nYou have no sessions from the last 30 days to try it on.");
  print("\nWhat it would have done in your last 30 days:\n");
  printReplay(report);
}

async function withProgress(request: ReplayRequest): Promise<ReplayReport> {
  compileLightly();
  const progress = progressLine();
  const report = await replayOnAllCores({ ...request, onProgress: progress.show }, [cliPath, "replay"]);
  progress.clear();
  return report;
}

function whyEmpty(root: string, paths: string[], { all, since }: Options): string {
  const when = since === undefined ? "" : " from that time";
  if (paths.length > 0) return `Nothing to replay: those files hold no tool call or claim${when} that could be read.`;
  if (all) return `Nothing to replay yet: your hosts have no history${when} on this machine.`;
  return `Nothing to replay yet: your hosts have no history${when} in ${root}. Add --all for every project's.`;
}
