// Handles one event: gathers the facts, then runs its handler under the session's lock.

import { analyse } from "../effects/analyse.ts";
import type { Step } from "../effects/effect.ts";
import { liveApprovals } from "../engine/approvals.ts";
import type { Checkouts } from "../evidence/checkouts.ts";
import type { Answer, HostEvent, HostName } from "../hosts/host-event.ts";
import type { ReceiptDraft } from "../store/receipt-draft.ts";
import type { Session, Transaction } from "../store/session.ts";
import type { Store } from "../store/store.ts";
import { readContract } from "../workspace/contract-file.ts";
import type { Settings } from "../workspace/settings.ts";
import { diskFacts } from "../world/disk-facts.ts";
import { diskPlaces } from "../world/disk-places.ts";
import { findWorkspace, type Workspace, workspaceAt } from "../world/root.ts";
import { afterTool } from "./after-tool.ts";
import { beforeTool } from "./before-tool.ts";
import { briefModel } from "./brief-model.ts";
import { completionFollower } from "./completion/follow.ts";
import { type Context, joinAnswers } from "./context.ts";
import { notices } from "./notices.ts";
import { findOpenCall } from "./open-calls.ts";
import { isFromUser, reviewPlantedPrompts } from "./planted-prompts.ts";
import { identityOf, modeForHooks, modeInForce, type OnDisk, policyInForce } from "./policy.ts";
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

/** What is read from disk before the session is locked. */
interface Gathered extends OnDisk, Pick<Context, "workspace" | "facts" | "places"> {
  steps: Step[];
  /** The call that just ended changed the guard, with the user's approval. */
  endsApprovedChange: boolean;
  follow: Awaited<ReturnType<typeof completionFollower>>;
}

export async function handleEvent(event: HostEvent, surroundings: Surroundings): Promise<Answer> {
  const startedAt = process.hrtime.bigint();
  const gathered = await gather(event, surroundings);
  if (gathered === undefined) return {};
  return surroundings.session.update((transaction) => {
    const { context, userWrote } = enter(transaction, event, gathered, surroundings);
    if (context.policy.mode === "off") return {};
    const answer = dispatch(context, event, gathered.steps, userWrote);
    const completion = gathered.follow(context, { userWrote, wasRefused: answer.refuse !== undefined });
    if (event.kind === "stop") context.state.turn.isOver = completion.refuse === undefined;
    const told = event.kind === "session_end" ? {} : notices(context, gathered.modeFault);
    context.receipt.latency_ms = Math.round(Number(process.hrtime.bigint() - startedAt) / 1e4) / 100;
    transaction.record(context.receipt);
    return joinAnswers(answer, completion, told);
  });
}

/** Undefined when the guard is off. */
async function gather(event: HostEvent, surroundings: Surroundings): Promise<Gathered | undefined> {
  const { settings, session, store, checkouts } = surroundings;
  const known = session.peek();
  const workspace = workspaceOf(known, event.cwd, settings);
  const { mode, modeFault } = modeForHooks(workspace.root, settings);
  if (modeInForce(mode, known?.held, settings) === "off") return undefined;
  if (known === undefined) store?.noteStart(session.ref, workspace.root, event.sessionId);

  const held = known?.held.contract;
  const file = await readContract(workspace.contractFile, held);
  const contract = store && file !== held ? checkProviderVersion(file, workspace, store) : file;
  const contracts = [contract, held].flatMap((each) => (each?.status === "bound" ? [each.contract] : []));

  const facts = diskFacts(settings.env);
  const places = diskPlaces(workspace, settings);
  const opened = event.kind === "after_tool" ? findOpenCall(known, event.callId, session) : undefined;
  if (opened && "call" in event) event.call.cwd = opened.cwd;
  const steps = "call" in event ? analyse(event.call, facts) : [];
  const follow = await completionFollower({ event, steps, facts, places, contracts, checkouts, isFirst: !known });
  const endsApprovedChange = opened?.approval?.changesGuard === true && !opened.approval.followsLoosening;
  return { workspace, mode, modeFault, contract, facts, places, steps, follow, endsApprovedChange };
}

/** Brings the session's state up to date, and settles which contract and mode apply to this event. */
function enter(
  transaction: Transaction<SessionState>,
  event: HostEvent,
  gathered: Gathered,
  { host, settings, session }: Surroundings,
): { context: Context; userWrote: boolean } {
  const { workspace, facts, places } = gathered;
  const now = Date.now();
  transaction.state ??= newSessionState(event.cwd, gathered.mode);
  const { state, attachments } = transaction;
  state.approvals = liveApprovals(state.approvals, now);
  if (gathered.contract.status !== "unbound") state.root = workspace.root;

  const userWrote = event.kind === "prompt" && isFromUser({ state, session }, event);
  const userOpened = event.kind === "session_start" && !event.isCompaction && event.agentId === undefined;
  const userAgrees = userWrote || userOpened || gathered.endsApprovedChange;
  const policy = policyInForce(gathered, userAgrees ? undefined : state.held, settings);
  const [agreed] = policy.bindings;
  state.held = { contract: agreed.status === "bound" ? agreed : undefined, mode: policy.mode };

  const agent = event.agentId === undefined ? undefined : session.hash(event.agentId);
  const receipt: ReceiptDraft = { event: event.kind, host, mode: policy.mode, contract: identityOf(agreed), agent };
  const context = { settings, workspace, places, facts, policy, now, session, state, attachments, receipt };
  return { context, userWrote };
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
