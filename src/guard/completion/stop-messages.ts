// What the agent and the user read at Stop, and the codes with which the user can waive or accept.
import { quoteLine } from "../../contract/contract.ts";
import type { Standing } from "../../evidence/standing.ts";
import type { Weakening } from "../../evidence/weakening.ts";
import { describeStanding, describeWeakening, nextStepFor, shownPath } from "../../evidence/wording.ts";
import { listed } from "../../formats/listed.ts";
import { excerpt } from "../../formats/printable.ts";
import { requestApproval } from "../approvals.ts";
import type { Context } from "../context.ts";
import { efgCommand } from "../efg-command.ts";
import { subjectOf } from "./definitions.ts";
import type { Tracking } from "./ledger.ts";
import type { Stray } from "./review.ts";

type Stopping = Context & Tracking;

const NOTHING_STORED = "Nothing is stored (EFG_PERSIST=false), so the guard has seen no earlier run.";
const OWN_UP = "If you cannot, tell the user plainly what is not verified, and do not call it done.";
const ACCOUNT =
  "Tell the user whether your work changed these, and why. Someone else may be working in this checkout, so leave them as they are unless the user asks.";

export function sendBack(stopping: Stopping, demanded: Standing[], strays: Stray[]): string {
  const { places, settings, session } = stopping;
  const efg = (args: string[]) => efgCommand(args, settings);
  const gaps = demanded.map((standing) =>
    [describeStanding(standing, places), nextStepFor(standing, session.ref, efg), offer(stopping, standing)]
      .join(" ")
      .trim(),
  );
  return [
    ...(gaps.length > 0 ? [`Not done yet: the contract asks for evidence that is lacking.${listed(gaps)}`] : []),
    ...(gaps.length > 0 ? [session.isPersistent ? OWN_UP : `${NOTHING_STORED} ${OWN_UP}`] : []),
    ...(strays.length > 0 ? [`Before you finish: ${tellStrays(stopping, strays)}`, ACCOUNT] : []),
  ].join("\n");
}

export function tellUnverified(stopping: Stopping, unverified: Standing[], isWaiting: boolean): string | undefined {
  if (unverified.length === 0) return undefined;
  const lines = unverified.map((standing) =>
    [describeStanding(standing, stopping.places), isWaiting ? "" : offer(stopping, standing)].join(" ").trim(),
  );
  if (!stopping.session.isPersistent) lines.push(NOTHING_STORED);
  return `this work is unverified${isWaiting ? " so far, with a check or a subagent still running" : ""}.${listed(lines)}`;
}

export function tellStrays({ places }: Tracking, strays: Stray[]): string | undefined {
  if (strays.length === 0) return undefined;
  const lines = strays.map(({ path, line }) => {
    const ground =
      line === undefined || line.list === "include" ? "not in scope.include" : excerpt(quoteLine(line), 200);
    return `${shownPath(path, places)} (${ground})`;
  });
  return `files changed outside the contract's scope during this session's work.${listed(lines)}`;
}

export function tellWeakening({ places }: Tracking, weakenings: Weakening[]): string | undefined {
  if (weakenings.length === 0) return undefined;
  return `the checks were weakened in this session.${listed(weakenings.map((each) => describeWeakening(each, places)))}`;
}

export function withdrawOffers(tracking: Tracking, met: Standing[]): void {
  const subjects = met.flatMap(({ requirement, record }) =>
    [undefined, record?.definition].map((definition) => subjectOf(tracking, requirement, definition)),
  );
  tracking.state.approvals = tracking.state.approvals.filter(({ subject }) => !subjects.includes(subject));
}

function offer(stopping: Stopping, { requirement, state, record }: Standing): string {
  const definition = state === "unapproved" ? record?.definition : undefined;
  const named = `requirement ${requirement.number} (${excerpt(requirement.text)})`;
  const line = definition ? `accept the changed check of ${named}` : `waive ${named}`;
  const subject = subjectOf(stopping, requirement, definition);
  const approval = requestApproval(stopping, { subject, line, operations: [], isAboutEvidence: true });
  if (approval === undefined) return "";
  const what = definition ? "accept the change" : "waive it for this session";
  return `Only the user can ${what}, by sending \`efg approve ${approval.code}\` as their whole message.`;
}
