// Follows a session towards "done". Only an event that has to do with evidence loads the code that weighs it.
import { type Contract, type Requirement, termsOf } from "../../contract/contract.ts";
import type { Step } from "../../effects/effect.ts";
import type { Checkouts } from "../../evidence/checkouts.ts";
import type { Check } from "../../evidence/checks.ts";
import type { Answer, HostEvent } from "../../hosts/host-event.ts";
import type { Context } from "../context.ts";
import { contractsIn } from "../policy.ts";
import { noteEvent } from "./progress.ts";

export interface Followed extends Pick<Context, "facts" | "places"> {
  event: HostEvent;
  steps: Step[];
  /** Every contract that may turn out to be in force. */
  contracts: Contract[];
  /** The session has had no event before this one. */
  isFirst: boolean;
  /** By default, the disk. */
  checkouts?: Checkouts;
}

export interface Handled {
  userWrote: boolean;
  wasRefused: boolean;
}

/** Loads what the event needs before the session is locked. The function that it gives runs under the lock. */
export async function completionFollower(followed: Followed): Promise<(context: Context, handled: Handled) => Answer> {
  const { event, steps, contracts, isFirst } = followed;
  const checks = await checksIn(followed);
  const isTurnEvent = event.kind === "session_start" || event.kind === "prompt" || event.kind === "stop";
  const isOfInterest = isTurnEvent || checks.length > 0 || steps.some(addsEvidence);
  const tracker = contracts.length > 0 && isOfInterest ? await import("./track.ts") : undefined;
  return (context, handled) => {
    if (contractsIn(context.policy).length === 0) return {};
    noteEvent(context, event, handled.wasRefused ? [] : steps, isFirst);
    return tracker?.track(context, { ...followed, ...handled, checks }) ?? {};
  };
}

/** A requirement that two contracts share is one. */
export function requirementsOf(contracts: Contract[]): Requirement[] {
  const [agreed = [], ...others] = contracts.map((contract) => termsOf(contract).requirements);
  return [...agreed, ...others.flat().filter(({ text }) => !agreed.some((kept) => kept.text === text))];
}

export function addsEvidence({ program, words }: Step): boolean {
  return program === "efg" && words[words.indexOf("evidence") + 1] === "add" && !words.includes("--help");
}

async function checksIn({ event, steps, contracts, facts, places }: Followed): Promise<Check[]> {
  if (event.kind !== "before_tool" && event.kind !== "after_tool") return [];
  const { call } = event;
  // Only a command needs watching from its start, and only a command can run tests.
  const mayShow = ({ observable }: Requirement) =>
    observable !== undefined && (call.kind === "shell" || (event.kind === "after_tool" && observable.kind !== "test"));
  const requirements = requirementsOf(contracts).filter(mayShow);
  if (requirements.length === 0) return [];
  const { findChecks } = await import("../../evidence/checks.ts");
  const checks = findChecks(requirements, { call, steps, facts, places });
  return event.kind === "after_tool" ? checks : checks.filter(({ kind }) => kind !== "call");
}
