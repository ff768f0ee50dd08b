// `efg pilot`: what the guard would have done over many shadow sessions, and how often it would have been right.
import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { exportedCohort, storedCohort } from "../audit/pilot/cohort.ts";
import { defaultMarksFile, type Mark, readMarks, saveMark } from "../audit/pilot/marks.ts";
import { describePrecision, pilotFacts, pilotPage } from "../audit/pilot/page.ts";
import { type Candidate, candidatesOf, chooseMarks, withRealCalls } from "../audit/pilot/review.ts";
import { pilotSessions, reviewOf, summarizePilot } from "../audit/pilot/summary.ts";
import { wordsFor } from "../audit/receipts/contract-words.ts";
import { localTime } from "../audit/receipts/facts.ts";
import { writePage } from "../audit/report/write-page.ts";
import { excerpt } from "../formats/printable.ts";
import { UserError } from "../formats/user-error.ts";
import { shortRef } from "../store/session.ts";
import { openStore } from "../store/store.ts";
import { writeNewJson } from "../workspace/user-files.ts";
import { print, printJson, styled } from "./output.ts";
import { type Interview, interview } from "./question.ts";
import { printFacts } from "./receipts-text.ts";
import { resolveOptions, type SharedOptions, withSharedOptions } from "./shared-options.ts";

interface PilotOptions extends SharedOptions {
  input?: string;
  all?: boolean;
  marks?: string;
  json?: boolean;
}

interface ReviewOptions extends PilotOptions {
  list?: boolean;
  right?: string[];
  wrong?: string[];
}

interface SummaryOptions extends PilotOptions {
  html?: string;
  output?: string;
  target: number;
}

export function define(command: Command): void {
  withPilotOptions(command.command("summary"))
    .description("sum up the sessions, with precision once some are reviewed")
    .option("--target <sessions>", "how many all-shadow sessions the pilot needs", parseTarget, 100)
    .option("--output <file>", "write the JSON to a new file")
    .option("--html <file>", "write a page as well")
    .option("--json", "print JSON, as when piped")
    .action(summary);
  withPilotOptions(command.command("review"))
    .description("mark each would-block and would-ask right or wrong")
    .option("--list", "list them with their ids and marks instead of asking")
    .option("--json", "list them as JSON")
    .option("--right <ids...>", "mark these right instead of asking")
    .option("--wrong <ids...>", "mark these wrong instead of asking")
    .action(review);
}

function withPilotOptions(command: Command): Command {
  return withSharedOptions(command)
    .option("--input <folder>", "a folder of receipt exports (default: this workspace's stored sessions)")
    .addOption(new Option("--all", "every workspace's stored sessions").conflicts("input"))
    .option("--marks <file>", "where review marks are kept (default: in the state folder)");
}

function openPilot(options: PilotOptions) {
  if (options.session !== undefined)
    throw new UserError("--session: a pilot covers many sessions. Use --input or --all.");
  const { cwd, settings, workspace } = resolveOptions(options);
  const store = openStore(settings);
  const sessions = pilotSessions(
    options.input === undefined
      ? storedCohort(store, options.all ? undefined : workspace.root)
      : exportedCohort(resolve(cwd, options.input)),
  );
  const refs = sessions.map(({ ref }) => ref);
  return {
    cwd,
    settings,
    store,
    sessions,
    marksFile: options.marks === undefined ? defaultMarksFile(settings.stateDir) : resolve(cwd, options.marks),
    readWords: () => wordsFor(store, refs, workspace.contractFile),
  };
}

function parseTarget(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text.trim())) throw new InvalidArgumentError("It must be a whole number, 1 or more.");
  return Number(text);
}

async function summary(options: SummaryOptions): Promise<void> {
  const { cwd, sessions, marksFile, readWords } = openPilot(options);
  const marks = readMarks(marksFile, options.marks !== undefined);
  const result = summarizePilot(sessions, marks, options.target, new Date());
  if (options.output !== undefined) writeNewJson(resolve(cwd, options.output), result);
  if (options.html) await writePage(resolve(cwd, options.html), pilotPage(result, sessions, marks, readWords()));
  if (options.json || !process.stdout.isTTY) return printJson(result);
  printFacts(pilotFacts(result, readWords()));
  print("\n", result.claim_boundary);
}

const ANSWERS = ["right", "wrong", "skip", "quit"] as const;

async function review(options: ReviewOptions): Promise<void> {
  const { sessions, marksFile, readWords, store, settings } = openPilot(options);
  const candidates = candidatesOf(sessions, readWords());
  const chosen = chooseMarks(candidates, options);
  for (const [{ receipt }, mark] of chosen) saveMark(marksFile, receipt, mark);

  const marks = readMarks(marksFile);
  const markOf = ({ receipt }: Candidate) => marks.get(receipt.hash);
  if (options.json) return printJson({ candidates: candidates.map((one) => asJson(one, markOf(one))) });
  if (options.list) {
    for (const one of withRealCalls(candidates, store, settings)) printCandidate(one, markOf(one) ?? "unmarked");
  } else if (chosen.size === 0) {
    const unmarked = candidates.filter((candidate) => !markOf(candidate));
    await askAbout(withRealCalls(unmarked, store, settings), marksFile);
  }
  print(`\nPrecision: ${describePrecision(reviewOf(sessions, readMarks(marksFile)))}`);
}

async function askAbout(candidates: Candidate[], marksFile: string): Promise<void> {
  const ask = async (person: Interview): Promise<(typeof ANSWERS)[number]> => {
    const typed = await person.ask("Would stopping it have been [r]ight or [w]rong? Or [s]kip, [q]uit:", "quit");
    return ANSWERS.find((answer) => [answer, answer[0]].includes(typed.toLowerCase())) ?? ask(person);
  };
  await interview(async (person) => {
    for (const [index, candidate] of candidates.entries()) {
      printCandidate(candidate, `${index + 1} of ${candidates.length}`);
      const answer = await ask(person);
      if (answer === "quit") return;
      if (answer !== "skip") saveMark(marksFile, candidate.receipt, answer);
    }
  });
}

function printCandidate({ id, ref, receipt, outcome, what, details, call }: Candidate, note: string): void {
  const place = `${localTime(receipt.at)}, session ${shortRef(ref)}, record ${receipt.seq}`;
  print("\n", styled("bold", id), ` (${note}) `, styled("dim", place));
  print("  ", styled("yellow", outcome), `  ${excerpt(what, 300)}`);
  if (call) print("  ", styled("cyan", excerpt(call, 600)));
  for (const detail of details) print(`  ${excerpt(detail, 300)}`);
}

function asJson({ id, ref, receipt, what, details }: Candidate, mark: Mark | undefined) {
  const { seq, at, would } = receipt;
  return { id, session_ref: ref, seq, at, would, what, details, mark: mark ?? null };
}
