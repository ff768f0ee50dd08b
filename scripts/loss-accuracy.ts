// Scores `unless:recoverable` by replaying a folder's `sessions/` under `careful` against its labelled `asks.jsonl`.
// A row there has `session`, `at`, `operation`, `label` and `needed`.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { replay } from "../src/audit/replay/replay.ts";
import type { Replayed } from "../src/audit/replay/report-format.ts";
import { bindContractText } from "../src/contract/bind.ts";
import { PRESETS } from "../src/contract/presets.ts";
import { excerpt } from "../src/formats/printable.ts";
import { readSettings } from "../src/workspace/settings.ts";
import { workspaceAt } from "../src/world/root.ts";

const LEAST_OWN_GONE = 0.8;
const DISCARDS = new Set(["git-discard", "git-drop", "rm-r"]);

interface Ask {
  session: string;
  at: string;
  operation: string;
  label: string;
  needed: string;
}

/** Undefined when the folder holds no labelled sessions. `home` is an empty folder. */
export function scoreLosses(folder: string, home: string): boolean | undefined {
  const [labels, sessions] = [join(folder, "asks.jsonl"), join(folder, "sessions")];
  if (!existsSync(labels) || !existsSync(sessions)) return undefined;
  const asks: Ask[] = readFileSync(labels, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

  const binding = bindContractText(JSON.stringify(PRESETS.careful.fields), "careful");
  if (binding.status !== "bound") throw new Error("The careful preset is invalid.");
  const settings = readSettings({}, { HOME: home });
  const asked = new Map<string, Replayed>();
  const onOutcome = (each: Replayed) => each.decision === "ask" && asked.set(`${each.session} ${each.at}`, each);
  replay({
    contract: binding.contract,
    settings,
    workspace: workspaceAt(home, settings),
    paths: [sessions],
    onOutcome,
  });
  const askOf = ({ session, at }: Ask) => asked.get(`${session} ${Date.parse(at)}`);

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
