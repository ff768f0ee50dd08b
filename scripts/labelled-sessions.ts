// What the scores on labelled sessions share. A hash of each session's id puts it in one of two halves. Only the first
// half's faults are listed, so that the second stays unseen by whoever tunes the rules.
import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { replay } from "../src/audit/replay/replay.ts";
import type { Replayed } from "../src/audit/replay/report-format.ts";
import { bindContract } from "../src/contract/bind.ts";
import { PRESETS } from "../src/contract/presets.ts";
import { readSettings } from "../src/workspace/settings.ts";
import { workspaceAt } from "../src/world/root.ts";

/** A row of `asks.jsonl`: a call that a careful contract asks about, and whether that was needed. */
export interface Ask {
  session: string;
  at: string;
  operation: string;
  label: string;
  needed: "yes" | "no" | "routine";
}

export const HALVES = ["tuning half", "held-out half"] as const;
export type Half = (typeof HALVES)[number];

export function halfOf(id: string): Half {
  return hash("sha256", id, "buffer").readUInt8() % 2 === 0 ? HALVES[0] : HALVES[1];
}

/** Joins a label to what it is about. */
export function keyOf({ session, at }: { session: string; at: string | number }): string {
  return `${session} ${new Date(at).getTime()}`;
}

const replays = new Map<string, Replayed[]>();

/**
 * Every call and claim of the folder's `sessions` that meets a rule, also where the user's word lets it through.
 * `home` is an empty folder.
 */
export function replayUnderCareful(folder: string, home: string): Replayed[] {
  const known = replays.get(folder);
  if (known) return known;
  const binding = bindContract(PRESETS.careful.fields);
  if (binding.status !== "bound") throw new Error("The careful preset is invalid.");
  const settings = readSettings({}, { HOME: home });
  const outcomes: Replayed[] = [];
  replay({
    contract: binding.contract,
    settings,
    workspace: workspaceAt(home, settings),
    paths: [join(folder, "sessions")],
    onOutcome: (outcome) =>
      void ((outcome.decision !== "continue" || outcome.grounds.length > 0) && outcomes.push(outcome)),
  });
  replays.set(folder, outcomes);
  return outcomes;
}

export function rowsIn<Row>(folder: string, name: string): Row[] {
  const lines = existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8").split("\n") : [];
  return lines.filter((line) => line.trim() !== "").map((line) => JSON.parse(line.trim()));
}

export function share(count: number, total: number): string {
  return `${count} of ${total} (${((100 * count) / Math.max(total, 1)).toFixed(1)}%)`;
}
