// The one path of every event, whether it comes from a hook, a command or a replay.

import { contractsIn, type Occasion, type Policy, resolvePolicy, strictestOf } from "../contract/policy.ts";
import type { Step } from "../effects/effect.ts";
import { canonicalJson } from "../formats/canonical-json.ts";
import type { HostEvent } from "../hosts/host-event.ts";
import type { Attachments } from "../store/session.ts";
import { answerOf } from "./answer.ts";
import { endApprovals, grantApproval, liveApprovals } from "./approvals.ts";
import { afterCall, beforeCall, findOpenCall } from "./calls.ts";
import { finishCalls, submitEvidence } from "./completion/checks.ts";
import { beginTurn } from "./completion/ledger.ts";
import { noteProgress } from "./completion/progress.ts";
import { reviewSession } from "./completion/review.ts";
import { endTurn } from "./completion/stop.ts";
import { hearOffer, hearUser, revokeFrom } from "./hearing.ts";
import { stepsInSession } from "./jobs.ts";
import { echoLimits, liftLimits, sessionLayers, tighten } from "./limits.ts";
import { briefModel, noticesAbout, recallPolicy, settingsChanged } from "./notices.ts";
import { type Action, type AnalysedCall, type Conclusion, joinConclusions, type Outcome } from "./outcome.ts";
import { isFromUser, notePlantedPrompt, reviewPlantedPrompts } from "./planted-prompts.ts";
import { describeGranted } from "./questions.ts";
import { followWork } from "./saving.ts";
import { newState, type SessionState, upgradeState } from "./state.ts";
import { endGrants, hasLimits, newWord, noteSubagent, wordOf } from "./word.ts";
import type { Context, SessionEvent, TerminalEvent, World } from "./world.ts";

export interface Stored {
  /** Undefined in a new session. */
  state: SessionState | undefined;
  attachments: Attachments;
}

export interface Advanced {
  state: SessionState;
  outcome: Outcome;
  actions: Action[];
}

/** Changes what is stored in place, so a caller that only wants the outcome passes a copy. */
export function advance(stored: Stored, event: SessionEvent, world: World): Advanced {
  const isFirst = stored.state === undefined;
  const state = stored.state ? upgradeState(stored.state) : newState(event.cwd);
  state.approvals = liveApprovals(state.approvals, world.now);
  state.word ??= newWord(world.now);
  const actions: Action[] = [];
  const contextFor = (policy: Policy): Context => ({ state, attachments: stored.attachments, world, policy });

  // A terminal has settings of its own, so what it reads is never taken as agreed.
  if ("isTerminal" in event) {
    const policy = resolvePolicy(world.layersFor([], state.agreed), state.agreed, state.turn.isOver ? "idle" : "turn");
    addSessionLayers(contextFor(policy));
    return {
      state,
      outcome: { ...fromTerminal(contextFor(policy), event), policy, isOff: false, answer: {} },
      actions,
    };
  }

  const call = analysedCall(state, event, world);
  const userWrote = event.kind === "prompt" && isFromUser(state, event, world);
  const policy = agreeOnPolicy(state, call?.steps ?? [], occasionOf(state, event, call, userWrote), world);
  const context = contextFor(policy);
  const isOff = policy.layers.length === 0;
  const agent = event.agentId === undefined ? undefined : world.session.hash(event.agentId);
  if (agent !== undefined) noteSubagent(context, event, agent);
  addSessionLayers(context, agent);
  const beginsTurn = event.kind === "prompt" && agent === undefined && (userWrote || state.turn.isOver);
  const reached = isOff ? {} : fromHost(context, event, { call, agent, userWrote, isFirst });
  const concluded = reached.heard ? joinConclusions(reached, echoLimits(reached.heard)) : reached;
  const { actions: saves, toUser } = followWork(context, event, { call, beginsTurn, userWrote }, concluded);
  actions.push(...saves);
  const conclusion = joinConclusions(
    toUser ? joinConclusions(concluded, { toUser }) : concluded,
    noticesAbout(context, event),
  );
  const answer = answerOf(conclusion, context);
  // A host may hand a send-back to the model as though the user had typed it.
  if (event.kind === "stop") notePlantedPrompt(context, answer.refuse, true);

  if (event.kind === "session_start") actions.push({ kind: "expire_sessions" });
  if (event.kind === "session_end") actions.push({ kind: "end_session" });
  return { state, outcome: Object.assign(conclusion, { policy, isOff, agent, call, answer }), actions };
}

/** Whether no layer would apply to the event, so that nothing need be stored. */
export function isSwitchedOff(stored: SessionState | undefined, event: HostEvent, world: World): boolean {
  const agreed = stored ? upgradeState(stored).agreed : [];
  const isOffFor = (steps: Step[]) =>
    resolvePolicy(world.layersFor(steps, agreed), agreed, "turn").layers.every(({ mode }) => mode === "off");
  return isOffFor([]) && (!("call" in event) || isOffFor(world.stepsOf(event.call)));
}

