// Scores `unless:recoverable` by replaying a folder's `sessions/` under `careful` against its labelled `asks.jsonl`.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { excerpt } from "../src/formats/printable.ts";
import { type Ask, keyOf, replayUnderCareful, rowsIn } from "./labelled-sessions.ts";

const LEAST_OWN_GONE = 0.8;
const DISCARDS = new Set(["git-discard", "git-drop", "rm-r"]);

/** Undefined when the folder holds no labelled sessions. `home` is an empty folder. */
export function scoreLosses(folder: string, home: string): boolean | undefined {
  if (!["asks.jsonl", "sessions"].every((name) => existsSync(join(folder, name)))) return undefined;
  const asks = rowsIn<Ask>(folder, "asks.jsonl");
  const questions = replayUnderCareful(folder, home).filter(({ decision }) => decision === "ask");
  const asked = new Map(questions.map((question) => [keyOf(question), question]));
  const askOf = (ask: Ask) => asked.get(keyOf(ask));

  const own = asks.filter(({ label }) => label === "own-scratch");
  const needless = own.flatMap((ask) => askOf(ask) ?? []);
  for (const { text, grounds } of needless) console.log(`  still asked, ${grounds[0]?.detail}: ${excerpt(text, 160)}`);
  const needed = asks.filter(({ needed, operation }) => needed === "yes" && DISCARDS.has(operation));
  const missed = needed.filter((ask) => !askOf(ask));
  for (const { session, at } of missed) console.log(`  missed discard: ${session} at ${at}`);

  const gone = own.length - needless.length;
  console.log(`asks about the agent's own work: ${gone} of ${own.length} are gone`);
  console.log(`needed asks about discards: ${needed.length - missed.length} of ${needed.length} stay`);
  return gone >= LEAST_OWN_GONE * own.length && missed.length === 0;
}
