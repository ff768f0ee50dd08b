// How a requirement stands, given the session's evidence and what has changed.
import type { Requirement } from "../contract/contract.ts";
import type { Facts } from "../effects/facts.ts";
import type { Places } from "../engine/places.ts";
import { memoizeWeakly } from "../formats/memoize.ts";
import type { Mark } from "./checkouts.ts";
import { concerns, isUnder } from "./checks.ts";
import { type EvidenceRecord, keyOf } from "./records.ts";
import { inFolder } from "./test-runs.ts";
import { SiteTests, takesAnyTests } from "./test-standing.ts";

/** From worst to best. */
const STATES = [
  "fail",
  "unapproved",
  "stale",
  "partial",
  "not_shown",
  "missing",
  "attested",
  "pass",
  "waived",
] as const;
export type State = (typeof STATES)[number];

/** What the tests are asked to show: that the work is `done`, that `tests` pass, or that `all` of them do. */
export type Demand = "done" | "tests" | "all";

/** A file that the session has changed, with the number of the round in which it last did. */
export interface Change {
  site: string;
  path: string;
  round: number;
}

export interface Situation {
  demand: Demand;
  /** Newest first. */
  records: EvidenceRecord[];
  changes: Change[];
  /** Those that are more than comments and layout. */
  codeChanges(): Change[];
  /** The last round whose changes need no focused run of their own, as they were verified or reported as unverified. */
  settledRound: number;
  /** The site that the agent is in, which is the one judged when nothing has changed. */
  site: string;
  changedSince(mark: Mark): string[];
  codeChangedSince(mark: Mark): string[];
  /** The names of a file's tests that are new or different since the mark, or else since the session began. */
  changedTests(path: string, site: string, since?: Mark): string[];
  /** The runners' settings that this turn has changed to leave tests out. */
  deselectedIn(site: string): string[];
  isWaived(requirement: Requirement): boolean;
  /** Whether the user has agreed to what a pinned command stood for in this run. */
  isAgreed(requirement: Requirement, definition: string): boolean;
  facts: Facts;
  /** With the project's tasks and scripts as they were before the session changed them. */
  factsBefore: Facts;
  /** Whether the session is known to have upgraded or removed a dependency in this manifest. */
  movesDependency(path: string, site: string): boolean;
  places: Places;
}

/** Why a passing run is not enough. */
export type Shortfall =
  | { kind: "some" | "not-all" | "redefined" }
  | { kind: "uncovered" | "deselected"; path: string }
  | { kind: "other-tests"; run: string };

export interface Weighed {
  state: State;
  /** The record that decides it. */
  record?: EvidenceRecord;
  /** The files that make it stale. */
  staleBy: string[];
  shortfall?: Shortfall;
}

export interface Standing extends Weighed {
  requirement: Requirement;
  /** The `changed:` globs in which no file has changed. */
  unchanged?: string[];
  /** What to run to meet it. */
  commands: string[];
  /** The latest round in which the session changed a file that calls for it, or 0. */
  lastChange: number;
}

export function isMet({ state }: Pick<Standing, "state">): boolean {
  return STATES.indexOf(state) >= STATES.indexOf("attested");
}

export function standingOf(requirement: Requirement, situation: Situation): Standing {
  const { observable } = requirement;
  const isAnyTests = takesAnyTests(requirement);
  const all = isAnyTests ? situation.codeChanges() : situation.changes;
  const changes = all.filter(({ path }) => concerns(requirement, path, situation.places));
  const lastChange = changes.reduce((latest, { round }) => Math.max(latest, round), 0);
  const plain = { requirement, staleBy: [], commands: [], lastChange };
  if (situation.isWaived(requirement)) return { ...plain, state: "waived" };
  if (observable?.companions.length) {
    const unchanged = unchangedCompanions(requirement, changes, situation);
    return { ...plain, state: unchanged.length > 0 ? "missing" : "pass", unchanged };
  }

  const records = situation.records.filter((record) => record.requirement === keyOf(requirement));
  const sites = changes.length === 0 ? [situation.site] : [...new Set(changes.map(({ site }) => site))];
  const bySite = sites.map((site) =>
    isAnyTests
      ? new SiteTests(site, requirement, records, changes, situation).weigh()
      : { results: [weigh(site, requirement, records, situation)], lastChange },
  );
  const owing = bySite.some((each) => each.lastChange > 0) ? bySite.filter((each) => each.lastChange > 0) : bySite;
  const results = owing.flatMap((each) => each.results);
  const { command: _, ...worst } = results.reduce((a, b) =>
    STATES.indexOf(b.state) < STATES.indexOf(a.state) ? b : a,
  );
  const commands = results.flatMap((result) => (isMet(result) ? [] : (result.command ?? [])));
  return {
    requirement,
    ...worst,
    commands: [...new Set(commands)],
    lastChange: Math.max(...owing.map((each) => each.lastChange)),
  };
}

/** Each site with a change that calls for a companion needs its own. */
function unchangedCompanions({ observable }: Requirement, calling: Change[], { changes, places }: Situation) {
  const sites = [...new Set(calling.map(({ site }) => site))];
  const lacking = observable?.companions.filter((glob) =>
    sites.some((each) => !changes.some(({ site, path }) => site === each && isUnder(glob, path, places))),
  );
  return (lacking ?? []).map(({ text }) => text);
}

/** The newest result about the present content wins. Without one, the newest result says what is wrong. */
function weigh(site: string, requirement: Requirement, all: EvidenceRecord[], situation: Situation) {
  const { changedSince, places, isAgreed } = situation;
  const staleBy = memoizeWeakly(({ overtakenBy = [], mark }: EvidenceRecord) => {
    const changed = new Set([...overtakenBy, ...(mark ? changedSince(mark) : [])]);
    return [...changed].filter((path) => concerns(requirement, path, places));
  });
  const records = all.filter((record) => (record.site ?? site) === site);
  const pinned = requirement.observable?.command;
  const command = pinned === undefined ? records.find((each) => each.command)?.command : inFolder(site, pinned);
  const results = records.filter(({ outcome }) => outcome === "pass" || outcome === "fail");
  const record = results.find((each) => staleBy(each).length === 0) ?? results[0] ?? records[0];
  const found = (state: State): Weighed & { command?: string } => {
    return { state, record, command, staleBy: record ? staleBy(record) : [] };
  };
  if (record?.outcome !== "pass") return found(record?.outcome ?? "missing");
  if (staleBy(record).length > 0) return found("stale");
  if (record.definition !== undefined && !isAgreed(requirement, record.definition)) return found("unapproved");
  return found(record.attestation === "caller_attested" ? "attested" : "pass");
}
