// Whether the user's word lets a call through a rule in `requires_user`.
import { parseRule, type Rule } from "../contract/rule.ts";
import type { Effect, Step } from "../effects/effect.ts";
import type { Reason } from "../engine/decision.ts";
import { below } from "../engine/path-overlap.ts";
import type { Places } from "../engine/places.ts";
import { matchEffect, matchStep } from "../engine/rule-match.ts";
import type { Finding } from "../engine/ruling.ts";
import { memoize } from "../formats/memoize.ts";
import type { AfterToolEvent } from "../hosts/host-event.ts";
import { actsOf, explaining } from "./acts.ts";
import { grantsAfterYes, type Surroundings, useGrant } from "./grant-use.ts";
import { afterOpening, type Grant, withGrants } from "./grants.ts";
import type { AnalysedCall } from "./outcome.ts";
import { type Word, wordOf } from "./word.ts";
import type { Context } from "./world.ts";

export interface Permission {
  excuses(finding: Finding): boolean;
  /** Fixes the grants to this call, unless it is refused, and says why its findings were excused. */
  use(): Reason[];
}

const NEW_THREAD = /\/(?:pull|issues|merge_requests)\/(\d+)|\b([A-Z][A-Z\d]{1,9}-\d+)\b/;
const FAILURE = /\b(?:error|failed|aborted|could not|must first)\b/i;

export function permissionFor(context: Context, analysed: AnalysedCall): Permission {
  const { state, world } = context;
  const word = wordOf(context);
  const original = word.grants;
  const grants = structuredClone(original);
  const around = surroundingsOf(context, analysed);
  const reasons = new Set<Reason>();
  const used: Grant[] = [];
  const standing = world.user.allowances();
  const ruleOf = memoize(parseRule);

  function isAllowed(finding: Finding): boolean {
    const places = world.placesOf(finding.layer);
    // What the user has said in this session outweighs what they usually allow.
    const lasting = finding.layer?.name === "session" ? [] : standing;
    const rules = lasting.filter(({ root }) => root === undefined || worksIn(root, finding.step, world.placesOf()));
    return [...word.allow, ...rules.map(({ rule }) => rule)].some((rule) =>
      allows(ruleOf(rule), finding, analysed, places),
    );
  }

  return {
    excuses(finding) {
      if (isAllowed(finding)) return Boolean(reasons.add("allowed_by_user"));
      if (!isUnlessAsked(finding) || grants.length === 0) return false;
      const covering = actsOf(finding.step, finding.effect).map((act) => useGrant(grants, act, around));
      if (!covering.every((grant) => grant !== undefined)) return false;
      for (const { source } of covering) reasons.add(source === "request" ? "requested_by_user" : "approved_by_user");
      used.push(...covering);
      return true;
    },
    use() {
      if (used.length === 0) return [...reasons];
      // A yes that this very call has used may have added grants meanwhile.
      word.grants = withGrants(
        grants,
        word.grants.filter((grant) => !original.includes(grant)),
      );
      // The question has been answered in other words, or its yes has now been used.
      const isSettled = ({ operation, use }: Grant) =>
        used.some((grant) => grant.operation === operation && grant.use?.target === use?.target);
      state.approvals = state.approvals.filter(
        ({ state, isRemembered, grants }) => state === "session" || !isRemembered || !grants?.some(isSettled),
      );
      return [...reasons];
    },
  };
}

/** What a yes to these findings would be about, and what it would cover beyond the call itself. */
export function meaningOfYes(context: Context, analysed: AnalysedCall, findings: Finding[]) {
  const around = surroundingsOf(context, analysed);
  const actsIn = (some: Finding[]) => some.flatMap(({ step, effect }) => actsOf(step, effect));
  const grants = actsIn(findings.filter(isUnlessAsked)).flatMap((act) => grantsAfterYes(act, around));
  return {
    acts: [...new Set(actsIn(findings).map(({ operation }) => operation))],
    grants: withGrants([], grants),
    isRemembered: findings.every(isUnlessAsked),
    lifts: findings.flatMap(
      ({ layer, effect, line }) => (layer?.isFromProse && effect?.tag === "write" && line?.text) || [],
    ),
  };
}

function isUnlessAsked({ line }: Finding): boolean {
  return line?.rule?.unless.includes("asked") === true;
}

/** A call that was to open a pull request or an issue has ended. If it failed, it may be tried again. */
export function finishOpening(word: Word, event: AfterToolEvent, { input }: AnalysedCall): void {
  const opened = word.grants.filter(({ openedBy }) => openedBy === input);
  const { status, output } = event.readResult();
  const [, number, key] = NEW_THREAD.exec(output.slice(-10_000).replace(/\/pull\/new\/\S+/g, "")) ?? [];
  const id = number ?? key;
  for (const grant of opened) grant.openedBy = undefined;
  // A pipe hides the exit status.
  const hasFailed = id === undefined && (status === "failed" || FAILURE.test(output));
  if (!hasFailed) word.grants = afterOpening(word.grants, opened, id);
  // The branch or the repository may be just what was wrong.
  else for (const grant of opened) if (grant.source === "request") grant.use = undefined;
}

/** Allowing `push` allows the `publish` that a push is. Allowing `publish` does not allow the loss in a forced one. */
function allows(rule: Rule, { step, effect }: Finding, { call, steps }: AnalysedCall, places: Places): boolean {
  if (rule.kind !== "action") return matchStep(rule, call, step, step === steps[0], places) === "yes";
  const meets = (each: Effect) => matchEffect(rule, each, step, places) === "yes";
  if (effect === undefined) return actsOf(step, effect).every((act) => act.effect !== undefined && meets(act.effect));
  const isDeletion =
    effect.tag === "destructive" &&
    step.effects.some((other) => other.tag === "delete" && other.path?.path === effect.path?.path && meets(other));
  return meets(effect) || isDeletion || explaining(step, effect).every(meets);
}

/** Whether the step works in that project, or in one of its linked worktrees. */
function worksIn(root: string, { movedTo, cwd }: Step, places: Places): boolean {
  const folder = movedTo ?? cwd;
  if (!folder) return false;
  const path = places.realPath(folder);
  const isInside = (top: string | undefined) => top !== undefined && below(top, path, places) !== undefined;
  const isOwn = root === places.root || places.worktreeRootOf(root) === root;
  return isInside(root) || (isOwn && (isInside(places.root) || isInside(places.worktreeRootOf(path))));
}

function surroundingsOf({ world }: Context, { input, steps }: AnalysedCall): Surroundings {
  const { root, home } = world.placesOf();
  return { root, home, call: input, steps, hash: world.session.hash };
}
