// The evidence that a session keeps, and how a requirement stands given that and what has changed.
import type { Requirement } from "../contract/contract.ts";
import type { EvidenceKind } from "../contract/evidence-kinds.ts";
import type { Facts } from "../effects/facts.ts";
import { parentOf } from "../effects/paths.ts";
import type { Places } from "../engine/places.ts";
import { memoizeWeakly } from "../formats/memoize.ts";
import { sha256 } from "../formats/sha256.ts";
import type { Mark } from "./checkouts.ts";
import { concerns, isUnder } from "./checks.ts";
import { ownerOf, type Reach, reaches } from "./coverage.ts";
import { bareTestCommand, testedFolders } from "./packages.ts";
import { inFolder } from "./test-runs.ts";

/** Earlier results are kept so that undoing a change brings its pass back. */
const MAX_OF_ONE_SUBJECT = 3;
const MAX_OF_ONE_REQUIREMENT = 60;

export type Attestation = "hook_observed" | "artifact_observed" | "caller_attested";

export interface EvidenceRecord {
  /** See `keyOf`. */
  requirement: string;
  kind: EvidenceKind;
  attestation: Attestation;
  /** `partial` is a pass of only some of the tests. */
  outcome: "pass" | "fail" | "partial" | "not_shown";
  /** When its call began. */
  at: number;
  /** The same for each repetition of one check. */
  subject: string;
  /** The workspace or linked worktree that it speaks for. Absent when it speaks for all. */
  site?: string;
  /** The content that it is about. Absent when no change can make it stale. */
  mark?: Mark;
  /** Files that its own call changed after it had run. */
  overtakenBy?: string[];
  /** Absent when it is about the whole site. */
  reach?: Reach;
  /** Runs the check again, in a way that counts. */
  command?: string;
  /** Hash of what a pinned command stood for when it ran. */
  definition?: string;
  sha256?: string;
}

/** By its text, so that evidence outlives an edit of the rest of the contract. */
export const keyOf = memoizeWeakly(({ text }: Requirement) => sha256(text).slice(0, 16));

/** Whether it is met by running something, as opposed to showing something. */
export function isCheck({ observable }: Requirement): boolean {
  return observable?.kind === "test" || observable?.kind === "command";
}

/** The newest comes first; of two results from one call, a failure. */
export function withRecord(records: EvidenceRecord[], added: EvidenceRecord): EvidenceRecord[] {
  const others = records.filter(({ requirement }) => requirement !== added.requirement);
  const own = [added, ...records.filter((record) => !others.includes(record) && !isClearedBy(added, record))];
  own.sort((a, b) => b.at - a.at || Number(b.outcome === "fail") - Number(a.outcome === "fail"));
  const isRecent = (record: EvidenceRecord, index: number) =>
    own.slice(0, index).filter((newer) => isRepeatOf(newer, record)).length < MAX_OF_ONE_SUBJECT;
  return [...own.filter(isRecent).slice(0, MAX_OF_ONE_REQUIREMENT), ...others];
}

/** A partial pass clears the failure of the same few tests, and no other. */
function isClearedBy(added: EvidenceRecord, record: EvidenceRecord): boolean {
  return added.outcome === "partial" && record.subject === added.subject && record.at < added.at;
}

function isRepeatOf(a: EvidenceRecord, b: EvidenceRecord): boolean {
  return a.subject === b.subject && a.site === b.site && (a.outcome === "not_shown") === (b.outcome === "not_shown");
}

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

interface Situation {
  /** Newest first. */
  records: EvidenceRecord[];
  /** The files that this session has changed, each with the number of the round in which it last did. */
  changes: { site: string; path: string; round: number }[];
  /** The site that the agent is in, which is the one judged when nothing has changed. */
  site: string;
  changedSince(mark: Mark): string[];
  isWaived(requirement: Requirement): boolean;
  /** Whether the user has agreed to what a pinned command stood for in this run. */
  isAgreed(requirement: Requirement, definition: string): boolean;
  facts: Facts;
  places: Places;
}

export interface Standing {
  requirement: Requirement;
  state: State;
  /** The record that decides it. */
  record?: EvidenceRecord;
  /** The files that make it stale. */
  staleBy: string[];
  /** The `changed:` globs in which no file has changed. */
  unchanged?: string[];
  /** What to run to meet it. */
  commands: string[];
  /** The latest round in which the session changed a file that it covers, or 0. */
  lastChange: number;
}

type Weighed = Pick<Standing, "state" | "record" | "staleBy">;

/** A folder that needs a pass. */
interface Target {
  site: string;
  folder: string;
}

export function isMet({ state }: Pick<Standing, "state">): boolean {
  return STATES.indexOf(state) >= STATES.indexOf("attested");
}

