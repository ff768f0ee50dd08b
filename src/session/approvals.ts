// The user's approvals within one session: what one covers, and how it is asked for, granted and spent.
import { randomInt } from "node:crypto";
import { type Effect, isFinerTag, type Step, tagsOf } from "../effects/effect.ts";
import { type ApprovalCommand, mentionedCode, parseApproval } from "../engine/approval-command.ts";
import type { Finding, Ruling } from "../engine/ruling.ts";
import { canonicalJson } from "../formats/canonical-json.ts";
import { listed } from "../formats/listed.ts";
import { memoizeWeakly } from "../formats/memoize.ts";
import type { BeforeToolEvent } from "../hosts/host-event.ts";
import { openCall } from "./calls.ts";
import { type Grant, withGrants } from "./grants.ts";
import { endLimitsInProse } from "./limits.ts";
import type { AnalysedCall, Conclusion } from "./outcome.ts";
import { meaningOfYes } from "./permission.ts";
import { describeCall, describeYes } from "./questions.ts";
import type { OpenCall, SessionState } from "./state.ts";
import { wordOf } from "./word.ts";
import type { Context } from "./world.ts";

const HOUR = 60 * 60 * 1000;
const LIFETIMES = { waiting: 24 * HOUR, once: HOUR, session: 24 * HOUR };
/** Every event reads them, so old questions that nobody answered give way. */
const MAX_WAITING = 25;

/** No two of these look alike, and they spell no words. */
const CODE_ALPHABET = "BCDFGHJKMNPQRSTVWXZ2346789";
const CODE_LENGTH = 6;

export interface Approval {
  code: string;
  /** Keyed hash of the exact call, or of whatever else is asked for. */
  subject: string;
  /** The program, effect and target, for `efg approve` to list. */
  line: string;
  /** Keyed hashes of the operations that `--session` would cover; empty when it is not offered. */
  operations: string[];
  /** A waiver or a changed check, which no call uses up. */
  isAboutEvidence?: true;
  /** What the call does, to compare with what the agent then offers. */
  acts?: Grant["operation"][];
  /** What a yes goes on to cover, under the rules that say `unless:asked`. `isRemembered` if they all do. */
  grants?: Grant[];
  isRemembered?: boolean;
  /** The rules of the limits in prose that ruled this edit out. After a yes they no longer hold. */
  lifts?: string[];
  /** Keyed hash of the id of the subagent that made the call. */
  agent?: string;
  /** The user has written since it was asked. */
  isOld?: true;
  state: keyof typeof LIFETIMES;
  since: number;
}

type ApprovalRequest = Omit<Approval, "code" | "state" | "since">;

export function liveApprovals(approvals: Approval[], now: number): Approval[] {
  if (approvals.length === 0) return approvals;
  const live = approvals.filter(({ state, since }) => now - since < LIFETIMES[state]);
  const dropped = waitingAmong(live).slice(0, -MAX_WAITING);
  return live.filter((approval) => !dropped.includes(approval));
}

export function waitingAmong(approvals: Approval[]): Approval[] {
  return approvals.filter(({ state }) => state === "waiting");
}

/** A headless turn ends its session too, so a question must outlast it to be answered in the next. */
export function endApprovals(state: SessionState): void {
  state.approvals = state.approvals.filter((approval) => approval.state !== "session");
}

/** Lets a call that needs the user through if they approved it, and otherwise puts the question. */
export function askUser(
  context: Context,
  event: BeforeToolEvent,
  analysed: AnalysedCall,
  ruling: Ruling,
): Conclusion & { ruling: Ruling } {
  const { state, world } = context;
  // The host is about to show its own dialog.
  if (event.kind === "permission_request" && event.canAsk) return { ruling };
  const approved = { ruling: { ...ruling, decision: "continue", reasons: ["approved_by_user"] } satisfies Ruling };
  const effects = world.session.hash(JSON.stringify(ruling.findings.map(({ effect }) => effect)));
  if (repeatsApprovedCall(state, event, analysed, effects)) return approved;

  const request = requestFor(context, event, analysed, ruling);
  const once = state.approvals.find(({ state, subject }) => state === "once" && subject === request.subject);
  const covering = once ?? standingApproval(state, request);
  if (covering && event.isPreview) return approved;
  const changesGuard = ruling.reasons.includes("guard_change");
  if (covering) {
    state.approvals = state.approvals.filter((kept) => kept !== once);
    remember(context, request, analysed.input);
    openCall(context, analysed, { effects, changesGuard });
    return { ...approved, approval: { code: covering.code, state: "used", scope: once ? "once" : "session" } };
  }

  const approval = requestApproval(context, request);
  if (event.canAsk) openCall(context, analysed, { code: approval?.code, changesGuard });
  const question = { isDialog: event.canAsk, line: request.line, approval };
  return { ruling, question, approval: approval && { code: approval.code, state: "requested" } };
}