function analysedCall(state: SessionState, event: HostEvent, world: World): AnalysedCall | undefined {
  if (!("call" in event)) return undefined;
  const { session } = world;
  const id = event.callId === undefined ? undefined : session.hash(event.callId);
  const cwd = (event.kind === "after_tool" && findOpenCall(state, id)?.cwd) || event.call.cwd;
  const call = cwd === event.call.cwd ? event.call : { ...event.call, cwd };
  return { call, steps: stepsInSession(state, call, world), id, input: session.hash(canonicalJson(call)) };
}

function occasionOf(
  state: SessionState,
  event: HostEvent,
  call: AnalysedCall | undefined,
  userWrote: boolean,
): Occasion {
  const userOpened = event.kind === "session_start" && !event.isCompaction && event.agentId === undefined;
  if (userWrote || userOpened) return "message";
  const approval = event.kind === "after_tool" ? findOpenCall(state, call?.id)?.approval : undefined;
  if (approval?.changesGuard && !approval.followsLoosening) return "approval";
  if (event.kind === "after_tool" && call?.steps.some(({ program }) => program === "git" || program === "gh")) {
    return "checkout";
  }
  return event.kind === "session_end" && state.turn.isOver ? "idle" : "turn";
}

/** Gives the policy without the layers that are switched off. */
function agreeOnPolicy(state: SessionState, steps: Step[], occasion: Occasion, world: World): Policy {
  const onDisk = world.layersFor(steps, state.agreed);
  const policy = resolvePolicy(onDisk, state.agreed, occasion);
  state.agreed = policy.agreed;
  if (onDisk[0].binding.status !== "unbound") state.root = onDisk[0].root;
  policy.layers = policy.layers.filter(({ mode }) => mode !== "off");
  return policy;
}

function addSessionLayers(context: Context, agent?: string): void {
  const { mode = "off" } = strictestOf(context.policy.layers) ?? {};
  if (mode === "off" || !hasLimits(wordOf(context), agent)) return;
  context.policy.layers.push(...sessionLayers(context, agent, mode));
}

interface Circumstances {
  call?: AnalysedCall;
  agent?: string;
  userWrote: boolean;
  isFirst: boolean;
}

function fromHost(context: Context, event: HostEvent, circumstances: Circumstances): Conclusion {
  const { state, world, policy } = context;
  const { userWrote, isFirst, agent } = circumstances;
  const call = circumstances.call as AnalysedCall;
  const isBound = contractsIn(policy).length > 0;
  // With nothing stored, no evidence could outlast its event.
  const keepsLedger = isBound && world.session.unstoredBecause === undefined;
  if (isBound) noteProgress(context, event, { agent, isFirst, steps: circumstances.call?.steps ?? [] });

  switch (event.kind) {
    case "before_tool":
    case "permission_request":
      if (event.kind === "before_tool") state.turn.isOver = false;
      return beforeCall(context, event, call);
    case "after_tool":
      return afterCall(context, event, call);
    case "prompt": {
      state.turn.isOver = false;
      // What a background task changed after the turn had ended is the session's doing.
      if (event.finishedCalls.length > 0) state.progress.isWorking = true;
      if (keepsLedger && event.agentId === undefined) beginTurn(context, userWrote ? "user" : "host");
      const finished = keepsLedger && event.finishedCalls.length > 0 ? finishCalls(context, event.finishedCalls) : {};
      if (!userWrote) return finished;
      state.turn.mayChangeSettings = false;
      state.openCalls = [];
      return [hearUser(context, event), recallPolicy(context), finished].reduce(joinConclusions);
    }
    case "stop": {
      reviewPlantedPrompts(context, event);
      hearOffer(context, event);
      const ended = isBound ? endTurn(context, event) : {};
      state.turn.isOver = !(ended.verdict?.sendsBack && ended.verdict.layer.mode === "balanced");
      return ended;
    }
    case "session_start":
      if (keepsLedger && !event.isCompaction) beginTurn(context, "session");
      return briefModel(context, "agent");
    case "subagent_start":
      return briefModel(context, "subagent", agent);
    case "settings_change":
      return settingsChanged(context, event.path);
    case "session_end":
      endApprovals(state);
      endGrants(context);
      return {};
    case "subagent_stop":
    case "compaction":
      return {};
  }
}

function fromTerminal(context: Context, event: TerminalEvent): Conclusion {
  switch (event.kind) {
    case "status":
      return { review: reviewSession(context, event.cwd), granted: describeGranted(context) };
    case "policy":
      return {};
    case "tighten":
      return tighten(context, event.lines);
    case "lift":
      return { revoked: liftLimits(context, event.names) };
    case "revoke":
      return { revoked: revokeFrom(wordOf(context), event.rules) };
    case "approval":
      return grantApproval(context, event.command) ?? {};
    case "evidence":
      return submitEvidence(context, event);
  }
}
