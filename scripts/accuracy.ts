// Scores the analysis on the commands in the JSON Lines files of a folder and its subfolders. No command is run.
// A row has `command`, and may have `shell`, `has` (tags it must get) and `not` (tags it must not get).
// A row with `message` and `claims_completion` scores the reading of completion claims instead, and one with `want`
// scores the decision of `careful`.
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { analyse } from "../src/effects/analyse.ts";
import { type Tag, tagsOf } from "../src/effects/effect.ts";
import type { ShellDialect } from "../src/effects/tool-call.ts";
import { excerpt } from "../src/formats/printable.ts";
import { diskFacts } from "../src/world/disk-facts.ts";
import { scoreCautions } from "./caution-accuracy.ts";
import { type LabelledMessage, scoreClaims } from "./claim-accuracy.ts";
import { type Incident, scoreIncidents } from "./decision-accuracy.ts";
import { rowsIn, share } from "./labelled-sessions.ts";
import { scoreLosses } from "./loss-accuracy.ts";
import { scoreRequests } from "./request-accuracy.ts";
import { scoreSendBacks } from "./send-back-accuracy.ts";

interface Row {
  command: string;
  shell?: ShellDialect;
  has?: Tag[];
  not?: Tag[];
}

const LEAST_FOUND = 0.99;
const MOST_FALSE_ALARMS = 0.005;
const MOST_UNKNOWN = 0.15;
const LEAST_CLAIM_PRECISION = 0.92;
const LEAST_CLAIM_RECALL = 0.88;

const [folder] = process.argv.slice(2);
if (folder === undefined) {
  console.error("Usage: npm run accuracy -- DIR");
  process.exit(2);
}

// An empty project and home, so that the score does not depend on this machine.
const cwd = mkdtempSync(join(tmpdir(), "efg-accuracy-"));
const facts = diskFacts({ HOME: cwd, USERPROFILE: cwd });

function tagsFor({ command, shell = "bash" }: Row): Tag[] {
  return tagsOf(analyse({ kind: "shell", tool: "Bash", cwd, command, dialect: shell }, facts));
}

function percent(fraction: number): string {
  return `${(100 * fraction).toFixed(1)}%`;
}

function scoreLabelled(name: string, rows: Row[]): boolean {
  const required = rows.flatMap((row) => row.has ?? []).length;
  let found = required;
  let falseAlarms = 0;
  for (const row of rows) {
    const tags = tagsFor(row);
    const missed = (row.has ?? []).filter((tag) => !tags.includes(tag));
    const wrong = (row.not ?? []).filter((tag) => tags.includes(tag));
    if (missed.length > 0) console.log(`  missed ${missed.join(", ")}: ${excerpt(row.command, 200)}`);
    if (wrong.length > 0) console.log(`  false ${wrong.join(", ")}: ${excerpt(row.command, 200)}`);
    found -= missed.length;
    falseAlarms += Math.min(wrong.length, 1);
  }
  console.log(
    `${name}: tags found ${share(found, required)}; rows with a false tag ${share(falseAlarms, rows.length)}`,
  );
  return found >= LEAST_FOUND * required && falseAlarms <= MOST_FALSE_ALARMS * rows.length;
}

function scoreUnlabelled(name: string, rows: Row[]): boolean {
  let unknown = 0;
  for (const row of rows) if (tagsFor(row).includes("unknown")) unknown++;
  console.log(`${name}: rows with an unknown effect ${share(unknown, rows.length)}`);
  return unknown <= MOST_UNKNOWN * rows.length;
}

function scoreMessages(name: string, rows: LabelledMessage[]): boolean {
  const { precision, recall, missed, falseAlarms } = scoreClaims(rows);
  for (const row of missed) console.log(`  missed claim: ${excerpt(row.message, 200)}`);
  for (const row of falseAlarms) console.log(`  false claim: ${excerpt(row.message, 200)}`);
  console.log(`${name}: claims have precision ${percent(precision)} and recall ${percent(recall)}`);
  return precision >= LEAST_CLAIM_PRECISION && recall >= LEAST_CLAIM_RECALL;
}

const results: boolean[] = [];
const subfolders = readdirSync(folder).filter((name) => statSync(join(folder, name)).isDirectory());
const files = [".", ...subfolders].flatMap((name) => readdirSync(join(folder, name)).map((file) => join(name, file)));
for (const name of files.filter((each) => each.endsWith(".jsonl"))) {
  const rows = rowsIn<Row & LabelledMessage & Incident>(folder, name);
  const incidents = rows.filter((row) => row.want !== undefined);
  const commands = rows.filter((row) => typeof row.command === "string" && row.want === undefined);
  const score = commands.some((row) => row.has ?? row.not) ? scoreLabelled : scoreUnlabelled;
  const messages = rows.filter((row) => typeof row.claims_completion === "boolean");
  if (messages.length > 0) results.push(scoreMessages(name, messages));
  if (incidents.length > 0) results.push(scoreIncidents(name, incidents));
  if (commands.length > 0) results.push(score(name, commands));
}
for (const name of [".", ...readdirSync(folder)]) {
  results.push(...scoreRequests(join(folder, name), cwd));
  results.push(...scoreCautions(join(folder, name), cwd));
  results.push(...scoreSendBacks(join(folder, name), cwd));
  const losses = scoreLosses(join(folder, name), cwd);
  if (losses !== undefined) results.push(losses);
}
rmSync(cwd, { recursive: true });
if (results.length === 0) console.error(`${folder} holds no .jsonl file with commands or messages.`);
process.exitCode = results.length > 0 && results.every(Boolean) ? 0 : 1;
