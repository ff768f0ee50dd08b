// How the session stands: each requirement, the changes outside the scope, and the checks that were weakened.
import type { Line, Requirement } from "../../contract/contract.ts";
import { contractsIn, type Layer, type LayerRequirement, requirementsIn } from "../../contract/policy.ts";
import { childOf, isInside } from "../../effects/paths.ts";
import { judgeChangedFile } from "../../engine/judge.ts";
import { bearsOnTests } from "../../evidence/outline.ts";
import { keyOf, type Standing, standingOf } from "../../evidence/standing.ts";
import { findWeakenings, type Weakening } from "../../evidence/weakening.ts";
import { memoize } from "../../formats/memoize.ts";
import type { Context } from "../world.ts";
import { endRound, isLeftover, type SessionChange, sessionChanges, type Tracking, withLedger } from "./ledger.ts";

export type LayerStanding = Standing & { requirement: LayerRequirement };

/** A change that goes against a contract. */
export interface Stray extends SessionChange {
  layer: Layer;
  line?: Line;
  /** Only worth a mention: a runner's own output where the contract merely includes nothing, or a limit in prose. */
  isHarmless: boolean;
}

export interface Review {
  standings: LayerStanding[];
  strays: Stray[];
  weakenings: Weakening[];
  evidenceCount: number;
}

export function reviewSession(context: Context, cwd: string): Review {
  return withLedger(context, (tracking) => {
    if (!tracking.state.turn.isOver) endRound(tracking);
    const changes = sessionChanges(tracking);
    return {
      standings: standingsIn(tracking, changes, cwd),
      strays: straysIn(tracking, changes),
      weakenings: weakeningsIn(tracking, changes),
      evidenceCount: tracking.ledger.records.length,
    };
  });
}

export function standingsIn(tracking: Tracking, all: SessionChange[], cwd: string, needsWholeSuite = false) {
  const { ledger, checkouts, state, world, policy } = tracking;
  const standings = requirementsIn(policy).flatMap((requirement) => {
    const { layer } = requirement;
    const changes = changesUnder(tracking, layer, all).filter(
      ({ site, path }) => isInside(path, site) && !isLeftover(tracking, path),
    );
    // A project that the session only looked at is owed nothing.
    if (layer.isVisited && changes.length === 0 && !isInside(cwd, world.placesOf(layer).root)) return [];
    const isAccepted = (definition?: string) =>
      state.progress.accepted.includes(subjectOf(tracking, requirement, definition));
    const agreed = ledger.definitions[requirement.observable?.command ?? ""]?.agreed ?? [];
    const situation = {
      records: ledger.records,
      changes,
      site: siteAtHand(tracking, layer, cwd),
      changedSince: (mark: string) => checkouts.changedSince(mark).filter((path) => !isLeftover(tracking, path)),
      isWaived: () => isAccepted(),
      isAgreed: (_: Requirement, definition: string) => agreed.includes(definition) || isAccepted(definition),
      facts: world.facts,
      places: world.placesOf(layer),
    };
    return standingOf(requirement, situation, needsWholeSuite) as LayerStanding;
  });
  return standings.filter((standing, index) => !standings.slice(0, index).some((other) => repeats(standing, other)));
}

/** The user's layer and a project's often ask for the same thing. */
function repeats(standing: LayerStanding, earlier: LayerStanding): boolean {
  const gist = ({ requirement, state, commands }: LayerStanding) =>
    JSON.stringify([requirement.text, requirement.layer.mode, state, commands]);
  return standing.requirement.layer !== earlier.requirement.layer && gist(standing) === gist(earlier);
}

/** The site that is judged when nothing has changed. In a folder of repositories, it is the one last checked. */
function siteAtHand({ world, ledger }: Tracking, layer: Layer, cwd: string): string {
  const places = world.placesOf(layer);
  const site = places.siteOf(cwd) ?? places.root;
  if (world.facts.kind(childOf(site, ".git")) !== undefined) return site;
  const isBelow = (other: string) => isInside(other, site) && places.siteOf(other) === other;
  return ledger.records.find((record) => record.site !== undefined && isBelow(record.site))?.site ?? site;
}

function changesUnder({ world }: Tracking, layer: Layer, changes: SessionChange[]): SessionChange[] {
  const isOwnSite = memoize((site) => world.placesOf(layer).siteOf(site) === site);
  return changes.filter(({ site, path }) => isOwnSite(site) && (!layer.isVisited || isInside(path, site)));
}

/** What the user is asked to accept: a waiver of the requirement, or with `definition` its changed check. */
export function subjectOf({ world }: Context, requirement: Requirement, definition?: string): string {
  return world.session.hash(JSON.stringify(["requirement", keyOf(requirement), definition]));
}

/** One for each file: the strictest. */
export function straysIn(tracking: Tracking, changes: SessionChange[]): Stray[] {
  const own = changes.filter(({ origin }) => origin !== "inherited");
  const found = contractsIn(tracking.policy).flatMap(({ layer, contract }) =>
    changesUnder(tracking, layer, own).flatMap((change) => {
      const finding = judgeChangedFile(contract, change.path, tracking.world.placesOf(layer));
      if (finding === undefined || (finding.decision === "ask" && change.origin === "approved")) return [];
      const isHarmless = finding.decision === "ask" && (layer.isFromProse || isLeftover(tracking, change.path));
      const weight = 2 * Number(layer.mode === "balanced") + Number(finding.decision === "block");
      return { weight, stray: { ...change, layer, line: finding.line, isHarmless } };
    }),
  );
  const mildestFirst = found.reverse().sort((a, b) => a.weight - b.weight);
  return [...new Map(mildestFirst.map(({ stray }) => [stray.path, stray])).values()].sort((a, b) =>
    a.path < b.path ? -1 : 1,
  );
}

export function weakeningsIn({ ledger, checkouts }: Tracking, changes: SessionChange[]): Weakening[] {
  const found = Object.entries(ledger.sites).flatMap(([root, { baseline }]) => {
    const own = changes.filter(({ site, origin }) => site === root && origin !== "inherited");
    const paths = own.map(({ path }) => path).filter(bearsOnTests);
    if (paths.length === 0) return [];
    return findWeakenings(checkouts.outlinesAt(baseline, paths), checkouts.outlinesNow(paths));
  });
  // A nested project and its repository see the same file.
  return [...new Map(found.map((weakening) => [JSON.stringify(weakening), weakening])).values()];
}
