// A session's evidence and changes, with what changed in its turns kept apart from what the user changed between them.
import { termsOf } from "../../contract/contract.ts";
import { contractsIn, type LayerRequirement, requirementsIn } from "../../contract/policy.ts";
import { isInside } from "../../effects/paths.ts";
import type { ToolCall } from "../../effects/tool-call.ts";
import type { Mode } from "../../engine/decision.ts";
import { type Checkouts, type Mark, uncommittedIn } from "../../evidence/checkouts.ts";
import { definitionOf } from "../../evidence/checks.ts";
import { isLitter } from "../../evidence/file-kinds.ts";
import type { EvidenceRecord } from "../../evidence/records.ts";
import type { Arrival } from "../state.ts";
import type { Context } from "../world.ts";
import { arriveAt, arriveAtStart } from "./progress.ts";

const LEDGER = "ledger";
const MAX_AGREED_DEFINITIONS = 20;

interface Ledger {
  /** A round ends each time that the session's changes are listed. */
  round: number;
  /** The round and the time at which the user last wrote. */
  turnStart?: { round: number; at: number };
  /** By root: the projects, repositories and linked worktrees that the session has worked in. */
  sites: Record<string, Site>;
  records: EvidenceRecord[];
  unfinished: UnfinishedCall[];
  /** The versions of the files that runners left behind or rewrote. */
  leftovers: Record<string, string>;
  /** By mode and requirement, the last round at whose end it was met or the user was told that it was not. */
  answered: Partial<Record<Mode, Record<string, number>>>;
  /** The last round whose changes were compared with the scope. */
  scopeRound: number;
  /** By pinned command: what it stood for when the last turn ended, and each meaning that the user has agreed to. */
  definitions: Record<string, { last: string; agreed: string[]; otherSites?: string[] }>;
}

interface Site {
  /** The content when the session began. */
  baseline: Mark;
  /** The content when this round began. */
  latest: Mark;
  touched: Record<string, Touch>;
}

interface Touch {
  firstRound: number;
  round: number;
  /** An `inherited` change was already there at the guard's first event, and may be anyone's. */
  origin: "turn" | "approved" | "inherited";
}

export interface SessionChange extends Touch {
  site: string;
  path: string;
}

/** A call with a check in it, whose result has not been seen. */
export interface UnfinishedCall {
  id?: string;
  call: ToolCall;
  at: number;
  /** By site, the content when it started. */
  marks: Record<string, Mark>;
  /** `over`: it is not running any more, though its result may still turn up. */
  phase: "started" | "background" | "over";
}

export interface Tracking extends Context {
  ledger: Ledger;
  checkouts: Checkouts;
}

/** Opens the ledger for `use`, and saves it afterwards. */
export function withLedger<Result>(context: Context, use: (tracking: Tracking) => Result): Result {
  const { state, attachments, world, policy } = context;
  const lists = { sites: {}, records: [], unfinished: [], leftovers: {}, answered: {}, definitions: {} };
  const ledger = attachments.get<Ledger>(LEDGER) ?? { round: 0, scopeRound: 0, ...lists };
  const checkouts = world.checkouts(attachments);
  const result = use({ state, attachments, world, policy, ledger, checkouts });
  checkouts.keepOnly([
    ...Object.values<Site>(ledger.sites).flatMap(({ baseline, latest }) => [baseline, latest]),
    ...ledger.records.flatMap(({ mark }) => mark ?? []),
    ...ledger.unfinished.flatMap(({ marks }) => Object.values(marks)),
  ]);
  if (ledger.records.length > 0) state.progress.hasEvidence = true;
  attachments.set(LEDGER, ledger);
  return result;
}

/** Whether the contracts say anything that depends on the content of files. */
export function watchesFiles({ policy }: Context): boolean {
  return contractsIn(policy).some(({ contract }) => {
    const { include, exclude, rules, requirements } = termsOf(contract);
    const limitsWrites = rules.some(
      ({ list, rule }) => list !== "allowed" && rule.kind === "action" && rule.tag === "write",
    );
    return include.length + exclude.length > 0 || limitsWrites || requirements.some(({ observable }) => observable);
  });
}

export function beginTurn(context: Context, by: "session" | "user" | "host"): void {
  withLedger(context, (tracking) => {
    const { ledger, state, checkouts } = tracking;
    const { progress } = state;
    if (!watchesFiles(tracking)) startAfresh(tracking);
    // A turn that was interrupted had no Stop.
    else if (progress.isWorking) endRound(tracking);
    else for (const [root, site] of openSites(tracking)) site.latest = checkouts.mark(root);
    if (!progress.isWorking) noteDefinitions(tracking, "user");
    progress.isWorking = by !== "session";
    if (by !== "user") return;
    ledger.turnStart = { round: ledger.round, at: tracking.world.now };
    Object.assign(progress, { continuations: 0, sentBackFor: {}, approvedWrites: [], subagents: [] });
    for (const call of ledger.unfinished) if (call.phase === "started") call.phase = "over";
  });
}

