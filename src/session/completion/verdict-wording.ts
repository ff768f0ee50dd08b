// What the agent and the user read at a turn's end.
import { quoteLine } from "../../contract/contract.ts";
import type { Standing } from "../../evidence/standing.ts";
import { describeStanding, describeWeakening, nextStepFor, shownPath } from "../../evidence/wording.ts";
import { listed } from "../../formats/listed.ts";
import { excerpt } from "../../formats/printable.ts";
import type { Answer } from "../../hosts/host-event.ts";
import { signed } from "../notices.ts";
import type { Context, World } from "../world.ts";
import type { Stray } from "./review.ts";
import type { TurnVerdict } from "./stop.ts";

const OWN_UP = "If you cannot, tell the user plainly what is not verified, and do not call it done.";
const ACCOUNT =
  "Tell the user whether your work changed these, and why. " +
  "Someone else may be working in this checkout, so leave them as they are unless the user asks.";
const EXPLAIN =
  "Tell the user what you changed and why the test was wrong. If it was right, put it back and fix the code.";

export function wordVerdict(verdict: TurnVerdict, { world }: Context): Answer {
  const { layer, sendsBack, unverified, unadmitted, strays, newWeakenings } = verdict;
  const isEnforced = layer.mode === "balanced";
  const weakened = newWeakenings.map((weakening) => describeWeakening(weakening, world.placesOf()));
  const failures = unadmitted.map((standing) => describeStanding(standing, world.placesOf()));
  const notices = [
    isEnforced && unverified.length > 0 && tellUnverified(verdict, world),
    failures.length > 0 &&
      `this turn changed code and ends on a failing run that the agent does not mention.${listed(failures)}`,
    strays.length > 0 && tellStrays(strays, world),
    weakened.length > 0 && `the checks were weakened in this session.${listed(weakened)}`,
  ];
  const toUser = notices.flatMap((notice) => (notice ? signed(notice) : [])).join("\n");
  return { refuse: isEnforced && sendsBack ? sendBack(verdict, world) : undefined, toUser };
}

function sendBack(verdict: TurnVerdict, world: World): string {
  const { demanded, unaccounted, unexplained } = verdict;
  const weakened = unexplained.map((weakening) => describeWeakening(weakening, world.placesOf()));
  const gaps = demanded.map((standing) =>
    describeGap(verdict, standing, world, nextStepFor(standing, world.session.ref, world.efgCommand)),
  );
  const lacking = [
    `Not done yet: the contract asks for evidence that is lacking.${listed(gaps)}`,
    [...unseenRuns(world), OWN_UP].join(" "),
  ];
  return [
    ...(gaps.length > 0 ? lacking : []),
    ...(weakened.length > 0
      ? [`Before you finish: a failing test passes now that the checks were changed.${listed(weakened)}`, EXPLAIN]
      : []),
    ...(unaccounted.length > 0 ? [`Before you finish: ${tellStrays(unaccounted, world)}`, ACCOUNT] : []),
  ].join("\n");
}

function tellUnverified(verdict: TurnVerdict, world: World): string {
  const lines = [...verdict.unverified.map((standing) => describeGap(verdict, standing, world)), ...unseenRuns(world)];
  const soFar = verdict.isWaiting ? " so far, with a check or a subagent still running" : "";
  return `this work is unverified${soFar}.${listed(lines)}`;
}

function describeGap({ offers }: TurnVerdict, standing: Standing, world: World, nextStep?: string): string {
  const code = offers.get(standing)?.code;
  const what = standing.state === "unapproved" ? "accept the change" : "waive it for this session";
  const offer = code && `Only the user can ${what}, by sending \`efg approve ${code}\` as their whole message.`;
  return [describeStanding(standing, world.placesOf()), nextStep, offer].filter(Boolean).join(" ");
}

function unseenRuns({ session: { unstoredBecause } }: World): string[] {
  return unstoredBecause
    ? [`Nothing is stored (${unstoredBecause}), so the guard may have missed an earlier run.`]
    : [];
}

function tellStrays(strays: Stray[], world: World): string {
  const lines = strays.map(({ path, line }) => {
    const ground =
      line === undefined || line.list === "include" ? "not in scope.include" : excerpt(quoteLine(line), 200);
    return `${shownPath(path, world.placesOf())} (${ground})`;
  });
  return `files changed outside the contract's scope during this session's work.${listed(lines)}`;
}
