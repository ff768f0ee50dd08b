// Answers Stop: lets the turn end or sends the agent back, and tells the user what they should know.
import { ruleId } from "../../contract/contract.ts";
import { analyse } from "../../effects/analyse.ts";
import { findClaim } from "../../evidence/claims.ts";
import { judgeStop, type StopJudgement } from "../../evidence/judge-stop.ts";
import { keyOf } from "../../evidence/records.ts";
import { isMet, type Standing } from "../../evidence/standing.ts";
import type { Answer, StopEvent } from "../../hosts/host-event.ts";
import { type Context, isNews } from "../context.ts";
import { noteDefinitions } from "./definitions.ts";
import type { Tracking } from "./ledger.ts";
import { type Stray, standingsIn, straysIn, weakeningsIn } from "./review.ts";
import { endRound, sessionChanges, watchesFiles } from "./rounds.ts";
import { checksIn, finishLate } from "./runs.ts";
import { sendBack, tellStrays, tellUnverified, tellWeakening, withdrawOffers } from "./stop-messages.ts";

type Stopping = Context & Tracking;

export function endTurn(stopping: Stopping, event: StopEvent): Answer {
  const { ledger, state, policy, receipt } = stopping;
  for (const { id } of ledger.unfinished) if (id !== undefined) finishLate(stopping, id, () => event.findResult(id));
  ledger.unfinished = ledger.unfinished.filter(({ phase }) => phase !== "over");
  const claim = findClaim(event.message);
  // Whether prose is owed depends on files only if no call shows that work was done.
  const isUnclear = claim !== undefined && !state.progress.hasActed && Object.keys(ledger.answered).length === 0;
  if (watchesFiles(stopping) || isUnclear) endRound(stopping);
  noteDefinitions(stopping, "agent");

  const changes = sessionChanges(stopping);
  const standings = standingsIn(stopping, changes, event.cwd, claim?.isWholeSuite);
  const recent = changes.filter(({ round }) => round > ledger.scopeRound);
  const strays = straysIn(stopping, recent);
  const unaccounted = state.progress.sentBackFor.scope
    ? []
    : strays.filter(({ firstRound, isHarmless }) => firstRound > ledger.scopeRound && !isHarmless);
  const isWaiting = isStillRunning(stopping, event);
  const judgement = judgeStop({
    claim,
    standings,
    answered: ledger.answered[policy.mode] ?? {},
    hasActed: state.progress.hasActed,
    hasStrayed: unaccounted.length > 0,
    wasAskedForEvidence: state.progress.sentBackFor.evidence ?? false,
    isWaiting,
    continuations: continuationsOf(stopping, event),
  });
  const weakenings = weakeningsIn(stopping, changes);
  remember(stopping, judgement, standings, isWaiting);
  fillReceipt(stopping, judgement, claim ? standings : [], strays);
  if (weakenings.length > 0) receipt.reasons?.push("checks_weakened");

  const isEnforcing = policy.mode === "balanced";
  const notices = [
    isEnforcing && tellUnverified(stopping, judgement.unverified, isWaiting),
    tellStrays(stopping, strays),
    tellWeakening(
      stopping,
      weakenings.filter(({ kind, path }) => isNews(stopping, `${kind} ${path}`)),
    ),
  ].filter((notice) => notice);
  const toUser = notices.map((notice) => `Execution Fidelity Guard: ${notice}`).join("\n") || undefined;
  if (!isEnforcing || !judgement.sendsBack) {
    state.progress.isWorking = false;
    return { toUser };
  }
  state.progress.continuations++;
  state.progress.sentBackFor.scope ||= unaccounted.length > 0;
  state.progress.sentBackFor.evidence ||= judgement.demanded.length > 0;
  return { refuse: sendBack(stopping, judgement.demanded, unaccounted), toUser };
}

/** With nothing stored, the host's flag is the only count there is. */
function continuationsOf({ session, settings, state }: Stopping, { wasContinued }: StopEvent) {
  if (session.isPersistent) return { used: state.progress.continuations, allowed: settings.maxContinuations };
  return { used: Number(wasContinued), allowed: Math.min(settings.maxContinuations, 1) };
}

function isStillRunning(stopping: Stopping, { running, cwd }: StopEvent): boolean {
  const { ledger, state, facts, receipt } = stopping;
  if (running === undefined) {
    // Codex lets a turn end during a command, and has no event that says so.
    const phases = receipt.host === "codex" ? ["started", "background"] : ["background"];
    return state.progress.subagents.length > 0 || ledger.unfinished.some(({ phase }) => phases.includes(phase));
  }
  return running.some((task) => {
    if (task.kind === "subagent") return true;
    const call = { tool: "Bash", kind: "shell", command: task.command, cwd, dialect: "bash" } as const;
    if (ledger.unfinished.some((each) => each.call.kind === "shell" && each.call.command === task.command)) return true;
    const checks = checksIn(stopping, call, analyse(call, facts));
    return checks.some((check) => check.kind === "pinned" || (check.kind === "tests" && !check.run.idle));
  });
}

function remember(stopping: Stopping, judgement: StopJudgement, standings: Standing[], isWaiting: boolean): void {
  const { ledger, state, policy } = stopping;
  // Shadow mode records each gap once.
  const told = policy.mode === "shadow" ? [...judgement.demanded, ...judgement.unverified] : judgement.unverified;
  const met = standings.filter(isMet);
  for (const { requirement } of [...met, ...(isWaiting ? [] : told)]) {
    ledger.answered[policy.mode] = { ...ledger.answered[policy.mode], [keyOf(requirement)]: ledger.round };
  }
  withdrawOffers(stopping, met);
  ledger.scopeRound = ledger.round;
  if (judgement.isVerified) state.progress.continuations = 0;
}

function fillReceipt({ receipt, policy }: Stopping, judgement: StopJudgement, standings: Standing[], strays: Stray[]) {
  receipt.reasons = [...judgement.reasons];
  if (strays.length > 0) {
    receipt.reasons.push("changed_outside_scope");
    receipt.rule_ids = [...new Set(strays.flatMap(({ line }) => (line ? [ruleId(line.list, line.text)] : [])))];
  }
  if (standings.length > 0) {
    receipt.evidence = standings.map(({ requirement, state, record }) => {
      return { requirement: requirement.number, kind: record?.kind, state, attestation: record?.attestation };
    });
  }
  if (!judgement.sendsBack) return;
  if (policy.mode === "balanced") receipt.decision = "continue_verification";
  else {
    receipt.would = "continue_verification";
    receipt.reasons.push("shadow_would_continue_verification");
  }
}
