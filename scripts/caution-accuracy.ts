// Counts the questions that `careful` asks in real sessions about secrets, skipped checks, kills, installs and downloads.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PRESETS } from "../src/contract/presets.ts";
import { excerpt } from "../src/formats/printable.ts";
import { keyOf, replayUnderCareful } from "./labelled-sessions.ts";

const MOST_PER_100_TURNS = 2;
const TAGS = ["secret", "skip_checks", "kill", "install_global", "unknown"];

/** Looked up in the preset, so that a reworded rule cannot drop out of the count unnoticed. */
function ruleNameFor(tag: string): string {
  const rule = PRESETS.careful.fields.authorization.requires_user.find((each) => each.startsWith(`action:${tag} `));
  const name = /name:"([^"]+)"/.exec(rule ?? "")?.[1];
  if (name === undefined) throw new Error(`The careful preset has no named rule for ${tag}.`);
  return name;
}

/** Lists the questions that only those rules raise, and gives whether they are few enough. `home` is an empty folder. */
export function scoreCautions(folder: string, home: string): boolean[] {
  if (!["turns.json", "sessions"].every((name) => existsSync(join(folder, name)))) return [];
  const turns: number = JSON.parse(readFileSync(join(folder, "turns.json"), "utf8")).human_turns;
  const names = TAGS.map(ruleNameFor);
  const added = replayUnderCareful(folder, home).filter(
    ({ decision, grounds }) => decision === "ask" && grounds.every(({ name }) => names.includes(name)),
  );
  const counts = names.map((name) => {
    const questions = added.filter(({ grounds }) => grounds[0]?.name === name);
    for (const each of questions)
      console.log(`  ${name}: ${keyOf(each)} ${excerpt(each.grounds[0]?.detail ?? "", 200)}`);
    return `${name} ${questions.length}`;
  });
  const rate = (100 * added.length) / turns;
  console.log(`added questions: ${added.length} in ${turns} turns (${rate.toFixed(2)} per 100): ${counts.join(", ")}`);
  return [rate <= MOST_PER_100_TURNS];
}
