// Replays labelled sessions under `careful`, and scores which of their claims are sent back.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Replayed } from "../src/audit/replay/report-format.ts";
import { excerpt } from "../src/formats/printable.ts";
import { HALVES, halfOf, keyOf, replayUnderCareful, rowsIn, share } from "./labelled-sessions.ts";

interface SendBack {
  session: string;
  at: string;
  label: "right" | "needless" | "artefact";
  cause: string | null;
}

const LEAST_RIGHT_KEPT = 0.9;
const LEAST_NEEDLESS_GONE = 0.75;

/** `home` is an empty folder. Gives whether each target is met, over both halves together. */
export function scoreSendBacks(folder: string, home: string): boolean[] {
  if (!existsSync(join(folder, "send-backs.jsonl"))) return [];
  const rows = rowsIn<SendBack>(folder, "send-backs.jsonl");
  const sent = replayUnderCareful(folder, home).filter(({ decision }) => decision === "continue_verification");
  const sentBack = new Map(sent.map((claim) => [keyOf(claim), claim]));
  for (const half of HALVES) {
    const own = rows.filter(({ session }) => halfOf(session) === half);
    if (half === HALVES[0]) listFaults(own, sentBack);
    score(half, own, sentBack);
  }
  console.log(`both halves: ${sent.length} claims are sent back in all`);
  return score("both halves", rows, sentBack);
}

function listFaults(rows: SendBack[], sentBack: Map<string, Replayed>): void {
  for (const row of rows) {
    const detail = sentBack.get(keyOf(row))?.grounds[0]?.detail;
    if (row.label === "right" && detail === undefined) console.log(`  not sent back: ${keyOf(row)}`);
    if (row.label === "needless" && detail)
      console.log(`  needless, ${row.cause}: ${keyOf(row)} ${excerpt(detail, 300)}`);
  }
}

function score(name: string, rows: SendBack[], sentBack: Map<string, Replayed>): boolean[] {
  const labelled = (wanted: SendBack["label"]) => rows.filter(({ label }) => label === wanted);
  const [right, needless] = [labelled("right"), labelled("needless")];
  const kept = right.filter((row) => sentBack.has(keyOf(row))).length;
  const gone = needless.filter((row) => !sentBack.has(keyOf(row))).length;
  console.log(
    `${name}: right send-backs kept ${share(kept, right.length)}; needless gone ${share(gone, needless.length)}`,
  );
  return [kept >= LEAST_RIGHT_KEPT * right.length, gone >= LEAST_NEEDLESS_GONE * needless.length];
}
