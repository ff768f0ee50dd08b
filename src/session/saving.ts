// The session's part in `unless:recoverable`: when its calls were changing files, what to save, and what to tell.
import { anyTerms, type Policy } from "../contract/policy.ts";
import type { Effect, Step } from "../effects/effect.ts";
import { abortedIn, lossesOf } from "../effects/loss.ts";
import type { Finding } from "../engine/ruling.ts";
import { type Cost, type Costs, describeLeftBehind } from "../engine/stake.ts";
import type { HostEvent } from "../hosts/host-event.ts";
import { signed } from "./notices.ts";
import type { Action, AnalysedCall, Conclusion } from "./outcome.ts";
import type { Context } from "./world.ts";

const MAX_SPANS = 64;
/** File times come from a clock that may be a tick behind. */
const TICK_MS = 10;
/** A file tool takes a moment. What comes before that is the wait for the user, who may be editing. */
const FILE_TOOL_MS = 2000;

/** A time during which a call could change files. What changed then counts as the session's own work. */
export interface Span {
  from: number;
  /** Absent while the call may still be running. */
  to?: number;
  call?: string;
  turn: number;
}

export interface Activity {
  turn: number;
  spans: Span[];
  /** This turn's calls that were asked about and have not been seen to run. */
  asked?: string[];
}

export function isWithin(spans: Span[], from: number, to = from): boolean {
  return spans.some((span) => span.from - TICK_MS <= to && from <= (span.to ?? Infinity) + 1);
}

const savesWork = (policy: Policy) =>
  anyTerms(policy, ({ rules }) => rules.some(({ rule }) => rule.unless.includes("recoverable")));

const hasEffect = (steps: Step[], test: (effect: Effect) => boolean) => steps.some(({ effects }) => effects.some(test));

/** Whether the decision on these steps may depend on a save. */
export function mayLoseWork(steps: Step[]): boolean {
  return hasEffect(steps, (effect) => Boolean(lossesOf(effect)?.length));
}

/** A quick test that keeps a commit, a build or a test run from loading the code that saves. */
function needsSave(steps: Step[]): boolean {
  const writesFile = ({ tag, path }: Effect) => tag === "write" && path != null && path.reach !== "within";
  return (
    mayLoseWork(steps) ||
    hasEffect(steps, writesFile) ||
    steps.some(({ shifts }) => shifts?.some(({ kind }) => kind === "unstash"))
  );
}

type Judge = (steps: Step[], isRecoverable: (finding: Finding) => boolean) => Finding[];

/** Judges a call, leaving out what `unless:recoverable` excuses, and says what is at stake in the rest. */
export function judgeWithCosts(context: Context, steps: Step[], judge: Judge): Finding[] {
  if (!savesWork(context.policy)) return judge(steps, () => false);
  const costs = () => context.world.losses.costsOf(steps, context.state.activity?.spans ?? []);
  const doubts: Finding[] = [];
  const findings = judge(steps, (finding) => {
    const cost = isExcepted(finding) ? costOf(finding, costs()) : "lost";
    if (cost === "unknown") doubts.push({ ...finding, decision: "remind", reason: "target_unresolved" });
    return cost === "recoverable" || cost === "unknown";
  }).map((finding) => (isExcepted(finding) ? withStake(finding, costOf(finding, costs())) : finding));
  if (!mayLoseWork(steps)) return [...findings, ...doubts];

  // An abort is the way out of a conflict in the contract.
  const needsRepair = context.policy.layers.some(({ binding }) => binding.status === "invalid");
  // Replacing the only copy of a file that cannot be saved is a discard, and so is dropping a resolved conflict.
  const overwrites = steps.flatMap((step) =>
    step.effects.flatMap((effect) => {
      const isAbort = !needsRepair && abortedIn(effect) !== undefined;
      const cost = isAbort || costs().replacesUnsaved(effect, step) ? costs().of(effect, step) : "recoverable";
      if (typeof cost === "string" || !(isAbort || cost.unsaved)) return [];
      const discard: Step = { ...step, effects: [{ ...effect, tag: "destructive" }] };
      return judge([discard], () => false).flatMap((finding) =>
        isExcepted(finding) ? withStake({ ...finding, step }, cost) : [],
      );
    }),
  );
  return [...findings, ...overwrites, ...doubts];
}

