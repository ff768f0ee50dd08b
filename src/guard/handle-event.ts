// Handles one event: gathers the facts, then runs its handler under the session's lock.
import type { Step } from "../effects/effect.ts";
import { liveApprovals } from "../engine/approvals.ts";
import type { Checkouts } from "../evidence/checkouts.ts";
import type { Answer, HostEvent, HostName } from "../hosts/host-event.ts";
import type { ReceiptDraft } from "../store/receipt-draft.ts";
import type { Session } from "../store/session.ts";
import type { Store } from "../store/store.ts";
import { analyseCall } from "../workspace/analyse-call.ts";
import { readContract } from "../workspace/contract-file.ts";
import { diskFacts } from "../workspace/disk-facts.ts";
import { diskPlaces } from "../workspace/disk-places.ts";
import { findWorkspace, type Workspace, workspaceAt } from "../workspace/root.ts";
import type { Settings } from "../workspace/settings.ts";
import { afterTool } from "./after-tool.ts";
import { beforeTool } from "./before-tool.ts";
import { briefModel } from "./brief-model.ts";
import { completionFollower } from "./completion/follow.ts";
import { type Context, joinAnswers } from "./context.ts";
import { notices } from "./notices.ts";
import { findOpenCall } from "./open-calls.ts";
import { isFromUser, reviewPlantedPrompts } from "./planted-prompts.ts";
import { identityOf, modeForHooks, modeInForce, policyInForce } from "./policy.ts";
import { prompt } from "./prompt.ts";
import { checkProviderVersion } from "./provider-versions.ts";
import { newSessionState, type SessionState } from "./session-state.ts";
import { settingsChange } from "./settings-change.ts";

export interface Surroundings {
  host: HostName;
  settings: Settings;
  session: Session<SessionState>;
  /** Absent when nothing is stored. */
  store?: Store;
  /** What changed when. By default, the disk tells. */
  checkouts?: Checkouts;
}

export async function handleEvent(event: HostEvent, surroundings: Surroundings): Promise<Answer> {
  const { host, settings, session, store, checkouts } = surroundings;
  const startedAt = process.hrtime.bigint();
  const known = session.peek();
  const workspace = workspaceOf(known, event.cwd, settings);
  const { mode, modeFault } = modeForHooks(workspace.root, settings);
  if (modeInForce(mode, known?.held, settings) === "off") return {};

  let contract = await readContract(workspace.contractFile, known?.held.contract);
  if (store && contract !== known?.held.contract) contract = checkProviderVersion(contract, workspace, store);
  const facts = diskFacts(settings.env);
  const opened = event.kind === "after_tool" ? findOpenCall(known, event.callId, session) : undefined;
  if (opened && "call" in event) event.call.cwd = opened.cwd;
  const steps = "call" in event ? await analyseCall(event.call, facts) : [];
  const places = diskPlaces(workspace, settings);
  const contracts = [contract, known?.held.contract].flatMap((each) =>
    each?.status === "bound" ? [each.contract] : [],
  );
  const follow = await completionFollower({ event, steps, facts, places, contracts, checkouts, isFirst: !known });

  if (known === undefined) store?.noteStart(session.ref, workspace.root, event.sessionId);
  const answer = session.update((transaction) => {
    const now = Date.now();
    const state = transaction.state ?? newSessionState(event.cwd, mode);
    transaction.state = state;
    state.approvals = liveApprovals(state.approvals, now);
    if (contract.status !== "unbound") state.root = workspace.root;

    const userWrote = event.kind === "prompt" && isFromUser({ state, session }, event);
    const userOpened = event.kind === "session_start" && !event.isCompaction;
    const userAgrees = userWrote || userOpened || opened?.approval?.changesGuard;
    const policy = policyInForce({ contract, mode }, userAgrees ? undefined : state.held, settings);
    const [agreed] = policy.bindings;
    state.held = { contract: agreed.status === "bound" ? agreed : undefined, mode: policy.mode };
    if (policy.mode === "off") return {};

    const agent = event.agentId === undefined ? undefined : session.hash(event.agentId);
    const receipt: ReceiptDraft = { event: event.kind, host, mode: policy.mode, contract: identityOf(agreed), agent };
    const { attachments } = transaction;
    const context = { settings, workspace, places, facts, policy, now, session, state, attachments, receipt };
    const answer = dispatch(context, event, steps, userWrote);
    const completion = follow(context, { userWrote, wasRefused: answer.refuse !== undefined });
    if (event.kind === "stop") state.turn.isOver = completion.refuse === undefined;
    const told = event.kind === "session_end" ? {} : notices(context, modeFault);
    receipt.latency_ms = Math.round(Number(process.hrtime.bigint() - startedAt) / 1e4) / 100;
    transaction.record(receipt);
    return joinAnswers(answer, completion, told);
  });

  if (event.kind === "session_start") store?.expire();
  if (event.kind === "session_end" && settings.deleteOnSessionEnd) store?.delete(session.ref);
  return answer;
}

export function workspaceOf(state: SessionState | undefined, cwd: string, settings: Settings): Workspace {
  return state?.root === undefined ? findWorkspace(state?.start ?? cwd, settings) : workspaceAt(state.root, settings);
}

function dispatch(context: Context, event: HostEvent, steps: Step[], userWrote: boolean): Answer {
  const { state } = context;
  if (event.kind === "prompt" || event.kind === "before_tool") state.turn.isOver = false;
  switch (event.kind) {
    case "before_tool":
    case "permission_request":
      return beforeTool(context, event, steps);
    case "after_tool":
      return afterTool(context, event, steps);
    case "prompt":
      return prompt(context, event, userWrote);
    case "stop":
      reviewPlantedPrompts(context, event);
      context.receipt.decision = "continue";
      return {};
    case "session_start":
    case "subagent_start":
      return briefModel(context, event.kind === "subagent_start");
    case "settings_change":
      return settingsChange(context, event.path);
    case "session_end":
      // A headless turn ends its session too, so a question must outlast it to be answered in the next.
      state.approvals = state.approvals.filter((approval) => approval.state !== "session");
      return {};
    case "subagent_stop":
    case "compaction":
      return {};
  }
}
