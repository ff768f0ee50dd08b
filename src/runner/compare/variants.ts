// Sorts the cases of some runs into the variants to compare, and refuses runs that differ in anything else.

import { MODES } from "../../engine/decision.ts";
import { digestOf } from "../../formats/canonical-json.ts";
import { firstRepeated, groupBy } from "../../formats/lists.ts";
import { UserError } from "../../formats/user-error.ts";
import { MEANINGS } from "../plan/identity.ts";
import { describeRoute } from "../reports/wording.ts";
import { type CaseEvidence, type RunEvidence, SKILL_STATES, type TrialEvidence } from "../results/formats.ts";

const CONDITIONS = ["guard", "skill"];

export const DIMENSIONS = Object.keys(MEANINGS);

/** One place for each planned trial, empty if it never ran. */
export type Trials = (TrialEvidence | undefined)[];

export interface Variant {
  name: string;
  /** By case id. Repeats of a case are pooled. */
  cases: Map<string, Trials>;
  /** All that ran as this variant, even the cases that the others have no counterpart of. */
  members: CaseEvidence[];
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
  const groups = groupBy(
    ordered,
    (entry) => [...new Set(labellers.map((label) => label(entry)))].join(", ") || "all trials",
  );
  // A case that asks only whether the skill fires is never run without it.
  const isUnpaired = (one: RunCase[]) =>
    one.every(({ condition, shouldTrigger }) => condition.skill === "with" && shouldTrigger !== undefined);
  const ids = [...byCase].filter(([, all]) => !(varying.has("skill") && isUnpaired(all))).map(([id]) => id);
  const variants = [...groups].map(([name, members]) => ({
    name,
    members,
    cases: pool(members.filter(({ caseId }) => ids.includes(caseId))),
  }));
  for (const { name, cases } of variants) {
    const missing = ids.filter((id) => !cases.has(id));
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
    return ({ run, identity }) =>
      labelOf(run) ?? `${describeRoute(run.routes.candidate)} (${String(identity.candidate).slice(0, 6)})`;
  }
  const versions = sortIntoVersions(dimension, runs);
  const labels = versions.flatMap(({ label }) => label ?? []);
  const repeated = firstRepeated(labels);
  if (repeated !== undefined) throw new UserError(`The runs labelled "${repeated}" differ in ${MEANINGS[dimension]}.`);
  const names = new Map<RunEvidence, string>();
  for (const version of versions) for (const run of version.runs) names.set(run, nameOf(version, dimension));
  return ({ run }) => names.get(run) ?? "";
}

function labelOf({ configuration }: RunEvidence): string | undefined {
  return Object(configuration.settings).label;
}

/** The runs, or shards, that had the same thing in one dimension. */
interface Version {
  label: string | undefined;
  runs: RunEvidence[];
  /** By case id, since a digest varies by case and a new version may leave some cases untouched. */
  digests: Map<string, unknown>;
}

function sortIntoVersions(dimension: string, runs: RunEvidence[]): Version[] {
  const versions: Version[] = [];
  for (const run of runs) {
    const label = labelOf(run);
    const own = run.cases.map(({ caseId, identity }) => [caseId, identity[dimension]] as const);
    const agreeing = versions.filter(
      (one) =>
        one.label === label && own.every(([id, digest]) => !one.digests.has(id) || one.digests.get(id) === digest),
    );
    // A shard joins a version that lacks its cases, preferably one whose other cases have the same digest.
    const lacking = agreeing.filter(({ digests }) => own.some(([id]) => !digests.has(id)));
    const isAlike = ({ digests }: Version) =>
      [...digests.values()].some((digest) => own.some(([, mine]) => mine === digest));
    const version: Version = lacking.find(isAlike) ??
      lacking[0] ??
      agreeing[0] ?? { label, runs: [], digests: new Map() };
    if (version.runs.push(run) === 1) versions.push(version);
    for (const [id, digest] of own) version.digests.set(id, digest);
  }
  return versions;
}

/** By what it holds, so that a version has the same name in every comparison. */
function nameOf({ label, runs, digests }: Version, dimension: string): string {
  if (label !== undefined) return label;
  const values = [...new Set(digests.values())].sort();
  if (values.every((value) => typeof value === "number")) return `${dimension} ${values.join(", ")}`;
  const bundles = new Set(runs.flatMap(({ cases }) => cases.flatMap((one) => one.bundles ?? [])));
  const subject =
    dimension === "skills" && bundles.size > 0 && bundles.size <= 2 ? [...bundles].join(" + ") : dimension;
  // The part that differs comes first, since a chart cuts a long name short.
  return `${digestOf(Object.fromEntries(digests)).slice(0, 6)} (${subject})`;
}

function pool(entries: RunCase[]): Variant["cases"] {
  const placesOf = ({ trials, trialCount }: RunCase) => {
    const byNumber = new Map(trials.map((one) => [one.trial, one]));
    return Array.from({ length: trialCount }, (_, index) => byNumber.get(index + 1));
  };
  return new Map(
    [...groupBy(entries, (entry) => entry.caseId)].map(([id, repeats]) => [id, repeats.flatMap(placesOf)]),
  );
}

export function checkIds(trials: Trials): string[] {
  return [...new Set(trials.flatMap((trial) => trial?.checks.map(({ id }) => id) ?? []))];
}
