// Notes where the session works and whether it has acted. It runs at every event, and starts no process.
import { contractsIn } from "../../contract/policy.ts";
import type { Step } from "../../effects/effect.ts";
import type { Facts } from "../../effects/facts.ts";
import { checkoutOf } from "../../effects/git/checkout.ts";
import { childOf } from "../../effects/paths.ts";
import type { CallEvent, HostEvent } from "../../hosts/host-event.ts";
import type { Context } from "../world.ts";

const MAX_SITES = 20;
const MAX_APPROVED = 200;

/** They bring in files as someone has already committed them. */
const MOVES = /^(?:git (?:checkout|switch|pull)|gh pr checkout)$/;
const LEAVES_FILES = /^git (?:fetch|branch|push|remote|stash|worktree)\b/;

function doesMoreThanLook(steps: Step[]): boolean {
  return steps.some(({ effects }) => effects.some(({ tag }) => tag !== "read" && tag !== "network"));
}

/** What an install or a build changes stays uncommitted, and so is told apart from what a pull brings. */
function mayCommit(step: Step): boolean {
  if (step.program === "git") return doesMoreThanLook([step]) && !LEAVES_FILES.test(step.operation ?? "");
  return step.route.length === 0 && !step.task && step.effects.some(({ tag }) => tag === "unknown" || tag === "commit");
}

export function noteProgress(
  context: Context,
  event: HostEvent,
  seen: { agent?: string; isFirst: boolean; steps: Step[] },
) {
  const { progress } = context.state;
  const { agent, isFirst, steps } = seen;
  const followsWork = event.kind === "stop" || (event.kind === "after_tool" && doesMoreThanLook(steps));
  arriveAtStart(context, isFirst && (followsWork || context.world.session.hasLostState === true));
  if (agent === undefined) return;
  if (event.kind === "subagent_stop") progress.subagents = progress.subagents.filter((other) => other !== agent);
  else if (event.kind !== "after_tool" && !progress.subagents.includes(agent)) progress.subagents.push(agent);
}

/** For a call that was not refused. */
export function noteWork(context: Context, event: HostEvent & CallEvent, steps: Step[], wasApproved: boolean): void {
  const { state, world, policy } = context;
  const { progress } = state;
  const contracts = contractsIn(policy);
  if (contracts.length === 0 || !doesMoreThanLook(steps)) return;
  progress.hasActed = true;
  progress.isWorking = true;
  for (const step of steps) {
    if (MOVES.test(step.operation ?? "")) progress.roundDid ??= "move";
    else if (mayCommit(step)) progress.roundDid = "more";
  }

  const writes = steps.flatMap(({ effects }) => effects.flatMap(({ tag, path }) => (tag === "write" && path) || []));
  const paths = new Set([event.cwd, ...steps.flatMap(({ cwd }) => cwd ?? []), ...writes.map(({ path }) => path)]);
  for (const { layer } of contracts) {
    for (const path of [...paths].slice(0, MAX_SITES)) {
      const site = world.placesOf(layer).siteOf(path);
      if (site !== undefined) arriveAt(context, site, event.kind === "after_tool");
    }
  }
  if (!wasApproved) return;
  const real = writes.map(({ path, reach }) => ({ path: world.placesOf().realPath(path), reach }));
  progress.approvedWrites = [...progress.approvedWrites, ...real].slice(-MAX_APPROVED);
}

export function arriveAtStart(context: Context, isLate = false): void {
  const { state, world, policy } = context;
  for (const { layer } of contractsIn(policy)) {
    const places = world.placesOf(layer);
    if (!layer.isVisited) arriveAt(context, places.siteOf(state.start) ?? places.root, isLate);
  }
}

export function arriveAt({ state, world }: Context, site: string, isLate = false): void {
  const { arrivals } = state.progress;
  if (site in arrivals) return;
  // Worktrees come and go. The first site, where the session started, stays.
  const [, oldest, ...rest] = Object.keys(arrivals);
  if (oldest !== undefined && rest.length >= MAX_SITES) delete arrivals[oldest];
  arrivals[site] = { time: world.now, commit: headOf(site, world.facts), isLate };
}

export function headOf(site: string, facts: Facts): string | undefined {
  const checkout = checkoutOf(site, facts);
  const head = checkout && facts.readFile(childOf(checkout.gitDir, "HEAD"))?.trim();
  if (!checkout || !head?.startsWith("ref: ")) return head;
  const ref = head.slice("ref: ".length);
  const packed = () => facts.readFile(childOf(checkout.commonDir, "packed-refs"))?.split("\n");
  const line = facts.readFile(childOf(checkout.commonDir, ref)) ?? packed()?.find((each) => each.endsWith(` ${ref}`));
  return /^[\da-f]{40,}/.exec(line ?? "")?.[0];
}
