// `efg eval prune`: deletes old runs, or only their transcripts.
import type { Command } from "commander";
import { prune } from "../../runner/results/prune.ts";
import { resultsRootOf } from "../../runner/results/results-root.ts";
import { age, count, toggle } from "../../runner/settings/flag-kinds.ts";
import { LOCATION_FLAGS } from "../../runner/settings/flags.ts";
import { print, printJson } from "../output.ts";
import { onFlags, refuseTogether } from "./action.ts";

const DEFAULT_KEEP = 10;

const FLAGS = {
  keep: count(`keep this many of the newest runs (default: ${DEFAULT_KEEP})`, 1_000_000, 0),
  latest: toggle("keep only the newest run"),
  "older-than": age("delete the runs older than this, such as 30d"),
  "native-transcripts": toggle("delete only those runs' transcripts, and leave a receipt"),
  dry: toggle("delete nothing; list what would go"),
  json: toggle("print JSON"),
  ...LOCATION_FLAGS,
};

export function definePrune(command: Command): void {
  onFlags(command.description("Delete old runs, sparing those still going"), FLAGS, undefined, async (flags) => {
    const { keep, latest, "older-than": ms, "native-transcripts": onlyTranscripts, dry: isDry } = flags;
    refuseTogether({ keep, latest, "older-than": ms });
    const pruned = await prune(resultsRootOf(flags), {
      policy:
        ms === undefined ? { kind: "keep", count: latest ? 1 : (keep ?? DEFAULT_KEEP) } : { kind: "older_than", ms },
      onlyTranscripts,
      isDry,
    });
    if (flags.json) return printJson({ format: "efg.prune.v1", dry: isDry, onlyTranscripts, ...pruned });
    const verb = `${isDry ? "Would delete" : "Deleted"}${onlyTranscripts ? " the transcripts of" : ""}`;
    for (const runId of pruned.removed) print(`${verb} ${runId}`);
    print(`Runs: ${pruned.removed.length} pruned, ${pruned.kept.length} kept, ${pruned.active.length} still going.`);
  });
}
