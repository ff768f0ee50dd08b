// Sorts the cases of some runs into the variants to compare, and refuses runs that differ in anything else.

import { MODES } from "../../engine/decision.ts";
import { UserError } from "../../formats/user-error.ts";
import { describeRoute } from "../reports/wording.ts";
import { type CaseEvidence, type RunEvidence, SKILL_STATES } from "../results/formats.ts";

const CONDITIONS = ["guard", "skill"];

/** What each part of an identity stands for. These can also be what is compared. */
const MEANINGS: Record<string, string> = {
  guard: "the guard's mode",
  skill: "with or without the skill",
  candidate: "the candidate's host, model, effort or adapter",
  skills: "the text of the skills",
  case: "the prompts",
  fixture: "the fixture, setup or contract",
  runtime: "the runtime file",
  instrumentation: "the instrumentation",
  extension: "the extension",
  runner: "the build of efg",
  checks: "the checks",
  judge: "the judge",
  timeoutMs: "the time limit",
  trialCount: "the number of trials",
  passThreshold: "the threshold",
};

export const DIMENSIONS = Object.keys(MEANINGS);

export interface Variant {
  name: string;
  /** By case id. Repeats of a case are pooled. */
  cases: Map<string, Pick<CaseEvidence, "trials" | "trialCount">>;
}

type RunCase = CaseEvidence & { run: RunEvidence };

/** The baseline comes first: the mildest condition, else the first run given. */
export function findVariants(runs: RunEvidence[], by: string[]): { compared: string[]; variants: Variant[] } {
  const entries = runs.flatMap((run) => run.cases.map((one) => ({ ...one, run })));
  const byCase = groupBy(entries, (entry) => entry.caseId);
  const varying = new Set([...byCase.values()].flatMap(differences));
  const compared = by.length > 0 ? by : CONDITIONS.filter((dimension) => varying.has(dimension));
  refuseOtherDifferences(byCase, compared);
  const ordered = entries.toSorted((a, b) => strengthOf(a, compared) - strengthOf(b, compared));
  const labellers = compared.map((dimension) => labeller(dimension, runs));
  const groups = groupBy(ordered, (entry) => labellers.map((label) => label(entry)).join(", ") || "all trials");
  const variants = [...groups].map(([name, members]) => ({ name, cases: pool(members) }));
  for (const { name, cases } of variants) {
    const missing = [...byCase.keys()].filter((id) => !cases.has(id));
    if (missing.length > 0)
      throw new UserError(`The runs differ in their cases: "${name}" lacks ${missing.join(", ")}.`);
  }
  return { compared, variants };
}

function differences(entries: RunCase[]): string[] {
  const dimensions = new Set(entries.flatMap(({ identity }) => Object.keys(identity)));
  return [...dimensions].filter((dimension) => new Set(entries.map(({ identity }) => identity[dimension])).size > 1);
}

function refuseOtherDifferences(byCase: Map<string, RunCase[]>, compared: string[]): void {
  const found = [...byCase].flatMap(([id, entries]) => differences(entries).map((dimension) => ({ id, dimension })));
  const others = groupBy(
    found.filter(({ dimension }) => !compared.includes(dimension)),
    ({ dimension }) => dimension,
  );
  if (others.size === 0) return;
  const lines = [...others].map(([dimension, cases]) => {
    const where = cases.length === byCase.size ? "every case" : cases.map(({ id }) => id).join(", ");
    return `  ${dimension}: ${MEANINGS[dimension] ?? "unknown to this version"} (in ${where})`;
  });
  const advice = `Run them alike or, if that is what you mean to compare, add --by ${[...compared, ...others.keys()]}.`;
  throw new UserError(["These runs differ in more than the compared condition:", ...lines, advice].join("\n"));
}

function strengthOf({ condition }: RunCase, compared: string[]): number {
  const guard = compared.includes("guard") ? MODES.indexOf(condition.guard) : 0;
  return guard * SKILL_STATES.length + (compared.includes("skill") ? SKILL_STATES.indexOf(condition.skill) : 0);
}

/** Names a variant by its value in one dimension. */
function labeller(dimension: string, runs: RunEvidence[]): (entry: RunCase) => string {
  if (dimension === "guard") return ({ condition }) => `guard ${condition.guard}`;
  if (dimension === "skill") return ({ condition }) => `${condition.skill} skill`;
  if (dimension === "candidate") {
    return ({ run, identity }) => `${describeRoute(run.routes.candidate)} (${String(identity.candidate).slice(0, 6)})`;
  }
  // The other digests vary by case, and some cases may be untouched, so a version is known by its first run.
  const versionOf = ({ cases }: RunEvidence) =>
    [...new Set(cases.map(({ caseId, identity }) => `${identity[dimension]} ${caseId}`))].sort().join("\n");
  const versions = runs.map(versionOf);
  const firstRuns = new Map(runs.map((run) => [run, runs[versions.indexOf(versionOf(run))]?.runId]));
  return ({ run }) => `${dimension} of ${firstRuns.get(run)}`;
}

function pool(entries: RunCase[]): Variant["cases"] {
  const pooled = [...groupBy(entries, (entry) => entry.caseId)].map(([id, repeats]) => {
    const trialCount = repeats.reduce((sum, repeat) => sum + repeat.trialCount, 0);
    return [id, { trialCount, trials: repeats.flatMap((repeat) => repeat.trials) }] as const;
  });
  return new Map(pooled);
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}
