// Holds a call back until the evidence that a `before:` requirement asks for is fresh.

import { requirementsIn } from "../../contract/policy.ts";
import type { Step } from "../../effects/effect.ts";
import { isInside } from "../../effects/paths.ts";
import type { ToolCall } from "../../effects/tool-call.ts";
import type { Finding } from "../../engine/ruling.ts";
import { concerns } from "../../evidence/checks.ts";
import { isMet } from "../../evidence/standing.ts";
import { needsTests, takesAnyTests } from "../../evidence/test-standing.ts";
import { describeStanding, nextStepFor } from "../../evidence/wording.ts";
import { memoize } from "../../formats/memoize.ts";
import { excerpt } from "../../formats/printable.ts";
import type { Attachments } from "../../store/session.ts";
import type { AnalysedCall } from "../outcome.ts";
import type { Context } from "../world.ts";
import { checksIn, finishCall } from "./checks.ts";
import { endRound, sessionChanges, withLedger } from "./ledger.ts";
import { type LayerStanding, standingsIn } from "./review.ts";
import { offer } from "./stop.ts";

const SUCCESS = { status: "succeeded", output: "", hasEnd: true } as const;

export function gateFindings(context: Context, call: ToolCall, steps: Step[]): Finding[] {
  const { policy, world } = context;
  const standingsAt = memoize((index) => standingsBefore(context, call, steps, Number(index)));
  return requirementsIn(policy).flatMap((requirement): Finding | [] => {
    const { layer, text, observable } = requirement;
    const places = world.placesOf(layer);
    const gated = (step: Step) => step.effects.find(({ tag }) => observable?.before.includes(tag));
    const index = steps.findLastIndex((step) => gated(step) && places.siteOf(step.movedTo ?? step.cwd ?? call.cwd));
    const step = steps[index];
    if (step === undefined) return [];
    const standing = standingsAt(`${index}`).find((each) => each.requirement.text === text && !isMet(each));
    if (standing === undefined) return [];
    const code = layer.mode === "balanced" ? offer(context, standing)[0]?.[1].code : undefined;
    const cause = [
      describeStanding(standing, places),
      nextStepFor(standing, world.session.ref, world.efgCommand),
      code && `Only the user can waive it, by sending \`efg approve ${code}\`.`,
    ];
    const line = { list: "evidence", text } as const;
    return {
      decision: "block",
      reason: "evidence_first",
      step,
      effect: gated(step),
      line,
      layer,
      cause: cause.filter(Boolean).join(" "),
    };
  });
}

/** For a question about a push: the checks whose latest result is a failure. */
export function standingFailures(context: Context, cwd: string): string[] {
  return withLedger(scratchCopy(context), (tracking): string[] => {
    if (!tracking.ledger.records.some(({ outcome }) => outcome === "fail")) return [];
    endRound(tracking);
    const failed = standingsIn(tracking, sessionChanges(tracking), cwd).filter(({ state }) => state === "fail");
    return failed.map(
      ({ record, requirement }) =>
        `The latest run of \`${excerpt(record?.run ?? record?.command ?? requirement.text)}\` failed.`,
    );
  });
}

/** How the requirements will stand when the step runs, which it does only if the checks that it waits for have passed. */
function standingsBefore(real: Context, call: ToolCall, steps: Step[], index: number): LayerStanding[] {
  const context = scratchCopy(real);
  const { world } = context;
  const step = steps[index] as Step;
  const earlier = upTo(call, step, context);
  const checks = earlier ? checksIn(context, earlier.call, earlier.steps) : [];
  if (earlier && checks.length > 0) {
    const event = {
      kind: "after_tool",
      call: earlier.call,
      cwd: call.cwd,
      sessionId: "",
      readResult: () => SUCCESS,
    } as const;
    finishCall(context, event, { ...earlier, input: "" });
  }
  // The disk does not show yet what the call itself writes between its last check and the step.
  const isCheck = (each: Step) => checks.some((check) => check.steps.some(({ text }) => text === each.text));
  const between = steps.slice(steps.slice(0, index).findLastIndex(isCheck) + 1, index);
  const written = between.flatMap(({ effects }) =>
    effects.flatMap(({ tag, path }) => (tag === "write" && path && path.reach !== "within" ? path.path : [])),
  );

  return withLedger(context, (tracking) => {
    endRound(tracking);
    const cwd = world.placesOf().realPath(step.movedTo ?? step.cwd ?? call.cwd);
    const changes = sessionChanges(tracking).filter(({ site }) => isInside(cwd, site) || isInside(site, cwd));
    return standingsIn(tracking, changes, cwd).flatMap((standing): LayerStanding | [] => {
      const places = world.placesOf(standing.requirement.layer);
      const { requirement } = standing;
      const own = written.filter((path) => {
        const site = places.siteOf(path);
        if (site === undefined || !concerns(requirement, path, places)) return false;
        return !takesAnyTests(requirement) || needsTests(requirement, path, site, world.facts);
      });
      const ignored = places.gitIgnored(own);
      const staleBy = own.filter((path) => !ignored.has(path));
      if (staleBy.length > 0 && standing.state !== "waived")
        return isMet(standing) ? { ...standing, state: "stale", staleBy } : standing;
      // Work only on files that the requirement exempts owes nothing.
      return changes.length + written.length > 0 && standing.lastChange === 0 ? [] : standing;
    });
  });
}

/** The command as far as the step, so that what follows it, such as `; echo sent`, hides no exit status. */
function upTo(call: ToolCall, step: Step, { world }: Context): Pick<AnalysedCall, "call" | "steps"> | undefined {
  if (call.kind !== "shell") return undefined;
  if (step.parent) return scriptUpTo(call, step, world.stepsOf(call));
  const start = call.command.lastIndexOf(step.text);
  const cut = { ...call, command: `${call.command.slice(0, Math.max(start, 0))}true` };
  const steps = world.stepsOf(cut);
  const isWhole = start !== -1 && steps.at(-1)?.text === "true";
  return isWhole ? { call: cut, steps } : scriptUpTo(call, step, world.stepsOf(call));
}

function scriptUpTo(call: ToolCall, step: Step, steps: Step[]) {
  return { call, steps: steps.slice(0, steps.indexOf(step)) };
}

/** Lets the ledger be moved on without touching what is stored. */
function scratchCopy(context: Context): Context {
  const changed = new Map<string, unknown>();
  const attachments: Attachments = {
    get: <Value>(name: string) =>
      (changed.has(name) ? changed.get(name) : structuredClone(context.attachments.get(name))) as Value,
    set: (name, value) => changed.set(name, value),
    delete: (name) => changed.set(name, undefined),
  };
  return { ...context, attachments, state: structuredClone(context.state) };
}