/** One call can be reported twice: to two hooks, as a permission request, or as the patch inside a shell command. */
function repeatsApprovedCall(state: SessionState, event: BeforeToolEvent, analysed: AnalysedCall, effects: string) {
  const { id, input, call } = analysed;
  const approved = state.openCalls.filter(({ approval }) => approval?.effects === effects);
  const same = approved.filter((open) => open.input === input);
  if (event.kind === "permission_request") return same.length > 0;
  if (id !== undefined && same.some((open) => open.id === id)) return true;
  const outer = approved.find(({ kind }) => kind === "shell" && call.kind === "patch");
  // From here on the host reports only the patch.
  if (outer) Object.assign(outer, { id, input, kind: "patch" });
  return outer !== undefined;
}

function standingApproval({ approvals }: SessionState, { operations }: ApprovalRequest): Approval | undefined {
  const standing = approvals.filter(({ state }) => state === "session");
  const covering = operations.map((operation) => standing.find((approval) => approval.operations.includes(operation)));
  return covering.includes(undefined) ? undefined : covering[0];
}

function requestFor(
  context: Context,
  { change, agentId }: BeforeToolEvent,
  analysed: AnalysedCall,
  { findings }: Ruling,
) {
  const { world } = context;
  // The same words can do something else later, once a script or the current branch has changed.
  const effects = findings.map(({ step, effect }) => [step.text.slice(0, 1000), effect]);
  return {
    subject: world.session.hash(canonicalJson([analysed.input, change, effects])),
    line: describeCall(findings, analysed.call, world.placesOf()),
    operations: operationsOf(findings).map(world.session.hash),
    agent: agentId === undefined ? undefined : world.session.hash(agentId),
    ...meaningOfYes(context, analysed, findings),
  };
}

/** Makes no new code when nothing is stored, since it could never be redeemed. */
export function requestApproval({ state, world }: Context, request: ApprovalRequest): Approval | undefined {
  const waiting = waitingAmong(state.approvals).find(({ subject }) => subject === request.subject);
  if (waiting) waiting.isOld = undefined;
  if (waiting || world.session.unstoredBecause !== undefined) return waiting;
  const code = Array.from({ length: CODE_LENGTH }, () => CODE_ALPHABET[randomInt(CODE_ALPHABET.length)]).join("");
  const approval: Approval = { ...request, code, state: "waiting", since: world.now };
  state.approvals.push(approval);
  return approval;
}

/** A call that a dialog asked about has run, so the user said yes there. */
export function noteDialogYes(context: Context, { approval: asked, input }: OpenCall): Conclusion {
  const { state } = context;
  const code = asked?.code;
  if (code === undefined) return {};
  const answered = state.approvals.find((approval) => approval.code === code);
  if (answered) remember(context, answered, input);
  state.approvals = state.approvals.filter((approval) => approval !== answered || approval.state === "session");
  return { approval: { code, state: "used", scope: "once" } };
}

/** `call` is the one that the yes has let through, if it has started. */
function remember(context: Context, { grants = [], lifts = [], agent }: ApprovalRequest, call?: string): void {
  const word = wordOf(context);
  if (lifts.length > 0) endLimitsInProse(word, lifts, agent);
  if (grants.length === 0) return;
  const added = grants.map((grant) => (grant.operation.startsWith("open_") ? { ...grant, openedBy: call } : grant));
  word.grants = withGrants(word.grants, added);
}

/** The questions about calls that have been put since the user last wrote, and have no answer. */
export function latestQuestions(approvals: Approval[]): Approval[] {
  return waitingAmong(approvals).filter(({ isOld, isAboutEvidence }) => !isOld && !isAboutEvidence);
}

/** The user has written something else. These can still be approved by their codes. */
export function ageQuestions({ approvals }: SessionState): void {
  for (const approval of waitingAmong(approvals)) approval.isOld = true;
}

interface Agreement {
  isYes: boolean;
  /** The agent had just put the guard's question. */
  isYesToGuard: boolean;
}

/** Answers a message from the user that is an approval, or that they may think is one. */
export function answerApproval(context: Context, message: string, { isYes, isYesToGuard }: Agreement): Conclusion {
  const { approvals } = context.state;
  const command = parseApproval(message) ?? (isYesToGuard ? { scope: "once" } : undefined);
  if (command === undefined)
    return answerNearMiss(context.state, message) ?? (isYes ? answerUnclearYes(context.state) : {});
  const candidates = command.code === undefined ? meantAmong(approvals) : [];
  // An agent that is refused often tries the same thing in other words.
  const isClear = new Set(candidates.map(({ line }) => line)).size === 1;
  const code = command.code ?? (isClear ? candidates.at(-1)?.code : undefined);
  const granted = code === undefined ? undefined : grantApproval(context, { ...command, code });
  if (granted) {
    const advice = "The guard has recorded this, so do not run that message. If a call was refused, repeat it exactly.";
    return { ...granted, toModel: [`${granted.toUser} ${advice}`] };
  }
  if (candidates.length > 0) {
    const which = `Nothing was approved, as several things are waiting. Send one of:${listed(candidates.map(offerOf))}`;
    return { toUser: [which], toModel: [which] };
  }
  const unknown = `Nothing is waiting for ${code ? `the code ${code}: it is mistyped, used or expired` : "approval"}.`;
  return { toUser: [unknown], toModel: [`${unknown} Nothing was approved. Repeat the call to be asked again.`] };
}

