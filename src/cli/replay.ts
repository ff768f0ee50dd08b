// `efg replay`: what the guard would have done in past sessions.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { PRIVACY_NOTICE, ReplayPage } from "../audit/replay/page.ts";
import { replay } from "../audit/replay/replay.ts";
import { parseSince } from "../audit/replay/since.ts";
import { writePage } from "../audit/report/write-page.ts";
import { printable } from "../formats/printable.ts";
import { UserError } from "../formats/user-error.ts";
import { requireContract } from "../workspace/contract-file.ts";
import { keepHeapSmall } from "../workspace/memory.ts";
import { print, printJson } from "./output.ts";
import { omissionNotes, printReplay, progressLine } from "./replay-text.ts";
import { resolveOptions, type SharedOptions, withSharedOptions } from "./shared-options.ts";

interface Options extends SharedOptions {
  all?: boolean;
  since?: number;
  html?: string;
  json?: boolean;
}

export function define(command: Command): void {
  withSharedOptions(command, "all of them")
    .argument("[paths...]", "transcripts, rollouts, receipt exports or folders (default: this project's history)")
    .option("--all", "take every project's history in both hosts")
    .option("--since <when>", "count only from a date (2030-01-31) or for a recent span (12h, 30d, 8w)", readSince)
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
  const { all, since, session, html } = options;
  if (all && named.length > 0) throw new UserError("Give paths or --all, not both.");
  const { cwd, settings, workspace } = resolveOptions(options);
  // A contract that is named by flag is tried alone.
  const userFile = join(settings.userLayer, "contract.json");
  const userContract = options.contract === undefined && existsSync(userFile) ? requireContract(userFile) : undefined;
  const contract =
    userContract && !existsSync(workspace.contractFile) ? userContract : requireContract(workspace.contractFile);
  const paths = named.map((path) => resolve(cwd, path));
  const page = html === undefined ? undefined : new ReplayPage();
  // A page's rows leave less room.
  keepHeapSmall(page ? 10 : 30);
  const progress = progressLine();
  const listeners = { onProgress: progress.show, onOutcome: page?.add.bind(page) };
  const report = replay({ contract, userContract, settings, workspace, paths, all, since, session, ...listeners });
  progress.clear();

  const hasNoHistory = paths.length === 0 && report.sessions + report.unread_files.length === 0;
  if (hasNoHistory) console.error(printable(noHistory(workspace.root, options)));
  if (options.json || !process.stdout.isTTY) {
    printJson(report);
    // Whoever picks one count out of the JSON would not see that it is short.
    for (const note of omissionNotes(report)) console.error(`efg: ${note}`);
  } else if (!hasNoHistory) printReplay(report);
  if (report.exports.some(({ chain_whole }) => !chain_whole)) process.exitCode = 1;
  if (html === undefined || page === undefined) return;
  await writePage(resolve(cwd, html), page.page(report, contract));
  console.error(printable(`Wrote ${html}, readable only by you. ${PRIVACY_NOTICE}`));
}

/** The last step of `efg setup`. */
export async function showOwnHistory(): Promise<void> {
  const { settings, workspace } = resolveOptions({});
  const contract = requireContract(join(settings.userLayer, "contract.json"));
  const progress = progressLine();
  const since = parseSince("30d", Date.now());
  const report = replay({
    contract,
    userContract: contract,
    settings,
    workspace,
    paths: [],
    all: true,
    since,
    onProgress: progress.show,
  });
  progress.clear();
  if (report.sessions === 0) return print("\nYou have no sessions from the last 30 days to try it on.");
  print("\nWhat it would have done in your last 30 days:\n");
  printReplay(report);
}

function noHistory(root: string, { all, since }: Options): string {
  const where = `${all ? "on this machine" : `in ${root}`}${since === undefined ? "" : " for that time"}`;
  return `Nothing to replay yet: your hosts have no history ${where}.`;
}
