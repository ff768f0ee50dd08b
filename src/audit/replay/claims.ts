// Weighs a past session's claims of completion with the live guard's own tracker, on a log of writes in place of a disk.
import { type Contract, termsOf } from "../../contract/contract.ts";
import type { Step } from "../../effects/effect.ts";
import type { ToolCall, ToolResult } from "../../effects/tool-call.ts";
import { type Check, findChecks } from "../../evidence/checks.ts";
import { findClaim } from "../../evidence/claims.ts";
import { isMet } from "../../evidence/standing.ts";
import { describeState } from "../../evidence/wording.ts";
import { type WriteLog, writeLog } from "../../evidence/write-log.ts";
import { addsEvidence } from "../../guard/completion/follow.ts";
import { openLedger } from "../../guard/completion/ledger.ts";
import { doesMoreThanLook, noteEvent } from "../../guard/completion/progress.ts";
import { standingsIn } from "../../guard/completion/review.ts";
import { sessionChanges } from "../../guard/completion/rounds.ts";
import { track } from "../../guard/completion/track.ts";
import type { Context } from "../../guard/context.ts";
import { newSessionState } from "../../guard/session-state.ts";
import type { HostEvent } from "../../hosts/host-event.ts";
import { memorySession } from "../../store/memory-session.ts";
import type { Settings } from "../../workspace/settings.ts";
import { workspaceAt } from "../../world/root.ts";
import type { Ground, Outcome } from "./outcome.ts";
import type { PastSession } from "./past-sessions.ts";
import type { PastWorkspace } from "./past-workspace.ts";

/** A call that has a bearing on evidence: it does more than look, or it holds a check. */
export interface Work {
  call: ToolCall;
  steps: Step[];
  checks: Check[];
}

export function workIn(call: ToolCall, steps: Step[], contract: Contract, { facts, places }: PastWorkspace) {
  const checks = findChecks(termsOf(contract).requirements, { call, steps, facts, places });
  return doesMoreThanLook(steps) || checks.length > 0 ? { call, steps, checks } : undefined;
}

export class ClaimWeigher {
  private readonly checkouts: WriteLog;
  private readonly open = new Map<string, Work>();
  private readonly inBackground = new Map<string, Work>();
  /** The background commands started in this turn. Older transcripts never say that one has ended. */
  private readonly awaited = new Map<string, string>();
  private readonly context: Context;
  private readonly contract: Contract;
  private readonly source: { sessionId: string; cwd: string };

  constructor(past: PastSession, contract: Contract, workspace: PastWorkspace, settings: Settings) {
    this.contract = contract;
    this.checkouts = writeLog(workspace.places.realPath);
    this.source = { sessionId: past.id, cwd: workspace.places.root };
    this.context = contextFor(past, contract, workspace, settings);
    this.beginTurn();
  }

  started(callId: string, work: Work): void {
    this.open.set(callId, work);
    const checks = work.checks.filter(({ kind }) => kind !== "call");
    this.send({ kind: "before_tool", call: work.call, callId, canAsk: false, ...this.source }, work.steps, checks);
  }

  ended(callId: string, readResult: () => ToolResult | undefined): void {
    const work = this.open.get(callId) ?? this.inBackground.get(callId);
    if (work === undefined) return;
    const { call, steps, checks } = work;
    const result = readResult();
    if (this.open.delete(callId) && result) this.checkouts.note(steps);
    this.inBackground.delete(callId);
    this.awaited.delete(callId);
    if (result === undefined || (checks.length === 0 && !steps.some(addsEvidence))) return;
    this.send({ kind: "after_tool", call, callId, readResult: () => result, ...this.source }, steps, checks);
    if (result.status !== "running" || call.kind !== "shell") return;
    this.inBackground.set(callId, work);
    this.awaited.set(callId, call.command);
  }

  /** Undefined when the message claims nothing. */
  turnEnded(message: string): Pick<Outcome, "decision" | "grounds"> | undefined {
    const { receipt, state } = this.context;
    // A call whose result is lost may well have run.
    for (const { steps } of this.open.values()) this.checkouts.note(steps);
    // A write outside the scope has been counted as a call already.
    state.progress.sentBackFor.scope = true;
    receipt.would = undefined;
    const running = [...this.awaited.values()].map((command) => ({ kind: "shell", command }) as const);
    const stop = { message, running, wasContinued: false, scheduledPrompts: [], findResult: () => undefined };
    this.send({ kind: "stop", ...stop, ...this.source });

    const isClaim = receipt.reasons?.some((reason) => reason.startsWith("completion_"));
    const decision = receipt.would ?? "continue";
    const grounds = decision === "continue" ? [] : this.gaps(message);
    this.beginTurn();
    return isClaim ? { decision, grounds } : undefined;
  }

  private beginTurn(): void {
    this.awaited.clear();
    for (const [callId, work] of this.open) this.inBackground.set(callId, work);
    this.open.clear();
    this.send({ kind: "prompt", text: "", mayBeTyped: true, finishedCalls: [], ...this.source });
  }

  private gaps(message: string): Ground[] {
    const tracking = openLedger(this.context, [this.contract], this.checkouts);
    const standings = standingsIn(
      tracking,
      sessionChanges(tracking),
      this.source.cwd,
      findClaim(message)?.isWholeSuite,
    );
    return standings
      .filter((standing) => !isMet(standing))
      .map((standing) => ({
        rule: `completion_evidence "${standing.requirement.text}"`,
        detail: describeState(standing, tracking.places),
      }));
  }

  private send(event: HostEvent, steps: Step[] = [], checks: Check[] = []): void {
    const { context, checkouts } = this;
    // Order is all that counts, and a transcript's times can repeat or go back.
    context.now++;
    context.receipt.evidence = undefined;
    noteEvent(context, event, steps, false);
    if (event.kind === "before_tool" && checks.length === 0) return;
    const { facts, places } = context;
    const handled = { userWrote: true, wasRefused: false, isFirst: false };
    track(context, { event, steps, checks, checkouts, facts, places, contracts: [this.contract], ...handled });
  }
}

/** In `shadow`, as the session really went: nothing was refused, and nobody was sent back. */
function contextFor(
  past: PastSession,
  contract: Contract,
  { facts, places }: PastWorkspace,
  settings: Settings,
): Context {
  const { ref, hash, update } = memorySession(past.id);
  return {
    // A claim is unbacked even for a user who has switched sending back off.
    settings: { ...settings, maxContinuations: 1 },
    workspace: workspaceAt(places.root, settings),
    places,
    facts,
    policy: { mode: "shadow", bindings: [{ status: "bound", contract }], loosened: [] },
    now: 1,
    session: { ref, hash, isPersistent: true },
    state: newSessionState(past.cwd, "shadow"),
    attachments: update(({ attachments }) => attachments),
    receipt: { event: "stop", host: past.host, mode: "shadow", contract: { status: "bound" } },
  };
}
