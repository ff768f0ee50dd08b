// Judges a turn's end: whether a claim of "done" is backed, and whether the agent is sent back.
import { contractsIn, type Layer } from "../../contract/policy.ts";
import type { Reason } from "../../engine/decision.ts";
import { checksNamedBy } from "../../evidence/checks.ts";
import { type CheckName, type Claim, explainsTestChange, findClaim, mentionsFailure } from "../../evidence/claims.ts";
import { isCode } from "../../evidence/file-kinds.ts";
import { isCheck, keyOf } from "../../evidence/records.ts";
import { type Demand, isMet, type Standing } from "../../evidence/standing.ts";
import type { Weakening } from "../../evidence/weakening.ts";
import { excerpt } from "../../formats/printable.ts";
import type { StopEvent } from "../../hosts/host-event.ts";
import { type Approval, requestApproval } from "../approvals.ts";
import { isNews } from "../notices.ts";
import type { Conclusion } from "../outcome.ts";
import type { Context } from "../world.ts";
import { checksIn, finishLate } from "./checks.ts";
import { endRound, noteDefinitions, sessionChanges, type Tracking, watchesFiles, withLedger } from "./ledger.ts";
import {
  type LayerStanding,
  type Stray,
  standingsIn,
  straysIn,
  subjectOf,
  weakeningsBehindPasses,
  weakeningsIn,
} from "./review.ts";

/** Kinds of evidence that the guard can see for itself. */
const OBSERVED = new Set(["test", "command", "file", "api", "real_page"]);

/** What the layers of one mode make of a turn's end. */
interface Judgement {
  /** Its mode says whether `sendsBack` is enforced. */
  layer: Layer;
  sendsBack: boolean;
  isVerified: boolean;
  /** What the agent is sent back for: evidence, and changes outside the scope that it must account for. */
  demanded: Standing[];
  unaccounted: Stray[];
  /** The weakenings that turned a failing test green, for which it must give a reason. */
  unexplained: Weakening[];
  /** What the user is told is unverified, as the turn ends. */
  unverified: Standing[];
  reasons: Reason[];
}

export interface TurnVerdict extends Judgement {
  claim: Claim | undefined;
  standings: LayerStanding[];
  /** What has changed outside the scope since the last turn's end. */
  strays: Stray[];
  /** All of the session's, and those that the user has not been told of. */
  weakenings: Weakening[];
  newWeakenings: Weakening[];
  /** The failing runs on which a turn that changed code ends, when its message does not say so. */
  unadmitted: Standing[];
  /** A check or a subagent is still running. */
  isWaiting: boolean;
  /** The codes with which the user can waive a requirement, or accept its changed check. */
  offers: Map<Standing, Approval>;
}

export function endTurn(context: Context, event: StopEvent): Conclusion {
  const verdict = withLedger(context, (tracking) => judgeTurn(tracking, event));
  const { progress } = context.state;
  if (verdict.sendsBack && verdict.layer.mode === "balanced") {
    progress.continuations++;
    progress.sentBackFor.scope ||= verdict.unaccounted.length > 0;
    progress.sentBackFor.weakening ||= verdict.unexplained.length > 0;
    progress.sentBackFor.evidence ||= verdict.demanded.length > 0;
  } else progress.isWorking = false;
  const code = [...verdict.offers.values()].at(-1)?.code;
  return { verdict, approval: code === undefined ? undefined : { code, state: "requested" } };
}

