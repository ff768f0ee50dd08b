// What a reader must know about some runs before trusting their figures.
import type { Route, RunEvidence } from "../results/run-format.ts";

export function missingShards(runs: RunEvidence[]): string[] {
  const shards = runs.flatMap(({ shard }) => shard ?? []);
  const suites = new Map(shards.map((shard) => [`${shard.suiteDigest}/${shard.count}`, shard]));
  return [...suites.values()].flatMap(({ suiteDigest, count }) => {
    const present = shards.filter((shard) => shard.suiteDigest === suiteDigest && shard.count === count);
    const all = Array.from({ length: count }, (_, position) => position + 1);
    const missing = all.filter((index) => !present.some((shard) => shard.index === index));
    return missing.map(
      (index) => `Shard ${index}/${count} is missing, or had other cases, conditions or another candidate.`,
    );
  });
}

export function caveatsOf(runs: RunEvidence[]): string[] {
  const stopped = runs.flatMap(({ runId, diagnostic }) =>
    diagnostic && ["unfinished", "cancelled", "internal"].includes(diagnostic.code)
      ? [`Run ${runId}: ${diagnostic.message}`]
      : [],
  );
  const isScripted = runs.some(({ routes }) => routes.candidate?.details?.scripted);
  const scripted = "The model was scripted. This shows that the mechanism works, not how a model behaves.";
  return isScripted ? [...stopped, scripted] : stopped;
}

export function describeRoute(route: Route | undefined): string {
  return route === undefined ? "none" : `${route.host}, model ${route.model}, effort ${route.effort}`;
}
