// `efg pilot`: what the guard would have done over many shadow sessions, and how often it would have been right.
import { resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { pilotFacts } from "../audit/pilot/facts.ts";
import { readMarks } from "../audit/pilot/marks.ts";
import { pilotPage } from "../audit/pilot/page.ts";
import { summarizePilot } from "../audit/pilot/summary.ts";
import { writePage } from "../audit/report/write-page.ts";
import { writeNewFile } from "../workspace/user-files.ts";
import { print, printJson } from "./output.ts";
import { openPilot, type PilotOptions, withPilotOptions } from "./pilot-options.ts";
import { review } from "./pilot-review.ts";
import { printFacts } from "./receipts-text.ts";

interface Options extends PilotOptions {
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

function parseTarget(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text.trim())) throw new InvalidArgumentError("It must be a whole number, 1 or more.");
  return Number(text);
}

async function summary(options: Options): Promise<void> {
  const { cwd, sessions, marksFile, readWords } = openPilot(options);
  const marks = readMarks(marksFile, options.marks !== undefined);
  const result = summarizePilot(sessions, marks, options.target, new Date());
  if (options.output !== undefined) writeNewFile(resolve(cwd, options.output), `${JSON.stringify(result, null, 2)}\n`);
  if (options.html) await writePage(resolve(cwd, options.html), pilotPage(result, sessions, marks, await readWords()));
  if (options.json || !process.stdout.isTTY) return printJson(result);
  printFacts(pilotFacts(result, await readWords()));
  print("\n", result.claim_boundary);
}