export function standingOf(requirement: Requirement, situation: Situation, needsWholeSuite = false): Standing {
  const changes = situation.changes.filter(({ path }) => concerns(requirement, path, situation.places));
  const lastChange = changes.reduce((latest, { round }) => Math.max(latest, round), 0);
  if (situation.isWaived(requirement)) return { requirement, state: "waived", staleBy: [], commands: [], lastChange };
  if (requirement.observable?.companions.length) {
    const unchanged = unchangedCompanions(requirement, changes, situation);
    return {
      requirement,
      state: unchanged.length > 0 ? "missing" : "pass",
      staleBy: [],
      unchanged,
      commands: [],
      lastChange,
    };
  }

  const key = keyOf(requirement);
  const records = situation.records.filter((record) => record.requirement === key);
  const staleBy = stalenessFor(requirement, situation);
  const findings = targetsOf(requirement, changes, situation, needsWholeSuite).map((target) => {
    const own = records.filter((record) => speaksFor(record, target, situation.facts));
    return { target, own, ...weigh(own, staleBy, requirement, situation) };
  });
  const worst = findings.reduce((a, b) => (STATES.indexOf(b.state) < STATES.indexOf(a.state) ? b : a));
  const lacking = findings.filter((finding) => !isMet(finding));
  const commands = lacking.flatMap(({ target, own }) => commandFor(requirement, target, own, situation.facts) ?? []);
  const { state, record } = worst;
  return { requirement, state, record, staleBy: worst.staleBy, commands: [...new Set(commands)], lastChange };
}

/** Each site with a change that calls for a companion needs its own. */
function unchangedCompanions(
  { observable }: Requirement,
  calling: Situation["changes"],
  { changes, places }: Situation,
) {
  const sites = [...new Set(calling.map(({ site }) => site))];
  const lacking = observable?.companions.filter((glob) =>
    sites.some((each) => !changes.some(({ site, path }) => site === each && isUnder(glob, path, places))),
  );
  return (lacking ?? []).map(({ text }) => text);
}

function targetsOf(requirement: Requirement, changes: Situation["changes"], situation: Situation, isWhole: boolean) {
  const sites = changes.length === 0 ? [situation.site] : [...new Set(changes.map(({ site }) => site))];
  const isByPackage = requirement.observable?.kind === "test" && requirement.observable.command === undefined;
  return sites.flatMap((site): Target[] => {
    const changed = isByPackage
      ? changes.filter((change) => change.site === site).map(({ path }) => parentOf(path))
      : [];
    const folders = [...changed, ...(isByPackage && isWhole ? testedFolders(site, situation.facts) : [])];
    // With no package to ask about, any run in the site will do.
    return folders.length === 0 ? [{ site, folder: "" }] : [...new Set(folders)].map((folder) => ({ site, folder }));
  });
}

function speaksFor({ site, reach }: EvidenceRecord, target: Target, facts: Facts): boolean {
  if (site !== undefined && site !== target.site) return false;
  return reach === undefined || target.folder === "" || reaches(reach, target.folder, target.site, facts);
}

function stalenessFor(requirement: Requirement, { changedSince, places }: Situation) {
  const known = new Map<EvidenceRecord, string[]>();
  return (record: EvidenceRecord): string[] => {
    const changed = () => new Set([...(record.overtakenBy ?? []), ...(record.mark ? changedSince(record.mark) : [])]);
    const paths = known.get(record) ?? [...changed()].filter((path) => concerns(requirement, path, places));
    known.set(record, paths);
    return paths;
  };
}

/** The newest result about the present content wins. Without one, the newest result says what is wrong. */
function weigh(
  records: EvidenceRecord[],
  staleBy: (record: EvidenceRecord) => string[],
  requirement: Requirement,
  { isAgreed }: Situation,
): Weighed {
  const results = records.filter(({ outcome }) => outcome === "pass" || outcome === "fail");
  const record = results.find((each) => staleBy(each).length === 0) ?? results[0];
  if (record === undefined) {
    const [latest] = records;
    return { state: latest?.outcome ?? "missing", record: latest, staleBy: [] };
  }
  const found = (state: State) => ({ state, record, staleBy: staleBy(record) });
  if (record.outcome === "fail") return found("fail");
  if (staleBy(record).length > 0) return found("stale");
  if (record.definition !== undefined && !isAgreed(requirement, record.definition)) return found("unapproved");
  return found(record.attestation === "caller_attested" ? "attested" : "pass");
}

function commandFor({ observable }: Requirement, { site, folder }: Target, records: EvidenceRecord[], facts: Facts) {
  if (observable?.command !== undefined) return inFolder(site, observable.command);
  const used = records.find(({ command }) => command !== undefined)?.command;
  if (used !== undefined || observable?.kind !== "test") return used;
  const owner = [folder, site].map((path) => ownerOf(path, site, facts)).find((found) => found !== undefined);
  if (owner?.testCommand) return inFolder(owner.folder, owner.testCommand);
  const bare = bareTestCommand(site, facts);
  if (bare !== undefined) return inFolder(site, bare);
  const other = testedFolders(site, facts).map((path) => ownerOf(path, site, facts))[0];
  return other?.testCommand && inFolder(other.folder, other.testCommand);
}