function judgeTurn(tracking: Tracking, event: StopEvent): TurnVerdict {
  const { ledger, state, policy } = tracking;
  const { progress } = state;
  for (const { id } of ledger.unfinished) if (id !== undefined) finishLate(tracking, id, () => event.findResult(id));
  ledger.unfinished = ledger.unfinished.filter(({ phase }) => phase !== "over");
  // Whether prose is owed depends on files only if no call shows that work was done.
  const isUnclear = !progress.hasActed && Object.keys(ledger.answered).length === 0;
  if (watchesFiles(tracking) || (isUnclear && findClaim(event.message))) endRound(tracking);
  noteDefinitions(tracking, "agent");

  const changes = sessionChanges(tracking);
  const turnRound = ledger.turnStart?.round ?? 0;
  const changedCode = changes.some(({ path, round }) => round > turnRound && isCode(path));
  const claim = findClaim(event.message, changedCode);
  const standings = standingsIn(tracking, changes, event.cwd, demandOf(claim));
  const weakenings = weakeningsIn(tracking, changes);
  const behindPasses = weakeningsBehindPasses(tracking, weakenings, standings);
  const unexplained = behindPasses.length === 0 || explainsTestChange(event.message) ? [] : behindPasses;
  const strays = straysIn(
    tracking,
    changes.filter(({ round }) => round > ledger.scopeRound),
  );
  const isWaiting = isStillRunning(tracking, event);
  // Each mode's layers are judged apart, the enforced ones first.
  const layers = contractsIn(policy).map(({ layer }) => layer);
  const judgements = ["balanced", "shadow"]
    .flatMap((mode) => layers.find((layer) => layer.mode === mode) ?? [])
    .map((layer) => judgeIn(layer, tracking, event, { claim, standings, strays, isWaiting, unexplained }));
  const judged = judgements.reduce((first, next) => (isQuiet(first) && !next.isVerified ? next : first));
  ledger.scopeRound = ledger.round;
  if (judged.isVerified) progress.continuations = 0;

  withdrawOffers(tracking, standings.filter(isMet));
  const offered = judged.sendsBack ? judged.demanded : isWaiting ? [] : judged.unverified;
  const offers = new Map(
    judged.layer.mode === "balanced" ? offered.flatMap((standing) => offer(tracking, standing)) : [],
  );
  const isToldAnyway = (standing: Standing) => judged.layer.mode === "balanced" && judged.unverified.includes(standing);
  const isUntold = (standing: LayerStanding) =>
    failedThisTurn(standing, tracking) && standing.lastChange > turnRound && !isToldAnyway(standing);
  const isOver = !(judged.sendsBack && judged.layer.mode === "balanced");
  const unadmitted =
    isOver && !isWaiting ? standings.filter((each) => isUntold(each) && !mentionsFailure(event.message)) : [];
  const newWeakenings = weakenings.filter(({ kind, path }) => isNews(tracking, `${kind} ${path}`));
  return { ...judged, claim, standings, strays, weakenings, newWeakenings, unadmitted, isWaiting, offers };
}

function demandOf(claim: Claim | undefined): Demand {
  if (claim?.isWholeSuite) return "all";
  return claim?.checks.includes("tests") ? "tests" : "done";
}

function failedThisTurn({ state, record }: Standing, { ledger }: Tracking): boolean {
  return state === "fail" && record?.attestation === "hook_observed" && record.at >= (ledger.turnStart?.at ?? 0);
}

function isQuiet({ sendsBack, unverified }: Judgement): boolean {
  return !sendsBack && unverified.length === 0;
}

type Ending = Pick<TurnVerdict, "claim" | "standings" | "strays" | "isWaiting" | "unexplained">;