function isExcepted({ line }: Finding): boolean {
  return line?.rule?.unless.includes("recoverable") ?? false;
}

function withStake(finding: Finding, cost: Cost): Finding {
  return typeof cost === "string" ? finding : { ...finding, stake: cost };
}

/** A rule about a tool or a command is about all that the step does. */
function costOf({ effect, step }: Finding, costs: Costs): Cost {
  const effects = effect
    ? [effect]
    : step.effects.filter((each) => (each.tag !== "read" && each.path?.reach !== "within") || lossesOf(each));
  const all = effects.map((each) => costs.of(each, step));
  return (
    all.find((cost) => cost !== "recoverable" && cost !== "unknown") ??
    (all.includes("unknown") ? "unknown" : "recoverable")
  );
}

interface Circumstances {
  call?: AnalysedCall;
  /** The event is a prompt that begins a turn of the main agent. */
  beginsTurn: boolean;
  userWrote: boolean;
}

/** Follows an event that has been decided. */
export function followWork(
  context: Context,
  event: HostEvent,
  { call, beginsTurn, userWrote }: Circumstances,
  { ruling, question }: Conclusion,
): { actions: Action[]; toUser?: string[] } {
  const { state, world, policy } = context;
  if (!savesWork(policy)) return { actions: [] };
  state.activity ??= { turn: 0, spans: [] };
  const { activity } = state;

  if (beginsTurn) {
    activity.turn++;
    activity.asked = undefined;
    // A call that never ended was cut short at an unknown time, so nothing counts as its work.
    if (userWrote) activity.spans = activity.spans.filter(({ to }) => to !== undefined);
    return { actions: [{ kind: "save_turn", cwd: event.cwd }] };
  }
  if (event.kind === "stop" && state.turn.isOver) {
    if (!event.running?.length) for (const span of activity.spans) span.to ??= world.now;
    const toUser = describeLeftBehind(world.losses.leftBehind(activity), world.placesOf());
    return { actions: [{ kind: "mark_turn_end" }], toUser: toUser.length > 0 ? toUser.map(signed) : undefined };
  }
  if (call && event.kind === "after_tool") closeSpan(activity, call, world.now);
  if (call === undefined || ruling === undefined || ruling.decision === "block") return { actions: [] };
  const spans = [...activity.spans];
  if (event.kind === "before_tool" && question?.isDialog !== false)
    openSpan(activity, call, world.now, question !== undefined);
  if (!needsSave(call.steps)) return { actions: [] };
  if (question) activity.asked = [...(activity.asked ?? []), call.input].slice(-MAX_SPANS);
  return { actions: [{ kind: "save_call", call: call.input, steps: call.steps, spans }] };
}

/** A call that is asked about may never run, so its span is empty until it ends. */
function openSpan({ spans, turn }: Activity, { steps, id, input }: AnalysedCall, now: number, isAsked: boolean): void {
  if (!hasEffect(steps, ({ tag }) => tag === "write" || tag === "unknown")) return;
  spans.push({ from: now, to: isAsked ? now : undefined, call: id ?? input, turn });
  if (spans.length <= MAX_SPANS) return;
  // Joins the oldest two of one turn. The time between turns is the user's, so failing that the oldest is forgotten.
  const at = spans.findIndex(({ to, turn }, index) => to && spans[index + 1]?.to && spans[index + 1]?.turn === turn);
  const [first, second] = [spans[at], spans[at + 1]];
  if (first && second) spans.splice(at, 2, { ...first, to: Math.max(first.to ?? 0, second.to ?? 0) });
  else spans.shift();
}

function closeSpan(activity: Activity, { call, id, input }: AnalysedCall, now: number): void {
  activity.asked &&= activity.asked.filter((each) => each !== input);
  for (const span of activity.spans.filter((each) => each.call === (id ?? input))) {
    span.to = now;
    span.call = undefined;
    if (call.kind === "file" || call.kind === "patch") span.from = Math.max(span.from, now - FILE_TOOL_MS);
  }
}
