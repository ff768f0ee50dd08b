// `efg pilot review`: puts each would-block and would-ask to the user.
import { createInterface } from "node:readline";
import { describePrecision } from "../audit/pilot/facts.ts";
import { type Mark, readMarks, saveMark } from "../audit/pilot/marks.ts";
import { withRealCalls } from "../audit/pilot/real-calls.ts";
import { type Candidate, candidatesOf, chooseMarks } from "../audit/pilot/review.ts";
import { reviewOf } from "../audit/pilot/summary.ts";
import { localTime } from "../audit/receipts/facts.ts";
import { excerpt } from "../formats/printable.ts";
import { shortRef } from "../store/session.ts";
import { print, printJson, styled } from "./output.ts";
import { openPilot, type PilotOptions } from "./pilot-options.ts";

interface Options extends PilotOptions {
  list?: boolean;
  right?: string[];
  wrong?: string[];
}

const ANSWERS = ["right", "wrong", "skip", "quit"] as const;

export async function review(options: Options): Promise<void> {
  const { sessions, marksFile, readWords, store, settings } = openPilot(options);
  const candidates = candidatesOf(sessions, await readWords());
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
  const prompt = "Would stopping it have been [r]ight or [w]rong? Or [s]kip, [q]uit: ";
  const terminal = createInterface({ input: process.stdin, output: process.stdout, prompt });
  const lines = terminal[Symbol.asyncIterator]();
  const ask = async (): Promise<(typeof ANSWERS)[number]> => {
    terminal.prompt();
    const { value = "quit" } = await lines.next();
    const typed = value.trim().toLowerCase();
    return ANSWERS.find((answer) => typed === answer || typed === answer[0]) ?? ask();
  };
  try {
    for (const [index, candidate] of candidates.entries()) {
      printCandidate(candidate, `${index + 1} of ${candidates.length}`);
      const answer = await ask();
      if (answer === "quit") break;
      if (answer !== "skip") saveMark(marksFile, candidate.receipt, answer);
    }
  } finally {
    terminal.close();
  }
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
