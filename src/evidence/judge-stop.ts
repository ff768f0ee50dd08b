// Decides whether a turn may end.
import type { Requirement } from "../contract/contract.ts";
import type { Reason } from "../engine/decision.ts";
import type { Check, Claim } from "./claims.ts";
import { isCheck, keyOf } from "./records.ts";
import { checksNamedBy } from "./relevance.ts";
import { isMet, type Standing } from "./standing.ts";

/** Kinds of evidence that the guard can see for itself. */
const OBSERVED = new Set(["test", "command", "file", "api", "real_page"]);

export interface Ending {
  claim: Claim | undefined;
  standings: Standing[];
  /** By requirement, the last round at whose end it was met or the user was told that it was not. */
  answered: Record<string, number>;
  /** Whether any call of the session did more than look. */
  hasActed: boolean;
  /** Whether the agent has yet to account for files that changed outside the scope. */
  hasStrayed: boolean;
  /** It has been sent back for evidence since the user last wrote. */
  wasAskedForEvidence: boolean;
  /** A check or a subagent is still running. */
  isWaiting: boolean;
  continuations: { used: number; allowed: number };
}

export interface StopJudgement {
  sendsBack: boolean;
  isVerified: boolean;
  /** What the agent is sent back for. */
  demanded: Standing[];
  /** What the user is told is unverified, as the turn ends. */
  unverified: Standing[];
  reasons: Reason[];
}

export function judgeStop(ending: Ending): StopJudgement {
  const { claim, standings, continuations, isWaiting } = ending;
  const unmet = standings.filter((standing) => !isMet(standing));
  const isNamedIn = (checks: Check[] = [], { requirement }: Standing) =>
    checksOf(requirement).some((check) => checks.includes(check));
  const open = unmet.filter((standing) => isNamedIn(claim?.checks, standing) || isOwed(standing, ending));
  const demanded = claim ? open.filter((standing) => !isNamedIn(claim.failing, standing)) : [];

  const wantsMore = demanded.length > 0 || ending.hasStrayed;
  const isCapped = continuations.used >= continuations.allowed;
  const sendsBack = wantsMore && !isCapped && !isWaiting;
  const isVerified = claim !== undefined && unmet.length === 0;
  const reasons: Reason[] = claim ? [isVerified ? "completion_verified" : "completion_unverified"] : [];
  if (wantsMore && isCapped) reasons.push("continuation_cap_reached");
  // An agent that was sent back may own up instead of claiming again. That settles it too.
  const settles = !sendsBack && (claim !== undefined || ending.wasAskedForEvidence);
  return { sendsBack, isVerified, demanded, unverified: settles ? open : [], reasons };
}

function isOwed({ requirement, lastChange, commands, record }: Standing, { answered, hasActed }: Ending): boolean {
  const round = answered[keyOf(requirement)];
  if (round === undefined) return lastChange > 0 || (hasActed && !isCheck(requirement));
  const kind = requirement.observable?.kind ?? "";
  const hasNoTests = kind === "test" && commands.length === 0 && record === undefined;
  // What no call could supply is raised once in a session, not after every edit.
  return lastChange > round && OBSERVED.has(kind) && !hasNoTests;
}

function checksOf({ observable }: Requirement): Check[] {
  return observable?.kind === "test" ? ["tests"] : checksNamedBy(observable?.command ?? "");
}
