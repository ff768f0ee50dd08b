// Keeps apart what changed during the session's turns and what the user changed between them.
import { termsOf } from "../../contract/contract.ts";
import { isInside } from "../../effects/paths.ts";
import { uncommittedIn } from "../../evidence/checkouts.ts";
import { noteDefinitions } from "./definitions.ts";
import type { Site, Touch, Tracking } from "./ledger.ts";
import { type Arrival, arriveAt } from "./progress.ts";

export interface SessionChange extends Touch {
  site: string;
  path: string;
}

/** Whether the contracts say anything that depends on the content of files. */
export function watchesFiles({ contracts }: Tracking): boolean {
  return contracts.map(termsOf).some(({ include, exclude, rules, requirements }) => {
    const limitsWrites = rules.some(
      ({ list, rule }) => list !== "allowed" && rule.kind === "action" && rule.tag === "write",
    );
    return include.length + exclude.length > 0 || limitsWrites || requirements.some(({ observable }) => observable);
  });
}

export function beginTurn(tracking: Tracking, by: "session" | "user" | "host"): void {
  const { ledger, state } = tracking;
  const { progress } = state;
  if (!watchesFiles(tracking)) startAfresh(tracking);
  // A turn that was interrupted had no Stop.
  else if (progress.isWorking) endRound(tracking);
  else for (const [root, site] of openSites(tracking)) site.latest = tracking.checkouts.mark(root);
  if (!progress.isWorking) noteDefinitions(tracking, "user");
  progress.isWorking = by !== "session";
  if (by !== "user") return;
  Object.assign(progress, { continuations: 0, sentBackFor: {}, approvedWrites: [], subagents: [] });
  for (const call of ledger.unfinished) if (call.phase === "started") call.phase = "over";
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

/** A leftover that someone has edited since is an ordinary file. */
export function isLeftover({ ledger, checkouts }: Tracking, path: string): boolean {
  const left = ledger.leftovers[path];
  return left !== undefined && (checkouts.versionOf(path) ?? left) === left;
}

export function openSites(tracking: Tracking): [string, Site][] {
  const { ledger, state, facts, places } = tracking;
  for (const [root, arrival] of Object.entries(state.progress.arrivals)) {
    if (root === places.root || facts.kind(root) === "folder") ledger.sites[root] ??= newSite(tracking, root, arrival);
    else delete state.progress.arrivals[root];
  }
  for (const root of Object.keys(ledger.sites)) if (!(root in state.progress.arrivals)) delete ledger.sites[root];
  return Object.entries(ledger.sites);
}

function newSite({ checkouts, ledger, now }: Tracking, root: string, arrival: Arrival): Site {
  const latest = arrival.time === now ? checkouts.mark(root) : checkouts.markAt(root, arrival);
  if (!arrival.isLate) return { baseline: latest, latest, touched: {} };
  const baseline = checkouts.markAt(root, { ...arrival, time: 0 });
  const touch: Touch = { firstRound: ledger.round + 1, round: ledger.round + 1, origin: "inherited" };
  return {
    baseline,
    latest,
    touched: Object.fromEntries(checkouts.changedSince(baseline).map((path) => [path, touch])),
  };
}

/** Takes no fingerprint, yet lets one be worked out later. */
function startAfresh(tracking: Tracking): void {
  tracking.ledger.sites = {};
  tracking.state.progress.arrivals = {};
  arriveAt(tracking, tracking.places.root);
}
