// The little that completion needs at every event. An ordinary call leaves it as it is, and starts no process.
import type { PathTarget, Step } from "../../effects/effect.ts";
import { checkoutOf } from "../../effects/git/checkout.ts";
import { childOf } from "../../effects/paths.ts";
import type { Moment } from "../../evidence/checkouts.ts";
import type { CallEvent, HostEvent } from "../../hosts/host-event.ts";
import type { Context } from "../context.ts";

const MAX_SITES = 20;
const MAX_APPROVED = 200;

/** They bring in files as someone has already committed them. */
const MOVES = /^(?:git (?:checkout|switch|pull)|gh pr checkout)$/;
const LEAVES_FILES = /^git (?:fetch|branch|push|remote)\b/;

export interface Progress {
  /** When the session first came to the workspace, and to each linked worktree. */
  arrivals: Record<string, Arrival>;
  /** False between turns, when changes are the user's. */
  isWorking: boolean;
  /** Whether any call did more than look. */
  hasActed: boolean;
  /** What this round's calls did: only move to other commits, or more than that. */
  roundDid?: "move" | "more";
  /** Times sent back since the user last wrote, or a claim was verified. */
  continuations: number;
  /** What the agent has been sent back for since the user last wrote. */
  sentBackFor: { evidence?: boolean; scope?: boolean };
  /** What this turn's approved calls write. */
  approvedWrites: PathTarget[];
  /** Keyed hashes of the waivers and changed checks that the user has accepted. */
  accepted: string[];
  /** Keyed hashes of the subagents at work. */
  subagents: string[];
}

export interface Arrival extends Moment {
  /** The guard's first event came after work had begun. */
  isLate?: boolean;
}

export function newProgress(): Progress {
  const lists = { approvedWrites: [], accepted: [], subagents: [] };
  return { arrivals: {}, isWorking: false, hasActed: false, continuations: 0, sentBackFor: {}, ...lists };
}

export function doesMoreThanLook(steps: Step[]): boolean {
  return steps.some(({ effects }) => effects.some(({ tag }) => tag !== "read" && tag !== "network"));
}

export function noteEvent(context: Context, event: HostEvent, steps: Step[], isFirst: boolean): void {
  const { progress } = context.state;
  const acts = doesMoreThanLook(steps);
  arriveAt(context, context.places.root, isFirst && (event.kind === "stop" || (event.kind === "after_tool" && acts)));
  noteSubagent(context, event);
  if (!acts || !("call" in event)) return;
  progress.hasActed = true;
  progress.isWorking = true;
  noteMoves(progress, steps);
  const writes = steps.flatMap(({ effects }) =>
    effects.flatMap(({ tag, path }) => (tag === "write" && path ? [path] : [])),
  );
  const places = new Set([event.cwd, ...steps.flatMap(({ cwd }) => cwd ?? []), ...writes.map(({ path }) => path)]);
  for (const path of [...places].slice(0, MAX_SITES)) {
    const worktree = context.places.worktreeRootOf(path);
    if (worktree !== undefined) arriveAt(context, worktree, event.kind === "after_tool");
  }
  if (!wasApproved(context, event)) return;
  const real = writes.map(({ path, reach }) => ({ path: context.places.realPath(path), reach }));
  progress.approvedWrites = [...progress.approvedWrites, ...real].slice(-MAX_APPROVED);
}

function noteMoves(progress: Progress, steps: Step[]): void {
  for (const step of steps) {
    if (!doesMoreThanLook([step]) || LEAVES_FILES.test(step.operation ?? "")) continue;
    progress.roundDid = MOVES.test(step.operation ?? "") ? (progress.roundDid ?? "move") : "more";
  }
}

export function arriveAt(
  { state, facts, now }: Pick<Context, "state" | "facts" | "now">,
  site: string,
  isLate = false,
) {
  const { arrivals } = state.progress;
  if (site in arrivals) return;
  // Worktrees come and go. The workspace, which is first, stays.
  const [, oldest, ...rest] = Object.keys(arrivals);
  if (oldest !== undefined && rest.length >= MAX_SITES) delete arrivals[oldest];
  arrivals[site] = { time: now, commit: headOf(site, facts), isLate };
}

function headOf(site: string, facts: Context["facts"]): string | undefined {
  const checkout = checkoutOf(site, facts);
  const head = checkout && facts.readFile(childOf(checkout.gitDir, "HEAD"))?.trim();
  if (!checkout || !head?.startsWith("ref: ")) return head;
  const ref = head.slice("ref: ".length);
  const packed = () => facts.readFile(childOf(checkout.commonDir, "packed-refs"))?.split("\n");
  const line = facts.readFile(childOf(checkout.commonDir, ref)) ?? packed()?.find((each) => each.endsWith(` ${ref}`));
  return /^[\da-f]{40,}/.exec(line ?? "")?.[0];
}

function noteSubagent({ state: { progress }, receipt: { agent } }: Context, { kind }: HostEvent): void {
  if (agent === undefined) return;
  if (kind === "subagent_stop") progress.subagents = progress.subagents.filter((other) => other !== agent);
  else if (kind !== "after_tool" && !progress.subagents.includes(agent)) progress.subagents.push(agent);
}

function wasApproved({ state, receipt }: Context, event: HostEvent & CallEvent): boolean {
  if (receipt.approval?.state === "used") return true;
  // With no id, only its input shows that this is the call that a dialog asked about.
  return (
    event.kind === "after_tool" && state.openCalls.some(({ approval, input }) => approval && input === receipt.input)
  );
}