function judgeIn(layer: Layer, tracking: Tracking, { wasContinued, message }: StopEvent, ending: Ending): Judgement {
  const { ledger, state, world } = tracking;
  const { claim, isWaiting } = ending;
  const { sentBackFor, continuations } = state.progress;
  const standings = ending.standings.filter(({ requirement }) => requirement.layer.mode === layer.mode);
  const unmet = standings.filter((standing) => !isMet(standing));
  const hidesFailure = (standing: Standing) => failedThisTurn(standing, tracking) && !mentionsFailure(message);
  const open = unmet.filter((each) => isNamedIn(claim?.checks, each) || isOwed(each, tracking) || hidesFailure(each));
  const demanded = claim ? open.filter((standing) => !isNamedIn(claim.failing, standing)) : [];
  const isNew = (stray: Stray) => stray.layer.mode === layer.mode && stray.firstRound > ledger.scopeRound;
  const unaccounted = sentBackFor.scope ? [] : ending.strays.filter((stray) => isNew(stray) && !stray.isHarmless);

  const isChecked = standings.some(({ requirement }) => isCheck(requirement));
  const unexplained = isChecked && !sentBackFor.weakening ? ending.unexplained : [];

  const wantsMore = demanded.length + unaccounted.length + unexplained.length > 0;
  // With nothing stored, the host's flag is the only count there is.
  const isCapped =
    continuations >= world.settings.maxContinuations || (wasContinued && world.session.unstoredBecause !== undefined);
  const sendsBack = wantsMore && !isCapped && !isWaiting;
  const isVerified = claim !== undefined && unmet.length === 0;
  const reasons: Reason[] = claim ? [isVerified ? "completion_verified" : "completion_unverified"] : [];
  if (wantsMore && isCapped) reasons.push("continuation_cap_reached");
  // An agent that was sent back may own up instead of claiming again. That settles it too.
  const unverified = !sendsBack && (claim !== undefined || sentBackFor.evidence) ? open : [];

  // A requirement that is met, or whose gap has been told, is not raised again until a file changes.
  const told = isWaiting ? [] : [...unverified, ...(layer.mode === "shadow" ? demanded : [])];
  for (const { requirement } of [...standings.filter(isMet), ...told]) {
    ledger.answered[layer.mode] = { ...ledger.answered[layer.mode], [keyOf(requirement)]: ledger.round };
  }
  return { layer, sendsBack, isVerified, demanded, unaccounted, unexplained, unverified, reasons };
}

function isNamedIn(checks: CheckName[] | undefined, { requirement: { observable } }: Standing): boolean {
  const own = observable?.kind === "test" ? ["tests"] : checksNamedBy(observable?.command ?? "");
  return checks?.some((check) => own.includes(check)) ?? false;
}

function isOwed({ requirement, lastChange, commands, record }: LayerStanding, { ledger, state }: Tracking): boolean {
  const round = ledger.answered[requirement.layer.mode]?.[keyOf(requirement)];
  if (round === undefined) return lastChange > 0 || (state.progress.hasActed && !isCheck(requirement));
  const kind = requirement.observable?.kind ?? "";
  const hasNoTests = kind === "test" && commands.length === 0 && record === undefined;
  // What no call could supply is raised once in a session, not after every edit.
  return lastChange > round && OBSERVED.has(kind) && !hasNoTests;
}

function isStillRunning(tracking: Tracking, { running, cwd }: StopEvent): boolean {
  const { ledger, state, world } = tracking;
  if (running === undefined) {
    const phases = world.host?.endsTurnDuringCommand ? ["started", "background"] : ["background"];
    return state.progress.subagents.length > 0 || ledger.unfinished.some(({ phase }) => phases.includes(phase));
  }
  return running.some((task) => {
    if (task.kind === "subagent") return true;
    const call = { tool: "Bash", kind: "shell", command: task.command, cwd, dialect: "bash" } as const;
    if (ledger.unfinished.some((each) => each.call.kind === "shell" && each.call.command === task.command)) return true;
    const checks = checksIn(tracking, call, world.stepsOf(call));
    return checks.some((check) => check.kind === "pinned" || (check.kind === "tests" && !check.run.idle));
  });
}

function withdrawOffers(context: Context, met: Standing[]): void {
  const subjects = met.flatMap(({ requirement, record }) =>
    [undefined, record?.definition].map((definition) => subjectOf(context, requirement, definition)),
  );
  context.state.approvals = context.state.approvals.filter(({ subject }) => !subjects.includes(subject));
}

export function offer(context: Context, standing: Standing): [Standing, Approval][] {
  const { requirement, state, record } = standing;
  const definition = state === "unapproved" ? record?.definition : undefined;
  const named = `requirement ${requirement.number} (${excerpt(requirement.text)})`;
  const line = definition ? `accept the changed check of ${named}` : `waive ${named}`;
  const subject = subjectOf(context, requirement, definition);
  const approval = requestApproval(context, { subject, line, operations: [], isAboutEvidence: true });
  return approval ? [[standing, approval]] : [];
}