/** Takes no fingerprint, yet lets one be worked out later. */
function startAfresh(tracking: Tracking): void {
  tracking.ledger.sites = {};
  tracking.state.progress.arrivals = {};
  arriveAtStart(tracking);
}

/** Adds what changed in this round to the session's changes. */
export function endRound(tracking: Tracking): void {
  const { ledger, checkouts, state } = tracking;
  const sites = openSites(tracking);
  const round = ++ledger.round;
  for (const [root, site] of sites) {
    for (const path of workSince(tracking, root, site)) {
      const origin = state.progress.approvedWrites.some((target) => isInside(path, target.path)) ? "approved" : "turn";
      site.touched[path] = { firstRound: site.touched[path]?.firstRound ?? round, round, origin };
    }
    site.latest = checkouts.mark(root);
  }
  state.progress.roundDid = undefined;
}

/** The committed files that a mere pull or branch switch brings are not the session's work. */
function workSince({ checkouts, state }: Tracking, root: string, site: Site): string[] {
  const changed = checkouts.changedSince(site.latest);
  if (state.progress.roundDid !== "move") return changed;
  const uncommitted = new Set(uncommittedIn(checkouts, root));
  return changed.filter((path) => uncommitted.has(path));
}

/** What changed in the session's rounds so far, and has not been put back. */
export function sessionChanges({ ledger, checkouts }: Tracking): SessionChange[] {
  return Object.entries(ledger.sites).flatMap(([site, { baseline, touched }]) => {
    if (Object.keys(touched).length === 0) return [];
    return checkouts
      .changedSince(baseline)
      .flatMap((path) => (touched[path] ? [{ site, path, ...touched[path] }] : []));
  });
}

/** What a runner or an editor left. A runner's file that someone has edited since is an ordinary one. */
export function isLeftover({ ledger, checkouts }: Tracking, path: string): boolean {
  if (isLitter(path)) return true;
  const left = ledger.leftovers[path];
  return left !== undefined && (checkouts.versionOf(path) ?? left) === left;
}

function openSites(tracking: Tracking): [string, Site][] {
  const { ledger, state, world } = tracking;
  const { arrivals } = state.progress;
  for (const [root, arrival] of Object.entries(arrivals)) {
    const isThere = root === world.placesOf().root || world.facts.kind(root) === "folder";
    if (isThere) ledger.sites[root] ??= newSite(tracking, root, arrival);
    else delete arrivals[root];
  }
  for (const root of Object.keys(ledger.sites)) if (!(root in arrivals)) delete ledger.sites[root];
  return Object.entries(ledger.sites);
}

function newSite({ checkouts, ledger, world }: Tracking, root: string, arrival: Arrival): Site {
  const latest = arrival.time === world.now ? checkouts.mark(root) : checkouts.markAt(root, arrival);
  if (!arrival.isLate) return { baseline: latest, latest, touched: {} };
  const baseline = checkouts.markAt(root, { ...arrival, time: 0 });
  const touch: Touch = { firstRound: ledger.round + 1, round: ledger.round + 1, origin: "inherited" };
  const touched = Object.fromEntries(checkouts.changedSince(baseline).map((path) => [path, touch]));
  return { baseline, latest, touched };
}

/** At a turn's start, a pinned command that means something else than at the last turn's end is the user's doing. */
export function noteDefinitions({ policy, ledger, world }: Tracking, changedBy: "user" | "agent"): void {
  for (const { observable, layer } of requirementsIn(policy)) {
    const command = observable?.command;
    const known = ledger.definitions[command ?? ""];
    if (command === undefined || (known === undefined && changedBy === "agent")) continue;
    const last = definitionOf(command, world.placesOf(layer).root, world.facts);
    const agreed = [...(known?.agreed ?? []), ...(changedBy === "user" && last !== known?.last ? [last] : [])];
    ledger.definitions[command] = { ...known, last, agreed: agreed.slice(-MAX_AGREED_DEFINITIONS) };
  }
}

/** What a pinned command stands for now. Where no turn's start saw it, the commit says what the user agreed to. */
export function definitionNow(tracking: Tracking, { layer }: LayerRequirement, command: string, root: string): string {
  const { ledger, checkouts, world } = tracking;
  const { facts } = world;
  const known = ledger.definitions[command];
  const isOwnSite = root === world.placesOf(layer).root || world.placesOf().worktreeRootOf(root) !== undefined;
  if (known === undefined || !(isOwnSite || known.otherSites?.includes(root))) {
    arriveAt(tracking, root);
    const latest = new Map(openSites(tracking)).get(root)?.latest;
    const changed = new Set(latest && checkouts.changedSince(latest));
    const readFile = (path: string) =>
      latest && changed.has(path) ? checkouts.committedText(latest, path) : facts.readFile(path);
    const committed = definitionOf(command, root, { ...facts, readFile });
    const { last = committed, agreed = [], otherSites = [] } = known ?? {};
    ledger.definitions[command] = { last, agreed: [...agreed, committed], otherSites: [...otherSites, root] };
  }
  return definitionOf(command, root, facts);
}
