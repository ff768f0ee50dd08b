// Holds a call back until the evidence that a `before:` requirement asks for is fresh.

import { requirementsIn } from "../../contract/policy.ts";
import { anyHasTag, type Step } from "../../effects/effect.ts";
import { isInside } from "../../effects/paths.ts";
import type { ToolCall } from "../../effects/tool-call.ts";
import type { Finding } from "../../engine/ruling.ts";
import { concerns } from "../../evidence/checks.ts";
import { isCode } from "../../evidence/file-kinds.ts";
import { type EvidenceRecord, isPass, keyOf } from "../../evidence/records.ts";
import { isMet } from "../../evidence/standing.ts";
import { needsTests, takesAnyTests } from "../../evidence/test-standing.ts";
import { describeStanding, nextStepFor, shownPath } from "../../evidence/wording.ts";
import { memoize } from "../../formats/memoize.ts";
import { excerpt } from "../../formats/printable.ts";
import type { Attachments } from "../../store/session.ts";
import type { AnalysedCall } from "../outcome.ts";
import type { Context } from "../world.ts";
import { checksIn, finishCall } from "./checks.ts";
import { endRound, type SessionChange, sessionChanges, type Tracking, withLedger } from "./ledger.ts";
import { headOf } from "./progress.ts";
import { type LayerStanding, standingsIn } from "./review.ts";
import { offer } from "./stop.ts";

/** `unsent` is a file that was part of what passed, and is no part of what would be pushed. */
type GateStanding = LayerStanding & { unsent?: string };

/** Takes the gated step's place when the command is cut there. */
const STAND_IN = "true gated";
const SUCCESS = { status: "succeeded", output: "", hasEnd: true } as const;

export function gateFindings(context: Context, call: ToolCall, steps: Step[]): Finding[] {
  const { policy, world } = context;
  const standingsAt = memoize((index) => standingsBefore(context, call, steps, Number(index)));
  return requirementsIn(policy).flatMap((requirement): Finding | [] => {
    const { layer, text, observable } = requirement;
    const places = world.placesOf(layer);
    const gated = (step: Step) => step.effects.find(({ tag }) => observable?.before.includes(tag));
    const unmetAt = (index: number) =>
      standingsAt(`${index}`).find((each) => each.requirement.text === text && !isMet(each));
    const index = steps.findIndex(
      (step, at) => gated(step) && places.siteOf(step.movedTo ?? step.cwd ?? call.cwd) && unmetAt(at),
    );
    const step = steps[index];
    const standing = step && unmetAt(index);
    if (step === undefined || standing === undefined) return [];
    const code = layer.mode === "balanced" ? offer(context, standing)[0]?.[1].code : undefined;
    const cause = [
      standing.unsent
        ? `The check passed with a change to ${shownPath(standing.unsent, places)} that is not committed, ` +
          "so the push would leave it out. Commit it, or set it aside and run the check again."
        : `${describeStanding(standing, places)} ${nextStepFor(standing, world.session.ref, world.efgCommand)}`,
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

/** How the requirements will stand when the step runs, which it does only once the checks before it pass. */
function standingsBefore(real: Context, call: ToolCall, steps: Step[], index: number): GateStanding[] {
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
    return standingsIn(tracking, changes, cwd).flatMap((standing): GateStanding | [] => {
      const places = world.placesOf(standing.requirement.layer);
      const { requirement } = standing;
      const matters = (path: string) => {
        const site = places.siteOf(path);
        if (site === undefined || !concerns(requirement, path, places)) return false;
        return !takesAnyTests(requirement) || needsTests(requirement, path, site, world.facts);
      };
      const own = written.filter(matters);
      const ignored = places.gitIgnored(own);
      const staleBy = own.filter((path) => !ignored.has(path));
      if (staleBy.length > 0 && standing.state !== "waived")
        return isMet(standing) ? { ...standing, state: "stale", staleBy } : standing;
      if (standing.state === "pass" && pushesHeadAsItIs(steps, index)) {
        const unsent = leftOutOfPush(tracking, standing, changes, matters);
        if (unsent !== undefined) return { ...standing, state: "stale", unsent };
      }
      // Work only on files that the requirement exempts owes nothing.
      return changes.length + written.length > 0 && standing.lastChange === 0 ? [] : standing;
    });
  });
}

function pushesHeadAsItIs(steps: Step[], index: number): boolean {
  return anyHasTag(steps.slice(index, index + 1), "push") && !anyHasTag(steps.slice(0, index), "commit");
}

/** Code that the session left uncommitted after committing other work, unless a run also passed without it. */
function leftOutOfPush(
  { checkouts, ledger, state, world }: Tracking,
  { requirement }: LayerStanding,
  changes: SessionChange[],
  matters: (path: string) => boolean,
): string | undefined {
  const uncommitted = memoize((site) => {
    const hasCommitted = headOf(site, world.facts) !== state.progress.arrivals[site]?.commit;
    return new Set(hasCommitted ? checkouts.codeChangedSince(checkouts.markAt(site, { time: 0 })) : []);
  });
  const left = changes.flatMap(({ site, path, origin }) =>
    origin !== "inherited" && isCode(path) && matters(path) && uncommitted(site).has(path) ? path : [],
  );
  if (left.length === 0) return undefined;
  const passedWithout = (record: EvidenceRecord) => {
    if (record.requirement !== keyOf(requirement) || !isPass(record) || record.mark === undefined) return false;
    const since = checkouts.codeChangedSince(record.mark).filter((path) => isCode(path) && matters(path));
    const committed = checkouts.outlinesAt(checkouts.markAt(record.site ?? "", { time: 0 }), since);
    const tested = checkouts.outlinesAt(record.mark, since);
    return (
      left.every((path) => since.includes(path)) &&
      since.every((path) => committed.get(path)?.code === tested.get(path)?.code)
    );
  };
  return ledger.records.some((record) => record.site !== undefined && passedWithout(record)) ? undefined : left[0];
}

/** The command as far as the step, so that what follows it, such as `; echo sent`, hides no exit status. */
function upTo(call: ToolCall, step: Step, { world }: Context): Pick<AnalysedCall, "call" | "steps"> | undefined {
  if (call.kind !== "shell") return undefined;
  if (step.parent) return scriptUpTo(call, step, world.stepsOf(call));
  const all = world.stepsOf(call);
  const repeatsIn = (steps: Step[]) => steps.filter(({ parent, text }) => !parent && text.includes(step.text)).length;
  const repeats = repeatsIn(all.slice(0, all.indexOf(step)));
  const { command } = call;
  for (let start = command.indexOf(step.text); start !== -1; start = command.indexOf(step.text, start + 1)) {
    const lead = command.slice(0, start);
    // Within `if check; then`, the step runs only if the check has passed.
    const isInThen = lead.match(/\b(?:then|else|fi)(?=[\s;])/g)?.at(-1) === "then";
    for (const ending of [...(isInThen ? [`${STAND_IN}; else exit 1; fi`] : []), STAND_IN]) {
      const cut = { ...call, command: lead + ending };
      const steps = world.stepsOf(cut);
      const isWhole = steps.at(ending === STAND_IN ? -1 : -2)?.text === STAND_IN;
      if (isWhole && repeatsIn(steps) === repeats) return { call: cut, steps };
    }
  }
  return scriptUpTo(call, step, all);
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
