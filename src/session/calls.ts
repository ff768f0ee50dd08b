// Follows a tool call from the decision before it to its end.

import type { Requirement } from "../contract/contract.ts";
import { anyTerms } from "../contract/policy.ts";
import { anyHasTag, hasTag, type Step } from "../effects/effect.ts";
import { parseApproval } from "../engine/approval-command.ts";
import { type Excuse, judgeCall } from "../engine/judge.ts";
import { type Finding, type Ruling, rule } from "../engine/ruling.ts";
import { tightensSession } from "../engine/self-protection.ts";
import type { AfterToolEvent, BeforeToolEvent } from "../hosts/host-event.ts";
import { askUser, noteDialogYes } from "./approvals.ts";
import { finishCall, objectionsTo, startCall } from "./completion/checks.ts";
import { gateFindings, standingFailures } from "./completion/gate.ts";
import { noteWork } from "./completion/progress.ts";
import { describeContractChange } from "./contract-change.ts";
import { noteJobs } from "./jobs.ts";
import { isBesideTheWork, takeTightenings } from "./limits.ts";
import { isNews } from "./notices.ts";
import { type AnalysedCall, type Conclusion, joinConclusions } from "./outcome.ts";
import { notePlantedPrompt } from "./planted-prompts.ts";
import { judgeWithCosts } from "./saving.ts";
import type { OpenCall, SessionState } from "./state.ts";
import { noteCallEnd, noteCallStart, weighWord } from "./word.ts";
import type { Context } from "./world.ts";

const MAX_OPEN_CALLS = 50;
const MOVES = new Set(["cd", "pushd", "popd"]);

export function beforeCall(context: Context, event: BeforeToolEvent, analysed: AnalysedCall): Conclusion {
  const { steps } = analysed;
  const permission = weighWord(context, analysed);
  const permitted: Finding[] = [];
  const isPermitted = (finding: Finding) => permission.excuses(finding) && permitted.push(finding) > 0;
  const findings = findingsOn(context, event, analysed, isPermitted);
  const concluded = Object.assign(respond(context, event, analysed, rule(findings)), { findings, permitted });
  const { ruling, question, approval } = concluded;
  if (question && anyHasTag(steps, "push")) question.caveats = standingFailures(context, event.cwd);
  const isRefused = ruling.decision === "block" || question?.isDialog === false;
  notePlantedPrompt(context, event.plantedPrompt, isRefused);
  if (isRefused) return concluded;

  const permissions = permission.use();
  ruling.reasons = [...new Set([...ruling.reasons, ...permissions])];
  noteCallStart(context, event, analysed);
  if (question === undefined) noteJobs(context.state, analysed.call, context.world);
  const isOpen = question !== undefined || approval !== undefined;
  if (!isOpen && event.followsCd && steps.some(({ words }) => MOVES.has(words[0] ?? ""))) openCall(context, analysed);
  noteWork(context, event, steps, approval?.state === "used" || permissions.length > 0);
  if (event.kind === "before_tool" && !event.isPreview && mayHoldCheck(context, event, analysed)) {
    startCall(context, event.callId, analysed);
  }
  return concluded;
}

function findingsOn(context: Context, event: BeforeToolEvent, { call, steps }: AnalysedCall, isPermitted: Excuse) {
  const { policy, world } = context;
  const isExcused = (finding: Finding) =>
    (finding.layer?.isFromProse && isBesideTheWork(finding, world.placesOf())) || isPermitted(finding);
  const findings = judgeWithCosts(context, steps, (judged, isRecoverable) =>
    judgeCall(call, judged, policy, world.placesOf, (finding) => isExcused(finding) || isRecoverable(finding)),
  );
  for (const finding of findings) {
    if (finding.reason === "guard_change") finding.detail = describeContractChange(context, event, finding);
  }
  const [step] = steps;
  if (step && parseApproval(event.plantedPrompt ?? "")) {
    findings.push({ decision: "block", reason: "self_approval", step, layer: policy.primary });
  }
  const submissions = steps.filter(addsEvidence);
  if (submissions.length > 0) findings.push(...objectionsTo(context, submissions));
  const isGated = anyTerms(policy, ({ requirements }) =>
    requirements.some(({ observable }) => observable?.before.some((tag) => anyHasTag(steps, tag))),
  );
  return isGated ? [...findings, ...gateFindings(context, call, steps)] : findings;
}

