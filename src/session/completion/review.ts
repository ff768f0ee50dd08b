// How the session stands: each requirement, the changes outside the scope, and the checks that were weakened.

import type { Line, Requirement } from "../../contract/contract.ts";
import { contractsIn, type Layer, type LayerRequirement, requirementsIn } from "../../contract/policy.ts";
import type { Facts } from "../../effects/facts.ts";
import { childOf, isInside } from "../../effects/paths.ts";
import { judgeChangedFile } from "../../engine/judge.ts";
import { mayExplain } from "../../evidence/failures.ts";
import { bearsOnTests, definesTasks, holdsTests } from "../../evidence/outline.ts";
import { keyOf } from "../../evidence/records.ts";
import { losesVersion } from "../../evidence/source-text.ts";
import { type Demand, type Situation, type Standing, standingOf } from "../../evidence/standing.ts";
import { changedTests, findWeakenings, type Weakening } from "../../evidence/weakening.ts";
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

/** `claimed` is given at a turn's end. A gate or a status weighs the whole session's work. */
export function standingsIn(tracking: Tracking, all: SessionChange[], cwd: string, claimed?: Demand) {
  const { ledger, checkouts, state, world, policy } = tracking;
  const isWork = (path: string) => !isLeftover(tracking, path);
  const baselineOf = (site: string) => ledger.sites[site]?.baseline ?? "";
  const recoded = memoize((site) => new Set(checkouts.codeChangedSince(baselineOf(site))));
  const outlineAt = memoize((key) => {
    const [mark, path]: [string, string] = JSON.parse(key);
    return checkouts.outlinesAt(mark, [path]).get(path);
  });
  const deselectedIn = memoize((site) => {
    const recent = all.filter((change) => change.site === site && change.round > (ledger.turnStart?.round ?? 0));
    const settings = recent.filter(({ path }) => !holdsTests(path) || path.endsWith("conftest.py"));
    return weakeningsIn(tracking, settings).flatMap(({ kind, path }) => (kind === "ignored" ? path : []));
  });
  const factsBefore = withTasksAsBefore(tracking, all);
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
    const situation: Situation = {
      demand: claimed ?? "done",
      settledRound: (claimed && ledger.answered[layer.mode]?.[keyOf(requirement)]) || 0,
      records: ledger.records,
      changes,
      site: siteAtHand(tracking, layer, cwd),
      codeChanges: () => changes.filter(({ site, path }) => recoded(site).has(path)),
      changedSince: (mark) => checkouts.changedSince(mark).filter(isWork),
      codeChangedSince: (mark) => checkouts.codeChangedSince(mark).filter(isWork),
      changedTests: (path, site, since = baselineOf(site)) =>
        holdsTests(path)
          ? changedTests(outlineAt(JSON.stringify([since, path])), checkouts.outlinesNow([path]).get(path))
          : [],
      deselectedIn,
      factsBefore,
      movesDependency(path, site) {
        const baseline = baselineOf(site);
        const before = baseline && checkouts.committedText(baseline, path);
        return losesVersion(path, before ?? "", world.facts.readFile(path) ?? "");
      },
      isWaived: () => isAccepted(),
      isAgreed: (_: Requirement, definition: string) => agreed.includes(definition) || isAccepted(definition),
      facts: world.facts,
      places: world.placesOf(layer),
    };
    return standingOf(requirement, situation) as LayerStanding;
  });
  return standings.filter((standing, index) => !standings.slice(0, index).some((other) => repeats(standing, other)));
}

/** Reads the tasks and test scripts that the session has changed as its first commit has them. */
function withTasksAsBefore({ ledger, checkouts, world: { facts } }: Tracking, changes: SessionChange[]): Facts {
  const sites = new Map(changes.flatMap(({ path, site }) => (definesTasks(path) ? [[path, site]] : [])));
  const readFile = memoize((path) => {
    const baseline = ledger.sites[sites.get(path) ?? ""]?.baseline;
    if (baseline === undefined) return facts.readFile(path);
    const [before, now] = [checkouts.outlinesAt(baseline, [path]), checkouts.outlinesNow([path])].map((outlines) =>
      JSON.stringify(outlines.get(path)?.tasks),
    );
    return before === now ? facts.readFile(path) : checkouts.committedText(baseline, path);
  });
  return sites.size === 0 ? facts : { ...facts, readFile };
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

/** The session's weakenings that lie between a failing run of this turn and the pass that ended it. */
export function weakeningsBehindPasses(
  tracking: Tracking,
  weakenings: Weakening[],
  standings: Standing[],
): Weakening[] {
  const { ledger, checkouts } = tracking;
  const green = standings.filter(({ state }) => state !== "fail").map(({ requirement }) => keyOf(requirement));
  const failures = ledger.records.filter(
    ({ outcome, requirement, at }) =>
      outcome === "fail" && green.includes(requirement) && at >= (ledger.turnStart?.at ?? 0),
  );
  const paths = [...new Set(weakenings.map(({ path }) => path))];
  const found = failures.flatMap((failure) => {
    if (failure.mark === undefined || paths.length === 0) return [];
    const since = findWeakenings(checkouts.outlinesAt(failure.mark, paths), checkouts.outlinesNow(paths));
    return since.filter((weakening) => mayExplain(weakening, failure));
  });
  // To correct a test that the session itself wrote weakens nothing that the user had.
  const isFound = ({ kind, path, tests = [] }: Weakening) =>
    found.some(
      (each) =>
        each.kind === kind && each.path === path && (!tests.length || each.tests?.some((name) => tests.includes(name))),
    );
  return weakenings.filter(isFound);
}