/** What a yes without a code can mean: the latest questions, or failing those any that waits. */
function meantAmong(approvals: Approval[]): Approval[] {
  const latest = latestQuestions(approvals);
  return latest.length > 0 ? latest : waitingAmong(approvals);
}

function offerOf({ code, line }: Approval): string {
  return `\`efg approve ${code}\`: ${line}`;
}

/** A yes that may be to something else approves nothing. The user must hear that, or they would only say it again. */
function answerUnclearYes({ approvals }: SessionState): Conclusion {
  const questions = latestQuestions(approvals);
  if (questions.length === 0) return {};
  return {
    toUser: [`That may be a yes to something else, so this still waits for you:${listed(questions.map(offerOf))}`],
  };
}

/** A user who thinks that they have approved would otherwise only be asked again, with no reason given. */
function answerNearMiss({ approvals }: SessionState, message: string): Conclusion | undefined {
  const waiting = waitingAmong(approvals);
  const named = waiting.length === 0 ? undefined : (mentionedCode(message) ?? message.trim().toUpperCase());
  if (!waiting.some(({ code }) => code === named)) return undefined;
  const note = `Nothing was approved: \`efg approve ${named}\` counts only as the user's whole message.`;
  return { toUser: [note], toModel: [note] };
}

/** Grants the waiting approval with this code, for the session only where that was offered. */
export function grantApproval(context: Context, command: ApprovalCommand): Conclusion | undefined {
  const { state, world } = context;
  const approval = waitingAmong(state.approvals).find(({ code }) => code === command.code);
  if (approval === undefined) return undefined;
  approval.state = approval.operations.length > 0 ? command.scope : "once";
  approval.since = world.now;
  if (approval.isAboutEvidence) {
    state.progress.accepted.push(approval.subject);
    state.approvals = state.approvals.filter((other) => other !== approval);
  }
  // Otherwise the call must meet the same rules again to be known as the approved one.
  if (approval.isRemembered) remember(context, approval);
  const scope = approval.isAboutEvidence ? "session" : approval.state;
  const note = { code: approval.code, state: "granted", scope } as const;
  if (scope === "session") return { approval: note, toUser: [`Approved for this session: ${approval.line}.`] };
  if (approval.isRemembered) {
    return { approval: note, toUser: [`Approved: ${approval.line}. ${describeYes(approval.grants)}`.trim()] };
  }
  const caveat = command.scope === "session" ? " This one needs approval each time." : "";
  return { approval: note, toUser: [`Approved once: ${approval.line}.${caveat}`] };
}

/** The operations and targets behind the findings, or none when one of them must be approved each time. */
function operationsOf(findings: Finding[]): string[] {
  const operations = findings.flatMap(({ reason, step, effect }) => {
    if (reason === "guard_change") return [undefined];
    if (effect && isPlainEdit(step, effect)) return [JSON.stringify(["edit", effect.path])];
    return (effect ? [effect] : aimedEffectsOf(step)).map((each) => operationOn(step, each));
  });
  return operations.every((operation) => operation !== undefined) ? [...new Set(operations)] : [];
}

/** Changing a file is one operation, whichever tool or program does it. */
function isPlainEdit(step: Step, { tag, path }: Effect): boolean {
  return tag === "write" && path?.reach === "file" && /^(?:read,)?write$/.test(tagsOfStep(step));
}

/** A rule about a whole command is about all that it is aimed at: a yes to `rm b` is none to `rm a b`. */
function aimedEffectsOf({ effects }: Step): (Effect | undefined)[] {
  const aimed = effects.filter(
    (effect) => effect.tag !== "read" && !isFinerTag(effect.tag) && targetsOf(effect).length > 0,
  );
  return aimed.length > 0 ? aimed : [effects.at(-1)];
}

function targetsOf(effect: Effect | undefined) {
  return [effect?.path, effect?.ref, effect?.resource, effect?.host].filter((target) => target !== undefined);
}

const tagsOfStep = memoizeWeakly((step: Step) =>
  tagsOf([step])
    .filter((tag) => !isFinerTag(tag))
    .join(),
);

function operationOn(step: Step, effect: Effect | undefined): string | undefined {
  const tags = tagsOfStep(step);
  const discardsElsewhere = tags.includes("destructive") && !effect?.path;
  if (discardsElsewhere || effect?.isDefaultBranch) return undefined;

  const operation = [step.operation ?? step.program ?? step.words[0], tags];
  const targets = targetsOf(effect);
  if (targets.length > 0 && !targets.includes(null)) return JSON.stringify([operation, targets]);
  // With no target to go by, only the same words in the same folder are the same operation.
  return step.words.includes(null) ? undefined : JSON.stringify([operation, targets, step.cwd, step.text]);
}