function respond(context: Context, event: BeforeToolEvent, analysed: AnalysedCall, ruling: Ruling) {
  if (ruling.decision === "ask") return askUser(context, event, analysed, ruling);
  // The tool event before a permission request has already reminded.
  const reminds = ruling.decision === "remind" && event.kind === "before_tool";
  const isDue = (finding: Finding) => !finding.isRepeat && isNews(context, topicOf(finding));
  return { ruling, reminders: reminds ? ruling.findings.filter(isDue) : [] } as Conclusion & { ruling: Ruling };
}

function topicOf({ decision, reason, line, step }: Finding): string {
  // Without a contract, one reminder says all that there is to say.
  const operation = reason === "contract_unbound" ? "" : (step.operation ?? step.program);
  return [reason, decision, line?.text, operation].join("\0");
}

export function afterCall(context: Context, event: AfterToolEvent, analysed: AnalysedCall): Conclusion {
  const { state } = context;
  notePlantedPrompt(context, event.plantedPrompt, false);
  noteJobs(state, analysed.call, context.world);
  // With no id, only its input shows that this is the call that a dialog asked about.
  const closed =
    findOpenCall(state, analysed.id) ?? state.openCalls.findLast((open) => !open.id && open.input === analysed.input);
  state.openCalls = state.openCalls.filter((open) => open !== closed && (!closed?.id || open.id !== closed.id));
  if (closed?.approval?.changesGuard) state.turn.mayChangeSettings = true;
  const approved = joinConclusions(closed ? noteDialogYes(context, closed) : {}, noteCallEnd(context, event, analysed));
  const wasAsked = state.openCalls.some(({ approval, input }) => approval && input === analysed.input);
  noteWork(context, event, analysed.steps, approved.approval !== undefined || wasAsked);
  const tightenings = analysed.steps.filter(tightensSession);
  const noted = tightenings.length > 0 ? joinConclusions(approved, takeTightenings(context, tightenings)) : approved;
  if (!mayHoldCheck(context, event, analysed)) return noted;
  return joinConclusions(noted, finishCall(context, event, analysed));
}

export function findOpenCall(state: SessionState, id: string | undefined): OpenCall | undefined {
  return id === undefined ? undefined : state.openCalls.findLast((call) => call.id === id);
}

export function openCall({ state, policy }: Context, analysed: AnalysedCall, approval?: OpenCall["approval"]): void {
  const { id, input, call } = analysed;
  if (approval && policy.loosened.length > 0) approval.followsLoosening = true;
  state.openCalls = [...state.openCalls, { id, input, kind: call.kind, cwd: call.cwd, approval }].slice(
    -MAX_OPEN_CALLS,
  );
}

export function addsEvidence({ efg }: Step): boolean {
  return efg?.operands[0] === "evidence" && efg.operands[1] === "add";
}

/** A quick test that keeps an ordinary call from loading the code that weighs evidence. */
function mayHoldCheck({ policy, world }: Context, { kind }: BeforeToolEvent | AfterToolEvent, analysed: AnalysedCall) {
  if (world.session.unstoredBecause !== undefined) return false;
  if (kind === "after_tool" && analysed.steps.some(addsEvidence)) return anyTerms(policy, () => true);
  const mayRunTests = (step: Step) =>
    step.tests !== undefined ||
    // The output of a task or of a git hook can show a run that its command does not.
    (kind === "after_tool" && (step.task !== undefined || hasTag(step, "commit") || hasTag(step, "push")));
  const mayMeet = ({ observable }: Requirement) => {
    if (observable === undefined) return false;
    // Only a command needs watching from its start, and only a command can run tests.
    if (analysed.call.kind !== "shell") return kind === "after_tool" && observable.kind !== "test";
    return observable.kind !== "test" || observable.command !== undefined || analysed.steps.some(mayRunTests);
  };
  return anyTerms(policy, ({ requirements }) => requirements.some(mayMeet));
}
