// How the session stands: each requirement, the changes outside the scope, and the checks that were weakened.
import type { Line } from "../../contract/contract.ts";
import { isInside } from "../../effects/paths.ts";
import { judgeChangedFile } from "../../engine/judge.ts";
import { siteOf } from "../../evidence/relevance.ts";
import { type Situation, type Standing, standingOf } from "../../evidence/standing.ts";
import { bearsOnTests, findWeakenings, type Weakening } from "../../evidence/weakening.ts";
import { isAgreed, subjectOf } from "./definitions.ts";
import type { Tracking } from "./ledger.ts";
import { isLeftover, type SessionChange } from "./rounds.ts";

export interface Stray extends SessionChange {
  /** The line of the contract that it goes against. */
  line?: Line;
  /** A runner's own output, in a place that the contract merely does not include. */
  isHarmless: boolean;
}

export function standingsIn(
  tracking: Tracking,
  changes: SessionChange[],
  cwd: string,
  needsWholeSuite = false,
): Standing[] {
  const { ledger, checkouts, state, facts, places } = tracking;
  const situation: Situation = {
    records: ledger.records,
    changes: changes.filter(({ site, path }) => isInside(path, site) && !isLeftover(tracking, path)),
    site: siteOf(cwd, places) ?? places.root,
    changedSince: (mark) => checkouts.changedSince(mark).filter((path) => !isLeftover(tracking, path)),
    isWaived: (requirement) => state.progress.accepted.includes(subjectOf(tracking, requirement)),
    isAgreed: (requirement, definition) => isAgreed(tracking, requirement, definition),
    facts,
    places,
  };
  return tracking.requirements.map((requirement) => standingOf(requirement, situation, needsWholeSuite));
}

export function straysIn(tracking: Tracking, changes: SessionChange[]): Stray[] {
  const { places } = tracking;
  return changes.flatMap((change) => {
    if (change.origin === "inherited") return [];
    const findings = tracking.contracts.flatMap((contract) => judgeChangedFile(contract, change.path, places) ?? []);
    const finding = findings.find(({ decision }) => decision === "block") ?? findings[0];
    if (finding === undefined || (finding.decision === "ask" && change.origin === "approved")) return [];
    return [
      { ...change, line: finding.line, isHarmless: finding.decision === "ask" && isLeftover(tracking, change.path) },
    ];
  });
}

export function weakeningsIn({ ledger, checkouts }: Tracking, changes: SessionChange[]): Weakening[] {
  return Object.entries(ledger.sites).flatMap(([root, { baseline }]) => {
    const own = changes.filter(({ site, origin }) => site === root && origin !== "inherited");
    const paths = own.map(({ path }) => path).filter(bearsOnTests);
    if (paths.length === 0) return [];
    return findWeakenings(checkouts.outlinesAt(baseline, paths), checkouts.outlinesNow(paths));
  });
}
